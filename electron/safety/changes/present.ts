/** Recorded steps as screens show them. */
import type { FileDiff } from '../../../shared/protocol/approvals.ts';
import type { ChangeInfo } from '../../../shared/protocol/changes.ts';
import { nameSome } from '../../../shared/text.ts';
import type { FileChange } from '../../contracts/change-set.ts';
import type { Workspace } from '../../contracts/workspace.ts';
import type { Blobs } from '../../store/blobs.ts';
import type { ChangeRecord, PathState, Step } from '../../store/changes.ts';
import { describeOpaque, toFileDiff } from './file-diff.ts';

/** Past this many files a diff lists the rest without their text. */
const MAX_SHOWN_FILES = 500;

/** Folders are worth showing only when the change holds nothing else. */
export function visibleSteps(steps: readonly Step[]): readonly Step[] {
  const files = steps.filter(
    ({ before, after }) => (before && before.kind !== 'folder') || (after && after.kind !== 'folder'),
  );
  return files.length > 0 ? files : steps;
}

export function nameFiles(paths: readonly string[], workspace: Workspace, limit = 2): string {
  return nameSome(paths.map(workspace.label), limit);
}

export function makeTitle(steps: readonly Step[], workspace: Workspace): string {
  const shown = visibleSteps(steps);
  const verb = shown.every((step) => !step.before)
    ? 'Create'
    : shown.every((step) => !step.after)
      ? 'Delete'
      : 'Edit';
  return `${verb} ${nameFiles(
    shown.map((step) => step.path),
    workspace,
  )}`;
}

export function toInfo(
  { id, sessionId, title, createdAt, undone, steps, notCovered }: ChangeRecord,
  workspace: Workspace,
): ChangeInfo {
  const files = visibleSteps(steps).map((step): ChangeInfo['files'][number] => ({
    path: step.path,
    label: workspace.label(step.path),
    kind: step.before && step.after ? 'modified' : step.after ? 'added' : 'deleted',
  }));
  return { id, sessionId, title, createdAt, undone, files, notCovered };
}

export function toFileChange({ path, before, after }: Step, blobs: Blobs): FileChange {
  const read = (state: PathState): Buffer | null => (state?.kind === 'file' ? blobs.get(state.hash) : null);
  return { path, before: read(before), after: read(after) };
}

export function diffSteps(steps: readonly Step[], blobs: Blobs, workspace: Workspace): FileDiff[] {
  return visibleSteps(steps).map((step, index) => {
    const special = [step.before?.kind, step.after?.kind].find(
      (kind) => kind === 'folder' || kind === 'link',
    );
    if (special || index >= MAX_SHOWN_FILES)
      return describeOpaque(step.path, workspace, step, special ?? 'too-large');
    return toFileDiff(toFileChange(step, blobs), workspace);
  });
}
