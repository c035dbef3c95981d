import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { git, makeFolder, makeRepository, writeFiles } from '../support/folders.ts';
import { openProject } from '../support/host.ts';

async function openRepository(files = { 'a.txt': 'one\n' }) {
  const project = await openProject({}, { root: makeRepository(files), flags: { yolo: true } });
  const result = async (name, input = {}) => {
    const envelope = await project.callTool(name, input);
    expect(envelope.metadata.errors).toEqual([]);
    return envelope.result;
  };
  const failure = async (name, input = {}) => (await project.callTool(name, input)).metadata.errors.join();
  return { ...project, result, failure };
}

describe('reading', () => {
  it('sorts changes into staged, not staged and untracked', async () => {
    const { root, result } = await openRepository({ 'a.txt': 'one\n', 'old name.txt': 'kept\n' });
    git(root, 'mv', 'old name.txt', '新.txt');
    writeFiles(root, { 'a.txt': 'two\n', 'new.txt': '' });
    expect(await result('git_status')).toMatchObject({
      branch: 'main',
      clean: false,
      staged: [{ file: '新.txt', change: 'renamed', from: 'old name.txt' }],
      unstaged: [{ file: 'a.txt', change: 'modified' }],
      untracked: [{ file: 'new.txt' }],
    });
    expect((await result('git_diff')).patch).toContain('-one\n+two');
    expect((await result('git_diff', { staged: true })).patch).toContain('rename to 新.txt');
  });

  it('gives a merge the files that it brought in', async () => {
    const { root, result } = await openRepository();
    git(root, 'checkout', '-b', 'topic');
    writeFiles(root, { 'a.txt': 'two\n' });
    git(root, 'commit', '-am', 'Change');
    git(root, 'checkout', 'main');
    git(root, 'merge', '--no-ff', '-m', 'Merge', 'topic');
    expect((await result('git_log', { max_count: 1 })).commits).toMatchObject([
      { subject: 'Merge', files: ['a.txt'] },
    ]);
  });

  it('gives each commit its message and files, an empty commit too', async () => {
    const { root, result } = await openRepository();
    git(root, 'commit', '--allow-empty', '-m', 'Nothing');
    writeFiles(root, { 'a.txt': 'one\ntwo\n', 'sub/b c.txt': 'b' });
    git(root, 'add', '-A');
    git(root, 'commit', '-m', 'Grow\n\nBecause.', '--author', 'Second Author <second@example.invalid>');
    expect((await result('git_log')).commits).toMatchObject([
      { subject: 'Grow', body: 'Because.', author: 'Second Author', files: ['a.txt', 'sub/b c.txt'] },
      { subject: 'Nothing', files: [] },
      { subject: 'Start', files: ['a.txt'] },
    ]);
    expect((await result('git_log', { branch: 'HEAD~1..main' })).commits).toHaveLength(1);
    expect((await result('git_log', { file_path: 'a.txt' })).commits).toHaveLength(2);
    expect((await result('git_show')).patch).toContain('+two');
    expect((await result('git_show', { commit: 'HEAD~2' })).patch).toContain('+one');
    expect((await result('git_show', { commit: 'HEAD~1', file_path: 'a.txt' })).content).toBe('one\n');
    expect((await result('git_blame', { file_path: 'a.txt', start_line: 2 })).lines).toMatchObject([
      { line: 2, text: 'two', author: 'Second Author', subject: 'Grow' },
    ]);
  });

  it('works before the first commit, and names a folder that is no repository', async () => {
    const root = makeFolder({ 'a.txt': 'a' });
    const { callTool } = await openProject({}, { root, flags: { yolo: true } });
    expect((await callTool('git_status')).metadata.errors[0]).toContain('not in a git repository');
    git(root, 'init', '-q');
    expect((await callTool('git_log')).result).toEqual({ commits: [] });
    expect((await callTool('git_show')).metadata.errors[0]).toContain('no commits yet');
    await callTool('git_add');
    expect((await callTool('git_commit', { message: 'First' })).success).toBe(true);
  });
});

