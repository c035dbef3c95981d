import { computeHunks, countChangedLines, type Hunk } from '../../../shared/hunks.ts';
import type { FileDiff } from '../../../shared/protocol/approvals.ts';
import { plural, splitLines } from '../../../shared/text.ts';
import {
  blank,
  fold,
  hang,
  span,
  splitCharacters,
  wrap,
  type Block,
  type Line,
  type Style,
} from './lines.ts';

const CONTEXT_LINES = 2;
const OPAQUE = { binary: 'binary', 'too-large': 'too large to show', folder: 'folder', link: 'link' };

interface Row {
  number: number;
  sign: ' ' | '-' | '+';
  text: Line;
}

export function listHunks({ before, after, opaque }: FileDiff): Hunk[] {
  return opaque ? [] : computeHunks(before ?? '', after ?? '');
}

const chomp = (line = ''): string => line.replace(/\n$/, '');

/** Marks where `line` differs from the one that it replaces, unless that is most of it. */
function markChange(line: string, counterpart: string | undefined, colour: Style): Line {
  const ending = line.endsWith('\n') ? [] : [span(' (no line end)', 'dim')];
  if (counterpart === undefined) return [span(chomp(line), colour), ...ending];
  const [own, other] = [splitCharacters(chomp(line)), splitCharacters(chomp(counterpart))];
  const shortest = Math.min(own.length, other.length);
  let [head, tail] = [0, 0];
  while (head < shortest && own[head] === other[head]) head++;
  while (tail < shortest - head && own.at(-1 - tail) === other.at(-1 - tail)) tail++;
  if (head + tail < own.length / 2) return [span(chomp(line), colour), ...ending];
  return [
    span(own.slice(0, head).join(''), colour),
    span(own.slice(head, own.length - tail).join(''), colour, 'inverse'),
    span(own.slice(own.length - tail).join(''), colour),
    ...ending,
  ];
}

/** Undefined stands for lines that are left out. */
function listRows(file: FileDiff, hunks: readonly Hunk[], only?: number): (Row | undefined)[] {
  const [before, after] = [splitLines(file.before ?? ''), splitLines(file.after ?? '')];
  let shownUntil = 0;
  const listContext = (from: number, to: number): Row[] =>
    after
      .slice(from, to)
      .map((line, at) => ({ number: from + at + 1, sign: ' ', text: [span(chomp(line), 'dim')] }));
  const endOf = (hunk?: Hunk): number => (hunk ? hunk.newStart - 1 + hunk.newCount : 0);

  return hunks.flatMap((hunk, index) => {
    if (only !== undefined && index !== only) return [];
    const { oldStart, oldCount, newStart, newCount } = hunk;
    const removed = before.slice(oldStart - 1, oldStart - 1 + oldCount);
    const added = after.slice(newStart - 1, endOf(hunk));
    const listChanged = (lines: string[], others: string[], start: number, sign: '-' | '+'): Row[] =>
      lines.map((line, at) => ({
        number: start + at,
        sign,
        text: markChange(
          line,
          oldCount === newCount ? others[at] : undefined,
          sign === '-' ? 'red' : 'green',
        ),
      }));
    const from = Math.max(newStart - 1 - CONTEXT_LINES, shownUntil, endOf(hunks[index - 1]));
    const gap = only === undefined && index > 0 && from > shownUntil ? [undefined] : [];
    shownUntil = Math.min(endOf(hunk) + CONTEXT_LINES, (hunks[index + 1]?.newStart ?? Infinity) - 1);
    return [
      ...gap,
      ...listContext(from, newStart - 1),
      ...listChanged(removed, added, oldStart, '-'),
      ...listChanged(added, removed, newStart, '+'),
      ...listContext(endOf(hunk), shownUntil),
    ];
  });
}

function describeFile(file: FileDiff, hunks: readonly Hunk[]): Line {
  const { added, removed } = countChangedLines(hunks);
  const notes = [
    file.before === null && 'new',
    file.after === null && 'deleted',
    file.opaque && OPAQUE[file.opaque],
  ].filter(Boolean);
  return [
    span(file.label.replaceAll('\n', '\\n'), 'bold'),
    span(notes.length > 0 ? ` (${notes.join(', ')})` : '', 'dim'),
    span(added ? ` +${added}` : '', 'green'),
    span(removed ? ` -${removed}` : '', 'red'),
  ];
}

/** A file's changes, or only the hunk with this index. What is to be approved is never cut short. */
export function showDiff(file: FileDiff, only?: number): Block {
  const hunks = listHunks(file);
  const rows = listRows(file, hunks, only);
  const digits = String(rows.reduce((most, row) => Math.max(most, row?.number ?? 0), 0)).length;
  const title = describeFile(file, only === undefined ? hunks : hunks.slice(only, only + 1));
  return (width) => [
    [],
    ...wrap(title, width),
    ...rows.flatMap((row) => {
      if (!row) return [[blank(digits), span('⋮', 'dim')]];
      const sign = span(`${row.sign} `, row.sign === '-' ? 'red' : 'green');
      const gutter = [span(` ${String(row.number).padStart(digits)} `, 'dim'), sign];
      return hang(gutter, width, (inner) => fold(row.text, inner));
    }),
  ];
}

/** "2 files, +10 -3". */
export function summariseDiffs(files: readonly FileDiff[]): string {
  const { added, removed } = countChangedLines(files.flatMap(listHunks));
  return `${plural(files.length, 'file')}, +${added} -${removed}`;
}
