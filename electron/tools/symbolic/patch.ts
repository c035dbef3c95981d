import { applyPatch, type StructuredPatchHunk } from 'diff';
import { LatheError } from '../../../shared/errors.ts';

const toLineFeeds = (text: string): string => text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');

/** Models miscount lines, so the counts in a hunk's header are worked out again and its position is only a hint. */
function readHunks(patch: string): StructuredPatchHunk[] {
  const [, ...pieces] = patch.replace(/\n+$/, '').split(/^@@(?: -(\d+))?.*\n?/m);
  const hunks: StructuredPatchHunk[] = [];
  for (let at = 0; at < pieces.length; at += 2) {
    const body = (pieces[at + 1] ?? '').replace(/\n$/, '');
    if (/^(diff --git |--- \S.*\n\+\+\+ )/m.test(body))
      throw new LatheError('The patch changes several files. Give the part for one.');
    const lines = body.split('\n').map((line) => line || ' ');
    const stray = lines.find((line) => !/^[-+ \\]/.test(line));
    if (stray)
      throw new LatheError(
        `This line of the patch starts with none of "+", "-" and a space: ${stray.slice(0, 80)}`,
      );
    const count = (mark: string): number =>
      lines.filter((line) => line.startsWith(mark) || line.startsWith(' ')).length;
    // A hunk that only adds names the line before it.
    const oldStart = Number(pieces[at] ?? 1) + Number(count('-') === 0);
    hunks.push({ oldStart, oldLines: count('-'), newStart: oldStart, newLines: count('+'), lines });
  }
  return hunks;
}

export function applyUnifiedPatch(original: string, patch: string): string {
  const hunks = readHunks(toLineFeeds(patch));
  if (hunks.length === 0)
    throw new LatheError('The patch has no hunk. Give a unified diff with "@@" headers, or give new_code.');
  const names = { oldFileName: '', newFileName: '', oldHeader: '', newHeader: '' };
  const patched = applyPatch(toLineFeeds(original), { ...names, hunks });
  if (patched === false)
    throw new LatheError(
      'The patch does not apply: its context or removed lines are not in the original code.',
    );
  return patched;
}