it('reads no argument as an option', async () => {
  const { root, callTool, result } = await openRepository({ '-f': 'dash\n' });
  const option = `--output=${path.join(root, 'marker')}`;
  for (const [name, input] of [
    ['git_log', { branch: option }],
    ['git_log', { branch: `HEAD..${option}` }],
    ['git_show', { commit: option }],
    ['git_show', { commit: 'HEAD:-f' }],
    ['git_checkout', { target: '--force' }],
    ['git_create_branch', { branch_name: '--force' }],
    ['git_create_branch', { branch_name: 'x', base: '--force' }],
    ['git_add', { files: '--force' }],
    ['git_blame', { file_path: option }],
  ]) {
    expect((await callTool(name, input)).success, JSON.stringify(input)).toBe(false);
  }
  await callTool('git_diff', { file_path: option });
  expect(existsSync(path.join(root, 'marker'))).toBe(false);

  writeFiles(root, { '-f': 'changed\n' });
  await result('git_add', { files: '-f' });
  await result('git_commit', { message: '--amend\n\n#12 stays' });
  expect(git(root, 'log', '--format=%B')).toBe('--amend\n\n#12 stays\n\nStart\n\n');
});

it('stages by name, glob or list, and shows what a hook said', async () => {
  const { root, result, failure } = await openRepository();
  writeFiles(root, { 'b c.txt': '', 'x.py': '', 'y.py': '', '[z].md': '', 'z.md': '' });
  expect(await failure('git_commit', { message: 'Early' })).toContain('Nothing is staged');
  expect((await result('git_add', { files: 'b c.txt' })).files).toEqual(['b c.txt']);
  expect((await result('git_add', { files: '*.py [z].md' })).files).toEqual(['[z].md', 'x.py', 'y.py']);
  writeFiles(root, { '.git/hooks/pre-commit': '#!/bin/sh\necho lint failed >&2\nexit 1\n' });
  chmodSync(path.join(root, '.git/hooks/pre-commit'), 0o755);
  expect(await failure('git_commit', { message: 'Add' })).toBe('[exit 1] lint failed');
});

describe('discarding work', () => {
  it('by checkout asks first, and can be undone', async () => {
    const root = makeRepository({ 'a.txt': 'one\n', 'gone.txt': 'here' });
    const { callTool, answerApprovals, client, read } = await openProject({}, { root });
    const requests = answerApprovals();
    writeFiles(root, { 'a.txt': 'my work\n' });
    rmSync(path.join(root, 'gone.txt'));
    await callTool('git_checkout', { target: '.' });
    expect(requests[0].subject).toMatchObject({ title: 'Discard the changes to 2 files' });
    expect([read('a.txt'), read('gone.txt')]).toEqual(['one\n', 'here']);
    await client.call('changes/undo', {});
    expect([read('a.txt'), existsSync(path.join(root, 'gone.txt'))]).toEqual(['my work\n', false]);
  });

  it('never happens by switching branch, not even to an ignored file', async () => {
    const { root, result, failure, read } = await openRepository({ '.gitignore': 'local.txt\n' });
    await result('git_create_branch', { branch_name: 'topic' });
    writeFiles(root, { 'local.txt': 'theirs' });
    git(root, 'add', '-f', 'local.txt');
    git(root, 'commit', '-m', 'Track it');
    await result('git_checkout', { target: 'main' });
    writeFiles(root, { 'local.txt': 'mine' });
    expect(await failure('git_checkout', { target: 'topic' })).toContain('would be overwritten');
    expect(read('local.txt')).toBe('mine');
    expect(await failure('git_checkout', { target: 'topik' })).toContain('Did you mean topic?');
    expect((await result('git_branch')).current).toBe('main');
  });

  it('by stash can be undone: push, drop and pop', async () => {
    const { root, result, client } = await openRepository();
    const state = () => [readFileSync(path.join(root, 'a.txt'), 'utf8'), git(root, 'stash', 'list')];
    const stashed = ['one\n', 'stash@{0}: On main: mine\n'];
    writeFiles(root, { 'a.txt': 'work\n' });
    expect((await result('git_stash', { action: 'list' })).stashes).toEqual([]);
    await result('git_stash', { message: 'mine' });
    expect((await result('git_stash', { action: 'show' })).patch).toContain('+work');

    for (const [action, content] of [
      ['drop', 'one\n'],
      ['pop', 'work\n'],
    ]) {
      await result('git_stash', { action });
      expect(state()).toEqual([content, '']);
      await client.call('changes/undo', {});
      expect(state()).toEqual(stashed);
    }
    await client.call('changes/undo', {});
    expect(state()[0]).toBe('work\n');
  });
});
