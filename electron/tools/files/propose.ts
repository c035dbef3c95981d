import { LatheError } from '../../../shared/errors.ts';
import { computeHunks, countChangedLines } from '../../../shared/hunks.ts';
import type { EditsProposal } from '../../contracts/tool.ts';
import { MAX_FILE_BYTES } from '../../files/read.ts';
import { decodeText } from '../../files/text.ts';
import { formatSize } from './format.ts';
import type { Target } from './open.ts';

/** Proposes new bytes for one text file. `summary` has no full stop: the line counts follow it. */
export function proposeContent(
  target: Target,
  after: Buffer,
  summary: string,
  data: object = {},
): EditsProposal {
  if (after.length > MAX_FILE_BYTES) {
    throw new LatheError(`${target.label} would be larger than the limit of ${formatSize(MAX_FILE_BYTES)}.`, {
      code: 'too-large',
    });
  }
  const before = target.bytes ? decodeText(target.bytes).text : '';
  const { added, removed } = countChangedLines(computeHunks(before, decodeText(after).text));
  const outcome = `+${added} −${removed}`;
  return {
    kind: 'edits',
    files: [{ path: target.path, before: target.bytes, after }],
    result: {
      text: `${summary} (${outcome}).`,
      data: { path: target.label, ...data, size: after.length, lines_added: added, lines_removed: removed },
      outcome,
    },
  };
}
