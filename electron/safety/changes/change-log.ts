import { LatheError } from '../../../shared/errors.ts';
import type { ChangeInfo } from '../../../shared/protocol/changes.ts';
import type { ChangeSet } from '../../contracts/change-set.ts';
import type { ActionProposal } from '../../contracts/tool.ts';
import type { Workspace } from '../../contracts/workspace.ts';
import type { ChangeRecord, Step } from '../../store/changes.ts';
import { makeId } from '../../store/ids.ts';
import type { Store } from '../../store/store.ts';
import { isSameState, readPathState } from './path-state.ts';
import { planSteps } from './plan-steps.ts';
import { makeTitle, nameFiles, toInfo } from './present.ts';
import { type Rebased, rebaseSteps, reverseStep } from './rebase-steps.ts';
import { writeSteps } from './write-steps.ts';

const LIST_LIMIT = 200;
const MAX_NAMED_CONFLICTS = 10;

export type ChangeDraft = Pick<ChangeRecord, 'sessionId' | 'title' | 'steps' | 'droppedStash' | 'notCovered'>;

/** A project's applied changes: the only way that edits reach the disk, and the way back. */
export interface ChangeLog {
  /** Applies the whole set or none of it. Fails with the code `stale` if a file is no longer its `before`. */
  apply(changeSet: ChangeSet, sessionId?: string): ChangeInfo;
  /** Takes the steps, all or none, and records them. */
  write(draft: ChangeDraft): ChangeInfo;
  /** Records steps that something else has taken. */
  record(draft: ChangeDraft): ChangeInfo;
  /** Keeps the files that an action says it alters. The function that it returns records what then changed. */
  beginAction(action: ActionProposal, sessionId?: string): (succeeded: boolean) => ChangeInfo | undefined;
  list(sessionId?: string): ChangeInfo[];
  /** Oldest first. A reference is an id or the start of one. */
  find(references: readonly string[]): ChangeRecord[];
  /** Throws when there is none. */
  findLatest(): ChangeRecord;
  /** What undoing, or redoing, these would do to the disk as it is now. */
  preview(changes: readonly ChangeRecord[], undone: boolean): Rebased;
  /** All of them or none. Later edits are kept; on a `conflict` nothing is written. */
  setUndone(changes: readonly ChangeRecord[], undone: boolean): Promise<ChangeInfo[]>;
}

interface Dependencies {
  store: Store;
  projectId: string;
  workspace: Workspace;
  onChange(this: void, change: ChangeInfo): void;
}

async function setStashesDropped(changes: readonly ChangeRecord[], dropped: boolean): Promise<void> {
  for (const { droppedStash } of changes) {
    if (droppedStash) await (await import('../../git/stash.ts')).setStashDropped(droppedStash, dropped);
  }
}

export function refuseConflicts(conflicts: readonly Step[], workspace: Workspace): void {
  if (conflicts.length === 0) return;
  const names = nameFiles(
    conflicts.map((step) => step.path),
    workspace,
    MAX_NAMED_CONFLICTS,
  );
  throw new LatheError(`Nothing was changed, because later edits conflict in ${names}.`, {
    code: 'conflict',
  });
}

export function createChangeLog({ store, projectId, workspace, onChange }: Dependencies): ChangeLog {
  const toRecord = (draft: ChangeDraft): ChangeRecord => ({
    ...draft,
    id: makeId(),
    projectId,
    createdAt: Date.now(),
    undone: false,
    number: 0,
  });

  function announce(change: ChangeRecord): ChangeInfo {
    const info = toInfo(change, workspace);
    onChange(info);
    return info;
  }

  function findOne(reference: string): ChangeRecord {
    const [change, another] = store.changes.list(projectId, { idPrefix: reference, limit: 2 });
    if (!change)
      throw new LatheError(`This project has no change "${reference}". \`lathe undo --list\` shows them.`);
    if (another)
      throw new LatheError(`More than one change starts with "${reference}". Give more of its id.`);
    return change;
  }

  function write(draft: ChangeDraft): ChangeInfo {
    const change = toRecord(draft);
    writeSteps(change.steps, store, () => store.changes.insert(change));
    return announce(change);
  }

  function record(draft: ChangeDraft): ChangeInfo {
    const change = toRecord(draft);
    store.changes.insert(change);
    store.changes.noteWrites(change.steps);
    return announce(change);
  }

  function preview(changes: readonly ChangeRecord[], undone: boolean): Rebased {
    const steps = changes.flatMap((change) => change.steps);
    return rebaseSteps(undone ? steps.reverse().map(reverseStep) : steps, store.blobs);
  }

  return {
    write,
    record,
    preview,
    apply(changeSet, sessionId) {
      const steps = planSteps(changeSet, store.blobs, workspace);
      return write({ sessionId, steps, title: makeTitle(steps, workspace) });
    },
    beginAction({ title, alters = [], dropsStash }, sessionId) {
      const befores = alters.map((file) => ({ path: file, before: readPathState(file, store.blobs) }));
      return (succeeded) => {
        const steps = befores
          .map((step) => ({ ...step, after: readPathState(step.path, store.blobs) }))
          .filter(({ before, after }) => !isSameState(before, after));
        const droppedStash = succeeded ? dropsStash : undefined;
        return steps.length > 0 || droppedStash
          ? record({ sessionId, title, steps, droppedStash })
          : undefined;
      };
    },
    list: (sessionId) =>
      store.changes
        .list(projectId, { sessionId, limit: LIST_LIMIT })
        .map((change) => toInfo(change, workspace)),
    find: (references) => references.map(findOne).sort((a, b) => a.number - b.number),
    findLatest() {
      const [change] = store.changes.list(projectId, { undone: false, limit: 1 });
      if (!change) throw new LatheError('There is nothing to undo in this project.');
      return change;
    },
    async setUndone(changes, undone) {
      const settled = changes.find((change) => change.undone === undone);
      if (settled) throw new LatheError(`"${settled.title}" is ${undone ? 'already' : 'not'} undone.`);
      // A stash is listed before its work leaves the files, and dropped after, so the work is always somewhere.
      if (undone) await setStashesDropped(changes, false);
      const { steps, conflicts } = preview(changes, undone);
      refuseConflicts(conflicts, workspace);
      writeSteps(steps, store, () => changes.forEach(({ id }) => store.changes.setUndone(id, undone)));
      if (!undone) await setStashesDropped(changes, true);
      return changes.map((change) => announce({ ...change, undone }));
    },
  };
}
