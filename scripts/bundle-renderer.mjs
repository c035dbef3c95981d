import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { announce, ROOT } from './setup/run.mjs';

const PAGE = path.join(ROOT, 'dist/renderer/index.html');
const LOCK = path.join(ROOT, '.cache/renderer.lock');
const ABANDONED_LOCK_MS = 120_000;

const modifiedAt = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function isStale() {
  // Folders count too, since deleting a file changes only its folder.
  const sources = ['renderer', 'shared'].flatMap((folder) =>
    ['.', ...readdirSync(path.join(ROOT, folder), { recursive: true })].map((name) =>
      path.join(folder, name),
    ),
  );
  const builtAt = modifiedAt(PAGE);
  return ['vite.config.ts', 'package-lock.json', ...sources].some(
    (file) => modifiedAt(path.join(ROOT, file)) > builtAt,
  );
}

/** Test files run side by side, and each may find the build stale. */
async function takeLock() {
  while (mkdirSync(LOCK, { recursive: true }) === undefined) {
    if (Date.now() - modifiedAt(LOCK) > ABANDONED_LOCK_MS) rmSync(LOCK, { recursive: true, force: true });
    await sleep(200);
  }
}

/** Builds dist/renderer, unless it is newer than all its sources. */
export async function bundleRenderer() {
  if (!isStale()) return;
  await takeLock();
  try {
    if (!isStale()) return;
    announce('Building the window.');
    const startedAt = new Date();
    const vite = path.join(ROOT, 'node_modules/vite/bin/vite.js');
    const { status } = spawnSync(process.execPath, [vite, 'build', '--logLevel', 'warn'], {
      cwd: ROOT,
      env: { ...process.env, NODE_ENV: 'production' },
      stdio: ['ignore', 2, 2],
    });
    if (status !== 0) throw new Error('The window did not build. See the messages above.');
    // A file saved during the build must make it stale again.
    utimesSync(PAGE, startedAt, startedAt);
  } finally {
    rmSync(LOCK, { recursive: true, force: true });
  }
}
