/** Makes, merges and removes the worktrees of sessions. */
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { describeError, LatheError } from '../../shared/errors.ts';
import type { Decision } from '../../shared/protocol/approvals.ts';
import type { Handlers } from '../../shared/protocol/define.ts';
import type { MergeOutcome, worktreeCalls, WorktreeInfo } from '../../shared/protocol/worktrees.ts';
import { abbreviate, plural } from '../../shared/text.ts';
import type { FileChange } from '../contracts/change-set.ts';
import { defineTool, type Tool } from '../contracts/tool.ts';
import { resolveRealPath } from '../files/workspace.ts';
import { findCommit, openRepository, pathInRepository, requireCommit } from '../git/repository.ts';
import { requireOutput, writeGit } from '../git/run.ts';
import { readStatus } from '../git/status.ts';
import { planMerge, type MergePlan } from '../git/worktree-merge.ts';
import { toFileDiff } from '../safety/changes/file-diff.ts';
import { runCalls } from '../safety/gate/gate.ts';
import { describeComments } from '../safety/gate/review.ts';
import type { Caller } from '../safety/gate/types.ts';
import type { WorktreeRecord } from '../store/worktrees.ts';
import { folderOf } from './checkouts.ts';
import type { HostServices } from './services.ts';

/** Keeps the tree of the last merge from git's garbage collection. */
const mergedRef = (sessionId: string): string => `refs/lathe/merged/${sessionId}`;
const listChanges = ({ files, conflicts }: MergePlan): FileChange[] => [
  ...files,
  ...conflicts.flatMap(({ marked }) => marked ?? []),
];

function requireWorktree({ project, store }: HostServices, sessionId: string): WorktreeRecord {
  const record = store.worktrees.get(project().sessions.get(sessionId).id);
  if (!record) throw new LatheError('This session has no worktree.');
  return record;
}

async function whileIdle<Result>(
  host: HostServices,
  sessionId: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const { sessions } = host.project();
  const release = sessions.hold(sessionId);
  try {
    return await work();
  } finally {
    release();
    sessions.announce(sessionId);
  }
}

/** A merge that was undone leaves its work unmerged again. */
async function plan({ project, store }: HostServices, record: WorktreeRecord): Promise<MergePlan> {
  if (!existsSync(record.path)) throw new LatheError(`The worktree is gone from ${record.path}.`);
  const { id, workspace } = project();
  const [merge] = record.mergeId ? store.changes.list(id, { idPrefix: record.mergeId, limit: 1 }) : [];
  const base = (merge && !merge.undone && record.mergedTree) || record.base;
  return planMerge({ worktree: record.path, target: (await openRepository(workspace.root)).top, base });
}

