import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createHost } from '../../electron/host/host.ts';
import { git, makeFolder, makeRepository, writeFiles } from '../support/folders.ts';

async function open(root: string) {
  const host = await createHost({ home: makeFolder(), env: {} });
  onTestFinished(host.close);
  const changed: string[] = [];
  const gitChanged: string[] = [];
  host.client.on('files/changed', ({ paths }) => changed.push(...paths));
  host.client.on('git/changed', (event) => gitChanged.push(event.root));
  await host.client.call('workspace/open', { path: root });
  const find = async (query: string) =>
    (await host.client.call('files/find', { query })).map((file) => file.label);
  return { client: host.client, changed, gitChanged, find };
}

const hear = (heard: string[], path: string) => vi.waitFor(() => expect(heard).toContain(path), 10_000);

describe('files', () => {
  test('a listing has folders first, numbers in order, ignored entries flagged and no .git', async () => {
    const root = makeRepository({ '.gitignore': 'out/\n', a10: '', a2: '', 'out/x': '', 'src/x': '' });
    fs.symlinkSync('src', path.join(root, 'link'));
    const { client } = await open(root);
    const entries = await client.call('files/list', { path: '.' });
    expect(entries.map(({ name }) => name)).toEqual(['link', 'out', 'src', '.gitignore', 'a2', 'a10']);
    expect(entries.filter(({ ignored }) => ignored)).toMatchObject([{ name: 'out', kind: 'folder' }]);
    expect(await client.call('files/list', { path: 'link' })).toMatchObject([
      { path: path.join(root, 'link/x') },
    ]);
    await expect(client.call('files/list', { path: 'none' })).rejects.toThrow('No such file or folder');
  });

  test('saving puts back the encoding and line ends, and refuses once the disk has moved on', async () => {
    const root = makeFolder({ f: Buffer.from('\uFEFFa\r\n', 'utf16le') });
    const { client } = await open(root);
    const opened = await client.call('files/read', { path: 'f' });
    expect(opened).toMatchObject({ text: 'a\n', encoding: 'utf-16le', lineEnding: 'CRLF' });
    await client.call('files/save', { ...opened, text: 'a\nb\n' });
    await expect(client.call('files/save', { ...opened, text: 'lost' })).rejects.toMatchObject({
      code: 'stale',
    });
    expect(fs.readFileSync(opened.path, 'utf16le')).toBe('\uFEFFa\r\nb\r\n');
  });

  test('a binary file is refused by name', async () => {
    const { client } = await open(makeFolder({ f: '\0\0\0' }));
    await expect(client.call('files/read', { path: 'f' })).rejects.toThrow('f is a binary file');
  });

  test('finding is fuzzy and follows the disk', async () => {
    const root = makeFolder({ 'src/user-store.ts': '', 'docs/unusual/history.md': '', README: '' });
    const { find, changed } = await open(root);
    expect((await find('ustor'))[0]).toBe('src/user-store.ts');
    expect((await find(''))[0]).toBe('README');
    writeFiles(root, { 'src/fresh.ts': '' });
    await hear(changed, path.join(root, 'src/fresh.ts'));
    expect(await find('fresh')).toEqual(['src/fresh.ts']);
  });

  test('searching spans the roots, and reports a file in nested roots once', async () => {
    const root = makeFolder({ 'inner/a.ts': '\t\té f(x) f(x)\n', 'b.md': 'f(x)\n' });
    const { client } = await open(root);
    await client.call('workspace/add', { path: path.join(root, 'inner') });
    await client.call('workspace/add', { path: makeFolder({ 'c.ts': 'F(X)\n' }) });
    const { matches } = await client.call('files/search', { query: 'f(x)', glob: '*.ts' });
    expect(matches).toMatchObject([
      {
        label: 'inner/a.ts',
        column: 5,
        preview: 'é f(x) f(x)',
        ranges: [
          [2, 6],
          [7, 11],
        ],
      },
      { preview: 'F(X)' },
    ]);
  });

  test('watching follows roots as they come and go, and ends with the project', async () => {
    const [root, added, next] = [makeFolder(), makeFolder(), makeFolder()];
    const { client, changed } = await open(root);
    async function touch(name: string, watched: string) {
      await client.call('files/list', { path: watched });
      for (const folder of [root, added, next]) writeFiles(folder, { [name]: '' });
      await hear(changed, path.join(watched, name));
    }
    await touch('first', root);
    await client.call('workspace/add', { path: added });
    await touch('second', added);
    await client.call('workspace/remove', { path: added });
    await touch('third', root);
    await client.call('workspace/open', { path: next });
    await touch('fourth', next);
    expect(changed).not.toContain(path.join(added, 'third'));
    expect(changed).not.toContain(path.join(root, 'fourth'));
  });
});

describe('git marks', () => {
  test.each(['.', 'sub'])('follow the index when the root is %j', async (folder) => {
    const top = makeRepository({ 'sub/a': '1' });
    writeFiles(top, { 'sub/a': '2', 'sub/new': '' });
    const root = path.join(top, folder);
    const { client, changed, gitChanged } = await open(root);
    await client.call('workspace/add', { path: makeFolder() });
    const marks = { [path.join(top, 'sub/a')]: 'modified', [path.join(top, 'sub/new')]: 'untracked' };
    expect(await client.call('git/marks', {})).toEqual([
      { root, branch: 'main', ahead: 0, behind: 0, marks },
    ]);

    git(top, 'add', '-A');
    await hear(gitChanged, root);
    expect((await client.call('git/marks', {}))[0]?.marks[path.join(top, 'sub/new')]).toBe('added');
    expect(changed).toEqual([]);
  });
});
