import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, lstatSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { announce, fail, ROOT, runStep } from './run.mjs';

const MODULES = path.join(ROOT, 'node_modules');
const STAMP = path.join(MODULES, '.lathe-setup');

/** Packages that are compiled on this machine, each with a script that loads its binary. */
const COMPILED = {
  'node-pty': "require('node-pty')",
  keytar: "require('keytar')",
  // Later versions of Node use better-sqlite3 itself, which ships its binaries.
  ...(Number(process.versions.napi) < 10 && {
    'better-sqlite3-node20': "new (require('better-sqlite3-node20'))(':memory:')",
  }),
};

const readIfPresent = (file) => (existsSync(file) ? readFileSync(file, 'utf8') : undefined);

/** With Node's own headers at hand, node-gyp needs no download. */
export function compilingEnvironment() {
  const prefix = path.resolve(process.execPath, '../..');
  const hasHeaders = existsSync(path.join(prefix, 'include/node/node.h'));
  return { JOBS: 'max', ...(hasHeaders && { npm_config_nodedir: prefix }) };
}

function runNpm(...args) {
  announce(`Running npm ${args.join(' ')}. Compiling native modules can take a few minutes.`);
  const flags = ['--include=dev', '--include=optional', '--no-audit', '--no-fund', '--loglevel=error'];
  return runStep('npm', [...args, ...flags], {
    env: { ...compilingEnvironment(), ...process.env },
    shell: process.platform === 'win32',
  });
}

/** npm leaves out an optional package that failed to build, so a missing one counts as out of date. */
function matchesLockfile(lockfile) {
  const { packages } = JSON.parse(lockfile);
  const { dependencies, devDependencies, optionalDependencies } = packages[''];
  return Object.keys({ ...dependencies, ...devDependencies, ...optionalDependencies }).every((name) => {
    const manifest = readIfPresent(path.join(MODULES, name, 'package.json'));
    return manifest && JSON.parse(manifest).version === packages[`node_modules/${name}`].version;
  });
}

function findUnloadable() {
  const loads = (name) => spawnSync(process.execPath, ['-e', COMPILED[name]], { cwd: ROOT }).status === 0;
  return Object.keys(COMPILED).filter((name) => !loads(name));
}

export function ensureNpmPackages(hasBuildTools) {
  const modules = lstatSync(MODULES, { throwIfNoEntry: false });
  // A linked node_modules belongs to another checkout.
  if (modules?.isSymbolicLink()) return;
  const lockfile = readFileSync(path.join(ROOT, 'package-lock.json'), 'utf8');
  const hash = createHash('sha256').update(lockfile).digest('hex');
  const stamp = [hash, process.platform, process.arch, process.versions.modules, hasBuildTools].join(' ');
  if (readIfPresent(STAMP) === stamp) return;

  const installed = modules ? matchesLockfile(lockfile) || runNpm('install', '--no-save') : runNpm('ci');
  if (!installed) fail('The npm packages could not be installed. See the messages above.');
  for (const name of findUnloadable()) runNpm('rebuild', name);
  const broken = findUnloadable();
  const required = broken.filter((name) => name !== 'keytar');
  if (required.length > 0) {
    fail(
      `${required.join(' and ')} did not compile. Install Python, make and a C++ compiler, and try again.`,
    );
  }
  if (broken.length > 0) {
    announce('keytar did not compile, so keys cannot be saved. Install libsecret and run `npm install`.');
  }
  writeFileSync(STAMP, stamp);
}
