import { Notification, type BrowserWindow } from 'electron';
import { followAttention, type Attention } from '../../shared/attention.ts';
import type { Host } from '../host/host.ts';
import { bringToFront } from './window.ts';

/** Tells the desktop when a session needs the user and the window is not in front. A click opens that session. */
export function notifyOfSessions({ client, events }: Host, window: BrowserWindow): void {
  // One for each session. Holding it also keeps its click handler from being collected.
  const shown = new Map<string, Notification>();

  async function notify({ sessionId, title, text: body }: Attention): Promise<void> {
    if (window.isDestroyed() || window.isFocused()) return;
    const { entries } = await client.call('settings/list', {});
    if (entries.find(({ key }) => key === 'notifications')?.value === false) return;
    window.flashFrame(true);
    if (!Notification.isSupported()) return;
    const notification = new Notification({ title, body });
    notification.on('click', () => {
      if (window.isDestroyed()) return;
      bringToFront(window);
      events.emit('sessions/wanted', { sessionId });
    });
    shown.get(sessionId)?.close();
    shown.set(sessionId, notification);
    notification.show();
  }

  followAttention(client, (attention) => void notify(attention).catch(console.error));
  window.on('focus', () => {
    window.flashFrame(false);
    for (const notification of shown.values()) notification.close();
    shown.clear();
  });
}
