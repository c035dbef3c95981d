import { expect, test } from 'vitest';
import { findChangedWords } from '../../../renderer/diff/changed-words.ts';

const pick = (before: string, after: string) =>
  findChangedWords(before, after).map(({ oldFrom, oldTo, newFrom, newTo }) => [
    before.slice(oldFrom, oldTo),
    after.slice(newFrom, newTo),
  ]);

test('a line is compared with its own new version, not with a similar line inserted before it', () => {
  const after = '    if qty >= 100:\n        return total * 15 // 100\n    if qty > 10:\n';
  expect(pick('    if qty >= 10:\n', after)).toEqual([['>=', '>']]);
  expect(pick(after, '    if qty >= 10:\n')).toEqual([['>', '>=']]);
});

test('lines with nothing in common have no words picked out', () => {
  expect(pick('import os\n', 'total = price * qty\n')).toEqual([]);
  expect(pick('', 'new\n')).toEqual([]);
});

test('a block that is put under a condition shows only its new indentation', () => {
  expect(pick('save(cart)\nnotify(user)', 'if ready:\n  save(cart)\n  notify(user)')).toEqual([
    ['', '  '],
    ['', '  '],
  ]);
});

test('a call that is spread over lines still shows the argument that changed', () => {
  const changes = pick(
    'send(customer, invoice, retries, 30)\n',
    'send(\n  customer,\n  invoice,\n  retries,\n  60\n)\n',
  );
  expect(changes.map((pair) => pair.map((text) => text.trim())).filter(([old, now]) => old || now)).toEqual([
    ['30', '60'],
  ]);
});
