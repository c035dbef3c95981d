/** What happened between two snapshots, as steps that can be taken back. */
import path from 'node:path';
import { isInside } from '../../files/workspace.ts';
import type { PathState, Step } from '../../store/changes.ts';
import { isCache, isHistory } from './coverage.ts';
import {
  type Entry,
  indexByName,
  isFile,
  isFolder,
  isLink,
  permissionsOf,
  type Snapshot,
} from './listing.ts';

export interface Difference {
  steps: Step[];
  /** Seen to change, and cannot be restored. */
  lost: string[];
  /** Folders that were not looked into, where a change deep inside would not have been seen. */
  unwatched: string[];
}

/** Undefined for what was there and was not kept. */
function toState(file: string, entry: Entry | undefined, snapshot: Snapshot): PathState | undefined {
  if (!entry) return null;
  const { content } = entry;
  if (isFolder(entry)) return snapshot.get(file)?.entries && { kind: 'folder', mode: permissionsOf(entry) };
  if (content === undefined) return undefined;
  if (isLink(entry)) return { kind: 'link', target: content };
  return isFile(entry) ? { kind: 'file', hash: content, mode: permissionsOf(entry) } : undefined;
}

/** After `mv .git old` or `mv dist/a a`, undo could not put the thing back where it was, and so must not delete it. */
function leaveAlone(difference: Difference, renamed: readonly string[]): Difference {
  const isKept = ({ path: file, before }: Step): boolean =>
    renamed.some((kept) => isInside(kept, file) || (before === null && isInside(file, kept)));
  return {
    ...difference,
    steps: difference.steps.filter((step) => !isKept(step)),
    lost: [...difference.lost, ...renamed],
  };
}

export function compareSnapshots(
  before: Snapshot,
  after: Snapshot,
  roots: readonly string[],
  home: string,
  wasMovedIn: (file: string) => boolean,
): Difference {
  const difference: Difference = { steps: [], lost: [], unwatched: [] };
  const visited = new Set<string>();
  const vanished = new Set<number | undefined>();
  const covered = new Set<number | undefined>();
  const arrived: { file: string; identity?: number }[] = [];

  function noteUncovered(file: string, old?: Entry, now?: Entry): void {
    // Git's own folder changes with nearly every git command, and is worth a word only when it comes or goes.
    if (isCache(file) || file === home || (isHistory(file) && old && now)) return;
    if (old?.identity && old.identity !== now?.identity) vanished.add(old.identity);
    if (old?.stamp !== now?.stamp) difference.lost.push(file);
    else if (now && isFolder(now)) difference.unwatched.push(file);
  }

  function compareEntry(file: string, old?: Entry, now?: Entry): void {
    const [from, to] = [toState(file, old, before), toState(file, now, after)];
    if (from === undefined || to === undefined) return noteUncovered(file, old, now);
    if (old) covered.add(old.identity);
    else if (now) arrived.push({ file, identity: now.identity });
    if (old?.mode !== now?.mode || old?.content !== now?.content)
      difference.steps.push({ path: file, before: from, after: to });
    if (from?.kind === 'folder' || to?.kind === 'folder') visit(file);
  }

  function visit(folder: string): void {
    if (visited.has(folder)) return;
    visited.add(folder);
    const [old, now] = [before.get(folder), after.get(folder)];
    if (old === now) {
      for (const entry of now?.entries ?? [])
        if (isFolder(entry)) compareEntry(path.join(folder, entry.name), entry, entry);
      return;
    }
    const [olds, nows] = [indexByName(old?.entries), indexByName(now?.entries)];
    for (const name of new Set([...olds.keys(), ...nows.keys()]))
      compareEntry(path.join(folder, name), olds.get(name), nows.get(name));
  }

  for (const root of roots) {
    if (before.get(root)?.entries && (after.get(root)?.entries || !after.has(root))) visit(root);
    else if (before.has(root)) difference.lost.push(root);
  }
  const strangers = arrived.filter(
    ({ file, identity }) => vanished.has(identity) || (!covered.has(identity) && wasMovedIn(file)),
  );
  return leaveAlone(
    difference,
    strangers.map(({ file }) => file),
  );
}
