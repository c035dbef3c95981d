import { create } from 'zustand';
import type { SessionInfo } from '../../shared/protocol/sessions.ts';
import { host } from '../host/client.ts';
import { attempt } from '../ui/index.ts';
import { onProjectOpened, useWorkspace } from '../workspace/store.ts';

/** Newest first. */
export const useSessions = create<{ sessions: SessionInfo[] }>(() => ({ sessions: [] }));

async function refresh(): Promise<void> {
  if (useWorkspace.getState().workspace)
    useSessions.setState({ sessions: await host.call('sessions/list', {}) });
}

function replace(id: string, ...replacement: SessionInfo[]): void {
  useSessions.setState(({ sessions }) => ({
    sessions: [...replacement, ...sessions.filter((session) => session.id !== id)].sort(
      (a, b) => b.updatedAt - a.updatedAt,
    ),
  }));
}

export function startSessions(): void {
  onProjectOpened(() => {
    useSessions.setState({ sessions: [] });
    attempt(refresh());
  });
  host.on('sessions/changed', ({ session }) => replace(session.id, session));
  host.on('sessions/deleted', ({ sessionId }) => replace(sessionId));
  // The command line shares the store, and sends this window no events.
  addEventListener('focus', () => attempt(refresh()));
}
