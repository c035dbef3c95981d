/** Two texts as rows side by side, with the tokens that differ marked. */
import { diffArrays } from 'diff';
import { computeHunks } from '../../../shared/hunks.ts';

const CONTEXT_LINES = 3;
const MAX_TOKEN_EDITS = 200;

export interface Cell {
  line: number;
  /** Every second piece, starting with the second, differs from the other side. */
  pieces: string[];
  changed: boolean;
}

/** Undefined stands for unchanged lines that are left out. */
export type Row = { before?: Cell; after?: Cell } | undefined;

const tokenise = (line: string): string[] => line.match(/[\p{L}\p{N}_$]+|\s+|[<>=!&|+\-*/%^]+|[^]/gu) ?? [];

function markTokens(before: string, after: string): [string[], string[]] {
  const parts = diffArrays(tokenise(before), tokenise(after), { maxEditLength: MAX_TOKEN_EDITS });
  const shared =
    parts
      ?.filter(({ added, removed }) => !added && !removed)
      .flatMap(({ value }) => value)
      .join('')
      .trim() ?? '';
  if (!parts || shared.length * 3 < Math.min(before.trim().length, after.trim().length))
    return [[before], [after]];
  const collect = (side: 'added' | 'removed'): string[] => {
    const pieces = [''];
    for (const part of parts.filter((each) => each[side] || !(each.added || each.removed))) {
      if (part[side] === (pieces.length % 2 === 1)) pieces.push('');
      pieces[pieces.length - 1] += part.value.join('');
    }
    return pieces;
  };
  return [collect('removed'), collect('added')];
}

/** `firstLines` are the numbers of the two texts' first lines. */
export function listRows(before: string, after: string, context = CONTEXT_LINES, firstLines = [1, 1]): Row[] {
  const sides = [before, after].map((text) => (text === '' ? [] : text.replace(/\n$/, '').split('\n')));
  const [old = [], current = []] = sides;
  const rows: Row[] = [];
  const cell = (side: number, at: number, pieces?: string[]): Cell => ({
    line: at + (firstLines[side] ?? 1),
    pieces: pieces ?? [sides[side]?.[at] ?? ''],
    changed: pieces !== undefined,
  });
  let [from, to] = [0, 0];
  const addUnchanged = (count: number, head: number, tail: number): void => {
    for (let at = 0; at < count; at++) {
      if (at < head || at >= count - tail) rows.push({ before: cell(0, from + at), after: cell(1, to + at) });
      else if (at === head) rows.push(undefined);
    }
    [from, to] = [from + count, to + count];
  };
  for (const { oldStart, oldCount, newCount } of computeHunks(before, after)) {
    addUnchanged(oldStart - 1 - from, rows.length > 0 ? context : 0, context);
    for (let at = 0; at < Math.max(oldCount, newCount); at++) {
      const lines = [old[from + at] ?? '', current[to + at] ?? ''] as const;
      const [left, right] = at < oldCount && at < newCount ? markTokens(...lines) : [[lines[0]], [lines[1]]];
      rows.push({
        ...(at < oldCount && { before: cell(0, from + at, left) }),
        ...(at < newCount && { after: cell(1, to + at, right) }),
      });
    }
    [from, to] = [from + oldCount, to + newCount];
  }
  addUnchanged(old.length - from, context, 0);
  return rows;
}
