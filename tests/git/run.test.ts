import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { findRepository, readGit, requireOutput, writeGit } from '../../electron/git/run.ts';
import { readStatus } from '../../electron/git/status.ts';
import { git, makeFolder, makeRepository, writeFiles } from '../support/folders.ts';

/** Makes harmless programs that each leave a marker file when run. */
function makeMarkers() {
  const programs = makeFolder();
  const markers = makeFolder();
  const program = (name: string) => {
    const file = path.join(programs, name);
    fs.writeFileSync(file, `#!/bin/sh\ntouch '${markers}/${name}'\n`, { mode: 0o755 });
    return file;
  };
  return { programs, program, found: () => fs.readdirSync(markers) };
}

const TRACKED = { 'a.txt': 'one\n', '.gitattributes': '*.txt filter=mine diff=mine\n' };
const READS = [
  ['status'],
  ['diff'],
  ['diff', 'HEAD'],
  ['log', '-p'],
  ['show'],
  ['blame', 'a.txt'],
  ['ls-files', '-m'],
];

test.each([
  'core.fsmonitor',
  'filter.mine.clean',
  'filter.mine.process',
  'diff.mine.textconv',
  'diff.mine.command',
  'diff.external',
])('reading does not run the program in %s, which plain git does', async (setting) => {
  const root = makeRepository(TRACKED);
  const { program, found } = makeMarkers();
  git(root, 'config', setting, program('marker'));
  git(root, 'config', 'filter.mine.required', String(setting.startsWith('filter')));
  writeFiles(root, { 'a.txt': 'two\n' });
  for (const args of READS) requireOutput(await readGit(root, args));
  expect(requireOutput(await readGit(root, ['diff']))).toContain('+two');
  expect(found()).toEqual([]);
  await writeGit(root, ['diff']);
  expect(found()).toEqual(['marker']);
});

test("reading does not run a submodule's filters", async () => {
  const root = makeRepository({ 'a.txt': 'one\n' });
  fs.cpSync(makeRepository(TRACKED), path.join(root, 'inner'), { recursive: true });
  writeFiles(root, { '.gitmodules': '[submodule "inner"]\npath = inner\nurl = ./inner\nignore = none\n' });
  git(root, 'add', '-A');
  git(root, 'commit', '-qm', 'Add a submodule');
  const { program, found } = makeMarkers();
  git(path.join(root, 'inner'), 'config', 'filter.mine.clean', program('marker'));
  git(root, 'config', 'diff.submodule', 'diff');
  writeFiles(root, { 'inner/a.txt': 'two\n' });
  for (const args of READS) requireOutput(await readGit(root, args));
  expect(found()).toEqual([]);
  await writeGit(root, ['status']);
  expect(found()).toEqual(['marker']);
});

test('reading does not run the program that checks signatures', async () => {
  const root = makeRepository(TRACKED);
  const signature = '\ngpgsig -----BEGIN PGP SIGNATURE-----\n \n -----END PGP SIGNATURE-----\n\n';
  const input = git(root, 'cat-file', 'commit', 'HEAD').replace('\n\n', signature);
  const signed = await writeGit(root, ['hash-object', '-w', '-t', 'commit', '--stdin'], { input });
  git(root, 'update-ref', 'HEAD', requireOutput(signed).trim());
  const { program, found } = makeMarkers();
  git(root, 'config', 'gpg.program', program('marker'));
  git(root, 'config', 'log.showSignature', 'true');
  expect(requireOutput(await readGit(root, ['log']))).toContain('Start');
  await readGit(root, ['log', '--format=%G?']);
  expect(found()).toEqual([]);
  await writeGit(root, ['log']);
  expect(found()).toEqual(['marker']);
});

test('hooks run for a commit and not for a read', async () => {
  const root = makeRepository(TRACKED);
  const { programs, program, found } = makeMarkers();
  ['post-index-change', 'pre-commit'].forEach(program);
  git(root, 'config', 'core.hooksPath', programs);
  fs.utimesSync(path.join(root, 'a.txt'), 1, 1);
  for (const args of READS) await readGit(root, args);
  expect(found()).toEqual([]);
  requireOutput(await writeGit(root, ['commit', '--allow-empty', '-m', 'Next']));
  expect(found()).toContain('pre-commit');
});

test('a filter whose name cannot be overridden stops the read', async () => {
  const root = makeRepository(TRACKED);
  git(root, 'config', 'filter.a=b.clean', 'cat');
  await expect(readStatus(root)).rejects.toThrow('cannot be switched off');
});

test('output past the limit is cut and flagged', async () => {
  const root = makeRepository({ big: 'x'.repeat(500_000) });
  const result = await readGit(root, ['show', 'HEAD:big'], { maxBytes: 10 });
  expect([result.stdout.length, result.truncated]).toEqual([10, true]);
});

test('status reads the branch, renames and awkward names', async () => {
  const root = makeRepository({ 'old name': 'moved\n', edited: '1\n', gone: '2\n' });
  git(root, 'mv', 'old name', 'new name');
  fs.rmSync(path.join(root, 'gone'));
  writeFiles(root, { edited: '3\n', 'deep/日本\n語': '' });
  const status = await readStatus(root);
  expect(status.branch).toBe('main');
  expect(status.entries).toMatchObject([
    { path: 'edited', mark: 'modified', staged: '.', unstaged: 'M' },
    { path: 'gone', mark: 'deleted' },
    { path: 'new name', originalPath: 'old name', mark: 'renamed' },
    { path: 'deep/日本\n語', mark: 'untracked' },
  ]);
  expect(await findRepository(path.join(root, 'deep'))).toBe(root);
});

test('a folder outside any repository is named as such', async () => {
  const root = makeFolder();
  expect(await findRepository(root)).toBeUndefined();
  await expect(readStatus(root)).rejects.toMatchObject({ code: 'not-a-repository' });
});
