import { z } from 'zod';
import type { FileDiff } from './approvals.ts';
import { call } from './define.ts';

/** An applied change that can be taken back. */
export interface ChangeInfo {
  id: string;
  sessionId?: string;
  title: string;
  createdAt: number;
  undone: boolean;
  files: { path: string; label: string; kind: 'added' | 'modified' | 'deleted' }[];
}

const change = z.object({ changeId: z.string() });

export const changeCalls = {
  /** Newest first. */
  'changes/list': call(z.object({ sessionId: z.string().optional() })).returns<ChangeInfo[]>(),
  'changes/diff': call(change).returns<FileDiff[]>(),
  /** The latest change when none is named. Later edits are kept; on a `conflict` nothing is written. */
  'changes/undo': call(change.partial()).returns<ChangeInfo>(),
  'changes/redo': call(change).returns<ChangeInfo>(),
};

export interface ChangeEvents {
  /** Recorded, undone or redone. */
  'changes/changed': { change: ChangeInfo };
}
