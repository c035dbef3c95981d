/** What the commands and the terminal UI both say and decide about recorded changes. */
import { LatheError } from '../../shared/errors.ts';
import type { ChangeInfo, TimelinePoint } from '../../shared/protocol/changes.ts';
import { abbreviate, plural } from '../../shared/text.ts';

type Scope = 'project' | 'session';

/** `changes` are newest first. */
export function findUndoable(changes: readonly ChangeInfo[], scope: Scope): ChangeInfo {
  const latest = changes.find((change) => !change.undone);
  if (!latest) throw new LatheError(`There is nothing to undo in this ${scope}.`);
  return latest;
}

/** Undo walks back from the newest change, so redo starts at the far end of that run. */
export function findRedoable(changes: readonly ChangeInfo[], scope: Scope): ChangeInfo {
  const next = changes.find((change, index) => change.undone && !changes[index + 1]?.undone);
  if (!next) throw new LatheError(`There is nothing to redo in this ${scope}.`);
  return next;
}

export function describeUncovered({ notCovered = [] }: ChangeInfo): string | undefined {
  return notCovered.length > 0 ? `Not covered, and left as they are: ${notCovered.join(', ')}` : undefined;
}

export function describeRewind({ text }: TimelinePoint, undone: readonly ChangeInfo[]): string {
  return `Rewound to before "${abbreviate(text, 60)}", undoing ${plural(undone.length, 'change')}.`;
}
