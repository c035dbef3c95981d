import fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { openProject } from './project.ts';

const raw = (text: string) => Buffer.from(text, 'latin1');

/** Files are given and returned as one character for each byte. */
async function change(tool: string, before: string | undefined, input: object) {
  const { call, bytesOf } = openProject(before === undefined ? {} : { f: raw(before) });
  await call(tool, { file_path: 'f', ...input });
  return bytesOf('f')?.toString('latin1');
}

const edit = (before: string, old_string: string, new_string: string, replace_all = false) =>
  change('edit_file', before, { old_string, new_string, replace_all });

describe('edit_file', () => {
  test.each([
    ['matches across CRLF and keeps it', 'a\r\nb\r\n', 'a\nb', 'a\nc', 'a\r\nc\r\n'],
    ['accepts a quotation with CRLF', 'a\r\nb\r\n', 'a\r\nb', 'a\r\nc', 'a\r\nc\r\n'],
    ['keeps mixed line ends', 'a\r\nb\nc\r\n', 'b', 'x\ny', 'a\r\nx\ny\nc\r\n'],
    ['keeps one byte order mark', '\xEF\xBB\xBFx=1', 'x=1', 'x=2', '\xEF\xBB\xBFx=2'],
    ['accepts a quoted byte order mark', '\xEF\xBB\xBFx=1', '\uFEFFx=1', '\uFEFFx=2', '\xEF\xBB\xBFx=2'],
    ['keeps tabs that were quoted as spaces', '\treturn 1', '    return 1', '    return 2', '\treturn 2'],
    ['indents new lines with tabs too', '\tx\n', '    x\n', '    if a:\n        x\n', '\tif a:\n\t\tx\n'],
    ['keeps spaces that were quoted as tabs', '    x\n', '\tx', '\tx\n\t\ty', '    x\n        y\n'],
    ['keeps trailing spaces that were not quoted', 'a  \nb\n', 'a\nb', 'a\nc', 'a  \nc\n'],
    ['sees through a no-break space', 'a\xC2\xA0b\nc\n', 'a b\nc', 'a b\nd', 'a\xC2\xA0b\nd\n'],
    ['writes replacement patterns literally', 'a', 'a', "$& $$ $'", "$& $$ $'"],
    ['keeps a byte that is not UTF-8', `a${'\n'.repeat(8)}\xE9`, 'a', 'b', `b${'\n'.repeat(8)}\xE9`],
    ['adds no final line end', 'a\nb', 'a', 'c', 'c\nb'],
    ['keeps blank lines at the end', 'a\nb\n\n', 'a', 'c', 'c\nb\n\n'],
  ])('%s', async (_name, before, oldText, newText, after) => {
    expect(await edit(before, oldText, newText)).toBe(after);
  });

  test('replace_all is literal too', async () => {
    expect(await edit('a a', 'a', '$&$$', true)).toBe('$&$$ $&$$');
  });

  test.each([
    ['each match', 'x = 1\ny\nx = 2\n', 'x =', /2 times.*replace_all.\nline 1: x = 1\nline 3: x = 2$/],
    ['matches that overlap', 'aaa', 'aa', /2 times/],
    ['the closest line', 'a\nb\ntotal = price * 2\n', 'total = prize * 2', /3\ttotal = price \* 2/],
    ['the lines quoted at a wrong depth', 'if a:\n    b\n    c\n', 'b\nc', /2\t {4}b\n3\t {4}c/],
    ['no guess between two loose matches', '\tgo()\n\tgo()\n', '    go()', /not found/],
    ['that line numbers were quoted', 'alpha\n', '1\talpha', /Leave out the line numbers/],
    ['that the edit was made already', 'a\nNEW\n', 'old', /already at line 2/],
    ['that the quotation is empty', 'a', '', /use write_file/],
    ['that the file is binary', 'a\0\0\0', 'a', /binary/],
  ])('a failure shows %s', async (_name, before, oldText, message) => {
    await expect(edit(before, oldText, 'NEW')).rejects.toThrow(message);
  });

  test('changes only the edited bytes, in any encoding and with any line ends', async () => {
    const words = {
      'utf-8': 'naïve 🙂',
      'utf-16le': '你好 ਊ',
      'utf-16be': '你好 🙂',
      gbk: '你好世界',
      shift_jis: '表示です',
      latin1: 'café élève',
    };
    const scenario = fc.record({
      encoding: fc.constantFrom(...(Object.keys(words) as (keyof typeof words)[])),
      addBOM: fc.boolean(),
      endings: fc.array(fc.constantFrom('\n', '\r\n'), { minLength: 1, maxLength: 8 }),
      lastEnding: fc.constantFrom('', '\n', '\r\n'),
      place: fc.nat(),
      addsLine: fc.boolean(),
    });
    const property = fc.asyncProperty(
      scenario,
      async ({ encoding, addBOM, endings, lastEnding, place, addsLine }) => {
        const index = place % endings.length;
        const text = [...endings, lastEnding]
          .map((end, n) => `value${n} = "${words[encoding]}"${end}`)
          .join('');
        const replacement = `new ${words[encoding]}${addsLine ? '\n' : ' '}other`;
        const { call, bytesOf } = openProject({ f: iconv.encode(text, encoding, { addBOM }) });
        await call('edit_file', { file_path: 'f', old_string: `value${index}`, new_string: replacement });
        const expected = text.replace(`value${index}`, replacement.replace('\n', endings[index]!));
        expect(bytesOf('f')).toEqual(iconv.encode(expected, encoding, { addBOM }));
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 300 });
  });
});

