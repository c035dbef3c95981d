import { LatheError } from '../../../shared/errors.ts';
import type { Workspace } from '../../contracts/workspace.ts';
import { isBinary } from '../../files/text.ts';
import type { Blobs } from '../../store/blobs.ts';
import type { PathState, Step } from '../../store/changes.ts';
import { mergeBytes } from './merge.ts';
import { hasSameContent, readPathState } from './path-state.ts';

const modeOf = (state: PathState): number | undefined => (state?.kind === 'link' ? undefined : state?.mode);

/** What the path should hold for `step` to have happened on top of `current`; undefined for a conflict. */
function findTarget({ before, after }: Step, current: PathState, blobs: Blobs): PathState | undefined {
  // Permissions that the step did not change stay as they are now.
  const keepsMode = current?.kind === after?.kind && modeOf(before) === modeOf(after);
  const mode = keepsMode ? modeOf(current) : modeOf(after);
  if (hasSameContent(current, before) || hasSameContent(current, after)) {
    return !after || after.kind === 'link' ? after : { ...after, mode };
  }
  if (before?.kind !== 'file' || after?.kind !== 'file' || current?.kind !== 'file') return undefined;
  const [base, ours, theirs] = [blobs.get(before.hash), blobs.get(current.hash), blobs.get(after.hash)];
  const merged = isBinary(base) ? undefined : mergeBytes(base, ours, theirs);
  return merged && { kind: 'file', hash: blobs.put(merged), mode };
}

/** Fits recorded steps to the disk as it is now, keeping the edits made since. Throws on a true conflict. */
export function rebaseSteps(steps: readonly Step[], blobs: Blobs, workspace: Workspace): Step[] {
  const conflicts: string[] = [];
  const rebased = steps.flatMap((step) => {
    const current = readPathState(step.path, blobs);
    const target = findTarget(step, current, blobs);
    if (target === undefined) conflicts.push(workspace.label(step.path));
    const isDone =
      target === undefined || (hasSameContent(current, target) && modeOf(current) === modeOf(target));
    return isDone ? [] : [{ path: step.path, before: current, after: target }];
  });
  if (conflicts.length > 0) {
    throw new LatheError(
      `Nothing was changed, because later edits conflict in ${conflicts.join(', ')}. Undo those first, or edit by hand.`,
      { code: 'conflict' },
    );
  }
  return rebased;
}
