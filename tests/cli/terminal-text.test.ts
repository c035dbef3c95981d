import fc from 'fast-check';
import { expect, it } from 'vitest';
import { showDiff } from '../../electron/cli/terminal/diff.ts';
import { edit, editorOf, viewEditor } from '../../electron/cli/terminal/editor.ts';
import { decodeKeys } from '../../electron/cli/terminal/keys.ts';
import { fold, measure, serialise, span } from '../../electron/cli/terminal/lines.ts';
import { renderMarkdown, splitSettled } from '../../electron/cli/terminal/markdown.ts';

const SEEDED = { seed: 7, numRuns: 200 };
const plain = (lines) => lines.map((line) => serialise(line, false));
const PIECES = [
  'word',
  ' ',
  '\n',
  '日本',
  '👨‍👩‍👧',
  'e\u0301',
  '\t',
  '\r',
  '\x1b[2J',
  '\u009b',
  '\u202e',
  '`',
  '**',
  '&#27;',
  '[a](\x07)',
];
const texts = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 60, size: 'max' })
  .map((pieces) => pieces.join(''));

it('lays any text out within the width, with no control character', () => {
  fc.assert(
    fc.property(texts, texts, fc.integer({ min: 14, max: 60 }), (text, other, width) => {
      const lines = [
        ...renderMarkdown(text, width),
        ...showDiff({ path: '/a', label: other, before: other, after: text })(width),
        ...viewEditor(editorOf(text), width, 5).lines,
      ];
      expect(Math.max(...lines.map(measure))).toBeLessThanOrEqual(width);
      expect(plain(lines).join('')).not.toMatch(/[\p{Cc}\u202e]/u);
      expect(plain(fold([span(text)], width)).join('')).toBe(span(text).text.replaceAll('\n', ''));
    }),
    SEEDED,
  );
});

it('prints a reply the same wherever the stream was cut', () => {
  const reply = [
    '# Plan\nFirst words.',
    '1. one\n\n2. two\n   - inner',
    '```js\nlet a;\n\nlet a;\n```',
    '| a | b |\n|---|---|\n| 1 | 2 |',
    'Same.\n\nSame.\n\n[1]: https://example.com',
    'Title\n---\n> quoted\n> again',
  ].join('\n\n');
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 40 }), (size) => {
      const printed = [];
      let rest = '';
      for (let at = 0; at < reply.length; at += size) {
        const split = splitSettled(rest + reply.slice(at, at + size));
        if (split[0]) printed.push(...renderMarkdown(split[0], 40), []);
        rest = split[1];
      }
      expect(printed).not.toEqual([]);
      expect(plain([...printed, ...renderMarkdown(rest, 40)])).toEqual(plain(renderMarkdown(reply, 40)));
    }),
    { ...SEEDED, numRuns: 40 },
  );
});

it('reads keys and pastes that arrive a character at a time', () => {
  const keys = [];
  const feed = decodeKeys(({ name, text }) => keys.push(text || name));
  for (const character of '\x1b[1;5D\x1b[13;2u\x1b[27;2;13~\x1b\r\x1bOA\x1b[200~a\r\x03b\x1b[201~\r')
    feed(character);
  expect(keys).toEqual(['ctrl+left', 'shift+enter', 'shift+enter', 'alt+enter', 'up', 'a\n\x03b', 'enter']);
});

it('edits by whole characters and words', () => {
  const press = (text, ...names) =>
    names.reduce((editor, name) => edit(editor, { name, text: '' }), editorOf(text));
  expect(press('a👨‍👩‍👧', 'backspace').text).toBe('a');
  expect(press('one two', 'ctrl+w', 'ctrl+a', 'ctrl+y').text).toBe('twoone ');
  expect(press('abc\nd', 'up', 'delete').text).toBe('ac\nd');
});
