import path from 'node:path';
import { bundleAll } from './bundle-all.mjs';
import { FALLBACK_EXECUTABLE, FALLBACK_VERSION } from './setup/electron-fallback.mjs';
import { ensureElectron } from './setup/electron.mjs';
import { setUp } from './setup/index.mjs';
import { announce, ROOT, runForeground } from './setup/run.mjs';

setUp();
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
