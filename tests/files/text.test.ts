import fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { decodeText, isBinary, rewriteText } from '../../electron/files/text.ts';

const raw = (text: string) => Buffer.from(text, 'latin1');
const edit = (bytes: Buffer, from: string, to: string) =>
  rewriteText(bytes, decodeText(bytes).text.replaceAll(from, to));

describe('decodeText', () => {
  test.each([
    ['utf-8', 'x = "naïve 你好 🙂"\n'],
    ['utf-16le', 'x = "你好 🙂"\n'],
    ['utf-16be', 'x = "你好 🙂"\n'],
    ['gbk', '# 你好\nx = 1\n'],
    ['gbk', '# 模块\n'],
    ['gbk', '// 获取user的id和name\n'],
    ['shift_jis', '# こんにちは\n'],
    ['shift_jis', 'path = "表示\\設定"\n'],
    ['euc-jp', '# ファイルを開いて、中身を返す\n'],
    ['euc-kr', '# 파일을 읽고 값을 반환합니다\n'],
    ['big5', '# 取得檔案的名稱，回傳一個值\n'],
    ['windows-1251', '# Возвращает стоимость доставки\n'],
    ['koi8-r', '# Возвращает стоимость доставки\n'],
    ['iso-8859-2', '#!/usr/bin/python\n# -*- coding: iso-8859-2 -*-\n# żółć\n'],
    ['big5', '<?xml version="1.0" encoding="Big5"?>\n<a>貓</a>\n'],
    ['latin-1', '# coding: utf-16\n# café\n'],
    ['latin-1', '# coding: no-such-thing\n# café\n'],
    ['latin-1', '# också på våren, señoría, così è\n'],
    ['latin-1', '# café\n'],
    ['latin-1', '# informação, Größe, élève, été\n'],
    ['latin-1', '# it’s “fine” – 5 €\n'],
    ['latin-1', '# gemäß OPÇÃO\n'],
    ['latin-1', '# don’t\n'],
  ])('recognises %s in %j', (encoding, text) => {
    const bytes = iconv.encode(text, encoding === 'latin-1' ? 'windows-1252' : encoding);
    expect(isBinary(bytes)).toBe(false);
    expect(decodeText(bytes)).toEqual({ text, encoding, lineEnding: 'LF' });
  });

  test('reads UTF-8 with a stray byte as UTF-8', () => {
    const bytes = Buffer.concat([Buffer.from('# naïve\n'), raw('# caf\xE9\n')]);
    expect(decodeText(bytes)).toMatchObject({ text: '# naïve\n# café\n', encoding: 'utf-8' });
  });

  test('hides the byte order mark and the line ends', () => {
    expect(decodeText(Buffer.from('\uFEFFa\r\nb\r\n'))).toMatchObject({ text: 'a\nb\n', lineEnding: 'CRLF' });
    expect(decodeText(Buffer.from('a\rb\r')).text).toBe('a\nb\n');
  });

  test.each(['\x89PNG\r\n\x1A\n\0\0\0\rIHDR', '\x01\0\x02\0\x03\0', 'abc\0def\0', '\xFF\xFE\0\0a\0\0\0'])(
    'takes %j for binary',
    (bytes) => expect(isBinary(raw(bytes))).toBe(true),
  );
});

describe('rewriteText', () => {
  test('keeps a stray byte on the very line that is edited, even when the line is split', () => {
    const line = (text: string) => Buffer.concat([Buffer.from('naïve 你好\n'), raw(text)]);
    expect(edit(line('one caf\xE9 two\n'), 'one ', '1\n')).toEqual(line('1\ncaf\xE9 two\n'));
  });

  test('keeps the spelling of a character that Shift-JIS has twice', () => {
    const line = (text: string) => Buffer.concat([iconv.encode('こんにちは', 'sjis'), raw(text)]);
    expect(edit(line('\x87\x90 = 1\n'), '1', '2')).toEqual(line('\x87\x90 = 2\n'));
  });

  test('refuses a character that the encoding cannot hold', () => {
    expect(() => edit(raw('caf\xE9\n'), 'caf', '你')).toThrow(/latin-1, cannot hold "你" \(U\+4F60\)/);
  });

  test('keeps mixed line ends through thousands of changes', () => {
    const build = (word: string) =>
      raw(
        Array.from({ length: 3000 }, (_, n) => `${n % 2 ? word : 'same'} ${n}${n % 3 ? '\n' : '\r\n'}`).join(
          '',
        ),
      );
    expect(edit(build('old'), 'old', 'new').equals(build('new'))).toBe(true);
  });

  test('gives back any bytes when one ASCII character is put in front', () => {
    const bytes = fc.uint8Array({ min: 1, max: 253, maxLength: 60 }).map((array) => Buffer.from(array));
    fc.assert(
      fc.property(bytes, (original) => {
        const rewritten = rewriteText(original, `#${decodeText(original).text}`);
        expect(rewritten).toEqual(Buffer.concat([raw('#'), original]));
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});
