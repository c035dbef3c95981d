// The window reloads in place through Vite; a change to what runs on Node restarts the app.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { ensureElectron } from './setup/electron.mjs';
import { setUp } from './setup/index.mjs';
import { announce, isRoot, ROOT, userEnvironment } from './setup/run.mjs';

const SETTLE_MS = 200;

setUp('desktop');
const electron = ensureElectron();
const [{ bundleNode }, { createServer }, { default: watcher }] = await Promise.all([
  import('./bundle-node.mjs'),
  import('vite'),
  import('@parcel/watcher'),
]);
const server = await createServer({
  configFile: path.join(ROOT, 'vite.config.ts'),
  server: { host: '127.0.0.1' },
});
await server.listen();

let app;
const quit = (code) => process.exit(code ?? 0);

async function restart() {
  await bundleNode();
  if (app) {
    app.off('exit', quit).kill();
    await once(app, 'exit');
  }
  app = spawn(electron, [...(isRoot() ? ['--no-sandbox'] : []), ROOT, ...process.argv.slice(2)], {
    cwd: process.env.INIT_CWD,
    env: {
      ...userEnvironment(),
      ELECTRON_RUN_AS_NODE: undefined,
      LATHE_DEV_SERVER: server.resolvedUrls.local[0],
    },
    stdio: 'inherit',
  }).on('exit', quit);
}

let restarting = restart();
await restarting;
let timer;
function scheduleRestart() {
  clearTimeout(timer);
  timer = setTimeout(() => {
    announce('Restarting.');
    restarting = restarting.then(restart).catch((error) => announce(error.message));
  }, SETTLE_MS);
}
for (const folder of ['electron', 'shared'])
  await watcher.subscribe(path.join(ROOT, folder), scheduleRestart);
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => app.kill());
