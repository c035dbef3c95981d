// What the scripts share: where the checkout is, and how to run a program and report on it.
import { spawn, spawnSync } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export const isRoot = () => process.getuid?.() === 0;

/** Progress goes to standard error, which leaves standard output to results. */
export function announce(message) {
  console.error(`lathe: ${message}`);
}

export function isOnPath(program) {
  return (process.env.PATH ?? '').split(path.delimiter).some((folder) => {
    try {
      accessSync(path.join(folder, program), constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}

const SET_BY_NPM =
  /^npm_(package_|lifecycle_|command$|execpath$|node_execpath$|config_((local_|global_)?prefix|loglevel)$)|^INIT_CWD$/i;

/** The environment less what `npm run` added, which would lead the app's terminals to this checkout's tools. */
export function userEnvironment() {
  const entries = Object.entries(process.env).filter(([name]) => !SET_BY_NPM.test(name));
  const isNpmFolder = (folder) => /(node_modules[/\\]\.bin|node-gyp-bin)$/.test(folder);
  const clean = (list) =>
    list
      .split(path.delimiter)
      .filter((folder) => !isNpmFolder(folder))
      .join(path.delimiter);
  return Object.fromEntries(
    entries.map(([name, value]) => [name, /^path$/i.test(name) ? clean(value) : value]),
  );
}

/** Runs a set-up step in the checkout, with all its output on standard error. True if it succeeded. */
export function runStep(program, args, options = {}) {
  return spawnSync(program, args, { cwd: ROOT, stdio: ['ignore', 2, 2], ...options }).status === 0;
}

/** Runs a program on this terminal, passing on signals, and resolves to its exit code. */
export function runForeground(program, args, options = {}) {
  const child = spawn(program, args, { stdio: 'inherit', ...options });
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  const forward = (signal) => child.kill(signal);
  for (const signal of signals) process.on(signal, forward);
  return new Promise((resolve, reject) => {
    child.on('error', reject);
    child.on('exit', (code, signal) => {
      for (const name of signals) process.off(name, forward);
      resolve(code ?? 128 + os.constants.signals[signal]);
    });
  });
}

/** Ends the script with advice and no stack trace. */
export function fail(message) {
  announce(message);
  process.exit(1);
}
