import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import {
  canInstallFallback,
  FALLBACK_EXECUTABLE,
  FALLBACK_VERSION,
  installFallback,
} from './electron-fallback.mjs';
import { announce, fail, ROOT } from './run.mjs';

const PACKAGE = path.join(ROOT, 'node_modules/electron');
const DOWNLOAD_TIMEOUT_MS = 10 * 60_000;
const EXECUTABLE =
  { darwin: 'Electron.app/Contents/MacOS/Electron', win32: 'electron.exe' }[process.platform] ?? 'electron';

/** The Electron executable that is on this machine already, if any. */
export function findElectron() {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (override) return path.join(override, EXECUTABLE);
  // The installer writes path.txt last.
  if (existsSync(path.join(PACKAGE, 'path.txt'))) return path.join(PACKAGE, 'dist', EXECUTABLE);
  return existsSync(FALLBACK_EXECUTABLE) ? FALLBACK_EXECUTABLE : undefined;
}

function obtainElectron() {
  const { version } = JSON.parse(readFileSync(path.join(PACKAGE, 'package.json'), 'utf8'));
  announce(`Downloading Electron ${version}.`);
  const download = spawnSync(process.execPath, [path.join(PACKAGE, 'install.js')], {
    encoding: 'utf8',
    timeout: DOWNLOAD_TIMEOUT_MS,
  });
  if (download.status === 0) return;
  announce(`The download failed: ${download.error?.message ?? download.stderr.split('\n')[0]}`);
  if (!canInstallFallback()) {
    fail('Check the network, or set ELECTRON_OVERRIDE_DIST_PATH to a folder that holds Electron.');
  }
  announce(`Fetching Electron ${FALLBACK_VERSION} from conda-forge instead.`);
  try {
    installFallback();
  } catch (error) {
    fail(error.message);
  }
}

/** Returns the executable's path. */
export function ensureElectron() {
  if (!findElectron()) obtainElectron();
  const executable = findElectron();
  if (!existsSync(executable)) fail(`There is no Electron at ${executable}.`);
  if (executable === FALLBACK_EXECUTABLE) {
    announce(
      `Using Electron ${FALLBACK_VERSION} from conda-forge, a fallback for development and tests. ` +
        '`npx install-electron` gets the real one.',
    );
  }
  return executable;
}
