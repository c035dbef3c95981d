/** A review in words, for a terminal or a model. */
import { structuredPatch } from 'diff';
import type {
  Operation,
  Residual,
  Review,
  ReviewFile,
  TagAudit,
  Verification,
} from '../../../shared/protocol/review.ts';
import { plural } from '../../../shared/text.ts';

const MAX_EDIT_LENGTH = 5000;

export function describeVerdict({ verdict, lines }: Verification): string {
  if (verdict === 'mechanical') return `Verified mechanical: ${plural(lines.mechanical, 'line')}`;
  const unread =
    lines.logic === 0
      ? 'This change needs'
      : `${plural(lines.logic, 'line')} ${lines.logic === 1 ? 'needs' : 'need'}`;
  return `${unread} your eyes${lines.mechanical > 0 ? `; ${lines.mechanical.toLocaleString('en-US')} verified mechanical` : ''}`;
}

export const describeOperation = ({ kind, subject, detail, lines }: Operation): string =>
  `${kind} ${subject}: ${detail} (${plural(lines, 'line')})`;

/** Runs of lines with one reason become one entry. */
export function groupResidual(residual: readonly Residual[]): (Residual & { endLine: number })[] {
  const groups: (Residual & { endLine: number })[] = [];
  for (const entry of residual) {
    const open = groups
      .slice(-3)
      .findLast(
        ({ file, reason, removed, endLine }) =>
          file === entry.file &&
          reason === entry.reason &&
          removed === entry.removed &&
          entry.line <= endLine + 2,
      );
    if (open) open.endLine = entry.line;
    else groups.push({ ...entry, endLine: entry.line });
  }
  return groups;
}

function describeResidual({
  file,
  line,
  endLine,
  kind,
  reason,
  removed,
}: Residual & { endLine: number }): string {
  return `${kind} ${file}:${line}${endLine > line ? `-${endLine}` : ''}${removed ? ' (old)' : ''}: ${reason}`;
}

function takeSome(lines: string[], limit: number): string[] {
  return lines.length > limit ? [...lines.slice(0, limit), `… and ${lines.length - limit} more`] : lines;
}

export function summarise(verification: Verification, limit = Infinity): string {
  const { verdict, operations, residual, notes } = verification;
  return [
    verdict === 'mechanical'
      ? describeVerdict(verification)
      : `${verdict === 'logic' ? 'Logic' : 'Unknown'}: ${describeVerdict(verification)}`,
    ...takeSome(groupResidual(residual).map(describeResidual), limit).map((line) => `  ${line}`),
    ...takeSome(operations.map(describeOperation), limit).map((line) => `  ${line}`),
    ...takeSome(notes, limit).map((note) => `Note: ${note}`),
  ].join('\n');
}

/** The part of a file's change that needs review, as a unified diff from its base. */
export function writeLogicPatch({ label, base, after, fallback }: ReviewFile): string {
  const patch = structuredPatch('', '', base ?? '', after ?? '', '', '', {
    context: 3,
    maxEditLength: MAX_EDIT_LENGTH,
  });
  const hunks = patch?.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines,
  ]);
  const state = base === null ? ' (new)' : after === null ? ' (deleted)' : '';
  return [
    `${label}${state}${fallback ? ` (compared as text: ${fallback})` : ''}`,
    ...(hunks ?? ['Too much changed to show as a diff.']),
  ].join('\n');
}

/** The moves that are not among the verified operations as they stand. */
export function describeLooseMoves({ moves }: Review): string[] {
  return moves
    .filter(({ edited, verified }) => edited || !verified)
    .map(
      ({ name, from, to, edited, verified }) =>
        `${name} moved from ${from.file}:${from.line} to ${to.file}:${to.line}${edited ? ', then edited' : ''}${verified ? '' : ' (the move is not verified)'}`,
    );
}

/** A review without the files' texts: the public shape of a structural diff. */
export function toDiffData({ files, ...review }: Review): object {
  const described = files.map((file) => ({
    file: file.label,
    status: file.before === null ? 'added' : file.after === null ? 'deleted' : 'modified',
    needs_review: file.needsReview,
    mode: file.fallback ? 'text' : 'structural',
    ...(file.fallback && { fallback: file.fallback }),
    ...file.logic,
    functions: file.functions,
    ...(file.needsReview && { patch: writeLogicPatch(file) }),
  }));
  return { ...review, files: described };
}

export const toVerification = ({
  verdict,
  operations,
  residual,
  notes,
  lines,
}: Verification): Verification => ({ verdict, operations, residual, notes, lines });

export function describeAudit({ commits, notes }: TagAudit, limit = Infinity): string {
  const lines = commits.map((commit) => {
    const heading = `${commit.hash.slice(0, 7)} ${commit.subject}`;
    return commit.verdict === 'mechanical'
      ? `ok ${heading}`
      : `FAILED ${heading}\n${summarise({ ...commit, operations: [] }, limit)}`;
  });
  return [...lines, ...notes].join('\n');
}
