import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { bundleScript } from '../../scripts/bundle-node.mjs';
import { installPath } from '../../electron/config/install.ts';

const PATIENT = { timeout: 20_000 };

/** False for a zombie too, which lingers in a container whose first process reaps nothing. */
export function isRunning(pid: number) {
  const state = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim();
  return state !== '' && !state.startsWith('Z');
}

export async function waitUntilEnded(pid: number) {
  await expect.poll(() => isRunning(pid), PATIENT).toBe(false);
}

/** The number that a command writes to the file `pid` in `folder`. */
export async function waitForPid(folder: string) {
  const file = path.join(folder, 'pid');
  await expect.poll(() => existsSync(file) && readFileSync(file, 'utf8'), PATIENT).toMatch(/\d\n/);
  return Number(readFileSync(file, 'utf8'));
}

/** Bundles TypeScript `source` into a file that Node can run. It imports Lathe's code from `./electron/…`. */
export async function buildProgram(source: string) {
  mkdirSync(installPath('.cache'), { recursive: true });
  const folder = mkdtempSync(installPath('.cache', 'program-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const entry = path.join(folder, 'program.ts');
  writeFileSync(entry, source.replaceAll("from './", "from '../../"));
  return bundleScript(entry, folder) as Promise<string>;
}
