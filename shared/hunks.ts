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

function findShortestEdit(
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

const isBlank = (line: string): boolean => line.trim() === '';

/** The lines from `start` up to `end`, with each run of blank ones as one piece, and the line where each begins. */
function joinBlanks(
  lines: readonly string[],
  start: number,
  end: number,
): { pieces: string[]; lineOf(this: void, piece: number): number } {
  const pieces: string[] = [];
  const starts: number[] = [];
  lines.slice(start - 1, end - 1).forEach((line, index, all) => {
    if (isBlank(line) && isBlank(all[index - 1] ?? 'start')) pieces.push(`${pieces.pop()}${line}`);
    else {
      pieces.push(line);
      starts.push(start + index);
    }
  });
  return { pieces, lineOf: (piece) => starts[piece - 1] ?? end };
}

/** A blank line that matches by chance cuts one edit in two. Where an edit as short keeps runs of them whole, it is taken. */
function realign(group: Hunk[], before: readonly string[], after: readonly string[]): Hunk[] {
  const [first, last] = [group[0], group.at(-1)];
  if (!first || !last || first === last) return group;
  const old = joinBlanks(before, first.oldStart, last.oldStart + last.oldCount);
  const now = joinBlanks(after, first.newStart, last.newStart + last.newCount);
  const other = findShortestEdit(old.pieces, now.pieces).map(
    ({ oldStart, oldCount, newStart, newCount }) => ({
      oldStart: old.lineOf(oldStart),
      oldCount: old.lineOf(oldStart + oldCount) - old.lineOf(oldStart),
      newStart: now.lineOf(newStart),
      newCount: now.lineOf(newStart + newCount) - now.lineOf(newStart),
    }),
  );
  const isBetter =
    other.length < group.length && countChangedLines(other).added <= countChangedLines(group).added;
  return isBetter ? other : group;
}

export function diffLineLists(
  before: readonly string[],
  after: readonly string[],
  maxEditLength?: number,
): Hunk[] {
  const groups: Hunk[][] = [];
  let end = 0;
  for (const hunk of findShortestEdit(before, after, maxEditLength)) {
    const group = groups.at(-1);
    if (group && before.slice(end, hunk.oldStart - 1).every(isBlank)) group.push(hunk);
    else groups.push([hunk]);
    end = hunk.oldStart - 1 + hunk.oldCount;
  }
  return groups.flatMap((group) => realign(group, before, after));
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
