/** Asks the system's `find` what has changed. It reads metadata several times as fast as Node can. */
import { spawnSync } from 'node:child_process';
import { rmSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { threadId } from 'node:worker_threads';
import { isInside } from '../../files/workspace.ts';
import { isSkipped } from './coverage.ts';
import { marginOf, type Snapshot } from './listing.ts';

const MAX_PRUNED = 100;
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

/** Tests for the folders that are not looked into. */
function listPruned(root: string, previous: Snapshot): string[][] {
  const literal = (text: string): string => text.replace(/[\\*?[]/g, '\\$&');
  const tests = new Map([
    ['.git', '-name'],
    ['node_modules', '-name'],
  ]);
  for (const [folder, { entries }] of previous) {
    if (entries || !isInside(root, folder)) continue;
    if (isSkipped(folder, false)) tests.set(path.basename(folder), '-name');
    else tests.set(folder, '-path');
  }
  return [...tests].map(([pattern, test]) => [test, literal(pattern)]);
}

/**
 * The folders under `root` in which anything has changed since it was last scanned. Undefined when that cannot be
 * told, as where there is no `find` or the clock has been set back, and then every folder must be read.
 */
export function findChangedFolders(
  root: string,
  previous: Snapshot,
  scratch: string,
): Set<string> | undefined {
  const since = previous.get(root)?.seenUpTo;
  const pruned = listPruned(root, previous);
  if (
    process.platform === 'win32' ||
    !since ||
    since > Date.now() ||
    pruned.length > MAX_PRUNED ||
    isSkipped(root, false)
  )
    return undefined;

  // Comparing with a file's time is the one way that GNU's and BSD's versions share.
  const reference = path.join(scratch, `since-${process.pid}-${threadId}`);
  const seconds = (since - marginOf(since)) / 1000;
  writeFileSync(reference, '');
  utimesSync(reference, seconds, seconds);
  const print = ['-cnewer', reference, '-print0'];
  const args = [
    root,
    '(',
    ...pruned.flatMap((test) => ['-o', ...test]).slice(1),
    ')',
    '-prune',
    ...print,
    '-o',
    ...print,
  ];
  const { status, stdout } = spawnSync('/usr/bin/find', args, {
    encoding: 'utf8',
    maxBuffer: MAX_OUTPUT_BYTES,
    env: { LC_ALL: 'C' },
  });
  rmSync(reference, { force: true });
  return status === 0 ? new Set(stdout.split('\0').flatMap((file) => [file, path.dirname(file)])) : undefined;
}
