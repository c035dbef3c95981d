/** Fits recorded steps to the disk as it is now, keeping the edits made since. */
import path from 'node:path';
import { isBinary } from '../../files/text.ts';
import type { Blobs } from '../../store/blobs.ts';
import type { PathState, Step } from '../../store/changes.ts';
import { mergeBytes } from './merge.ts';
import { hasSameContent, isSameState, readPathState } from './path-state.ts';

export interface Rebased {
  /** From the disk as it is to the disk as it should be. */
  steps: Step[];
  /** Where later edits overlap. Taking one of these steps would lose those edits. */
  conflicts: Step[];
}

const modeOf = (state: PathState): number | undefined => (state?.kind === 'link' ? undefined : state?.mode);

export const reverseStep = (step: Step): Step => ({ ...step, before: step.after, after: step.before });

/** What the path should hold for `step` to have happened on top of `current`; undefined for a conflict. */
export function replayStep({ before, after }: Step, current: PathState, blobs: Blobs): PathState | undefined {
  // Permissions that the step did not change stay as they are now.
  const keepsMode = current?.kind === after?.kind && modeOf(before) === modeOf(after);
  const mode = keepsMode ? modeOf(current) : modeOf(after);
  if (hasSameContent(current, before) || hasSameContent(current, after)) {
    return !after || after.kind === 'link' ? after : { ...after, mode };
  }
  if (before?.kind !== 'file' || after?.kind !== 'file' || current?.kind !== 'file') return undefined;
  if (before.hash === after.hash) return { ...current, mode };
  const [base, ours, theirs] = [blobs.get(before.hash), blobs.get(current.hash), blobs.get(after.hash)];
  const merged = isBinary(base) ? undefined : mergeBytes(base, ours, theirs);
  return merged && { kind: 'file', hash: blobs.put(merged), mode };
}

/** Whether a file or a link now stands where the path needs a folder. */
function isBlocked(file: string, planned: ReadonlyMap<string, Step>): boolean {
  const parent = path.dirname(file);
  if (parent === file) return false;
  const step = planned.get(parent);
  const state = step ? step.after : readPathState(parent);
  return state ? state.kind !== 'folder' : isBlocked(parent, planned);
}

/** `steps` may name a path more than once, as when several changes are taken back together. */
export function rebaseSteps(steps: readonly Step[], blobs: Blobs): Rebased {
  const planned = new Map<string, Step>();
  const conflicted = new Set<string>();
  for (const step of steps) {
    const known = planned.get(step.path);
    const before = known ? known.before : readPathState(step.path, blobs);
    const target = replayStep(step, known ? known.after : before, blobs);
    if (target === undefined) conflicted.add(step.path);
    planned.set(step.path, { path: step.path, before, after: target === undefined ? step.after : target });
  }
  const needed = [...planned.values()].filter(({ before, after }) => !isSameState(before, after));
  const isConflict = (step: Step): boolean =>
    conflicted.has(step.path) || (step.after !== null && isBlocked(step.path, planned));
  const conflicts = new Set(needed.filter(isConflict));
  return { steps: needed.filter((step) => !conflicts.has(step)), conflicts: [...conflicts] };
}

/** One step for each path, from before the first of `steps` to after the last. */
export function combineSteps(steps: readonly Step[]): Step[] {
  const combined = new Map<string, Step>();
  for (const step of steps)
    combined.set(step.path, { ...(combined.get(step.path) ?? step), after: step.after });
  return [...combined.values()].filter(({ before, after }) => !isSameState(before, after));
}
