/** The pages that are connected, each by a link that waits a while for its socket to come back. */
import type { WebSocket } from 'ws';
import { createLink, HEARTBEAT_MS, type Link, LINK_GONE } from '../../shared/protocol/link.ts';
import type { Host } from '../host/host.ts';
import { serveChannel } from '../host/serve.ts';

/** Past either limit a page is forgotten, and loads afresh if it returns. Its session goes on regardless. */
const MAX_SILENCE_MS = 10 * 60_000;
const MAX_BACKLOG = 64 * 1024 * 1024;
/** The code with which a browser closes the sockets of a page that is being left. */
const GOING_AWAY = 1001;

interface Page {
  link: Link;
  socket?: WebSocket;
  heardAt: number;
  stop(): void;
}

export interface Pages {
  /** `id` is the page's own. With `resumes`, it has been connected before. */
  connect(socket: WebSocket, id: string, resumes: boolean): void;
  close(): void;
}

export function createPages(host: Host): Pages {
  const pages = new Map<string, Page>();

  function forget(id: string): void {
    const page = pages.get(id);
    pages.delete(id);
    page?.stop();
    page?.socket?.terminate();
  }

  function open(id: string): Page {
    let deliver: (frame: unknown) => void;
    const link = createLink((frame) => deliver(frame));
    const stop = serveChannel(host, {
      send: (frame) => (link.backlog() > MAX_BACKLOG ? forget(id) : link.send(frame)),
      onFrame: (listener) => (deliver = listener),
    });
    const page = { link, stop, heardAt: Date.now() };
    pages.set(id, page);
    return page;
  }

  const heartbeat = setInterval(() => {
    for (const [id, { link, heardAt }] of pages) {
      if (Date.now() - heardAt > MAX_SILENCE_MS) forget(id);
      else link.report();
    }
  }, HEARTBEAT_MS);

  return {
    connect(socket, id, resumes) {
      const page = pages.get(id) ?? (resumes ? undefined : open(id));
      if (!page) return socket.close(LINK_GONE);
      page.socket?.terminate();
      page.socket = socket;
      socket.on('message', (data: Buffer) => {
        if (page.socket !== socket) return;
        page.heardAt = Date.now();
        try {
          page.link.receive(data.toString());
        } catch {
          forget(id);
        }
      });
      socket.on('close', (code) => {
        if (page.socket !== socket) return;
        page.link.detach();
        if (code === GOING_AWAY) forget(id);
      });
      page.link.attach((text) => socket.send(text));
    },
    close() {
      clearInterval(heartbeat);
      for (const id of pages.keys()) forget(id);
    },
  };
}
