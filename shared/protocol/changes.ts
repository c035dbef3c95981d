import { z } from 'zod';
import { decision, type FileDiff } from './approvals.ts';
import { call } from './define.ts';

/** An applied change that can be taken back. */
export interface ChangeInfo {
  id: string;
  sessionId?: string;
  title: string;
  createdAt: number;
  undone: boolean;
  files: { path: string; label: string; kind: 'added' | 'modified' | 'deleted' }[];
  /** Present for what changed while a command ran: the files and folders that its checkpoint left out. */
  notCovered?: string[];
}

/** Each diff goes from the file as it is now to the file as it would be. */
export interface UndoPreview {
  files: FileDiff[];
  /** Later edits overlap here, and restoring one of these would lose them. */
  conflicts: FileDiff[];
}

/** One of the user's messages, as a place to rewind to. */
export interface TimelinePoint {
  entryId: number;
  createdAt: number;
  text: string;
  /** The session's changes from here to the next point, less those already undone. */
  changeIds: string[];
}

const change = z.object({ changeId: z.string() });
const changes = z.object({ changeIds: z.array(z.string()) });
const session = z.object({ sessionId: z.string() });

export const changeCalls = {
  /** Newest first. */
  'changes/list': call(session.partial()).returns<ChangeInfo[]>(),
  /** Of these changes as one. */
  'changes/diff': call(changes).returns<FileDiff[]>(),
  /** The latest change when none is named. Later edits are kept; on a `conflict` nothing is written. */
  'changes/undo': call(change.partial()).returns<ChangeInfo>(),
  'changes/redo': call(change).returns<ChangeInfo>(),
  'changes/preview-undo': call(changes).returns<UndoPreview>(),
  /** Takes the changes back in these files alone, over any conflict. That is recorded as a change of its own. */
  'changes/restore': call(changes.extend({ paths: z.array(z.string()).min(1) })).returns<ChangeInfo>(),
  /** Reviews `changes/diff` after the fact: what is skipped is reverted, as a change of its own. */
  'changes/revise': call(changes.extend({ decision })).returns<ChangeInfo | null>(),
  /** Oldest first. */
  'changes/timeline': call(session).returns<{ points: TimelinePoint[]; canRedo: boolean }>(),
  /** To just before a point. Gives the changes that it undid. */
  'changes/rewind': call(
    session.extend({ entryId: z.int(), files: z.boolean(), conversation: z.boolean() }),
  ).returns<ChangeInfo[]>(),
  'changes/redo-rewind': call(session).returns<ChangeInfo[]>(),
};

export interface ChangeEvents {
  /** Recorded, undone or redone. */
  'changes/changed': { change: ChangeInfo };
  /** Messages left the session's transcript, or came back to it. */
  'changes/rewound': { sessionId: string };
}
