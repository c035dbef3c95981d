import { create } from 'zustand';
import { followAttention } from '../../shared/attention.ts';
import { openSession, useChat } from '../chat/store.ts';
import { host } from '../host/client.ts';
import { attempt, toast } from '../ui/index.ts';

const MARK = '● ';

/** The sessions that have ended a turn since the user last had them open. */
export const useUnread = create<Record<string, boolean | undefined>>(() => ({}));

export function startAttention(): void {
  followAttention(host, ({ sessionId, title, text, isWaiting }) => {
    if (document.hidden && !document.title.startsWith(MARK)) document.title = MARK + document.title;
    if (sessionId === useChat.getState().sessionId) return;
    if (!isWaiting) useUnread.setState({ [sessionId]: true });
    toast(`“${title}” ${text.charAt(0).toLowerCase()}${text.slice(1)}`, {
      action: { label: 'Go there', run: () => openSession(sessionId) },
    });
  });
  host.on('sessions/wanted', ({ sessionId }) => attempt(openSession(sessionId)));
  useChat.subscribe(({ sessionId }, before) => {
    if (sessionId && sessionId !== before.sessionId) useUnread.setState({ [sessionId]: false });
  });
  document.addEventListener('visibilitychange', () => (document.title = document.title.replace(MARK, '')));
}
