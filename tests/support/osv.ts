import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/**
 * A stand-in for OSV on loopback, as strict as its documentation: at most 1000 queries a batch, only ids in the
 * answer to one, and pages (of one advisory here). `affects` lists `ecosystem name version`.
 */
export async function startOsv(advisories) {
  const requests = [];
  const state = { failsDetails: false };
  const server = createServer(async (request, response) => {
    const reply = (status: number, body: object) => void response.writeHead(status).end(JSON.stringify(body));
    const body = request.method === 'POST' ? await json(request) : undefined;
    requests.push({ url: request.url, queries: body?.queries });
    if (request.url !== '/v1/querybatch') {
      const found = advisories.find(({ id }) => request.url === `/v1/vulns/${id}`);
      return found && !state.failsDetails
        ? reply(200, { modified: '2024-01-01T00:00:00Z', ...found })
        : reply(404, {});
    }
    if (body.queries.length > 1000 || body.queries.some(({ version }) => !version)) return reply(400, {});
    const results = body.queries.map(({ package: { ecosystem, name }, version, page_token: token }) => {
      const [first, next] = advisories
        .filter(({ affects }) => affects.includes(`${ecosystem} ${name} ${version}`))
        .slice(Number(token ?? 0));
      if (!first) return {};
      return {
        vulns: [{ id: first.id, modified: '2024-01-01T00:00:00Z' }],
        next_page_token: next && String(Number(token ?? 0) + 1),
      };
    });
    return reply(200, { results });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  onTestFinished(close);
  return {
    requests,
    state,
    close,
    env: { LATHE_OSV_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}` },
  };
}
