/** Undo, partial undo and review after the fact. A session is told, or its model would believe its edits stand. */
import { LatheError } from '../../shared/errors.ts';
import type { Decision } from '../../shared/protocol/approvals.ts';
import type { ChangeInfo } from '../../shared/protocol/changes.ts';
import { isInside } from '../files/workspace.ts';
import { refuseConflicts } from '../safety/changes/change-log.ts';
import { storeBytes } from '../safety/changes/plan-steps.ts';
import { diffSteps, nameFiles, toFileChange, visibleSteps } from '../safety/changes/present.ts';
import { combineSteps, rebaseSteps, reverseStep } from '../safety/changes/rebase-steps.ts';
import { describeComments, reviewFile } from '../safety/gate/review.ts';
import type { Blobs } from '../store/blobs.ts';
import type { ChangeRecord, Step } from '../store/changes.ts';
import type { Project } from './services.ts';

const MAX_NAMED = 30;

export function tellSession(
  { sessions, workspace }: Project,
  changes: readonly ChangeInfo[],
  text: string,
  deed: string,
): void {
  const sessionId = changes[0]?.sessionId;
  const paths = [...new Set(changes.flatMap(({ files }) => files.map((file) => file.path)))];
  const forModel = `The user ${deed} your change to ${nameFiles(paths, workspace, MAX_NAMED)}. Read again before editing there.`;
  if (sessionId) sessions.notify(sessionId, { level: 'info', text, forModel });
}

export async function setUndone(
  project: Project,
  change: ChangeRecord,
  undone: boolean,
): Promise<ChangeInfo> {
  const [info] = await project.changes.setUndone([change], undone);
  if (!info) throw new Error('Each change is answered.');
  tellSession(
    project,
    [info],
    `${undone ? 'Undone' : 'Redone'}: ${info.title}`,
    undone ? 'undid' : 'restored',
  );
  return info;
}

/** The chosen steps, with those of the folders that hold them. */
function withFolders(all: readonly Step[], paths: readonly string[]): Step[] {
  const isFolder = ({ before, after }: Step): boolean =>
    before?.kind === 'folder' || after?.kind === 'folder';
  const chosen = new Set(paths);
  return all.filter(
    (step) => chosen.has(step.path) || (isFolder(step) && paths.some((file) => isInside(step.path, file))),
  );
}

export function restoreFiles(project: Project, changes: ChangeRecord[], paths: string[]): ChangeInfo {
  const { steps, conflicts } = project.changes.preview(changes, true);
  const chosen = withFolders([...steps, ...conflicts], paths);
  if (chosen.length === 0) throw new LatheError('Those files are already as they were.');
  const title = `Restore ${nameFiles(paths, project.workspace)}`;
  const info = project.changes.write({ sessionId: changes[0]?.sessionId, title, steps: chosen });
  tellSession(project, [info], title, 'undid');
  return info;
}

export function reviseChanges(
  project: Project,
  changes: ChangeRecord[],
  decision: Decision,
  blobs: Blobs,
): ChangeInfo | null {
  const { workspace, sessions } = project;
  const combined = combineSteps(changes.flatMap((change) => change.steps));
  const diffs = diffSteps(combined, blobs, workspace);
  const decisions = new Map(decision.files.map((file) => [file.path, file]));
  const notes: string[] = [];
  const wanted = visibleSteps(combined).flatMap((step, index): Step[] => {
    const [diff, choice] = [
      diffs[index],
      decision.verdict === 'reject'
        ? { path: step.path, skipped: true, skippedHunks: [] }
        : decisions.get(step.path),
    ];
    const { change, note } = diff && choice ? reviewFile(toFileChange(step, blobs), diff, choice) : {};
    if (!note) return [];
    notes.push(note);
    const mode = step.after?.kind === 'file' ? step.after.mode : undefined;
    return [
      change
        ? { path: step.path, before: step.after, after: storeBytes(change.after, blobs, mode) }
        : reverseStep(step),
    ];
  });
  const paths = wanted.map((step) => step.path);
  const folders = withFolders(combined, paths).filter((step) => !paths.includes(step.path));
  const { steps, conflicts } = rebaseSteps([...wanted, ...folders.map(reverseStep)], blobs);
  refuseConflicts(conflicts, workspace);

  const sessionId = changes[0]?.sessionId;
  const title = `Revise ${nameFiles(paths, workspace)}`;
  const info = steps.length > 0 ? project.changes.write({ sessionId, title, steps }) : null;
  const remarks = [
    ...describeComments(decision, diffs),
    ...(decision.reason ? [`The user added: ${decision.reason}`] : []),
  ];
  if (sessionId && notes.length + remarks.length > 0) {
    const forModel = [
      'The user has reviewed your last changes.',
      ...notes.slice(0, MAX_NAMED),
      ...remarks,
    ].join('\n');
    sessions.notify(sessionId, {
      level: 'info',
      text: info ? title : 'Your comments go with your next message.',
      forModel,
    });
  }
  return info;
}
