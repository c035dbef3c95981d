import { chmodSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import * as writing from '../../electron/files/write.ts';
import { mergeBytes } from '../../electron/safety/changes/merge.ts';
import { writeFiles } from '../support/folders.ts';
import { openProject, openSession } from '../support/host.ts';

const YOLO = { flags: { yolo: true } };

it('removes the files and folders that a change made, and redo brings them back', async () => {
  const { callTool, client, root, read } = await openProject({}, YOLO);
  const { metadata } = await callTool('write_file', { path: 'a/b/c.txt', content: 'c' });
  await client.call('changes/undo', {});
  expect(readdirSync(root)).toEqual([]);
  await client.call('changes/redo', { changeId: metadata.change_id });
  expect(read('a/b/c.txt')).toBe('c');
});

it('brings a deleted file back with its mode', async () => {
  const { callTool, client, root } = await openProject({ 'run.sh': 'x' }, YOLO);
  chmodSync(path.join(root, 'run.sh'), 0o750);
  await callTool('delete_file', { file_path: 'run.sh' });
  await client.call('changes/undo', {});
  expect(statSync(path.join(root, 'run.sh')).mode & 0o777).toBe(0o750);
});

it('keeps later edits to other lines, and changes nothing when they overlap', async () => {
  const { callTool, client, root, read } = await openProject({ 'f.txt': 'a\nb\nc\n' }, YOLO);
  await callTool('edit_file', { path: 'f.txt', old_content: 'a', new_content: 'A' });
  writeFiles(root, { 'f.txt': 'AA\nb\nc\n' });
  await expect(client.call('changes/undo', {})).rejects.toMatchObject({
    code: 'conflict',
    message: expect.stringContaining('f.txt'),
  });
  expect(read('f.txt')).toBe('AA\nb\nc\n');

  writeFiles(root, { 'f.txt': 'A\nb\nC\n' });
  await client.call('changes/undo', {});
  expect(read('f.txt')).toBe('a\nb\nC\n');
});

it('tells the model of an undo at its next turn', async () => {
  const { ask, client, model } = await openSession(
    {},
    [{ calls: [['write_file', { path: 'f', content: 'x' }]] }, 'Done', 'Noted'],
    YOLO,
  );
  await ask();
  await client.call('changes/undo', {});
  await ask('And now?');
  expect(JSON.stringify(model.requests.at(-1).messages.at(-1))).toContain('The user undid your change to f');
});

it('puts every file back when the disk fills part-way through a change', async () => {
  const calls = ['a', 'b', 'c'].map((name) => ['write_file', { path: name, content: 'new' }]);
  const { ask, read, root, model, client } = await openSession(
    { a: 'old', b: 'old', c: 'old' },
    [{ calls }, 'Oh'],
    YOLO,
  );
  const write = writing.writeFileSafely;
  const spy = vi.spyOn(writing, 'writeFileSafely').mockImplementation((file, ...rest) => {
    if (file === path.join(root, 'c')) throw Object.assign(new Error('no space'), { code: 'ENOSPC' });
    write(file, ...rest);
  });
  await ask().finally(() => spy.mockRestore());
  expect(['a', 'b', 'c'].map(read)).toEqual(['old', 'old', 'old']);
  expect(model.lastResults()[0]).toMatch(/Nothing was changed.*disk is full/);
  expect(await client.call('changes/list', {})).toEqual([]);
});

it('merges edits on either side of an untouched line', () => {
  const lines = (prefix) =>
    fc.uniqueArray(fc.nat(9), { maxLength: 5 }).map((list) => list.map((n) => `${prefix}${n}\n`).join(''));
  const property = fc.property(
    lines('a'),
    lines('a'),
    lines('b'),
    lines('b'),
    (top, newTop, bottom, newBottom) => {
      const file = (first, second) => Buffer.from(`${first}middle\n${second}`);
      expect(mergeBytes(file(top, bottom), file(newTop, bottom), file(top, newBottom))).toEqual(
        file(newTop, newBottom),
      );
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});
