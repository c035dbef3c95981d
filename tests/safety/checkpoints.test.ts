import { existsSync, readdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { makeCli } from '../support/cli.ts';
import { git, makeFolder, makeRepository, writeFiles } from '../support/folders.ts';
import { openProject } from '../support/host.ts';
import { readTree } from '../support/tree.ts';

/** Enough for a checkpoint to ask `find` what has changed. */
const MANY_FILES = Object.fromEntries(
  Array.from({ length: 520 }, (_, index) => [`many/${index % 4}/${index}`, '']),
);

async function openCommands(files, options = {}) {
  const project = await openProject(files, { ...options, flags: { yolo: true, ...options.flags } });
  project.answerApprovals();
  const { client, callTool } = project;
  return {
    ...project,
    run: (command: string) => callTool('execute_command', { command }),
    undo: (changeId?: string) => client.call('changes/undo', { changeId }),
    list: () => client.call('changes/list', {}),
  };
}

it('restores what a command edited, created, moved and deleted, with modes and links, and redoes it', async () => {
  const { root, run, undo, client } = await openCommands({
    '.gitignore': '.env\n',
    '.env': 'A=1',
    'a.txt': 'a',
    'old/deep/b.bin': Buffer.from([0, 255]),
    'run.sh': '',
  });
  symlinkSync('a.txt', path.join(root, 'link'));
  const before = readTree(root);
  const { success, metadata } = await run(
    'echo B=2 > .env; echo more >> a.txt; mv old new; mkdir empty; chmod 555 run.sh; ln -sfn run.sh link; exit 1',
  );
  const after = readTree(root);
  expect(success).toBe(false);
  await undo();
  expect(readTree(root)).toEqual(before);
  await client.call('changes/redo', { changeId: metadata.change_id });
  expect(readTree(root)).toEqual(after);
});

it('records nothing for a command that changes nothing', async () => {
  const { run, list } = await openCommands({ 'a.txt': 'a' });
  await run('touch a.txt; echo x > t; mv t u; unlink u; mkdir -p __pycache__; touch __pycache__/x');
  expect(await list()).toEqual([]);
});

it('says what it did not cover, and covers a build folder that is source', async () => {
  const files = {
    '.gitignore': 'dist\n*.db\n',
    'dist/a.js': 'a',
    'build/b.js': 'b',
    'node_modules/x/i.js': 'i',
    'big.db': Buffer.alloc(2 << 20),
  };
  const { run, undo, read } = await openCommands(files);
  const { metadata } = await run(
    'for f in dist/a.js build/b.js node_modules/x/i.js big.db; do echo z > $f; done',
  );
  expect(metadata.warnings).toEqual(['Undo does not cover what changed in big.db.']);
  expect((await undo()).notCovered.sort()).toEqual(['big.db', 'dist', 'node_modules']);
  expect(['build/b.js', 'dist/a.js'].map(read)).toEqual(['b', 'z\n']);
});

it('does not delete what a command renamed from a place that is not covered', async () => {
  const { run, undo, read } = await openCommands({ 'a.txt': 'a', 'node_modules/x/i.js': 'patched' });
  const { metadata } = await run('mkdir old && mv node_modules old/modules && echo b > a.txt');
  expect(metadata.warnings.join()).toContain('old/modules');
  await undo();
  expect(['a.txt', 'old/modules/x/i.js'].map(read)).toEqual(['a', 'patched']);
});

it('does not delete what a command moved out from inside such a place, unless that was a copy or a link', async () => {
  const inside = ['one.js', 'folder/two.js', 'copied.js', 'linked.js'];
  const files = Object.fromEntries(inside.map((name) => [`node_modules/x/${name}`, name]));
  const { root, run, undo } = await openCommands({ ...files, 'a.txt': 'a' });
  // Times that are closer than this to the command's start tell nothing.
  await sleep(50);
  const { metadata } = await run(
    'mkdir new; cd node_modules/x; mv one.js ../../new; mv folder ../..; cp -p copied.js ../..; ln linked.js ../..; mv ../../a.txt ../../new',
  );
  expect(metadata.warnings.join()).toContain('new/one.js');
  await undo();
  const left = readdirSync(root, { recursive: true }).filter((name) => !name.startsWith('node_modules'));
  expect(new Set(left)).toEqual(new Set(['a.txt', 'folder', 'folder/two.js', 'new', 'new/one.js']));
});

it('touches no .git, nested or not, and keeps its store private and outside the project', async () => {
  const root = makeRepository({ 'a.txt': 'a' });
  writeFiles(root, { 'sub/s.txt': 's' });
  git(path.join(root, 'sub'), 'init', '-q');
  const before = readTree(root);
  const { run, undo, home } = await openCommands({}, { root });
  await run('echo changed > sub/s.txt');
  await undo();
  expect(readTree(root)).toEqual(before);
  const stored = readdirSync(home, { recursive: true }).filter((name) =>
    /^(blobs|checkpoints).*(\w{20}|\.db)$/.test(name),
  );
  expect(new Set(stored.map((name) => statSync(path.join(home, name)).mode & 0o77))).toEqual(new Set([0]));
});

it('sees an edit made between two commands, also from another process', async () => {
  const root = makeFolder({ 'a.txt': 'one' });
  const lathe = makeCli(root);
  const run = (command) => lathe('call', 'execute_command', JSON.stringify({ command }), '--yolo');
  await run('printf two > a.txt');
  writeFiles(root, { 'a.txt': 'own' });
  await run('printf six > a.txt');
  await lathe('undo');
  expect(readTree(root)['a.txt']).toMatch(/own$/);
  expect(await lathe('undo')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/-own[^]*conflict in a.txt/),
  });
  await lathe('undo', '--file', 'a.txt');
  expect(readTree(root)['a.txt']).toMatch(/one$/);
});

