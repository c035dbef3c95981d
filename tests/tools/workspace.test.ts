import { chmodSync, readFileSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { git, makeFolder, makeRepository, writeFiles } from '../support/folders.ts';
import { openProject, openSession } from '../support/host.ts';

async function openWorkspace(others) {
  const project = await openProject(
    {},
    { root: makeRepository({ 'app.py': 'build()\n' }), flags: { yolo: true } },
  );
  await project.callTool('workspace_add', { project_path: '.', alias: 'app' });
  for (const [alias, folder] of Object.entries(others)) {
    expect(
      (await project.callTool('workspace_add', { project_path: folder, alias, role: 'library' })).success,
    ).toBe(true);
  }
  return project;
}

function addHook(root, script) {
  writeFiles(root, { '.git/hooks/pre-commit': `#!/bin/sh\n${script}\n` });
  chmodSync(path.join(root, '.git/hooks/pre-commit'), 0o755);
}

const describeState = (root) =>
  ['log --all --format=%H', 'diff', 'diff --cached', 'status --short'].map((args) =>
    git(root, ...args.split(' ')),
  );

it('keeps its projects, and reaches each by alias', async () => {
  const lib = makeRepository({ 'lib.py': 'def build():\n    pass\n', Jenkinsfile: 'sh "make"' });
  const first = await openWorkspace({ lib });
  await first.host.close();
  const { callTool, client } = await openProject(
    {},
    { root: first.root, home: first.home, flags: { yolo: true } },
  );

  expect((await callTool('workspace_list')).result.projects).toMatchObject([
    { alias: 'app' },
    { alias: 'lib', role: 'library', branch: 'main', changed: 0 },
  ]);
  expect((await callTool('workspace_search', { pattern: 'build' })).result.projects).toMatchObject([
    { matches: [{ file: 'app.py' }] },
    { matches: [{ file: 'lib.py', line: 1 }] },
  ]);
  expect((await callTool('workspace_overview', { projects: 'lib' })).result.projects).toMatchObject([
    { languages: { '.py': 1 }, configs: ['Jenkinsfile'] },
  ]);
  expect((await callTool('workspace_exec', { project: 'lib', command: 'ls' })).result.stdout).toContain(
    'lib.py',
  );

  await callTool('workspace_edit_file', {
    project: 'lib',
    file_path: 'lib.py',
    old_string: 'pass',
    new_string: 'return 1',
  });
  expect((await callTool('workspace_git_diff', { projects: 'lib' })).result.projects[0].files).toEqual([
    'lib.py',
  ]);
  await client.call('changes/undo', {});
  expect(
    (await callTool('workspace_read_file', { project: 'lib', file_path: 'lib.py', start_line: 2 })).result
      .content,
  ).toBe('    pass\n');

  expect(
    (await callTool('workspace_search', { pattern: 'x', projects: 'lip' })).metadata.errors[0],
  ).toContain('Did you mean lib');
  expect(
    (await callTool('workspace_add', { project_path: makeFolder(), alias: 'lib' })).metadata.errors[0],
  ).toContain('already names');
  await callTool('workspace_remove', { alias: 'lib' });
  expect((await client.call('workspace/get', {})).roots).toHaveLength(1);
});

it('reports a missing or plain folder, and goes on in the rest', async () => {
  const gone = makeFolder();
  const { callTool, root } = await openWorkspace({ gone, plain: makeFolder({ 'a.txt': 'a' }) });
  rmSync(gone, { recursive: true });
  const { success, result } = await callTool('workspace_git_log');
  expect(success).toBe(true);
  expect(result.projects).toMatchObject([
    { commits: [{ subject: 'Start' }] },
    { error: expect.stringContaining('missing') },
    { error: expect.stringContaining('not in a git repository') },
  ]);

  writeFiles(root, { 'app.py': 'changed' });
  const committed = await callTool('workspace_commit', { projects: '', message: 'Change', add_all: true });
  expect(committed.result.projects.map((project) => project.status)).toEqual([
    'COMMITTED',
    'SKIPPED',
    'SKIPPED',
  ]);
});

describe('a commit in several repositories', () => {
  it('is taken back everywhere, with files and staging, when one hook refuses', async () => {
    const [fresh, strict] = [makeFolder({ 'new.txt': 'new' }), makeRepository({ 'c.txt': 'c\n' })];
    git(fresh, 'init', '-q');
    const { callTool, root } = await openWorkspace({ fresh, strict });
    writeFiles(root, { 'app.py': 'staged\n' });
    git(root, 'add', '-A');
    writeFiles(root, { 'app.py': 'staged\nnot staged\n', 'untracked.txt': 'u' });
    writeFiles(strict, { 'c.txt': 'changed\n' });
    addHook(root, 'echo formatted > app.py; git add app.py');
    addHook(strict, 'echo "no, thanks" >&2; exit 1');
    const before = [root, fresh, strict].map(describeState);

    const request = { projects: 'app, fresh, strict', message: 'Together', add_all: true };
    const { success, result } = await callTool('workspace_commit', request);
    expect(success).toBe(false);
    expect(result.projects).toMatchObject([
      { status: 'ROLLED_BACK' },
      { status: 'ROLLED_BACK' },
      { status: 'FAILED', reason: expect.stringContaining('no, thanks') },
    ]);
    expect([root, fresh, strict].map(describeState)).toEqual(before);

    addHook(strict, 'exit 0');
    expect((await callTool('workspace_commit', request)).result.committed).toBe(3);
    expect([root, fresh, strict].map((folder) => git(folder, 'log', '-1', '--format=%s'))).toEqual(
      Array(3).fill('Together\n'),
    );
  });

  it('is refused where a merge is unfinished, since that could not be put back', async () => {
    const { callTool, root } = await openWorkspace({});
    writeFiles(root, { 'app.py': 'merged', '.git/MERGE_HEAD': git(root, 'rev-parse', 'HEAD') });
    const { result } = await callTool('workspace_commit', { projects: 'app', message: 'M', add_all: true });
    expect(result.projects[0].reason).toContain('merge is in progress');
  });
});

it('keeps sessions, and what can be undone, when its folder is renamed', async () => {
  const parent = makeFolder({ 'old/a.txt': 'one' });
  const [before, after] = ['old', 'new'].map((name) => path.join(parent, name));
  const script = [{ calls: [['write_file', { path: 'a.txt', content: 'two' }]] }, 'Done'];
  const first = await openSession({}, script, { root: before, flags: { yolo: true } });
  await first.ask();
  await first.host.close();
  renameSync(before, after);

  const { client } = await openProject({}, { root: after, home: first.home });
  expect(await client.call('sessions/list', {})).toMatchObject([{ id: first.sessionId }]);
  expect((await client.call('workspace/get', {})).roots).toMatchObject([{ path: after, alias: 'new' }]);
  await client.call('changes/undo', {});
  expect(readFileSync(path.join(after, 'a.txt'), 'utf8')).toBe('one');
});

it("tells a running session, once, of a folder that joins, with that folder's instructions", async () => {
  const { ask, client, model } = await openSession({}, ['One', 'Two', 'Three']);
  await ask();
  await client.call('workspace/add', { path: makeFolder({ 'AGENTS.md': 'Use tabs.' }), role: 'library' });
  await ask();
  await ask();
  expect(model.requests[2].system).toEqual(model.requests[0].system);
  expect(JSON.stringify(model.requests[2].messages).match(/library|Use tabs/g)).toEqual([
    'library',
    'Use tabs',
  ]);
});

it('finds uses across repositories, and marks those in pipelines as text', async () => {
  const lib = makeFolder({ 'lib.py': 'def build():\n    pass\n\n# build is only named here\nbuild()\n' });
  const ci = makeFolder({
    Jenkinsfile: 'sh "python -m lib build"',
    '.github/workflows/ci.yml': 'run: build\nname: rebuild',
  });
  const { callTool } = await openWorkspace({ lib, ci });
  const { projects } = (await callTool('workspace_find_dependencies', { symbol: 'build' })).result;
  const rows = projects.map(({ references }) =>
    references.map(({ file, line, kind }) => `${file}:${line} ${kind}`).sort(),
  );
  expect(rows).toEqual([
    [expect.stringContaining('app.py:1')],
    ['lib.py:1 definition', 'lib.py:5 call'],
    ['.github/workflows/ci.yml:1 text', 'Jenkinsfile:1 text'],
  ]);
});
