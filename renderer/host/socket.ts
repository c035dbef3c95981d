/** Browser mode's transport. */
import { create } from 'zustand';
import type { Channel, ClientFrame } from '../../shared/protocol/frames.ts';
import { createLink, HEARTBEAT_MS, LINK_GONE } from '../../shared/protocol/link.ts';

const FIRST_RETRY_MS = 200;
const LAST_RETRY_MS = 3000;

/** `refused` means that Lathe has been started again, with another token. */
export const useConnection = create<{ state: 'connected' | 'lost' | 'refused' }>(() => ({
  state: 'connected',
}));

export function connectSocket(): Channel<ClientFrame> {
  const listeners: ((frame: unknown) => void)[] = [];
  const link = createLink((frame) => listeners.forEach((listener) => listener(frame)));
  const address = new URL(location.href.replace(/^http/, 'ws').replace(/#.*/, ''));
  address.searchParams.set('page', crypto.randomUUID());
  let wait = FIRST_RETRY_MS;

  /** A browser does not say why a socket was refused, so the page's own address is asked. */
  async function retry(): Promise<void> {
    const signal = AbortSignal.timeout(HEARTBEAT_MS);
    const response = await fetch(location.href, { method: 'HEAD', signal }).catch(() => undefined);
    if (response?.status === 401) useConnection.setState({ state: 'refused' });
    else connect();
  }

  function connect(): void {
    const socket = new WebSocket(address);
    const listening = new AbortController();
    let silence = setTimeout(drop, 3 * HEARTBEAT_MS);

    function drop(): void {
      listening.abort();
      clearTimeout(silence);
      socket.close();
      link.detach();
      useConnection.setState({ state: 'lost' });
      setTimeout(() => void retry(), wait);
      wait = Math.min(2 * wait, LAST_RETRY_MS);
    }

    function receive({ data }: MessageEvent<string>): void {
      clearTimeout(silence);
      silence = setTimeout(drop, 3 * HEARTBEAT_MS);
      wait = FIRST_RETRY_MS;
      address.searchParams.set('resumes', '');
      if (useConnection.getState().state === 'lost') useConnection.setState({ state: 'connected' });
      link.receive(data);
    }

    socket.addEventListener('open', () => link.attach((text) => socket.send(text)), listening);
    socket.addEventListener('message', receive, listening);
    // All state that matters lives in the host, so a page that it has forgotten starts again.
    socket.addEventListener(
      'close',
      ({ code }) => (code === LINK_GONE ? location.reload() : drop()),
      listening,
    );
  }

  connect();
  setInterval(link.report, HEARTBEAT_MS);
  return { send: link.send, onFrame: (listener) => void listeners.push(listener) };
}
