import path from 'node:path';
import { LatheError } from '../../shared/errors.ts';
import type { DroppedStash } from '../contracts/change-set.ts';
import { type Repository, splitAtNul } from './repository.ts';
import { readGit, requireOutput, writeGit } from './run.ts';

export interface StashEntry {
  hash: string;
  message: string;
}

/** The newest first, as git numbers them. */
export async function listStashes(folder: string): Promise<StashEntry[]> {
  const args = ['log', '--walk-reflogs', '--ignore-missing', '--format=%H %gs', '-z', 'refs/stash', '--'];
  return splitAtNul(requireOutput(await readGit(folder, args))).map((row) => ({
    hash: row.slice(0, row.indexOf(' ')),
    message: row.slice(row.indexOf(' ') + 1),
  }));
}

/** The absolute paths that applying the stash writes. Its third parent, if any, holds untracked files. */
export async function listStashedFiles({ top }: Repository, hash: string): Promise<string[]> {
  const tracked = await readGit(top, ['diff', '--name-only', '--no-renames', '-z', `${hash}^`, hash]);
  const untracked = await readGit(top, ['ls-tree', '-r', '--name-only', '-z', `${hash}^3`]);
  const names = requireOutput(tracked) + (untracked.code === 0 ? untracked.stdout.toString() : '');
  return splitAtNul(names).map((name) => path.join(top, name));
}

/** Puts a dropped stash back on top of the list, or drops it again. */
export async function setStashDropped(
  { folder, hash, message }: DroppedStash,
  dropped: boolean,
): Promise<void> {
  const index = (await listStashes(folder)).findIndex((entry) => entry.hash === hash);
  if (dropped === index < 0) return;
  const args = dropped ? ['drop', `stash@{${index}}`] : ['store', `--message=${message}`, hash];
  const result = await writeGit(folder, ['stash', ...args]);
  if (result.code !== 0) {
    throw new LatheError(
      `Git could not ${dropped ? 'drop' : 'restore'} the stash ${hash}. ${result.stderr.trim()}`,
    );
  }
}
