/** Tells what a command did from what the editor or another session did while it ran. */
import type { Blobs } from '../../store/blobs.ts';
import type { PathState, Step } from '../../store/changes.ts';
import { hasSameContent, isSameState } from './path-state.ts';
import { replayStep } from './rebase-steps.ts';

/**
 * `others` are played on top of each step's `before`, which leaves the command's own part. Where the two changed
 * the same lines they cannot be told apart, and the path is `mixed`.
 */
export function subtractKnownWrites(
  steps: readonly Step[],
  others: readonly Step[],
  blobs: Blobs,
): { own: Step[]; mixed: string[] } {
  const own: Step[] = [];
  const mixed: string[] = [];
  const byPath = new Map<string, Step[]>();
  for (const other of others) byPath.set(other.path, [...(byPath.get(other.path) ?? []), other]);
  for (const step of steps) {
    const known = byPath.get(step.path) ?? [];
    let before: PathState | undefined = step.before;
    for (const other of known) before = before === undefined ? before : replayStep(other, before, blobs);
    // Another writer need not know the permissions that a new file or folder was given.
    const isTheirs =
      known.length > 0 && step.before === null && before !== undefined && hasSameContent(before, step.after);
    if (before === undefined) mixed.push(step.path);
    else if (!isTheirs && !isSameState(before, step.after)) own.push({ ...step, before });
  }
  return { own, mixed };
}
