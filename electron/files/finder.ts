import { join, sep } from 'node:path';
import fuzzysort, { type SnapshotKey } from 'fuzzysort';
import type { FoundFile } from '../../shared/protocol/files.ts';
import type { Workspace } from '../contracts/workspace.ts';
import { listFiles } from './ripgrep.ts';

/** A build changes files without pause, so a list is kept a while, in proportion to its cost: 5 s for 100,000. */
const FILES_PER_MILLISECOND_KEPT = 20;

interface Listing {
  files: FoundFile[];
  snapshot: SnapshotKey<FoundFile>;
  keptUntil: number;
}

export interface FileFinder {
  /** Fuzzy match on labels, best first. With no query, the files nearest the top. */
  find(this: void, query: string, limit: number): Promise<FoundFile[]>;
  /** Files may have come or gone. */
  invalidate(this: void): void;
}

async function loadListing(workspace: Workspace): Promise<Listing> {
  // A root that has gone missing must not hide the files of the others.
  const lists = await Promise.allSettled(workspace.roots.map((root) => listFiles(root.path)));
  const failure = lists.find((list) => list.status === 'rejected');
  if (failure && lists.every((list) => list.status === 'rejected')) throw failure.reason;
  const paths = new Set(lists.flatMap((list) => (list.status === 'fulfilled' ? list.value.paths : [])));
  // The general way to a label is most of the cost of a long list.
  const prefix = join(workspace.root, sep);
  const label = (path: string): string =>
    path.startsWith(prefix) ? path.slice(prefix.length).replaceAll(sep, '/') : workspace.label(path);
  const files = Array.from(paths, (path) => ({ path, label: label(path) }));
  files.sort((a, b) => a.label.length - b.label.length);
  return {
    files,
    snapshot: fuzzysort.snapshot(files, { key: 'label' }),
    keptUntil: Date.now() + Math.floor(files.length / FILES_PER_MILLISECOND_KEPT),
  };
}

export function createFileFinder(workspace: Workspace): FileFinder {
  let loading: Promise<Listing> | undefined;
  let keptUntil = 0;
  let isStale = true;

  async function reload(): Promise<Listing> {
    isStale = false;
    keptUntil = Infinity;
    try {
      const listing = await loadListing(workspace);
      keptUntil = listing.keptUntil;
      return listing;
    } catch (error) {
      loading = undefined;
      throw error;
    }
  }

  return {
    invalidate() {
      isStale = true;
    },
    async find(query, limit) {
      if (!loading || (isStale && Date.now() >= keptUntil)) loading = reload();
      const { files, snapshot } = await loading;
      if (query.trim() === '') return files.slice(0, limit);
      return fuzzysort
        .go(query.replaceAll('\\', '/'), snapshot, { limit, threshold: 0 })
        .map((result) => result.obj);
    },
  };
}