it('leaves out what the editor and another caller wrote while the command ran', async () => {
  const { root, run, undo, read, client, callTool } = await openCommands({
    'both.txt': 'a\nb\nc\nd\n',
    'mine.txt': 'm',
  });
  const running = run('sed -i s/a/A/ both.txt; touch started; until [ -e other/go ]; do sleep 0.02; done');
  await expect.poll(() => existsSync(path.join(root, 'started')), { timeout: 20_000 }).toBe(true);
  await client.call('files/save', { path: 'mine.txt', text: 'saved' });
  await client.call('files/save', { path: 'both.txt', text: 'A\nb\nc\nD\n' });
  await callTool('write_file', { path: 'other/go', content: 'go' });
  const change = await undo((await running).metadata.change_id);
  expect(change.files.map((file) => file.label).sort()).toEqual(['both.txt', 'started']);
  expect(['both.txt', 'mine.txt', 'other/go'].map(read)).toEqual(['a\nb\nc\nD\n', 'saved', 'go']);
});

it('never writes through a link that has since replaced a folder', async () => {
  const outside = makeFolder({ 'f.txt': 'two' });
  const { root, run, undo } = await openCommands({ 'd/f.txt': 'one' });
  const first = await run('printf two > d/f.txt');
  await run('mv d moved');
  symlinkSync(outside, path.join(root, 'd'));
  await expect(undo(first.metadata.change_id)).rejects.toMatchObject({ code: 'conflict' });
  expect(readTree(outside)['f.txt']).toMatch(/two$/);
});

describe('the store', () => {
  it('forgets the oldest changes to stay within its limit', async () => {
    const { run, list, undo, home } = await openCommands({}, { flags: { undoMegabytes: 2 } });
    for (let turn = 0; turn < 12; turn++) await run('head -c 500000 /dev/urandom > data.bin');
    const sizes = readdirSync(path.join(home, 'blobs'), { recursive: true }).map(
      (name) => statSync(path.join(home, 'blobs', name)).size,
    );
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(2.2 * 1024 * 1024);
    const kept = await list();
    expect(kept.length).toBeGreaterThan(1);
    for (const { id } of kept) expect((await undo(id)).undone).toBe(true);
  });

  it('starts afresh when its mirror is damaged', async () => {
    const first = await openCommands({ 'a.txt': 'one' });
    await first.run('printf two > a.txt');
    await first.host.close();
    const folder = path.join(first.home, 'checkpoints');
    for (const name of readdirSync(folder))
      writeFileSync(path.join(folder, name), 'not a database, but long enough to be read as one');
    const { run, undo, read } = await openCommands({}, { root: first.root, home: first.home });
    await run('printf six > a.txt');
    await undo();
    expect(read('a.txt')).toBe('two');
  });
});

it(
  'restores the tree byte for byte after any sequence of edits and commands',
  { timeout: 180_000 },
  async () => {
    const name = fc.constantFrom('a', 'b', 'd', 'd/a', 'd/e', 'd/e/f', 'link', 'é x');
    const bytes = fc.stringMatching(/^[ab\r\n]{0,6}$/);
    const command = fc.oneof(
      fc.tuple(name, bytes).map(([to, text]) => `printf '${text}\\351' >> '${to}'`),
      fc
        .tuple(fc.constantFrom('mv', 'cp -R', 'ln -sfn'), name, name)
        .map(([verb, from, to]) => `${verb} '${from}' '${to}'`),
      fc
        .tuple(fc.constantFrom('mkdir -p', 'chmod 700', 'chmod a-w', 'touch'), name)
        .map(([verb, to]) => `${verb} '${to}'`),
      name.map((to) => `find '${to}' -delete`),
    );
    const step = fc.oneof(
      fc
        .array(command, { minLength: 1, maxLength: 4 })
        .map((parts) => ['execute_command', { command: parts.join('; ') }]),
      fc
        .tuple(fc.constantFrom('write_file', 'append_file'), name, bytes)
        .map(([tool, file, content]) => [tool, { path: file, content }]),
      name.map((file) => ['delete_file', { path: file }]),
    );
    const { root, callTool, client, undo } = await openCommands(
      { ...MANY_FILES, a: 'a\r\n', 'd/a': 'da', 'd/e/f': 'f' },
      { flags: { sandbox: false } },
    );
    symlinkSync('d', path.join(root, 'link'));
    const start = readTree(root);
    const property = fc.asyncProperty(fc.array(step, { minLength: 2, maxLength: 6 }), async (steps) => {
      const made = [];
      for (const [tool, input] of steps) made.push((await callTool(tool, input)).metadata.change_id ?? []);
      const [changeIds, end] = [made.flat(), readTree(root)];
      const undoAll = async () => {
        for (const changeId of changeIds.toReversed()) await undo(changeId);
        expect(readTree(root)).toEqual(start);
      };
      await undoAll();
      for (const changeId of changeIds) await client.call('changes/redo', { changeId });
      expect(readTree(root)).toEqual(end);
      await undoAll();
    });
    await fc.assert(property, { seed: 3, numRuns: 30, endOnFailure: true });
  },
);

it('sees a change deep in folders that had settled, even with its size and time put back', async () => {
  const { root, run, undo } = await openCommands({
    ...MANY_FILES,
    'a/b/c/f.txt': 'one',
    'x/b/c/f.txt': 'two',
  });
  const before = readTree(root);
  for (const command of [
    'printf six > a/b/c/f.txt; touch -r x/b/c/f.txt a/b/c/f.txt',
    'mv a t; mv x a; mv t x',
  ]) {
    await run('sleep 0.1; touch .');
    await run(command);
    await undo();
    expect(readTree(root)).toEqual(before);
  }
});
