/** Browser mode: the window's files over HTTP, and the protocol over a WebSocket. */
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WebSocketServer } from 'ws';
import { errorCode, LatheError } from '../../shared/errors.ts';
import type { Host } from '../host/host.ts';
import { findForeignHeader, isSameToken } from '../host/local-request.ts';
import { readAsset } from './assets.ts';
import { createPages } from './pages.ts';

const ADDRESS = '127.0.0.1';

export interface WebServer {
  /** With the token. */
  url: string;
  close(): void;
}

/** The port in Host is not checked, since a tunnel may have its own. A page from any other port is foreign. */
function findRefusal(request: IncomingMessage): string | undefined {
  const { origin, host } = request.headers;
  const isOtherPage = origin !== undefined && origin !== `http://${host}`;
  return (
    findForeignHeader(request, ADDRESS) ??
    (isOtherPage ? 'Requests from that Origin are refused.' : undefined)
  );
}

function readUrl({ url = '/' }: IncomingMessage): URL {
  const base = `http://${ADDRESS}`;
  return new URL(URL.canParse(url, base) ? url : '/', base);
}

/**
 * The token stays in the address and is never a cookie, which every other server on this machine would be sent.
 * The page's scripts and fonts are the same for everyone, and need none.
 */
async function answer(request: IncomingMessage, response: ServerResponse, token: string): Promise<void> {
  const fail = (status: number, text: string): void =>
    void response.writeHead(status, { 'content-type': 'text/plain' }).end(text);
  const refusal = findRefusal(request);
  if (refusal) return fail(403, refusal);
  const { pathname, searchParams } = readUrl(request);
  const isShared = pathname.startsWith('/assets/');
  if (!isShared && !isSameToken(searchParams.get('token') ?? '', token)) {
    return fail(401, 'Open the whole link that `lathe serve` printed, with its token.');
  }
  const asset = await readAsset(pathname).catch(() => undefined);
  if (!asset) return fail(404, 'Not found');
  const lifetime = isShared ? 'max-age=31536000, immutable' : 'no-store';
  response.writeHead(200, { ...asset.headers, 'cache-control': lifetime }).end(asset.body);
}

export async function startWebServer(host: Host, port: number): Promise<WebServer> {
  const token = randomBytes(24).toString('hex');
  const server = createServer((request, response) => void answer(request, response, token));
  await once(server.listen(port, ADDRESS), 'listening').catch((error: unknown) => {
    throw errorCode(error) === 'EADDRINUSE'
      ? new LatheError(`Port ${port} is in use by another program. Choose another with --port.`)
      : error;
  });

  const pages = createPages(host);
  const sockets = new WebSocketServer({ noServer: true });
  server.on('upgrade', (request, stream, head) => {
    stream.on('error', () => stream.destroy());
    const { searchParams } = readUrl(request);
    const status = findRefusal(request)
      ? '403 Forbidden'
      : !isSameToken(searchParams.get('token') ?? '', token) && '401 Unauthorized';
    if (status) return void stream.end(`HTTP/1.1 ${status}\r\nConnection: close\r\n\r\n`);
    sockets.handleUpgrade(request, stream, head, (socket) => {
      socket.on('error', () => socket.terminate());
      pages.connect(socket, searchParams.get('page') ?? '', searchParams.has('resumes'));
    });
  });

  return {
    url: `http://${ADDRESS}:${(server.address() as AddressInfo).port}/?token=${token}`,
    close() {
      pages.close();
      server.close().closeAllConnections();
    },
  };
}
