import { beforeAll, expect, it } from 'vitest';
import { NO_CACHE } from '../../electron/analysis/index/cache.ts';
import { Document } from '../../electron/analysis/index/document.ts';
import { createLibrary } from '../../electron/analysis/index/library.ts';
import { createSharedTrees, isWanted, putTree, takeTree } from '../../electron/analysis/index/read-ahead.ts';
import { startParser } from '../../electron/analysis/languages/grammars.ts';

beforeAll(startParser);

const document = new Document('/a.py', 'def größe(a, b=1):\n    return "😀" + a[b]  # why\nx = (1,\n');

function share(characters: number) {
  const trees = createSharedTrees(2, characters);
  const tree = createLibrary(NO_CACHE).parse(document)!;
  putTree(trees, 0, document.identity.key, tree);
  return { trees, tree };
}

it('hands over a tree that equals the one parsed', () => {
  const { trees, tree } = share(1000);
  expect(tree.errorOffsets).not.toEqual([]);
  expect(takeTree(trees, 0, document)).toEqual(tree);
});

it('gives no tree for a text that has changed', () => {
  expect(takeTree(share(1000).trees, 0, new Document('/a.py', 'x = 1\n'))).toBeUndefined();
});

it('leaves out a tree that does not fit', () => {
  expect(takeTree(share(10).trees, 0, document)).toBeUndefined();
});

it('tells helpers to pass over a file that the leader has reached first', () => {
  const { trees } = share(1000);
  expect(isWanted(trees, 1)).toBe(true);
  expect(takeTree(trees, 1, document)).toBeUndefined();
  expect(isWanted(trees, 1)).toBe(false);
});
