/** How a session's worktree stands against the project's own folder. */
import { existsSync } from 'node:fs';
import { describeError, LatheError } from '../../../shared/errors.ts';
import type { WorktreeInfo } from '../../../shared/protocol/worktrees.ts';
import type { FileChange } from '../../contracts/change-set.ts';
import { openRepository } from '../../git/repository.ts';
import { planMerge, type MergePlan } from '../../git/worktree-merge.ts';
import type { WorktreeRecord } from '../../store/worktrees.ts';
import type { HostServices } from '../services.ts';
import { folderOf } from './checkouts.ts';

/** Keeps the tree of the last merge from git's garbage collection. */
export const mergedRef = (sessionId: string): string => `refs/lathe/merged/${sessionId}`;
export const listChanges = ({ files, conflicts }: MergePlan): FileChange[] => [
  ...files,
  ...conflicts.flatMap(({ marked }) => marked ?? []),
];

export function requireWorktree({ project, store }: HostServices, sessionId: string): WorktreeRecord {
  const record = store.worktrees.get(project().sessions.get(sessionId).id);
  if (!record) throw new LatheError('This session has no worktree.');
  return record;
}

/** A merge that was undone leaves its work unmerged again. */
export async function planWorktreeMerge(
  { project, store }: HostServices,
  record: WorktreeRecord,
): Promise<MergePlan> {
  if (!existsSync(record.path)) throw new LatheError(`The worktree is gone from ${record.path}.`);
  const { id, workspace } = project();
  const [merge] = record.mergeId ? store.changes.list(id, { idPrefix: record.mergeId, limit: 1 }) : [];
  const base = (merge && !merge.undone && record.mergedTree) || record.base;
  return planMerge({ worktree: record.path, target: (await openRepository(workspace.root)).top, base });
}

export async function describeWorktree(host: HostServices, record: WorktreeRecord): Promise<WorktreeInfo> {
  const { sessions, workspace } = host.project();
  const { sessionId, branch } = record;
  const info = { sessionId, title: sessions.get(sessionId).title, folder: folderOf(record), branch };
  try {
    const { files, conflicts } = await planWorktreeMerge(host, record);
    return {
      ...info,
      unmerged: [...new Set([...files, ...conflicts].map((file) => workspace.label(file.path)))],
      conflicts: conflicts.map(({ path: file, reason, marked }) => ({
        file: workspace.label(file),
        reason,
        canMark: marked !== undefined,
      })),
    };
  } catch (error) {
    return { ...info, unmerged: [], conflicts: [], fault: describeError(error) };
  }
}
