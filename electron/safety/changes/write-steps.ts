/** Changes several paths so that all of it happens or none, even when the process dies part-way. */
import { dirname } from 'node:path';
import { describeError, LatheError } from '../../../shared/errors.ts';
import { removeTemporaryFiles } from '../../files/write.ts';
import type { Step } from '../../store/changes.ts';
import type { Store } from '../../store/store.ts';
import { hasSameContent, readPathState, writePathState } from './path-state.ts';

/** Only a path that still holds what was written to it is put back, so later work is never lost. */
function rollBack(steps: readonly Step[], store: Store): void {
  for (const step of steps.toReversed()) {
    if (hasSameContent(readPathState(step.path), step.after))
      writePathState(step.path, step.before, store.blobs);
  }
}

/** Removals go first and deepest first; then folders are made before what is in them. */
function orderSteps(steps: readonly Step[]): Step[] {
  const shallowFirst = steps.toSorted((a, b) => a.path.length - b.path.length);
  return [
    ...shallowFirst.filter((step) => !step.after).reverse(),
    ...shallowFirst.filter((step) => step.after),
  ];
}

/** `record` is committed together with the end of the write. It is synchronous so that nothing interleaves. */
export function writeSteps(steps: readonly Step[], store: Store, record: () => void): void {
  const ordered = orderSteps(steps);
  const writeId = store.changes.beginWrite(ordered);
  try {
    for (const step of ordered) writePathState(step.path, step.after, store.blobs);
    store.changes.endWrite(writeId, () => {
      record();
      store.changes.noteWrites(steps);
    });
  } catch (error) {
    try {
      rollBack(ordered, store);
    } catch (secondError) {
      throw new LatheError(
        `${describeError(error)} Putting the files back failed too (${describeError(secondError)}); Lathe will try again when it next starts.`,
      );
    }
    try {
      store.changes.endWrite(writeId);
    } catch {
      // On a full disk the note stays, and the next start finds nothing left to roll back.
    }
    throw new LatheError(`Nothing was changed. ${describeError(error)}`, { cause: error });
  }
}

/** Rolls back the writes that a crash cut short. */
export function recoverWrites(store: Store, warn: (text: string) => void): void {
  for (const { id, steps } of store.changes.listAbandonedWrites()) {
    const paths = steps
      .map((step) => step.path)
      .slice(0, 5)
      .join(', ');
    try {
      const written = steps.filter((step) => step.after?.kind === 'file');
      new Set(written.map((step) => dirname(step.path))).forEach((folder) => removeTemporaryFiles(folder));
      rollBack(steps, store);
      store.changes.endWrite(id);
      warn(`A change was cut short by a crash and has been rolled back: ${paths}`);
    } catch (error) {
      warn(
        `A change to ${paths} was cut short by a crash and could not be rolled back. ${describeError(error)}`,
      );
    }
  }
}
