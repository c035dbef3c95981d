/** Turns a reviewer's decision into the bytes to write, and into words for the model. */
import { createTwoFilesPatch, OMIT_HEADERS } from 'diff';
import { computeHunks, skipHunks } from '../../../shared/hunks.ts';
import type { Decision, FileDecision, FileDiff } from '../../../shared/protocol/approvals.ts';
import { plural } from '../../../shared/text.ts';
import type { FileChange } from '../../contracts/change-set.ts';
import { rewriteText } from '../../files/text.ts';
import { isUnchanged } from './overlay.ts';

const MAX_PATCH_EDITS = 1500;

export interface ReviewedFile {
  /** Absent when the file is left as it is. */
  change?: FileChange;
  /** Present when the result differs from the proposal. */
  note?: string;
}

export function writePatch({ label, before, after, opaque }: FileDiff): string {
  const verb = before === null ? 'create' : after === null ? 'delete' : 'edit';
  if (opaque || after === null) return `${verb} ${label}`;
  const options = { context: 2, maxEditLength: MAX_PATCH_EDITS, headerOptions: OMIT_HEADERS };
  const patch = createTwoFilesPatch(label, label, before ?? '', after, '', '', options);
  return `${verb} ${label}\n${patch?.trimEnd() ?? '(too many changes to list)'}`;
}

export function reviewFile(change: FileChange, diff: FileDiff, decision?: FileDecision): ReviewedFile {
  const skipped = { note: `The user skipped ${diff.label}: it is unchanged.` };
  if (!decision) return { change };
  if (decision.skipped) return skipped;
  if (diff.opaque || diff.after === null) return decision.skippedHunks.length > 0 ? skipped : { change };

  const before = diff.before ?? '';
  const proposed = decision.amended?.replaceAll('\r\n', '\n') ?? diff.after;
  const text = skipHunks(decision.base ?? before, proposed, decision.skippedHunks);
  if (text === diff.after) return { change };
  if (text === before) return skipped;

  // Skipped lines must come back byte for byte, so an existing file is rewritten from its own bytes.
  const reviewed = { ...change, after: rewriteText(change.before ?? change.after, text) };
  if (isUnchanged(reviewed)) return skipped;
  const total = plural(computeHunks(decision.base ?? before, proposed).length, 'hunk');
  const deeds = [
    ...(proposed === diff.after ? [] : ['amended your text']),
    ...(decision.skippedHunks.length > 0 ? [`skipped ${decision.skippedHunks.length} of ${total}`] : []),
  ];
  const applied = writePatch({ ...diff, after: text });
  return {
    change: reviewed,
    note: `The user ${deeds.join(' and ')} in ${diff.label}. Exactly this was applied:\n${applied}`,
  };
}

export function describeComments({ comments, files }: Decision, diffs: readonly FileDiff[]): string[] {
  return comments.map(({ path, line, text }) => {
    const diff = diffs.find((candidate) => candidate.path === path);
    const shown = files.find((file) => file.path === path)?.amended ?? diff?.after;
    const quoted = shown?.split('\n')[line - 1]?.trim();
    return `The user commented on ${diff?.label ?? path}:${line}${quoted ? ` (\`${quoted}\`)` : ''}: ${text}`;
  });
}
