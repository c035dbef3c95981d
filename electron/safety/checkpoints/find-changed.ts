/** Asks the system's `find` what has changed. The time goes on system calls, so one runs on each core. */
import { execFile } from 'node:child_process';
import { rmSync, utimesSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { threadId } from 'node:worker_threads';
import pLimit from 'p-limit';
import { isInside } from '../../files/workspace.ts';
import { marginOf, type Snapshot } from './listing.ts';

/** With fewer entries than this, starting a program takes longer than reading them all. */
const MIN_ENTRIES = 500;
const MAX_FOLDERS_EACH = 1000;
const MAX_PROCESSES = 8;
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

/** If it fails, as when a folder has gone or there is no `find`, all of these count as changed. */
function findAmong(folders: string[], reference: string): Promise<string[]> {
  const args = [...folders, '-maxdepth', '1', '-cnewer', reference, '-print0'];
  return new Promise<string[]>((resolve) => {
    execFile('/usr/bin/find', args, { maxBuffer: MAX_OUTPUT_BYTES, env: { LC_ALL: 'C' } }, (error, output) =>
      resolve(error ? folders : output.split('\0').flatMap((file) => [file, path.dirname(file)])),
    );
  }).catch(() => folders);
}

/** The folders under `root` in which anything has changed since it was last scanned. Undefined when any may have. */
export async function findChangedFolders(
  root: string,
  previous: Snapshot,
  scratch: string,
): Promise<Set<string> | undefined> {
  const since = previous.get(root)?.seenUpTo;
  const known = [...previous].filter(([folder, { entries }]) => entries && isInside(root, folder));
  const entryCount = known.reduce((sum, [, { entries = [] }]) => sum + entries.length, 0);
  // A clock that has been set back would hide changes.
  if (process.platform === 'win32' || !since || since > Date.now() || entryCount < MIN_ENTRIES)
    return undefined;

  // Comparing with a file's time is the one way that GNU's and BSD's versions share.
  const reference = path.join(scratch, `since-${process.pid}-${threadId}`);
  const seconds = (since - marginOf(since)) / 1000;
  writeFileSync(reference, '');
  utimesSync(reference, seconds, seconds);
  const cores = Math.min(availableParallelism(), MAX_PROCESSES);
  const count = Math.min(known.length, Math.max(cores, Math.ceil(known.length / MAX_FOLDERS_EACH)));
  const shares = Array.from({ length: count }, (): string[] => []);
  known.forEach(([folder], index) => shares[index % count]?.push(folder));
  const limit = pLimit(cores);
  const found = await Promise.all(shares.map((share) => limit(findAmong, share, reference)));
  rmSync(reference, { force: true });
  return new Set(found.flat());
}
