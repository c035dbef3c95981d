import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

/** A web server on a free loopback port, until the test ends. `visits` are the paths that were asked for. */
export async function serve(answer: (...request: Parameters<RequestListener>) => unknown) {
  const visits: string[] = [];
  const server = createServer((request, response) => {
    visits.push(request.url);
    answer(request, response);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return { port, visits, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}` };
}
