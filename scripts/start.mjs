import { statSync } from 'node:fs';
import path from 'node:path';
import { bundleAll } from './bundle-all.mjs';
import { hasDisplay } from './setup/display.mjs';
import { setUp } from './setup/index.mjs';
import { announce, ROOT, runForeground, userEnvironment } from './setup/run.mjs';

// npm moves to the checkout, but paths in the arguments are meant from where the user stands.
const cwd = process.env.INIT_CWD ?? process.cwd();

function isFolder(argument) {
  try {
    return statSync(path.resolve(cwd, argument)).isDirectory();
  } catch {
    return false;
  }
}

function chooseArguments(given) {
  // A folder needs a slash or a dot to be told from a command: `docs` could be either.
  if (!given.every((argument) => /[./\\]/.test(argument) && isFolder(argument))) return given;
  if (hasDisplay()) return ['app', ...given];
  announce('There is no display, so Lathe will run in the browser.');
  return ['serve', ...given];
}

const args = chooseArguments(process.argv.slice(2));
setUp();
await bundleAll();
process.exitCode = await runForeground(process.execPath, [path.join(ROOT, 'dist/cli.js'), ...args], {
  cwd,
  env: userEnvironment(),
});
