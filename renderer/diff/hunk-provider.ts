/**
 * Gives Monaco's diff editor the hunks that the host applies. Monaco's own differ may cut a change
 * differently, and then skipping a hunk would not do what the screen shows.
 */
import { diffWordsWithSpace } from 'diff';
import { Range, type editor } from 'monaco-editor/editor.js';
import { LineRange } from 'monaco-editor/editor/common/core/ranges/lineRange.js';
import { DetailedLineRangeMapping, RangeMapping } from 'monaco-editor/editor/common/diff/rangeMapping.js';
import { computeHunks, type Hunk } from '../../shared/hunks.ts';

/** Past these, a hunk is shown without the words that changed in it. */
const MAX_WORD_DIFF_LENGTH = 10_000;
const MAX_WORD_EDITS = 200;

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

function diffWords(before: Side, after: Side): RangeMapping[] {
  const isComparable =
    before.text && after.text && before.text.length + after.text.length < MAX_WORD_DIFF_LENGTH;
  const parts = isComparable
    ? diffWordsWithSpace(before.text, after.text, { maxEditLength: MAX_WORD_EDITS })
    : undefined;
  if (!parts)
    return [new RangeMapping(before.rangeOf(0, before.text.length), after.rangeOf(0, after.text.length))];
  const runs: { oldFrom: number; oldTo: number; newFrom: number; newTo: number }[] = [];
  let [oldAt, newAt] = [0, 0];
  for (const { added, removed, value } of parts) {
    const [oldFrom, newFrom] = [oldAt, newAt];
    if (!added) oldAt += value.length;
    if (!removed) newAt += value.length;
    if (!added && !removed) continue;
    const last = runs.at(-1);
    // Changes that only a character parts read better as one.
    if (last && oldFrom - last.oldTo <= 1) Object.assign(last, { oldTo: oldAt, newTo: newAt });
    else runs.push({ oldFrom, oldTo: oldAt, newFrom, newTo: newAt });
  }
  return runs.map(
    (run) => new RangeMapping(before.rangeOf(run.oldFrom, run.oldTo), after.rangeOf(run.newFrom, run.newTo)),
  );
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
  return new DetailedLineRangeMapping(before.lines, after.lines, diffWords(before, after));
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
