import { expect, test } from 'vitest';
import {
  amend,
  applyDecisions,
  keyOfHunk,
  listHunks,
  toDecision,
  UNTOUCHED,
} from '../../../renderer/diff/review.ts';

const file = { path: '/project/a', label: 'a', before: 'a\nb\nc\nd\ne\n', after: 'a\nb\nC\nd\nE\n' };

test('a skipped hunk stays skipped when an amendment adds a hunk before it', () => {
  const review = { ...UNTOUCHED, skippedHunks: [keyOfHunk(listHunks(file)[1])] };
  const amended = { ...review, ...amend(file, review, `new\n${file.after}`) };
  const { files } = toDecision([file], { [file.path]: amended });
  expect(files[0].skippedHunks).toEqual([2]);
  expect(applyDecisions([file], files)[0].after).toBe('new\na\nb\nC\nd\ne\n');
});

test('comments stay with their lines through an amendment, and empty ones are not sent', () => {
  const comments = [1, 3, 5].map((line) => ({ id: `${line}`, line, text: line === 1 ? ' ' : `on ${line}` }));
  const review = { ...UNTOUCHED, comments };
  const amended = { ...review, ...amend(file, review, 'a\nx\ny\nb\nC\nE\n') };
  expect(toDecision([file], { [file.path]: amended }).comments).toEqual([
    { path: file.path, line: 5, text: 'on 3' },
    { path: file.path, line: 6, text: 'on 5' },
  ]);
});

test('a file with every hunk skipped is left out of what the analyses see', () => {
  const review = { ...UNTOUCHED, skippedHunks: listHunks(file).map(keyOfHunk) };
  expect(applyDecisions([file], toDecision([file], { [file.path]: review }).files)).toEqual([]);
});
