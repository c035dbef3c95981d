/** Fills the cache from several workers at once. Each takes the next file from a counter that they share. */
import { MAX_PARSE_MILLISECONDS } from '../languages/grammars.ts';
import { Document } from './document.ts';
import type { Library } from './library.ts';
import type { ProductName } from './products.ts';
import { isWanted, putTree, type SharedTrees } from './read-ahead.ts';

const NEXT_FILE = 0;
const ACTIVE_HELPERS = 1;

export interface SharedWork {
  product: ProductName;
  files: string[];
  counters: Int32Array;
  /** Where to leave the trees too, for a leader that does not wait. */
  trees?: SharedTrees;
}

export function shareWork(product: ProductName, files: string[]): SharedWork {
  return { product, files, counters: new Int32Array(new SharedArrayBuffer(8)) };
}

function takeFiles({ files, counters }: SharedWork, visit: (file: string, index: number) => void): void {
  for (;;) {
    const index = Atomics.add(counters, NEXT_FILE, 1);
    const file = files[index];
    if (file === undefined) return;
    visit(file, index);
  }
}

export function helpWith(work: SharedWork, library: Library): void {
  Atomics.add(work.counters, ACTIVE_HELPERS, 1);
  try {
    takeFiles(work, (file, index) => {
      const { product, trees } = work;
      const opened = !trees || isWanted(trees, index) ? library.open(file) : undefined;
      if (!(opened instanceof Document)) return;
      const tree = trees && library.parse(opened);
      if (!tree || !library.knows(product, opened)) library.get(product, opened, tree);
      if (!tree) return;
      library.cache.flush();
      putTree(trees, index, opened.identity.key, tree);
    });
  } finally {
    library.cache.flush();
    Atomics.sub(work.counters, ACTIVE_HELPERS, 1);
    Atomics.notify(work.counters, ACTIVE_HELPERS);
  }
}

export function endWork({ counters, files }: SharedWork): void {
  Atomics.store(counters, NEXT_FILE, files.length);
}

/** Waits only for helpers that have started, so a busy pool cannot hold it up. If `visit` throws, they stop too. */
export function leadWork(work: SharedWork, visit: (file: string, index: number) => void): void {
  const { counters } = work;
  try {
    takeFiles(work, visit);
  } finally {
    endWork(work);
  }
  for (let active; (active = Atomics.load(counters, ACTIVE_HELPERS)) > 0;) {
    if (Atomics.wait(counters, ACTIVE_HELPERS, active, MAX_PARSE_MILLISECONDS) === 'timed-out') return;
  }
}