async function describe(host: HostServices, record: WorktreeRecord): Promise<WorktreeInfo> {
  const { sessions, workspace } = host.project();
  const { sessionId, branch } = record;
  const info = { sessionId, title: sessions.get(sessionId).title, folder: folderOf(record), branch };
  try {
    const { files, conflicts } = await plan(host, record);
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

/** For a session that has not begun. */
export async function createWorktree(host: HostServices, sessionId: string): Promise<void> {
  const { workspace, sessions } = host.project();
  const repository = await openRepository(workspace.root);
  const base = await requireCommit(repository.top, 'HEAD');
  const { entries } = await readStatus(workspace.root);
  const top = resolveRealPath(path.resolve(host.home, 'worktrees', sessionId, path.basename(repository.top)));
  const record = {
    sessionId,
    path: top,
    prefix: pathInRepository(repository, workspace.root),
    branch: `lathe/${sessionId}`,
    base,
  };
  const { PATH } = await host.shellEnvironment();
  const args = ['worktree', 'add', '--quiet', '-b', record.branch, top, base];
  const added = await writeGit(repository.top, args, PATH ? { env: { PATH } } : {});
  // Git also fails when only the post-checkout hook did, and leaves a worktree that works.
  if (!existsSync(path.join(top, '.git'))) requireOutput(added);
  mkdirSync(path.resolve(top, record.prefix), { recursive: true });
  host.store.worktrees.add(record);
  const left =
    entries.length > 0 ? ` It lacks your uncommitted changes to ${plural(entries.length, 'file')}.` : '';
  sessions.notify(sessionId, {
    level: 'info',
    text: `This session works in its own worktree, on the branch ${record.branch}.${left}`,
    forModel:
      'You work in a new git worktree, which lacks ignored files such as installed packages. The user will review and merge your work; you need not commit.',
  });
}

function defineMerge(branch: string, files: FileChange[]): Tool {
  return defineTool({
    name: 'merge_worktree',
    verb: 'Merge',
    description: "Bring a worktree's work into the project's files.",
    input: z.object({}),
    touches: () => ({ subject: branch }),
    prepare: async () => ({ kind: 'edits', files, result: { text: 'Merged.', data: {} } }),
  });
}

function passOnRemarks(
  host: HostServices,
  sessionId: string,
  files: FileChange[],
  decision?: Decision,
): void {
  const { workspace, sessions } = host.project();
  if (!decision || (decision.comments.length === 0 && !decision.reason)) return;
  const comments = describeComments(
    decision,
    files.map((file) => toFileDiff(file, workspace)),
  );
  const verdict = `The user has reviewed your worktree, and ${decision.verdict === 'apply' ? 'merged' : 'rejected'} it.`;
  sessions.notify(sessionId, {
    level: 'info',
    text: 'Your comments go with your next message.',
    forModel: [verdict, ...comments, decision.reason].filter(Boolean).join('\n'),
  });
}

async function merge(
  host: HostServices,
  record: WorktreeRecord,
  { markConflicts, isApproved }: { markConflicts: boolean; isApproved: boolean },
  signal: AbortSignal,
): Promise<MergeOutcome> {
  const { gate, workspace } = host.project();
  const planned = await plan(host, record);
  const word = (conflicts: MergePlan['conflicts']): string =>
    conflicts.map(({ path: file, reason }) => `\n${workspace.label(file)}: ${reason}`).join('');
  const [files, left] = [listChanges(planned), planned.conflicts.filter(({ marked }) => !marked)];
  if (planned.conflicts.length > 0 && (!markConflicts || files.length === 0))
    throw new LatheError(`Nothing was merged, because of conflicts.${word(planned.conflicts)}`, {
      code: 'conflict',
    });
  if (files.length === 0) return { status: 'nothing', text: 'The project already has all of this work.' };

  let decision: Decision | undefined;
  const caller: Caller = {
    signal,
    mode: () => (isApproved ? 'yolo' : 'ask'),
    approve: async (request, abort) => (decision = await host.approvals.ask(request, abort)),
  };
  const tool = defineMerge(record.branch, files);
  const call = { id: tool.name, name: tool.name, input: {} };
  const [outcome] = await runCalls([call], caller, { ...gate, getTool: async () => tool });
  passOnRemarks(host, record.sessionId, files, decision);
  if (outcome?.status === 'rejected') return { status: 'rejected', text: 'Nothing was merged.' };
  if (outcome?.status !== 'ok') throw new LatheError(outcome?.text ?? 'Nothing was merged.');
  const { changeId } = outcome;
  const hasSkipped = decision?.files.some(({ skipped, skippedHunks }) => skipped || skippedHunks.length > 0);
  if (hasSkipped || left.length > 0 || !changeId)
    return {
      status: 'partly merged',
      changeId,
      text: `Merged in part. The rest stays in the worktree.${word(left)}`,
    };
  requireOutput(await writeGit(workspace.root, ['update-ref', mergedRef(record.sessionId), planned.tree]));
  host.store.worktrees.setMerged(record.sessionId, planned.tree, changeId);
  const marked =
    planned.conflicts.length > 0 ? ` Check these for conflict markers:${word(planned.conflicts)}` : '';
  return {
    status: 'merged',
    changeId,
    text: `Merged ${plural(files.length, 'file')}, ready to commit.${marked}`,
  };
}

async function remove(host: HostServices, record: WorktreeRecord): Promise<{ keptBranch?: string }> {
  const { workspace, sessions, checkouts, id } = host.project();
  const { sessionId, branch } = record;
  const git = (...args: string[]): ReturnType<typeof writeGit> => writeGit(workspace.root, args);
  async function requireMerged(): Promise<void> {
    const { unmerged, fault } = await describe(host, record);
    if (!existsSync(record.path) || (!fault && unmerged.length === 0)) return;
    const cause = fault ?? `It has unmerged work in ${abbreviate(unmerged.join(', '), 300)}.`;
    throw new LatheError(
      `The worktree was kept. ${cause} Merge it, or rewind the session's files to give the work up.`,
      {
        code: 'unmerged',
      },
    );
  }
  await requireMerged();
  // A command that runs in the background may write until it is stopped.
  await checkouts.close(sessionId);
  await requireMerged();
  const removal = await git('worktree', 'remove', '--force', record.path);
  if (existsSync(record.path)) requireOutput(removal);
  await git('update-ref', '-d', mergedRef(sessionId));
  await git('branch', '--delete', branch);
  await rmdir(path.dirname(record.path)).catch(() => undefined);
  rmSync(path.join(host.home, 'checkpoints', `${id}-${sessionId}.db`), { force: true });
  host.store.worktrees.remove(sessionId);
  sessions.notify(sessionId, {
    level: 'info',
    text: "The worktree was removed. This session now works in the project's own folder.",
    forModel: `Your worktree was removed. The project is now ${workspace.root}, and relative paths start there. Read files again before editing.`,
  });
  return { keptBranch: (await findCommit(workspace.root, `refs/heads/${branch}`)) && branch };
}

export function removeWorktree(host: HostServices, sessionId: string): Promise<{ keptBranch?: string }> {
  return whileIdle(host, sessionId, () => remove(host, requireWorktree(host, sessionId)));
}

export function answerWorktreeCalls(host: HostServices): Handlers<typeof worktreeCalls> {
  const { project, store } = host;
  return {
    async 'worktrees/list'({ sessionId }) {
      const listed: WorktreeInfo[] = [];
      for (const { id } of sessionId ? [project().sessions.get(sessionId)] : project().sessions.list()) {
        const record = store.worktrees.get(id);
        if (record) listed.push(await describe(host, record));
      }
      return listed;
    },
    'worktrees/diff': async ({ sessionId }) =>
      listChanges(await plan(host, requireWorktree(host, sessionId))).map((file) =>
        toFileDiff(file, project().workspace),
      ),
    'worktrees/merge': ({ sessionId, ...options }, signal) =>
      whileIdle(host, sessionId, () => merge(host, requireWorktree(host, sessionId), options, signal)),
    'worktrees/remove': ({ sessionId }) => removeWorktree(host, sessionId),
  };
}
