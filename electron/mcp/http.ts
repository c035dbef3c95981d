/** The streamable HTTP servers: a port for each, all in one process. */
import { once } from 'node:events';
import { createServer as createHttpServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { describeError, errorCode, LatheError } from '../../shared/errors.ts';
import {
  SERVER_PORTS,
  type ServerName,
  type ServerStatus,
  type ServingStatus,
} from '../../shared/protocol/serving.ts';
import { findForeignHeader, isLoopback, isSameToken } from '../host/local-request.ts';
import type { ToolAccess } from '../host/outside-callers.ts';
import {
  forgetRunning,
  readStatus,
  readToken,
  recordRunning,
  toEndpoint,
  type ServingOptions,
} from './control.ts';
import { createDispatcher, type Dispatcher } from './dispatcher.ts';
import { createSessions, refuse, sendJson, type Sessions } from './http-sessions.ts';
import { createServer } from './server.ts';

export interface HttpServers {
  status(): ServingStatus;
  close(): Promise<void>;
  /** Settles once they have closed, which `lathe mcp stop` can ask for too. */
  closed: Promise<unknown>;
}

interface Site {
  host: string;
  token: string;
  options: ServingOptions;
  dispatcher: Dispatcher;
  status(this: void): ServingStatus;
  stop(this: void): void;
}

interface Listener {
  status(): ServerStatus;
  close(): Promise<void>;
}

async function route(
  request: IncomingMessage,
  response: ServerResponse,
  site: Site,
  sessions: Sessions,
): Promise<void> {
  const foreign = findForeignHeader(request, site.host);
  if (foreign) return refuse(response, 403, foreign);
  const place = request.url?.replace(/\/?(\?.*)?$/, '');
  if (place === '/health') return sendJson(response, 200, { status: 'ok' });

  const given = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1] ?? '';
  if (!isSameToken(given, site.token) && (site.options.needsToken || place !== '/mcp')) {
    response.setHeader('www-authenticate', 'Bearer');
    return refuse(
      response,
      401,
      'Send "Authorization: Bearer TOKEN", with the token that `lathe mcp token` prints.',
    );
  }
  if (place === '/mcp') return sessions.handle(request, response);
  if (place === '/status') return sendJson(response, 200, site.status());
  if (place !== '/stop' || request.method !== 'POST')
    return refuse(response, 404, 'The MCP endpoint is /mcp.');
  response.once('close', site.stop);
  sendJson(response, 200, {});
}

async function listen(name: ServerName, port: number, site: Site): Promise<Listener> {
  const counts = { calls: 0, errors: 0, cacheHits: 0 };
  const sessions = createSessions(() =>
    createServer(
      { servers: [name], readOnly: site.options.readOnly },
      site.dispatcher,
      ({ success, metadata }) => {
        counts.calls++;
        counts.errors += Number(!success);
        counts.cacheHits += Number(metadata.cached);
      },
    ),
  );
  const server = createHttpServer((request, response) => {
    route(request, response, site, sessions).catch((error: unknown) =>
      response.headersSent ? response.destroy() : refuse(response, 500, describeError(error)),
    );
  });
  // A client that sends on a connection just as the server drops it for being idle would lose its call.
  server.keepAliveTimeout = 0;
  try {
    await once(server.listen(port, site.host), 'listening');
  } catch (error) {
    const cause =
      errorCode(error) === 'EADDRINUSE'
        ? 'is in use by another program'
        : `cannot be used (${describeError(error)})`;
    throw new LatheError(`Port ${port}, for ${name}, ${cause}. Choose another with the setting mcpPorts.`);
  }
  const url = toEndpoint(site.host, (server.address() as AddressInfo).port);
  return {
    status: () => ({ name, url, ...counts, clients: sessions.count() }),
    async close() {
      const closed = once(server.close(), 'close');
      await sessions.close();
      server.closeAllConnections();
      await closed;
    },
  };
}

/** Starts all of the servers named, or none. */
export async function startHttpServers(access: ToolAccess, options: ServingOptions): Promise<HttpServers> {
  const { home } = access;
  const { mcpHost: host, mcpPorts } = access.settings();
  if (!options.needsToken && !isLoopback(host)) {
    throw new LatheError(`--no-token is only for loopback, and the setting mcpHost is ${host}.`);
  }
  const running = await readStatus(home);
  if (running)
    throw new LatheError(
      `The MCP servers are already running, for ${running.project}. \`lathe mcp restart\` moves them here.`,
    );

  const listeners: Listener[] = [];
  const startedAt = Date.now();
  const stopping = new AbortController();
  const closed = once(stopping.signal, 'abort').then(async () => {
    await Promise.all(listeners.map((listener) => listener.close()));
    forgetRunning(home);
  });
  const site: Site = {
    host,
    options,
    token: readToken(home),
    dispatcher: createDispatcher(access),
    stop: () => stopping.abort(),
    status: () => ({
      pid: process.pid,
      project: access.root() ?? '',
      startedAt,
      readOnly: options.readOnly,
      needsToken: options.needsToken,
      servers: listeners.map((listener) => listener.status()),
    }),
  };
  async function close(): Promise<void> {
    site.stop();
    await closed;
  }

  try {
    for (const name of options.servers)
      listeners.push(await listen(name, mcpPorts[name] ?? SERVER_PORTS[name], site));
    recordRunning(home, site.status(), options);
  } catch (error) {
    await close();
    throw error;
  }
  return { status: site.status, close, closed };
}
