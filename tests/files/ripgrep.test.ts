import path from 'node:path';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { listFiles, searchText, type WalkOptions } from '../../electron/files/ripgrep.ts';
import { git, makeFolder, makeRepository } from '../support/folders.ts';

const TREE = { '.gitignore': '*.log\n', '.env': '', 'a.log': '', 'src/a.ts': '', 'node_modules/x/a.ts': '' };

async function list(root: string, options?: WalkOptions) {
  return (await listFiles(root, options)).paths.map((file) => path.relative(root, file));
}

test.each([makeFolder, makeRepository])(
  'listing honours ignore files with or without git (%#)',
  async (make) => {
    const root = make(TREE);
    expect(await list(root)).toEqual(['.env', '.gitignore', 'src/a.ts']);
    expect(await list(root, { globs: ['a.*'] })).toEqual(['src/a.ts']);
    expect(await list(root, { globs: ['!src'] })).toEqual(['.env', '.gitignore']);
    expect(await list(root, { includeIgnored: true })).toEqual(Object.keys(TREE).sort());
  },
);

test('an ignore file above the top of a repository hides nothing in it', async () => {
  const root = path.join(makeFolder({ '.gitignore': '*\n', 'project/a': '' }), 'project');
  git(root, 'init', '-q');
  expect(await list(root)).toEqual(['a']);
});

test('a search stops at its limit and says so', async () => {
  const { lines, truncated } = await searchText(makeFolder({ a: 'x\n'.repeat(50_000) }), 'x', { limit: 3 });
  expect([lines.length, truncated]).toEqual([3, true]);
});

test.each(['utf-8', 'utf-16', 'gbk', 'shift_jis'])(
  'text is found and placed in a %s file',
  async (encoding) => {
    const root = makeFolder({ a: iconv.encode('first\r\n# 日本 中国 --flag\r\n', encoding) });
    const line = { line: 2, text: '# 日本 中国 --flag' };
    expect((await searchText(root, '中国')).lines).toMatchObject([{ ...line, column: 6, ranges: [[5, 7]] }]);
    expect((await searchText(root, '--flag$', { regex: true })).lines).toMatchObject([
      { ...line, column: 9 },
    ]);
  },
);

test('a very long line is cut around its match', async () => {
  const root = makeFolder({ a: `${'x'.repeat(50_000)}needle${'x'.repeat(50_000)}` });
  const [found] = (await searchText(root, 'needle')).lines;
  expect(found?.text.slice(...(found.ranges[0] ?? []))).toBe('needle');
  expect([found?.column, found?.text.length]).toEqual([50_001, 2000]);
});

test('a bad pattern, a missing folder and a cancelled search are errors', async () => {
  const root = makeFolder({ a: '' });
  await expect(searchText(root, 'f(', { regex: true })).rejects.toThrow('unclosed group');
  await expect(listFiles(path.join(root, 'none'))).rejects.toThrow('No such file or folder');
  await expect(searchText(root, 'x', { signal: AbortSignal.abort() })).rejects.toThrow('aborted');
});

test.each([
  ['euc-kr', '# 파일을 읽고 값을 반환합니다', '반환'],
  ['big5', '# 取得檔案的名稱，回傳一個值', '檔案'],
  ['windows-1251', '# Возвращает стоимость доставки', 'СТОИМОСТЬ'],
])('a word is found in a %s file', async (encoding, text, word) => {
  const root = makeFolder({ a: iconv.encode(`first\n${text}\n`, encoding) });
  expect((await searchText(root, word)).lines).toMatchObject([{ line: 2, text }]);
});
