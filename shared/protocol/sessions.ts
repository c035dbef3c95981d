import { z } from 'zod';
import type { ReplyBlock, SubagentStep, ToolRow, TranscriptEntry, Usage } from '../transcript.ts';
import { attachment, MAX_ATTACHMENTS } from './attachments.ts';
import { call } from './define.ts';

export type SessionStatus = 'idle' | 'running' | 'waiting';

/** How a turn ended. `blocked`: it needed an approval that nobody was there to give. */
export type TurnOutcome = 'done' | 'stopped' | 'limit' | 'blocked' | 'error';

export interface SessionInfo {
  id: string;
  title: string;
  provider: string;
  model: string;
  createdAt: number;
  updatedAt: number;
  status: SessionStatus;
  /** The branch of the git worktree that it works in, if it has one. */
  worktree?: string;
}

export interface RunningCall {
  callId: string;
  row: ToolRow;
  /** The latest progress line, or the end of a command's output. */
  progress?: string;
}

/** What is under way in a session and not yet in its transcript. */
export interface SessionActivity {
  status: SessionStatus;
  calls: RunningCall[];
  /** Messages typed mid-turn, waiting for the next step. */
  queued: string[];
  /** A passing state, such as "Rate limited, retrying in 8 s". */
  note?: string;
}

export interface TranscriptPage {
  /** Oldest first. */
  entries: TranscriptEntry[];
  hasEarlier: boolean;
}

export interface SessionSnapshot extends TranscriptPage {
  session: SessionInfo;
  activity: SessionActivity;
  /** The reply being streamed. */
  draft: ReplyBlock[];
  /** The snapshot includes every event up to this number. */
  eventNumber: number;
}

/** Usage added up. `cost` leaves out `unpricedTokens`, which are of models whose price is not known. */
export interface Spending extends Usage {
  unpricedTokens: number;
}

export interface SessionUsage {
  context: { usedTokens: number; limitTokens: number; compactsAtTokens: number };
  /** The turn that is running, or else the last. */
  turn: Spending;
  session: Spending;
}

const session = z.object({ sessionId: z.string() });

export const sessionCalls = {
  /** Newest first. `query` searches titles and messages. */
  'sessions/list': call(z.object({ query: z.string().optional() })).returns<SessionInfo[]>(),
  /** With `worktree`, it works in a new git worktree, on a branch of its own from HEAD. */
  'sessions/create': call(z.object({ worktree: z.boolean().optional() })).returns<SessionInfo>(),
  'sessions/open': call(session).returns<SessionSnapshot>(),
  'sessions/earlier': call(session.extend({ beforeId: z.int() })).returns<TranscriptPage>(),
  'sessions/rename': call(session.extend({ title: z.string().trim().min(1).max(200) })).returns(),
  'sessions/delete': call(session).returns(),
  /** Starts a turn and returns at once; mid-turn it steers the next step. `@path` in the text attaches a file. */
  'sessions/send': call(
    session.extend({
      text: z.string().trim().min(1).max(1_000_000),
      attachments: z.array(attachment).max(MAX_ATTACHMENTS).optional(),
    }),
  ).returns(),
  /** Starts a turn that only summarises the earlier messages, as sending `/compact FOCUS` does. */
  'sessions/compact': call(session.extend({ focus: z.string().trim().max(2000).optional() })).returns(),
  'sessions/usage': call(session).returns<SessionUsage>(),
  'sessions/stop': call(session).returns(),
};

export interface SessionEvents {
  'sessions/changed': { session: SessionInfo };
  /** The user clicked a notification about it. */
  'sessions/wanted': { sessionId: string };
  'sessions/deleted': { sessionId: string };
  /** An assistant entry replaces the draft. */
  'sessions/entry': { sessionId: string; entry: TranscriptEntry };
  /** Text to add to the draft: to its last block when that is of the same kind, else as a new block. */
  'sessions/delta': { sessionId: string; kind: 'text' | 'thinking'; text: string };
  /** The draft is void, because its request is being tried again. */
  'sessions/draft-dropped': { sessionId: string };
  'sessions/activity': { sessionId: string; activity: SessionActivity };
  'sessions/subagent-step': { sessionId: string; subagent: string; step: SubagentStep };
  'sessions/usage-changed': { sessionId: string; usage: SessionUsage };
  'sessions/turn-ended': { sessionId: string; outcome: TurnOutcome };
}
