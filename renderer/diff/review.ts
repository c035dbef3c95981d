/** What a reviewer's skips, amendments and comments come to. */
import { computeHunks, skipHunks, type Hunk } from '../../shared/hunks.ts';
import type { Decision, FileDecision, FileDiff } from '../../shared/protocol/approvals.ts';
import type { FileReview } from './types.ts';

export const UNTOUCHED: FileReview = { skipped: false, skippedHunks: [], comments: [] };

export function keyOfHunk({ oldStart, oldCount }: Hunk): string {
  return `${oldStart}+${oldCount}`;
}

export function listHunks(file: FileDiff, amended?: string): Hunk[] {
  return computeHunks(file.before ?? '', amended ?? file.after ?? '');
}

function toFileDecision(file: FileDiff, { amended, base, skipped, skippedHunks }: FileReview): FileDecision {
  const hunks = skippedHunks.length > 0 ? listHunks({ ...file, before: base ?? file.before }, amended) : [];
  const indexes = hunks.flatMap((hunk, index) => (skippedHunks.includes(keyOfHunk(hunk)) ? [index] : []));
  return { path: file.path, amended, base, skipped, skippedHunks: indexes };
}

export function toDecision(
  files: readonly FileDiff[],
  reviews: Record<string, FileReview | undefined>,
): Pick<Decision, 'files' | 'comments'> {
  const reviewed = files.flatMap((file) => {
    const review = reviews[file.path];
    return review ? [{ file, review }] : [];
  });
  return {
    files: reviewed.map(({ file, review }) => toFileDecision(file, review)),
    comments: reviewed.flatMap(({ file: { path }, review }) =>
      review.comments.filter(({ text }) => text.trim()).map(({ line, text }) => ({ path, line, text })),
    ),
  };
}

/** The files as these decisions would write them, less those that they leave alone. */
export function applyDecisions(files: readonly FileDiff[], decisions: readonly FileDecision[]): FileDiff[] {
  return files.flatMap((file) => {
    const decision = decisions.find(({ path }) => path === file.path);
    if (decision?.skipped) return [];
    if (!decision || file.opaque || file.after === null) return [file];
    const after = skipHunks(
      decision.base ?? file.before ?? '',
      decision.amended ?? file.after,
      decision.skippedHunks,
    );
    return after !== file.after && after === (file.before ?? '') ? [] : [{ ...file, after }];
  });
}

/** Where a line has gone after the edits in `hunks`. */
function followLine(line: number, hunks: readonly Hunk[]): number {
  const hunk = hunks.findLast(({ oldStart }) => oldStart <= line);
  if (!hunk) return line;
  const { oldStart, oldCount, newStart, newCount } = hunk;
  if (line >= oldStart + oldCount) return line + newStart + newCount - oldStart - oldCount;
  return Math.max(1, newStart + Math.min(line - oldStart, newCount - 1));
}

/** The review once the proposed text reads `text`. Comments stay with their lines. */
export function amend(file: FileDiff, review: FileReview, text: string): Partial<FileReview> {
  const moves = review.comments.length > 0 ? computeHunks(review.amended ?? file.after ?? '', text) : [];
  return {
    amended: text === file.after ? undefined : text,
    comments: review.comments.map((comment) => ({ ...comment, line: followLine(comment.line, moves) })),
  };
}