describe('write_file and append_file', () => {
  test.each([
    ['write_file', undefined, { content: 'a\r\nb\n' }, 'a\r\nb\n'],
    ['write_file', '\xEF\xBB\xBFa\r\n', { content: 'b\nc\r\n' }, '\xEF\xBB\xBFb\r\nc\r\n'],
    ['write_file', 'a\n', { content: 'a\r\n' }, 'a\r\n'],
    ['write_file', 'caf\xE9\n', { content: 'thé\n' }, 'th\xE9\n'],
    ['write_file', 'caf\xE9\n', { content: 'thé\n', encoding: 'UTF8' }, 'th\xC3\xA9\n'],
    ['write_file', undefined, { content: '你', encoding: 'gbk' }, '\xC4\xE3'],
    ['write_file', undefined, { content: 'a', encoding: 'utf-16' }, '\xFF\xFEa\0'],
    ['append_file', undefined, { content: 'a' }, 'a'],
    ['append_file', '\xFF\xFEa\0\r\0\n\0', { content: 'b\n' }, '\xFF\xFEa\0\r\0\n\0b\0\r\0\n\0'],
    ['append_file', 'a', { content: '你', encoding: 'gbk' }, 'a\xC4\xE3'],
  ])('%s on %j with %j', async (tool, before, input, after) => {
    expect(await change(tool, before, input)).toBe(after);
  });

  test('an encoding that would mix with the file’s own gives a warning', async () => {
    const { call, bytesOf, warnings } = openProject({ f: raw('caf\xE9') });
    await call('append_file', { file_path: 'f', content: 'é', encoding: 'utf-8' });
    expect(bytesOf('f')).toEqual(raw('caf\xE9\xE9'));
    expect(warnings).toEqual(['f is in latin-1, so that was used and not utf-8.']);
  });

  test.each([
    [{ content: 'a', encoding: 'base64' }, 'not a text encoding'],
    [{ content: 'é', encoding: 'ascii' }, 'cannot hold "é"'],
    [{ content: 'a', file_path: 'new/' }, 'names a folder'],
  ])('%j is refused', async (input, message) => {
    await expect(change('write_file', undefined, input)).rejects.toThrow(message);
  });
});
