/**
 * Gives Monaco's diff editor the hunks that the host applies. Monaco's own differ may cut a change
 * differently, and then skipping a hunk would not do what the screen shows.
 */

import { Range, type editor } from 'monaco-editor/editor.js';
import { LineRange } from 'monaco-editor/editor/common/core/ranges/lineRange.js';
import { DetailedLineRangeMapping, RangeMapping } from 'monaco-editor/editor/common/diff/rangeMapping.js';
import { computeHunks, type Hunk } from '../../shared/hunks.ts';
import { findChangedWords } from './changed-words.ts';

/** A hunk's part of one text. */
interface Side {
  lines: LineRange;
  text: string;
  rangeOf(from: number, to: number): Range;
}

function readSide(model: editor.ITextModel, start: number, end: number): Side {
  const range = model.validateRange(new Range(start, 1, end, 1));
  const base = model.getOffsetAt(range.getStartPosition());
  return {
    lines: new LineRange(start, end),
    text: model.getValueInRange(range),
    rangeOf: (from, to) =>
      Range.fromPositions(model.getPositionAt(base + from), model.getPositionAt(base + to)),
  };
}

function toChange(
  hunk: Hunk,
  isLast: boolean,
  original: editor.ITextModel,
  modified: editor.ITextModel,
): DetailedLineRangeMapping {
  let [oldEnd, newEnd] = [hunk.oldStart + hunk.oldCount, hunk.newStart + hunk.newCount];
  // Monaco counts an empty line after a final line end. Where only one text has it, it is part of the change.
  if (isLast && original.getLineCount() - oldEnd !== modified.getLineCount() - newEnd) {
    [oldEnd, newEnd] = [original.getLineCount() + 1, modified.getLineCount() + 1];
  }
  const [before, after] = [
    readSide(original, hunk.oldStart, oldEnd),
    readSide(modified, hunk.newStart, newEnd),
  ];
  const words = findChangedWords(before.text, after.text).map(
    ({ oldFrom, oldTo, newFrom, newTo }) =>
      new RangeMapping(before.rangeOf(oldFrom, oldTo), after.rangeOf(newFrom, newTo)),
  );
  return new DetailedLineRangeMapping(before.lines, after.lines, words);
}

function computeDiff(original: editor.ITextModel, modified: editor.ITextModel): Promise<object> {
  const hunks =
    original.isDisposed() || modified.isDisposed()
      ? []
      : computeHunks(original.getValue(), modified.getValue());
  const changes = hunks.map((hunk, index) => toChange(hunk, index === hunks.length - 1, original, modified));
  return Promise.resolve({ changes, identical: changes.length === 0, quitEarly: false, moves: [] });
}

export const hunkProviderFactory = {
  createDiffProvider: (): object => ({ computeDiff, onDidChange: () => ({ dispose() {} }) }),
};
