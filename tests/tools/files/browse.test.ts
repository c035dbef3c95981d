import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { openProject } from './project.ts';

describe('reading', () => {
  test('a whole file comes as it is, a range comes numbered, and both count as seen', async () => {
    const { call, seen } = openProject({ f: 'a\r\nb\r\nc' });
    expect((await call('read_file', { file_path: 'f' })).text).toBe('a\nb\nc');
    expect(await call('read_file_lines', { file_path: 'f', start_line: 2 })).toMatchObject({
      text: '2\tb\n3\tc',
      data: { content: 'b\nc', total_lines: 3, line_ending: 'CRLF' },
    });
    expect(seen).toEqual(['f', 'f']);
  });

  test('a long file is capped for the model and whole in the data', async () => {
    const content = 'line\n'.repeat(2500);
    const { text, data } = await openProject({ f: content }).call('read_file', { file_path: 'f' });
    expect(text).toMatch(/\[Lines 1-2000 of 2500. For more, use start_line=2001.\]$/);
    expect(data).toMatchObject({ content });
  });

  test('one huge line is cut between characters', async () => {
    const { text } = await openProject({ f: `x${'🙂'.repeat(30_000)}` }).call('read_file', {
      file_path: 'f',
    });
    expect(text).toMatch(/🙂\n\[Line 1 is cut short/u);
  });

  test.each([
    [{ file_path: 'mian.py' }, 'Did you mean main.py?'],
    [{ file_path: '/home/wrong/project/main.py' }, 'Did you mean main.py? Relative paths'],
    [{ file_path: 'main.py', start_line: 5 }, 'has 2 lines'],
    [{ file_path: 'main.py', start_line: 2, end_line: 1 }, 'before start_line'],
    [{ file_path: '.' }, 'is a folder'],
  ])('%j says what is wrong', async (input, message) => {
    await expect(openProject({ 'main.py': 'a\nb\n' }).call('read_file', input)).rejects.toThrow(message);
  });

  test('get_file_info describes a file and a folder', async () => {
    const { call } = openProject({ 'src/f': 'a\r\n' });
    const info = async (file_path: string) => (await call('get_file_info', { file_path })).data;
    expect(await info('src/f')).toMatchObject({ type: 'file', size: 3, lines: 1, readable: true });
    expect(await info('src')).toMatchObject({ type: 'directory' });
  });
});

describe('listing, finding and searching', () => {
  const TREE = {
    '.gitignore': 'dist\n',
    'dist/out.js': 'needle\n',
    'src/a.py': 'one\nNeedle\nthree\n',
    'src/deep/b.ts': 'needle\nneedle\n',
  };

  test('they see pending edits and leave out hidden paths', async () => {
    const { call } = openProject({ old: 'needle', edited: 'needle', secret: 'needle' }, ['secret']);
    await call('move_file', { source: 'old', destination: 'new/place' });
    await call('edit_file', { file_path: 'edited', old_string: 'needle', new_string: '\nneedle' });
    expect((await call('list_directory')).text).toBe('edited (7 B)\nnew/');
    expect((await call('list_dir', { directory_path: 'new' })).text).toBe('place (6 B)');
    expect((await call('find_files')).text).toBe('edited\nnew/place');
    expect((await call('search_code', { pattern: 'needle' })).text).toBe(
      'edited\n2:needle\n\nnew/place\n1:needle',
    );
  });

  test('a recursive listing names an ignored folder without entering it', async () => {
    const { text } = await openProject(TREE).call('list_directory', { recursive: true });
    expect(text).toBe(
      'dist/\nsrc/\nsrc/a.py (17 B)\nsrc/deep/\nsrc/deep/b.ts (14 B)\n[1 hidden. Set show_hidden to list them.]',
    );
  });

  test.each([
    [{ pattern: '*.{py,js}' }, ['src/a.py']],
    [{ pattern: '*.js', include_ignored: true }, ['dist/out.js']],
    [{ pattern: 'src/*' }, ['src/a.py']],
    [{ pattern: 'src/**/*.ts' }, ['src/deep/b.ts']],
    [{ directory: 'src', max_depth: 1 }, ['src/a.py']],
  ])('find_files %j', async (input, files) => {
    expect((await openProject(TREE).call('find_files', input)).data).toMatchObject({ files });
  });

  test.each([
    [{}, { count: 3, truncated: false }],
    [{ case_sensitive: true }, { count: 2 }],
    [{ file_pattern: '!deep' }, { count: 1 }],
    [{ file_type: '.ts', file_pattern: 'src/**' }, { count: 2 }],
    [{ search_path: 'dist' }, { matches: [{ file: 'dist/out.js' }] }],
    [
      { search_path: 'src/deep/b.ts', max_results: 1 },
      { count: 1, truncated: true },
    ],
    [
      { file_type: 'python', context_lines: 1 },
      { matches: [{ line: 2, before: ['one'], after: ['three'] }] },
    ],
    [{ pattern: '(?<=N)eedle\\nthree' }, { matches: [{ file: 'src/a.py', line: 2 }] }],
  ])('search_files_ag %j', async (input, data) => {
    expect(
      (await openProject(TREE).call('search_files_ag', { pattern: 'needle', ...input })).data,
    ).toMatchObject(data);
  });
});

describe('moving and deleting', () => {
  test('a link is refused, so that its target is not removed in its place', async () => {
    const { root, call } = openProject({ target: 'a' });
    symlinkSync('target', path.join(root, 'link'));
    await expect(call('delete_file', { file_path: 'link' })).rejects.toThrow('symbolic link');
    await expect(call('move_file', { source: 'link', destination: 'b' })).rejects.toThrow('symbolic link');
  });

  test('a move never overwrites, but may follow a deletion', async () => {
    const { call, bytesOf } = openProject({ a: '1', b: '2' });
    await expect(call('move_file', { source: 'a', destination: 'b' })).rejects.toThrow('already exists');
    await call('delete_file', { file_path: 'b' });
    await call('move_file', { source: 'a', destination: 'b' });
    expect([bytesOf('a'), bytesOf('b')]).toEqual([null, Buffer.from('1')]);
  });
});
