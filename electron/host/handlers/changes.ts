import type { changeCalls } from '../../../shared/protocol/changes.ts';
import type { Handlers } from '../../../shared/protocol/define.ts';
import { diffSteps } from '../../safety/changes/present.ts';
import { combineSteps } from '../../safety/changes/rebase-steps.ts';
import type { ChangeRecord } from '../../store/changes.ts';
import { projectOf } from '../worktrees/checkouts.ts';
import type { HostServices, Project } from '../services.ts';
import { restoreFiles, reviseChanges, setUndone } from '../take-back.ts';
import { listPoints, redoRewind, rewind } from '../timeline.ts';

export function changeHandlers(host: HostServices): Handlers<typeof changeCalls> {
  const { project, store } = host;
  const find = (references: string[]): ChangeRecord[] => project().changes.find(references);
  const placeOf = (references: string[]): Project => projectOf(project(), find(references)[0]?.steps ?? []);
  const findOne = (reference?: string): ChangeRecord =>
    (reference ? find([reference])[0] : undefined) ?? project().changes.findLatest();

  return {
    'changes/list': ({ sessionId }) => project().changes.list(sessionId),
    'changes/diff': ({ changeIds }) =>
      diffSteps(
        combineSteps(find(changeIds).flatMap((change) => change.steps)),
        store.blobs,
        placeOf(changeIds).workspace,
      ),
    'changes/undo': ({ changeId }) => setUndone(project(), findOne(changeId), true),
    'changes/redo': ({ changeId }) => setUndone(project(), findOne(changeId), false),
    'changes/preview-undo'({ changeIds }) {
      const { changes, workspace } = placeOf(changeIds);
      const { steps, conflicts } = changes.preview(find(changeIds), true);
      return {
        files: diffSteps(steps, store.blobs, workspace),
        conflicts: diffSteps(conflicts, store.blobs, workspace),
      };
    },
    'changes/restore': ({ changeIds, paths }) => restoreFiles(placeOf(changeIds), find(changeIds), paths),
    'changes/revise': ({ changeIds, decision }) =>
      reviseChanges(placeOf(changeIds), find(changeIds), decision, store.blobs),
    'changes/timeline': ({ sessionId }) => ({
      points: listPoints(host, project().sessions.get(sessionId).id),
      canRedo: store.rewinds.findOpen(sessionId) !== undefined,
    }),
    'changes/rewind': (params) => rewind(host, params),
    'changes/redo-rewind': ({ sessionId }) => redoRewind(host, sessionId),
  };
}
