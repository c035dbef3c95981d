import { lstatSync } from 'node:fs';
import path from 'node:path';
import { bundleAll } from './bundle-all.mjs';
import { FALLBACK_EXECUTABLE, FALLBACK_VERSION } from './setup/electron-fallback.mjs';
import { ensureElectron } from './setup/electron.mjs';
import { setUp } from './setup/index.mjs';
import { announce, fail, ROOT, runForeground } from './setup/run.mjs';

setUp();
if (lstatSync(path.join(ROOT, 'node_modules')).isSymbolicLink())
  fail(
    'node_modules is a link, through which electron-builder misses packages. Package a checkout with its own.',
  );
const args = process.argv.slice(2);
if (ensureElectron() === FALLBACK_EXECUTABLE) {
  announce('With the fallback Electron only the unpacked app is built. It is for testing, not for release.');
  args.push(
    '--dir',
    `-c.electronDist=${path.dirname(FALLBACK_EXECUTABLE)}`,
    `-c.electronVersion=${FALLBACK_VERSION}`,
  );
}
await bundleAll();
const builder = path.join(ROOT, 'node_modules/electron-builder/cli.js');
process.exitCode = await runForeground(process.execPath, [builder, '--publish', 'never', ...args], {
  cwd: ROOT,
});
