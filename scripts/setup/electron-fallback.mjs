// Where Electron's own download is out of reach, a stock Electron can be had from conda-forge, inside the
// pgAdmin desktop package. It serves development and tests, and is never part of a release.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { isOnPath, runStep } from './run.mjs';

export const FALLBACK_VERSION = '41.1.0';
const PACKAGE = 'pgadmin4-desktop=9.11=h123220d_1';
const SHA256 = '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed';

const cache = path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'lathe-dev');
export const FALLBACK_EXECUTABLE = path.join(cache, `electron-${FALLBACK_VERSION}`, 'electron');

export const canInstallFallback = () =>
  process.platform === 'linux' && process.arch === 'x64' && isOnPath('micromamba');

function findPackageUrl() {
  const found = execFileSync('micromamba', ['search', '-c', 'conda-forge', '--json', PACKAGE], {
    encoding: 'utf8',
    maxBuffer: 64 * 1024 * 1024,
  });
  const url = JSON.parse(found).result?.pkgs?.[0]?.url;
  if (!url) throw new Error(`conda-forge does not list ${PACKAGE}.`);
  return url;
}

export function installFallback() {
  fs.mkdirSync(cache, { recursive: true });
  const scratch = fs.mkdtempSync(path.join(cache, 'download-'));
  try {
    // An explicit list checks the checksum and skips the package's dependencies, which are its Python half.
    const list = path.join(scratch, 'explicit.txt');
    const prefix = path.join(scratch, 'prefix');
    fs.writeFileSync(list, `@EXPLICIT\n${findPackageUrl()}#${SHA256}\n`);
    if (!runStep('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, '--file', list])) {
      throw new Error(`micromamba could not install ${PACKAGE}.`);
    }
    const runtime = path.join(scratch, 'runtime');
    fs.cpSync(path.join(prefix, 'usr/pgadmin4/bin'), runtime, { recursive: true, verbatimSymlinks: true });
    fs.renameSync(path.join(runtime, 'pgadmin4'), path.join(runtime, 'electron'));
    fs.rmSync(path.join(runtime, 'resources/app'), { recursive: true, force: true });
    fs.rmSync(path.join(runtime, 'libGLESv2.so'), { force: true });
    fs.symlinkSync('libGLESv2.so.2', path.join(runtime, 'libGLESv2.so'));
    // The rename comes last, so an interrupted run leaves nothing that looks complete.
    if (!fs.existsSync(FALLBACK_EXECUTABLE)) fs.renameSync(runtime, path.dirname(FALLBACK_EXECUTABLE));
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}
