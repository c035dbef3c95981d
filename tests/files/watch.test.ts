import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { watchFolder } from '../../electron/files/watch.ts';
import { makeFolder, writeFiles } from '../support/folders.ts';

async function listen(root: string) {
  const heard: string[] = [];
  const watch = watchFolder(root, (paths) =>
    heard.push(...(paths.length > 0 ? paths.map((file) => path.relative(root, file)) : ['everything'])),
  );
  onTestFinished(watch.stop);
  expect(await watch.ready).toBe(true);
  const hear = (name: string) => vi.waitFor(() => expect(heard).toContain(name), 10_000);
  return { heard, hear, stop: watch.stop };
}

test('listeners share a root, and one goes on when the other stops', async () => {
  const root = makeFolder({ 'node_modules/x/a': '' });
  const [first, second] = [await listen(root), await listen(root)];
  await first.stop();
  writeFiles(root, { 'node_modules/x/a': 'new', b: '' });
  await second.hear('b');
  expect([first.heard, second.heard]).toEqual([[], ['b']]);
});

test('a tree that is moved in is watched all the way down', async () => {
  const root = makeFolder();
  const { hear } = await listen(root);
  fs.renameSync(path.join(makeFolder({ 'a/b/c/old': '' }), 'a'), path.join(root, 'a'));
  await hear('a');
  if (process.platform === 'linux') await hear('everything');
  writeFiles(root, { 'a/b/c/new': '' });
  await hear('a/b/c/new');
});

test('a folder that cannot be watched is not an error', async () => {
  const watch = watchFolder(path.join(makeFolder(), 'none'), () => {});
  expect(await watch.ready).toBe(false);
  await watch.stop();
});
