/** When a session needs the user, and how to say so. */
import type { ApprovalRequest } from './protocol/approvals.ts';
import type { Client } from './protocol/index.ts';
import type { TurnOutcome } from './protocol/sessions.ts';
import { abbreviate } from './text.ts';

export interface Attention {
  sessionId: string;
  /** The session's. */
  title: string;
  text: string;
  /** It cannot go on without an answer. */
  isWaiting: boolean;
}

const ENDINGS: Partial<Record<TurnOutcome, string>> = {
  done: 'Finished.',
  error: 'Stopped with an error.',
  limit: 'Paused at a limit.',
};

/** A command may hold a secret, and a notification is shown on a locked screen, so it is left out. */
function describeRequest({ subject }: ApprovalRequest): string {
  if (subject.kind === 'question') return `Asks: ${abbreviate(subject.title, 120)}`;
  return subject.kind === 'edits' ? 'Has changes for you to review.' : 'Is waiting for your approval.';
}

export function followAttention(client: Client, listener: (attention: Attention) => void): void {
  const titles = new Map<string, string>();
  const tell = (sessionId: string | undefined, text: string | undefined, isWaiting: boolean): void => {
    if (sessionId && text) listener({ sessionId, title: titles.get(sessionId) ?? 'Lathe', text, isWaiting });
  };
  client.on('sessions/changed', ({ session }) => titles.set(session.id, session.title));
  client.on('approvals/requested', (request) => tell(request.sessionId, describeRequest(request), true));
  client.on('sessions/turn-ended', ({ sessionId, outcome }) => tell(sessionId, ENDINGS[outcome], false));
}
