import { MessageSquare, Pencil, Trash2 } from 'lucide-react';
import { LatheError } from '../../shared/errors.ts';
import type { SessionInfo } from '../../shared/protocol/sessions.ts';
import { openSession, useChat } from '../chat/store.ts';
import { host } from '../host/client.ts';
import { showPicker } from '../palette/picker.tsx';
import { askText, confirm, type MenuItem } from '../ui/index.ts';
import { describeAge } from '../ui/time.ts';
import { useSessions } from './store.ts';
import { listWorktreeActions } from './worktrees.tsx';

const MAX_CHOICES = 100;

export function findActiveSession(): SessionInfo | undefined {
  return useSessions.getState().sessions.find(({ id }) => id === useChat.getState().sessionId);
}

function requireSession(session?: SessionInfo): SessionInfo {
  if (!session) throw new LatheError('No session is open. Choose one in the sidebar first.');
  return session;
}

export async function renameSession(session?: SessionInfo): Promise<void> {
  const { id, title: initial } = requireSession(session);
  const title = await askText({ title: 'Rename session', label: 'Title', action: 'Rename', initial });
  if (title) await host.call('sessions/rename', { sessionId: id, title });
}

export async function deleteSession(session?: SessionInfo): Promise<void> {
  const { id, title, worktree } = requireSession(session);
  const detail = `Its messages are deleted for good${worktree ? ', and its worktree if all is merged' : ''}. Your files stay as they are.`;
  if (await confirm({ title: `Delete “${title}”?`, detail, action: 'Delete', danger: true })) {
    await host.call('sessions/delete', { sessionId: id });
  }
}

export function listSessionActions(session: SessionInfo): MenuItem[] {
  return [
    ...listWorktreeActions(session),
    { label: 'Rename…', icon: Pencil, run: () => renameSession(session) },
    { label: 'Delete…', icon: Trash2, danger: true, run: () => deleteSession(session) },
  ];
}

export function showSessionSearch(): void {
  showPicker({
    placeholder: 'Search sessions by title or by what was said',
    async search(query, signal) {
      const sessions = await host.call('sessions/list', { query: query || undefined }, signal);
      return sessions.slice(0, MAX_CHOICES).map(({ id, title, updatedAt }) => ({
        id,
        label: title,
        icon: MessageSquare,
        hint: describeAge(updatedAt),
        run: () => openSession(id),
      }));
    },
  });
}
