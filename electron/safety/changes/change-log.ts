import { existsSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { LatheError } from '../../../shared/errors.ts';
import type { FileDiff } from '../../../shared/protocol/approvals.ts';
import type { ChangeInfo } from '../../../shared/protocol/changes.ts';
import type { ChangeSet } from '../../contracts/change-set.ts';
import type { ActionProposal } from '../../contracts/tool.ts';
import type { Workspace } from '../../contracts/workspace.ts';
import { resolveRealPath } from '../../files/workspace.ts';
import type { ChangeRecord, PathState, Step } from '../../store/changes.ts';
import { makeId } from '../../store/ids.ts';
import type { Store } from '../../store/store.ts';
import { describeOpaque, toFileDiff } from './file-diff.ts';
import { hasSameContent, readPathState } from './path-state.ts';
import { rebaseSteps } from './rebase-steps.ts';
import { writeSteps } from './write-steps.ts';

const LIST_LIMIT = 200;

/** A project's applied changes: the only way that edits reach the disk, and the way back. */
export interface ChangeLog {
  /** Applies the whole set or none of it. Fails with the code `stale` if a file is no longer its `before`. */
  apply(changeSet: ChangeSet, sessionId?: string): ChangeInfo;
  /** Keeps the files that an action says it alters. The function that it returns records what then changed. */
  beginAction(action: ActionProposal, sessionId?: string): (succeeded: boolean) => ChangeInfo | undefined;
  list(sessionId?: string): ChangeInfo[];
  diff(reference: string): FileDiff[];
  /** A reference is an id or the start of one. Without one, the latest change that is not undone. */
  undo(reference?: string): Promise<ChangeInfo>;
  redo(reference: string): Promise<ChangeInfo>;
}

interface Dependencies {
  store: Store;
  projectId: string;
  workspace: Workspace;
  onChange(this: void, change: ChangeInfo): void;
}

function listMissingFolders(folder: string): string[] {
  return existsSync(folder) || folder === path.dirname(folder)
    ? []
    : [folder, ...listMissingFolders(path.dirname(folder))];
}

function planSteps({ files, folders = [] }: ChangeSet, { store, workspace }: Dependencies): Step[] {
  const toState = (bytes: Buffer | null, mode?: number): PathState =>
    bytes && { kind: 'file', hash: store.blobs.put(bytes), mode };
  const steps = files.map((file): Step => {
    const current = readPathState(file.path);
    if (!hasSameContent(current, toState(file.before)) || resolveRealPath(file.path) !== file.path) {
      throw new LatheError(
        `Nothing was written: ${workspace.label(file.path)} changed on disk after this edit was prepared. Read it again and redo the edit.`,
        { code: 'stale' },
      );
    }
    return {
      path: file.path,
      before: current,
      after: toState(file.after, current?.kind === 'file' ? current.mode : file.mode),
    };
  });
  const parents = files.filter((file) => file.after).map((file) => path.dirname(file.path));
  const missing = new Set([...folders, ...parents].flatMap(listMissingFolders));
  return [
    ...steps,
    ...[...missing].map((folder): Step => ({ path: folder, before: null, after: { kind: 'folder' } })),
  ];
}

/** Folders are worth showing only when the change holds nothing else. */
function visibleSteps(steps: Step[]): Step[] {
  const files = steps.filter(
    ({ before, after }) => (before && before.kind !== 'folder') || (after && after.kind !== 'folder'),
  );
  return files.length > 0 ? files : steps;
}

function makeTitle(steps: Step[], workspace: Workspace): string {
  const shown = visibleSteps(steps);
  const verb = shown.every((step) => !step.before)
    ? 'Create'
    : shown.every((step) => !step.after)
      ? 'Delete'
      : 'Edit';
  const names = shown.slice(0, 2).map((step) => workspace.label(step.path));
  return `${verb} ${names.join(', ')}${shown.length > 2 ? ` and ${shown.length - 2} more` : ''}`;
}

export function createChangeLog(dependencies: Dependencies): ChangeLog {
  const { store, projectId, workspace, onChange } = dependencies;

  function toInfo({ id, sessionId, title, createdAt, undone, steps }: ChangeRecord): ChangeInfo {
    const files = visibleSteps(steps).map((step): ChangeInfo['files'][number] => ({
      path: step.path,
      label: workspace.label(step.path),
      kind: step.before && step.after ? 'modified' : step.after ? 'added' : 'deleted',
    }));
    return { id, sessionId, title, createdAt, undone, files };
  }

  function announce(change: ChangeRecord): ChangeInfo {
    const info = toInfo(change);
    onChange(info);
    return info;
  }

  function find(reference: string): ChangeRecord {
    const [change, another] = store.changes.list(projectId, { idPrefix: reference, limit: 2 });
    if (!change)
      throw new LatheError(`This project has no change "${reference}". \`lathe undo --list\` shows them.`);
    if (another)
      throw new LatheError(`More than one change starts with "${reference}". Give more of its id.`);
    return change;
  }

  async function setUndone(change: ChangeRecord, undone: boolean): Promise<ChangeInfo> {
    if (change.undone === undone)
      throw new LatheError(`"${change.title}" is ${undone ? 'already' : 'not'} undone.`);
    const steps = undone
      ? change.steps.map((step) => ({ ...step, before: step.after, after: step.before }))
      : change.steps;
    // A stash is listed before its work leaves the files, and dropped after, so the work is always somewhere.
    const setStash = async (dropped: boolean): Promise<void> =>
      change.droppedStash &&
      (await import('../../git/stash.ts')).setStashDropped(change.droppedStash, dropped);
    if (undone && change.droppedStash) await setStash(false);
    writeSteps(rebaseSteps(steps, store.blobs, workspace), store, () =>
      store.changes.setUndone(change.id, undone),
    );
    if (!undone) await setStash(true);
    return announce({ ...change, undone });
  }

  function diffStep(step: Step): FileDiff {
    const special = [step.before?.kind, step.after?.kind].find(
      (kind) => kind === 'folder' || kind === 'link',
    );
    if (special) return describeOpaque(step.path, workspace, step, special);
    const read = (state: PathState): Buffer | null =>
      state?.kind === 'file' ? store.blobs.get(state.hash) : null;
    return toFileDiff({ path: step.path, before: read(step.before), after: read(step.after) }, workspace);
  }

  return {
    apply(changeSet, sessionId) {
      const steps = planSteps(changeSet, dependencies);
      const title = makeTitle(steps, workspace);
      const change = {
        id: makeId(),
        projectId,
        sessionId,
        title,
        createdAt: Date.now(),
        undone: false,
        steps,
      };
      writeSteps(steps, store, () => store.changes.insert(change));
      return announce(change);
    },
    beginAction({ title, alters = [], dropsStash }, sessionId) {
      const befores = alters.map((file) => ({ path: file, before: readPathState(file, store.blobs) }));
      return (succeeded) => {
        const steps = befores
          .map((step) => ({ ...step, after: readPathState(step.path, store.blobs) }))
          .filter(({ before, after }) => !isDeepStrictEqual(before, after));
        const droppedStash = succeeded ? dropsStash : undefined;
        if (steps.length === 0 && !droppedStash) return undefined;
        const change = {
          id: makeId(),
          projectId,
          sessionId,
          title,
          createdAt: Date.now(),
          undone: false,
          steps,
          droppedStash,
        };
        store.changes.insert(change);
        return announce(change);
      };
    },
    list: (sessionId) => store.changes.list(projectId, { sessionId, limit: LIST_LIMIT }).map(toInfo),
    diff: (reference) => visibleSteps(find(reference).steps).map(diffStep),
    async undo(reference) {
      const change = reference
        ? find(reference)
        : store.changes.list(projectId, { undone: false, limit: 1 })[0];
      if (!change) throw new LatheError('There is nothing to undo in this project.');
      return setUndone(change, true);
    },
    redo: async (reference) => setUndone(find(reference), false),
  };
}
