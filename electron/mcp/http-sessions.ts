/** The clients of one HTTP server. Each has a session, since a cancellation must find the call that it names. */
import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';

/** Clients often leave without a word. Past this many, the idle one that was heard from longest ago is dropped. */
const MAX_SESSIONS = 200;
/** A file at Lathe's limit of 10 MB, with room for JSON's escapes. */
const MAX_BODY_BYTES = 32 * 1024 * 1024;

interface Session {
  transport: StreamableHTTPServerTransport;
  openRequests: number;
}

export interface Sessions {
  count(): number;
  handle(request: IncomingMessage, response: ServerResponse): Promise<void>;
  close(): Promise<void>;
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

export function refuse(response: ServerResponse, status: number, message: string): void {
  sendJson(response, status, { jsonrpc: '2.0', id: null, error: { code: -32000, message } });
}

export function createSessions(createServer: () => Server): Sessions {
  const sessions = new Map<string, Session>();

  async function open(): Promise<Session> {
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      maxRequestBodySize: MAX_BODY_BYTES,
      async onsessioninitialized(id) {
        const idle =
          sessions.size >= MAX_SESSIONS && [...sessions.values()].find((other) => other.openRequests === 0);
        sessions.set(id, session);
        if (idle) await idle.transport.close();
      },
    });
    const session = { transport, openRequests: 0 };
    transport.onclose = () => sessions.delete(transport.sessionId ?? '');
    await createServer().connect(transport);
    return session;
  }

  return {
    count: () => sessions.size,
    async handle(request, response) {
      const id = request.headers['mcp-session-id']?.toString();
      const session = id === undefined ? await open() : sessions.get(id);
      if (!session) return refuse(response, 404, 'That session has ended. Initialise a new one.');
      if (id !== undefined && sessions.delete(id)) sessions.set(id, session);
      session.openRequests++;
      response.once('close', () => session.openRequests--);
      await session.transport.handleRequest(request, response);
    },
    async close() {
      await Promise.all([...sessions.values()].map(({ transport }) => transport.close()));
    },
  };
}
