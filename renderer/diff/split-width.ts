import { diffLineLists } from '../../shared/hunks.ts';
import type { FileDiff } from '../../shared/protocol/approvals.ts';
import { splitLines } from '../../shared/text.ts';

const SPLIT_WIDTH = { least: 700, most: 1400 };
const CHARACTER_WIDTH = 7.2;
const GUTTER_WIDTH = 70;
const TAB = '    ';

export const countColumns = (line: string): number => line.replaceAll('\t', TAB).length;

function listChangedLines({ before, after }: FileDiff): string[] {
  // A new or deleted file has one column anyway.
  if (before === null || after === null) return [];
  const [oldLines, newLines] = [splitLines(before), splitLines(after)];
  return diffLineLists(oldLines, newLines).flatMap(({ oldStart, oldCount, newStart, newCount }) => [
    ...oldLines.slice(oldStart - 1, oldStart - 1 + oldCount),
    ...newLines.slice(newStart - 1, newStart - 1 + newCount),
  ]);
}

/** The width from which all these diffs have two columns: once their changed lines fit, within limits. */
export function findSplitWidth(files: readonly FileDiff[]): number {
  const longest = files
    .flatMap(listChangedLines)
    .reduce((most, line) => Math.max(most, countColumns(line)), 0);
  const needed = 2 * (longest * CHARACTER_WIDTH + GUTTER_WIDTH);
  return Math.max(SPLIT_WIDTH.least, Math.min(SPLIT_WIDTH.most, needed));
}
