import { chmodSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { git, makeRepository, writeFiles } from '../../support/folders.ts';
import { openProject } from '../../support/host.ts';

const encode = (text: string) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le');

test('renames, moves and updates come up for approval, and keep encodings and line ends', async () => {
  const { root, callTool, answerApprovals, read } = await openProject({
    'a.py': encode('def total():\n    return "é"\n'),
    'main.py': 'from a import total\r\nprint(total())\r\n',
  });
  const requests = answerApprovals();
  const target = { file_path: 'a.py', target_type: 'function', create_backup: true };
  const renamed = await callTool('rename_symbol', { ...target, target_name: 'total', new_name: 'add_up' });
  expect(renamed.result).toMatchObject({ verdict: 'mechanical', uncertain: [], backup_path: null });
  const updated = await callTool('update_symbol', {
    ...target,
    target_name: 'add_up',
    new_code: 'def add_up():\n    x = "è"\n    return x',
  });
  expect(updated.result).toMatchObject({ lines_before: 2, lines_after: 3, lines_delta: 1 });
  expect(
    (await callTool('move_symbol', { ...target, target_name: 'add_up', destination: 'b.py' })).success,
  ).toBe(true);
  expect(requests.map(({ subject }) => subject.files.length)).toEqual([2, 1, 3]);
  expect(readFileSync(path.join(root, 'b.py'))).toEqual(encode('def add_up():\n    x = "è"\n    return x\n'));
  expect(read('main.py')).toBe('from b import add_up\r\nprint(add_up())\r\n');
}, 60_000);

const LONG = [
  ...['tax', 'fee', 'tip', 'duty', 'toll', 'levy'].map(
    (name) => `def price_${name}(n):\n    n += 1\n    n *= 2\n    return n\n`,
  ),
  `def report(n):\n${Array.from({ length: 14 }, (_, at) => `    print(n + ${at})\n`).join('')}`,
].join('\n\n');
const LIMITS = { max_func_lines: 12, max_file_lines: 40 };

test('auto_refactor previews, then commits the moves with the tag and the extractions without', async () => {
  const root = makeRepository({ 'shop.py': LONG });
  const { callTool, answerApprovals } = await openProject({}, { root });
  answerApprovals();
  const preview = await callTool('auto_refactor', { project_dir: '.', ...LIMITS });
  expect(preview.result).toMatchObject({
    applied: false,
    diff: expect.stringContaining('+def _report_step(n):'),
  });
  expect(git(root, 'status', '--porcelain')).toBe('');

  const applied = await callTool('auto_refactor', { project_dir: '.', apply: true, ...LIMITS });
  expect(applied.metadata.errors).toEqual([]);
  expect(git(root, 'log', '--format=%s')).toBe(
    'Split long functions\nSplit long files #not-need-review\nStart\n',
  );
  expect(git(root, 'status', '--porcelain')).toBe('');
}, 60_000);

test('auto_refactor leaves everything as it was if a hook refuses, and commits none of the user’s work', async () => {
  const root = makeRepository({ 'shop.py': LONG });
  const { callTool, answerApprovals, read } = await openProject({}, { root });
  answerApprovals();
  writeFiles(root, { '.git/hooks/commit-msg': '#!/bin/sh\n! grep -q functions "$1"\n' });
  chmodSync(path.join(root, '.git/hooks/commit-msg'), 0o755);
  expect((await callTool('auto_refactor', { apply: true, ...LIMITS })).success).toBe(false);
  expect([read('shop.py'), git(root, 'status', '--porcelain'), git(root, 'log', '--format=%s')]).toEqual([
    LONG,
    '',
    'Start\n',
  ]);

  writeFiles(root, { 'notes.txt': 'mine' });
  const refused = await callTool('auto_refactor', { apply: true, ...LIMITS });
  expect(refused.metadata.errors[0]).toMatch(/uncommitted changes, as in notes.txt/);
  expect((await callTool('auto_refactor', { apply: true, auto_commit: false, ...LIMITS })).success).toBe(
    true,
  );
  expect(git(root, 'log', '--format=%s')).toBe('Start\n');
}, 60_000);
