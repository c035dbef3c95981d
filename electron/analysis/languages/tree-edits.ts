/** Tells tree-sitter how one text became another, so that it can reuse what is unchanged. */
import type { Edit, Point } from 'web-tree-sitter';
import { diffLineLists } from '../../../shared/hunks.ts';
import { splitLines } from '../../../shared/text.ts';

/** Past this many changed lines, finding them would cost about as much as it saves. */
const MAX_CHANGED_LINES = 400;

function findEnd(row: number, text: string): Point {
  return { row: row + text.split('\n').length - 1, column: text.length - text.lastIndexOf('\n') - 1 };
}

/** Whole lines, from the top down. Each edit's place allows for those before it. */
export function listEdits(before: string, after: string): ConstructorParameters<typeof Edit>[0][] {
  const [old, current] = [splitLines(before), splitLines(after)];
  let [row, startIndex] = [0, 0];
  return diffLineLists(old, current, MAX_CHANGED_LINES).map(({ oldStart, oldCount, newStart, newCount }) => {
    while (row < newStart - 1) startIndex += current[row++]?.length ?? 0;
    const removed = old.slice(oldStart - 1, oldStart - 1 + oldCount).join('');
    const added = current.slice(row, row + newCount).join('');
    return {
      startIndex,
      oldEndIndex: startIndex + removed.length,
      newEndIndex: startIndex + added.length,
      startPosition: { row, column: 0 },
      oldEndPosition: findEnd(row, removed),
      newEndPosition: findEnd(row, added),
    };
  });
}
