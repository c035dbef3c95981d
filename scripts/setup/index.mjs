// Set-up runs before any package is installed, so this folder imports nothing but Node's own modules.
import { ensureNpmPackages } from './npm-packages.mjs';
import { fail } from './run.mjs';
import { ensureSystemPackages } from './system-packages.mjs';

/** Installs what is missing for building, and for the other `purposes` named in system-packages.mjs. */
export function setUp(...purposes) {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    fail(`Lathe needs Node 20.19 or later, and this is ${process.version}.`);
  }
  ensureNpmPackages(ensureSystemPackages(purposes));
}
