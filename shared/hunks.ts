import { diffArrays } from 'diff';
import { splitLines } from './text.ts';

/** One run of changed lines. Starts count from 1; with a count of 0 the start is the line that follows. */
export interface Hunk {
  oldStart: number;
  oldCount: number;
  newStart: number;
  newCount: number;
}

/**
 * Past this many changed lines the search stops, and all between the first and last change is one hunk.
 * It is a count and not a time, because the window and the host must arrive at the same hunks.
 */
const MAX_EDIT_LENGTH = 1500;

export function diffLineLists(
  before: readonly string[],
  after: readonly string[],
  maxEditLength = MAX_EDIT_LENGTH,
): Hunk[] {
  const shortest = Math.min(before.length, after.length);
  let head = 0;
  while (head < shortest && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shortest - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const oldLines = before.slice(head, before.length - tail);
  const newLines = after.slice(head, after.length - tail);

  let oldStart = head + 1;
  let newStart = head + 1;
  const parts = diffArrays(oldLines, newLines, { maxEditLength });
  if (!parts) return [{ oldStart, oldCount: oldLines.length, newStart, newCount: newLines.length }];

  const hunks: Hunk[] = [];
  let open: Hunk | undefined;
  for (const { added, removed, count } of parts) {
    if (!added && !removed) open = undefined;
    else if (!open) hunks.push((open = { oldStart, oldCount: 0, newStart, newCount: 0 }));
    if (open && removed) open.oldCount += count;
    if (open && added) open.newCount += count;
    if (!added) oldStart += count;
    if (!removed) newStart += count;
  }
  return hunks;
}

export function computeHunks(before: string, after: string): Hunk[] {
  return before === after ? [] : diffLineLists(splitLines(before), splitLines(after));
}

/** `after`, with the hunks at the `skipped` indexes of `computeHunks` put back as they were in `before`. */
export function skipHunks(before: string, after: string, skipped: readonly number[]): string {
  if (skipped.length === 0) return after;
  const oldLines = splitLines(before);
  const newLines = splitLines(after);
  const pieces: string[][] = [];
  let next = 0;
  diffLineLists(oldLines, newLines).forEach((hunk, index) => {
    if (!skipped.includes(index)) return;
    pieces.push(newLines.slice(next, hunk.newStart - 1));
    pieces.push(oldLines.slice(hunk.oldStart - 1, hunk.oldStart - 1 + hunk.oldCount));
    next = hunk.newStart - 1 + hunk.newCount;
  });
  return [...pieces, newLines.slice(next)].flat().join('');
}

export function countChangedLines(hunks: readonly Hunk[]): { added: number; removed: number } {
  return {
    added: hunks.reduce((sum, hunk) => sum + hunk.newCount, 0),
    removed: hunks.reduce((sum, hunk) => sum + hunk.oldCount, 0),
  };
}
