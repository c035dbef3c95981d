import { existsSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

function findInstallRoot(): string {
  let folder = path.dirname(fileURLToPath(import.meta.url));
  while (!existsSync(path.join(folder, 'package.json')) && folder !== path.dirname(folder)) {
    folder = path.dirname(folder);
  }
  return folder;
}

const installRoot = findInstallRoot();

/** A path inside Lathe's own installation, whether it runs from source, from dist/ or packaged. */
export function installPath(...parts: string[]): string {
  return path.join(installRoot, ...parts);
}

/** The built form of the source file `NAME.worker.ts`. */
export function workerPath(name: string): string {
  return installPath('dist', 'workers', `${name}.js`);
}
