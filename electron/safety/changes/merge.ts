import { diffLineLists, type Hunk } from '../../../shared/hunks.ts';
import { splitLines } from '../../../shared/text.ts';

interface Edit {
  start: number;
  end: number;
  text: string;
}

/** Latin-1 maps each byte to one character, so lines are compared and joined exactly in any encoding. */
const toLines = (bytes: Buffer): string[] => splitLines(bytes.toString('latin1'));

function findEdits(base: string[], side: string[]): Edit[] {
  const toEdit = ({ oldStart, oldCount, newStart, newCount }: Hunk): Edit => ({
    start: oldStart - 1,
    end: oldStart - 1 + oldCount,
    text: side.slice(newStart - 1, newStart - 1 + newCount).join(''),
  });
  return diffLineLists(base, side).map(toEdit);
}

/** Both sides' edits of `base` together, or undefined when they touch the same lines. */
export function mergeBytes(base: Buffer, ours: Buffer, theirs: Buffer): Buffer | undefined {
  const lines = toLines(base);
  const edits = [...findEdits(lines, toLines(ours)), ...findEdits(lines, toLines(theirs))].sort(
    (a, b) => a.start - b.start || a.end - b.end,
  );
  let merged = '';
  let previous: Edit | undefined;
  for (const edit of edits) {
    if (previous?.start === edit.start && previous.end === edit.end) {
      if (previous.text === edit.text) continue;
      return undefined;
    }
    if (previous && edit.start < previous.end) return undefined;
    merged += lines.slice(previous?.end ?? 0, edit.start).join('');
    if (merged !== '' && !merged.endsWith('\n') && edit.text !== '') return undefined;
    merged += edit.text;
    previous = edit;
  }
  return Buffer.from(merged + lines.slice(previous?.end ?? 0).join(''), 'latin1');
}
