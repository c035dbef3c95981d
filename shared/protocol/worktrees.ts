import { z } from 'zod';
import type { FileDiff } from './approvals.ts';
import { call } from './define.ts';

export interface WorktreeInfo {
  sessionId: string;
  title: string;
  /** Where the session works. */
  folder: string;
  branch: string;
  /** The files that merging would change in the project, and those with conflicts. */
  unmerged: string[];
  /** With `canMark`, the file can be merged with conflict markers. */
  conflicts: { file: string; reason: string; canMark: boolean }[];
  /** Why its state is not known. */
  fault?: string;
}

export interface MergeOutcome {
  status: 'merged' | 'partly merged' | 'rejected' | 'nothing';
  /** For the user. */
  text: string;
  changeId?: string;
}

const session = z.object({ sessionId: z.string() });

export const worktreeCalls = {
  'worktrees/list': call(z.object({ sessionId: z.string().optional() })).returns<WorktreeInfo[]>(),
  /** What merging would do to the project's files. */
  'worktrees/diff': call(session).returns<FileDiff[]>(),
  /** Proposes the work as one change to the project's files. Fails on a conflict, unless `markConflicts`. */
  'worktrees/merge': call(
    session.extend({ markConflicts: z.boolean().default(false), isApproved: z.boolean().default(false) }),
  ).returns<MergeOutcome>(),
  /** Fails while any work is unmerged. A branch that has commits of its own is kept, and named. */
  'worktrees/remove': call(session).returns<{ keptBranch?: string }>(),
};
