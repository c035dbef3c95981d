import { chmodSync, existsSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { startAnthropic } from '../support/anthropic.ts';
import { makeCli } from '../support/cli.ts';
import { git, makeRepository, writeFiles } from '../support/folders.ts';
import { nextEvent, openProject, openSession } from '../support/host.ts';

const LINES = 'one\n2\n3\n4\n5\n6\n7\n8\n9\nten\n';
const write = (file_path, content) => ({ calls: [['write_file', { file_path, content }]] });

async function openWorktree(files = { 'a.txt': LINES }) {
  const project = await openProject({}, { root: makeRepository(files) });
  const { client } = project;
  const { id: sessionId } = await client.call('sessions/create', { worktree: true });
  const state = async () => (await client.call('worktrees/list', { sessionId }))[0];
  return {
    ...project,
    sessionId,
    state,
    folder: (await state()).folder,
    merge: (options = {}) => client.call('worktrees/merge', { sessionId, ...options }),
    remove: () => client.call('worktrees/remove', { sessionId }),
  };
}

it("runs sessions at once, each in its own folder and under the project's rules", async () => {
  const root = makeRepository({ 'a.txt': LINES });
  writeFiles(root, {
    '.lathe/permissions.json':
      '{"rules": [{"tool": "read_file", "pattern": "private.txt", "behavior": "deny"}]}',
    'private.txt': 'marker',
  });
  let release;
  const holdUntil = new Promise((resolve) => (release = resolve));
  const { client, model, ask, read } = await openSession({}, [], { root, flags: { yolo: true } });
  const { id: sessionId, worktree } = await client.call('sessions/create', { worktree: true });
  const started = new Promise((resolve) =>
    model.script.push(() => (resolve(true), { ...write('a.txt', 'theirs\n'), holdUntil })),
  );
  const ended = nextEvent(client, 'sessions/turn-ended', (event) => event.sessionId === sessionId);
  await client.call('sessions/send', { sessionId, text: 'Go' });
  await started;
  await expect(client.call('worktrees/remove', { sessionId })).rejects.toThrow('running');
  model.script.push(write('b.txt', 'ours\n'), 'Done');
  await ask();
  const calls = [
    ['execute_command', { command: 'git branch --show-current > made.txt' }],
    ['read_file', { file_path: path.join(root, 'private.txt') }],
  ];
  model.script.push({ calls }, 'Done');
  release();
  expect((await ended).outcome).toBe('done');

  expect(model.lastResults()[1]).toContain('denied');
  const [{ folder, unmerged }] = await client.call('worktrees/list', {});
  expect([read('a.txt'), unmerged]).toEqual([LINES, ['a.txt', 'made.txt']]);
  expect(readFileSync(path.join(folder, 'made.txt'), 'utf8').trim()).toBe(worktree);
  expect(existsSync(path.join(folder, 'b.txt'))).toBe(false);
  for (const { id } of await client.call('changes/list', { sessionId }))
    await client.call('changes/undo', { changeId: id });
  await client.call('worktrees/remove', { sessionId });
  expect([existsSync(folder), git(root, 'branch')]).toEqual([false, '* main\n']);
});

it('merges committed and uncommitted work with the edits made since, and keeps the worktree until it stands merged', async () => {
  const { client, root, folder, read, merge, remove, sessionId, answerApprovals } = await openWorktree({
    'a.txt': LINES,
    'gone.txt': 'x',
  });
  writeFiles(folder, { 'a.txt': LINES.replace('one', 'ONE'), 'bin/run': 'new' });
  git(folder, 'rm', '-q', 'gone.txt');
  git(folder, 'commit', '-qm', 'Drop a file');
  chmodSync(path.join(folder, 'bin/run'), 0o755);
  writeFiles(root, { 'a.txt': LINES.replace('ten', 'TEN') });
  await expect(remove()).rejects.toThrow('unmerged work in a.txt, bin/run, gone.txt');
  await expect(client.call('sessions/delete', { sessionId })).rejects.toThrow('unmerged');

  const decisions = [{ verdict: 'apply', files: [{ path: path.join(root, 'gone.txt'), skipped: true }] }];
  answerApprovals(() => decisions.pop() ?? { verdict: 'apply' });
  expect((await merge()).status).toBe('partly merged');
  expect(read('a.txt')).toBe(LINES.replace('one', 'ONE').replace('ten', 'TEN'));
  expect(statSync(path.join(root, 'bin/run')).mode & 0o100).toBeTruthy();
  await expect(remove()).rejects.toThrow('unmerged work in gone.txt');
  const { changeId } = await merge();
  await client.call('changes/undo', { changeId });
  await expect(remove()).rejects.toThrow('unmerged work in gone.txt');
  await merge();
  writeFiles(root, { 'a.txt': 'rewritten after the merge' });
  expect(await remove()).toEqual({ keptBranch: `lathe/${sessionId}` });
});

it('refuses a conflict whole, and on request marks it or leaves it for the user', async () => {
  const { root, folder, read, merge, state } = await openWorktree();
  writeFiles(folder, { 'a.txt': LINES.replace('one', 'theirs'), 'b.txt': 'b' });
  symlinkSync('b.txt', path.join(folder, 'link'));
  writeFiles(root, { 'a.txt': LINES.replace('one', 'ours') });
  await expect(merge({ isApproved: true })).rejects.toThrow(/a.txt: Both sides[^]*link: A link/);
  expect(existsSync(path.join(root, 'b.txt'))).toBe(false);
  symlinkSync('b.txt', path.join(root, 'link'));
  expect((await merge({ isApproved: true, markConflicts: true })).text).toContain('conflict markers');
  expect(read('a.txt')).toContain('<<<<<<< project\nours\n=======\ntheirs\n>>>>>>> worktree\n');
  expect((await state()).unmerged).toEqual([]);
});

it('leaves no session behind where there can be no worktree', async () => {
  const { client } = await openProject();
  await expect(client.call('sessions/create', { worktree: true })).rejects.toThrow('not in a git repository');
  expect(await client.call('sessions/list', {})).toEqual([]);
});

it('starts, shows, merges and removes a worktree from the command line, below the top of a repository', async () => {
  const model = await startAnthropic([write('b.txt', 'made\n'), 'Done']);
  const root = path.join(makeRepository({ 'app/a.txt': 'a' }), 'app');
  const lathe = makeCli(root, model.env);
  expect((await lathe('--worktree', '--yolo', 'Go')).stderr).toContain('lathe worktrees merge');
  expect((await lathe('worktrees', 'diff', 'last')).stdout).toContain('+made');
  expect((await lathe('worktrees', 'merge', 'last', '--yes')).stdout).toContain('Merged 1 file');
  expect(readFileSync(path.join(root, 'b.txt'), 'utf8')).toBe('made\n');
  expect((await lathe('worktrees', 'remove', 'last')).stdout).toBe('Removed.\n');
});

it("judges a rename among the worktree's own files, and gives the session the comments on its merge", async () => {
  const before = 'def total():\n    return 1\n';
  const { client, root, folder, sessionId, merge, answerApprovals } = await openWorktree({ 'a.py': before });
  const file = {
    path: path.join(folder, 'a.py'),
    label: 'a.py',
    before,
    after: before.replace('total', 'amount'),
  };
  writeFiles(folder, { 'b.py': 'from a import total\nprint(total())\n' });
  expect((await client.call('review/edits', { files: [file] })).verdict).toBe('logic');

  const comments = [{ path: path.join(root, 'b.py'), line: 2, text: 'No printing' }];
  answerApprovals(() => ({ verdict: 'reject', comments }));
  expect((await merge()).status).toBe('rejected');
  const { entries } = await client.call('sessions/open', { sessionId });
  expect(entries.at(-1).message.forModel).toContain('b.py:2 (`print(total())`): No printing');
});
