/** Brings a worktree's work into the project, as a change set that is reviewed like any other. */
import { z } from 'zod';
import { LatheError } from '../../../shared/errors.ts';
import type { Decision } from '../../../shared/protocol/approvals.ts';
import type { MergeOutcome } from '../../../shared/protocol/worktrees.ts';
import { plural } from '../../../shared/text.ts';
import type { FileChange } from '../../contracts/change-set.ts';
import { defineTool, type Tool } from '../../contracts/tool.ts';
import { requireOutput, writeGit } from '../../git/run.ts';
import type { MergePlan } from '../../git/worktree-merge.ts';
import { toFileDiff } from '../../safety/changes/file-diff.ts';
import { runCalls } from '../../safety/gate/gate.ts';
import { describeComments } from '../../safety/gate/review.ts';
import type { Caller } from '../../safety/gate/types.ts';
import type { WorktreeRecord } from '../../store/worktrees.ts';
import type { HostServices } from '../services.ts';
import { listChanges, mergedRef, planWorktreeMerge } from './state.ts';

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

export async function mergeWorktree(
  host: HostServices,
  record: WorktreeRecord,
  { markConflicts, isApproved }: { markConflicts: boolean; isApproved: boolean },
  signal: AbortSignal,
): Promise<MergeOutcome> {
  const { gate, workspace } = host.project();
  const planned = await planWorktreeMerge(host, record);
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
