import type { FileDiff } from '../../../shared/protocol/approvals.ts';
import type { FileChange } from '../../contracts/change-set.ts';
import type { Workspace } from '../../contracts/workspace.ts';
import { decodeText, isBinary } from '../../files/text.ts';

/** Above this a diff editor stops being usable. */
const MAX_SHOWN_BYTES = 4 * 1024 * 1024;

export function describeOpaque(
  path: string,
  workspace: Workspace,
  sides: { before: unknown; after: unknown },
  opaque: FileDiff['opaque'],
): FileDiff {
  return {
    path,
    label: workspace.label(path),
    before: sides.before ? '' : null,
    after: sides.after ? '' : null,
    opaque,
  };
}

export function toFileDiff(change: FileChange, workspace: Workspace): FileDiff {
  const { path, before, after } = change;
  const bodies = [before, after].filter((bytes) => bytes !== null);
  if (bodies.some((bytes) => bytes.length > MAX_SHOWN_BYTES))
    return describeOpaque(path, workspace, change, 'too-large');
  if (bodies.some((bytes) => isBinary(bytes))) return describeOpaque(path, workspace, change, 'binary');
  return {
    path,
    label: workspace.label(path),
    before: before && decodeText(before).text,
    after: after && decodeText(after).text,
  };
}
