import { chmodSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { makeCli } from '../../support/cli.ts';
import { git, makeRepository, writeFiles } from '../../support/folders.ts';
import { openProject } from '../../support/host.ts';

const TAG = '#not-need-review';
const START = {
  'cart.py': 'def tax(n):\n    return n // 5\n\n\ndef calc(n):\n    return n + tax(n)\n',
  'main.py': 'from cart import calc\n\nprint(calc(50))\n',
};
const MECHANICAL = {
  'cart.py': 'from pricing import tax\n\n\ndef line_total(n):\n    return n + tax(n)\n',
  'pricing.py': 'def tax(n):\n    return n // 5\n',
  'main.py': 'from cart import line_total\n\nprint(line_total(50))\n',
};
const TANGLED = {
  ...MECHANICAL,
  'pricing.py': 'def tax(n):\n    return n // 4  # <script>\n',
  'logo.bin': Buffer.from([0, 1, 2]),
};

async function open(changes = {}, start = START) {
  const root = makeRepository(start);
  writeFiles(root, changes);
  const project = await openProject({}, { root, flags: { yolo: true } });
  const commit = (message: string) => [git(root, 'add', '-A'), git(root, 'commit', '-qm', message)];
  const verify = async (revision?: string) =>
    (await project.callTool('verify_refactor', { revision })).result;
  return { ...project, commit, verify };
}

const describeState = (root: string) => [
  git(root, 'rev-parse', 'HEAD'),
  git(root, 'ls-files', '-s'),
  git(root, 'diff'),
  git(root, 'status', '--short'),
];

test('the command line splits a tangled work tree, then verifies and shows each commit', async () => {
  const root = makeRepository(START);
  writeFiles(root, TANGLED);
  const lathe = makeCli(root);
  expect((await lathe('split', '-m', 'Raise the tax')).code).toBe(1);
  const split = await lathe('split', '-m', `Raise the tax ${TAG}`, '--yolo');
  expect(split.stdout).toMatch(
    /^\w{7} Raise the tax \(mechanical part\) #not-need-review\n\w{7} Raise the tax\n$/,
  );
  expect(git(root, 'status', '--short')).toBe('');
  for (const [name, text] of Object.entries(MECHANICAL))
    expect(git(root, 'show', `HEAD~1:${name}`)).toBe(text);
  expect(git(root, 'diff', '--name-only', 'HEAD~1')).toBe('logo.bin\npricing.py\n');

  const [first, second, range, diff] = await Promise.all([
    lathe('verify', 'HEAD~1'),
    lathe('verify', 'HEAD', '--json'),
    lathe('verify', 'HEAD~2..HEAD'),
    lathe('diff', 'HEAD~2..HEAD'),
  ]);
  expect([first.code, second.code, range.code, diff.code]).toEqual([0, 1, 0, 0]);
  expect(second.json()).toMatchObject({
    verdict: 'logic',
    operations: [],
    notes: [],
    residual: [
      { file: 'logo.bin', reason: 'a binary file' },
      { file: 'pricing.py', line: 2, reason: '5 became 4' },
    ],
  });
  expect(diff.stdout).toContain('-    return n // 5\n+    return n // 4');
  expect(diff.stdout).toContain('renamed calc → line_total: 3 references in 2 files');
});

test('a range fails when a tagged commit is not mechanical', async () => {
  const { root, commit } = await open(TANGLED);
  commit(`Tidy\n\n${TAG}`);
  const { code, stdout } = await makeCli(root)('verify', 'HEAD~1..HEAD');
  expect(code).toBe(1);
  expect(stdout).toMatch(/FAILED \w+ Tidy[^]*pricing.py:2/);
});

test.each([
  ['refuses the second commit', 'commit-msg', `grep -q '${TAG}' "$1"`],
  ['changes what is committed', 'pre-commit', 'echo "x = 1" >> main.py; git add main.py'],
  ['changes a file', 'post-commit', 'echo "x = 1" >> main.py'],
])('a hook that %s leaves history, the index and the files as they were', async (_what, hook, script) => {
  const { root, callTool } = await open(TANGLED);
  git(root, 'add', 'main.py');
  writeFiles(root, { [`.git/hooks/${hook}`]: `#!/bin/sh\n${script}\n` });
  chmodSync(path.join(root, '.git/hooks', hook), 0o755);
  const state = describeState(root);
  const { success, metadata } = await callTool('commit_two_phase', { message: 'Raise the tax' });
  expect(success).toBe(false);
  expect(metadata.errors[0]).toContain('Nothing was committed');
  expect(describeState(root)).toEqual(state);
});

test('between the two commits nothing is staged, so a kill there leaves only the logic to commit', async () => {
  const { root, callTool } = await open(TANGLED);
  const hook = '#!/bin/sh\nenv -u GIT_INDEX_FILE git diff --cached --name-only > .git/staged\n';
  git(root, 'add', 'main.py');
  writeFiles(root, { '.git/hooks/pre-commit': hook });
  chmodSync(path.join(root, '.git/hooks/pre-commit'), 0o755);
  expect((await callTool('commit_two_phase', { message: 'Raise the tax' })).result.commits).toHaveLength(2);
  expect(readFileSync(path.join(root, '.git/staged'), 'utf8')).toBe('');
});

test('line ends and a byte order mark survive both phases', async () => {
  const wrap = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  const { root, callTool } = await open(
    { 'a.py': wrap('x = 1\ny = "é" * 3\n') },
    { 'a.py': wrap('x=1\ny = "é" * 2\n') },
  );
  expect((await callTool('commit_two_phase', { message: 'More' })).result.commits).toHaveLength(2);
  expect(git(root, 'show', 'HEAD~1:a.py')).toBe(wrap('x = 1\ny = "é" * 2\n'));
  expect(git(root, 'show', 'HEAD:a.py')).toBe(wrap('x = 1\ny = "é" * 3\n'));
});

test('a change of one kind is one commit', async () => {
  const { root, callTool } = await open(MECHANICAL);
  expect((await callTool('commit_two_phase', { message: 'Tidy' })).result.logic_commit).toBeNull();
  writeFiles(root, { 'main.py': 'print(1)\n' });
  expect((await callTool('commit_two_phase', { message: 'Shorten' })).result.mechanical_commit).toBeNull();
  expect(git(root, 'log', '--format=%s')).toBe(`Shorten\nTidy ${TAG}\nStart\n`);
  expect((await callTool('commit_two_phase', { message: 'Again' })).metadata.errors[0]).toContain(
    'nothing to commit',
  );
});

test('git_commit takes the tag only for a change that is verified', async () => {
  const { root, callTool } = await open(TANGLED);
  git(root, 'add', '-A');
  expect((await callTool('git_commit', { message: `Tidy ${TAG}` })).metadata.errors[0]).toContain(
    'pricing.py:2',
  );
  rmSync(path.join(root, 'logo.bin'));
  writeFiles(root, MECHANICAL);
  git(root, 'add', '-A');
  expect((await callTool('git_commit', { message: `Tidy ${TAG}` })).success).toBe(true);
});

test('a commit is judged against the files of its own time', async () => {
  const { root, commit, verify } = await open({ 'cart.py': START['cart.py'].replace('calc', 'line_total') });
  commit('Rename');
  writeFiles(root, { 'main.py': 'print(1)\n' });
  commit('Drop the caller');
  expect((await verify('HEAD~1')).residual).toContainEqual(
    expect.objectContaining({ file: 'main.py', line: 1 }),
  );
});

test('modes, links and encodings are never mechanical', async () => {
  const { root, verify } = await open({}, { ...START, 'latin.py': Buffer.from('x = "é"\n', 'latin1') });
  chmodSync(path.join(root, 'main.py'), 0o755);
  symlinkSync('cart.py', path.join(root, 'link.py'));
  writeFiles(root, { 'latin.py': 'x = "é"\n' });
  const { residual } = await verify();
  expect(residual.map(({ reason }) => reason)).toEqual([
    expect.stringContaining('encoding'),
    'a symbolic link',
    expect.stringContaining('mode'),
  ]);
});

test('bad revisions, root commits, merges and conflicts are each explained', async () => {
  const { root, commit, verify, callTool } = await open();
  expect((await callTool('verify_refactor', { revision: 'nope' })).metadata.errors).toEqual([
    'There is no commit "nope".',
  ]);
  expect(await verify('HEAD')).toMatchObject({
    verdict: 'logic',
    notes: [expect.stringContaining('no parent')],
  });
  git(root, 'checkout', '-qb', 'side');
  writeFiles(root, { 'main.py': 'print(1)\n' });
  commit('One');
  git(root, 'checkout', '-q', 'main');
  writeFiles(root, { 'main.py': 'print(2)\n' });
  commit('Two');
  expect(() => git(root, 'merge', 'side')).toThrow();
  expect((await callTool('verify_refactor')).metadata.errors[0]).toContain('unresolved conflicts in main.py');
  expect((await callTool('commit_two_phase', { message: 'x' })).metadata.errors[0]).toContain(
    'A merge is in progress',
  );
  writeFiles(root, { 'main.py': 'print( 2 )\n' });
  commit('Merge');
  expect(await verify('HEAD')).toMatchObject({
    verdict: 'mechanical',
    notes: [expect.stringContaining('first parent')],
  });
});

test('a page stands alone, keeps text as text, and links the two ends of a move', async () => {
  const { root, commit, callTool } = await open(TANGLED);
  commit('<b>Tangle</b>');
  const { result } = await callTool('ydiff_git_changes', {
    base: 'HEAD~1',
    target: 'HEAD',
    output_path: 'out/a.html',
  });
  const page = readFileSync(path.join(root, result.output_path), 'utf8');
  expect(page).not.toMatch(/<script|<b>Tangle|src=|href="[^#]/);
  expect(page).toContain('<del>5</del>');
  for (const end of ['from', 'to'])
    expect(page).toMatch(new RegExp(`href="#move-0-${end}"[^]*id="move-0-${end}"`));
  expect((await callTool('ydiff_commit', { commit_id: 'HEAD' })).result.output_path).toMatch(
    /^commit-\w{7}\.html$/,
  );
});

test('two files are compared as versions of one', async () => {
  const { callTool } = await openProject(
    { 'a.py': 'def f(a, b):\n  return a + b\n', 'b.py': 'def f(a, b):\n    return a - b\n' },
    { flags: { yolo: true } },
  );
  expect((await callTool('ydiff_files', { file_path1: 'a.py', file_path2: 'b.py' })).result).toMatchObject({
    output_path: 'a-b.html',
    residual: [{ file: 'b.py', line: 2, reason: '+ became -' }],
  });
});

test('edits that await approval are judged against the rest of the workspace', async () => {
  const { root, client } = await openProject(START);
  const rename = (name: keyof typeof START) => ({
    path: path.join(root, name),
    before: START[name],
    after: START[name].replaceAll('calc', 'total'),
  });
  expect((await client.call('review/edits', { files: [rename('cart.py')] })).verdict).toBe('logic');
  expect((await client.call('review/edits', { files: [rename('cart.py'), rename('main.py')] })).verdict).toBe(
    'mechanical',
  );
});
