import { createHash, randomUUID } from 'node:crypto';
import { json, text } from 'node:stream/consumers';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { describe, expect, it } from 'vitest';
import { makeFolder } from '../support/folders.ts';
import { nextEvent, openProject } from '../support/host.ts';
import { serve } from '../support/loopback.ts';

function createGreeter() {
  const server = new McpServer({ name: 'greeter', version: '1' });
  server.registerTool('greet', {}, () => ({ content: [{ type: 'text', text: 'Hello' }] }));
  return server;
}

/** A server that wants a bearer token, and issues them by OAuth with PKCE. Each can be renewed once. */
async function serveGuarded() {
  const sessions = new Map<string, StreamableHTTPServerTransport>();
  const tokens = new Set<string>();
  const renewals = new Set<string>();
  let challenge;
  const site = await serve(async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url, site.url);
    const send = (body, status = 200, headers = {}) =>
      response
        .writeHead(status, { 'content-type': 'application/json', ...headers })
        .end(JSON.stringify(body));
    if (pathname === '/about')
      return send({ resource: `${site.url}/mcp`, authorization_servers: [site.url] });
    if (pathname === '/.well-known/oauth-authorization-server')
      return send({
        issuer: site.url,
        authorization_endpoint: `${site.url}/sign-in`,
        token_endpoint: `${site.url}/issue`,
        registration_endpoint: `${site.url}/enrol`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
      });
    if (pathname === '/enrol')
      return send({ ...((await json(request)) as object), client_id: 'client' }, 201);
    if (pathname === '/sign-in') {
      challenge = query.get('code_challenge');
      return send({}, 302, {
        location: `${query.get('redirect_uri')}?code=given&state=${query.get('state')}`,
      });
    }
    if (pathname === '/issue') {
      const form = new URLSearchParams(await text(request));
      const proof = createHash('sha256')
        .update(form.get('code_verifier') ?? '')
        .digest('base64url');
      if (
        !renewals.delete(form.get('refresh_token')) &&
        !(form.get('code') === 'given' && proof === challenge)
      )
        return send({ error: 'invalid_grant' }, 400);
      const [access_token, refresh_token] = [randomUUID(), randomUUID()];
      tokens.add(access_token);
      renewals.add(refresh_token);
      return send({ access_token, refresh_token, token_type: 'Bearer' });
    }
    if (pathname !== '/mcp') return send({}, 404);
    if (request.method === 'GET') return send({}, 405);
    if (!tokens.has(request.headers.authorization?.replace('Bearer ', '')))
      return send({}, 401, { 'www-authenticate': `Bearer resource_metadata="${site.url}/about"` });
    const id = request.headers['mcp-session-id'] as string;
    if (id) return sessions.has(id) ? sessions.get(id).handleRequest(request, response) : send({}, 404);
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (made) => void sessions.set(made, transport),
    });
    await createGreeter().connect(transport);
    await transport.handleRequest(request, response);
  });
  return { url: `${site.url}/mcp`, tokens, renewals, sessions };
}

async function open(remote, options = {}) {
  const home = makeFolder({ 'config.json': JSON.stringify({ yolo: true, mcpServers: { remote } }) });
  const project = await openProject({}, { home, ...options });
  return {
    ...project,
    greet: async () => {
      const { result, metadata } = await project.callTool('mcp__remote__greet');
      return result?.content ?? metadata.errors[0];
    },
    status: async () => (await project.client.call('connections/list', { start: true }))[0],
  };
}

describe('MCP over HTTP', () => {
  it('sends headers, and begins a new session when the server has forgotten one', async () => {
    const { url, tokens, sessions } = await serveGuarded();
    tokens.add('mine');
    const { greet } = await open(
      { url, headers: { Authorization: 'Bearer ${MINE}' } },
      { env: { MINE: 'mine' } },
    );
    expect(await greet()).toBe('Hello');
    sessions.clear();
    expect(await greet()).toBe('Hello');
    tokens.clear();
    expect(await greet()).toContain('refused the Authorization header');
  });

  it('signs in with OAuth, keeps and renews the token, and asks again once it is revoked', async () => {
    const { url, tokens, renewals } = await serveGuarded();
    const { client, status, greet, home, host } = await open({ type: 'http', url });
    expect(await status()).toMatchObject({ state: 'needs-sign-in', isSignedIn: false });
    expect(await greet()).toContain('lathe mcp login remote');

    const shown = nextEvent(client, 'connections/sign-in-at');
    const signedIn = client.call('connections/sign-in', { name: 'remote' });
    const page = new URL((await shown).url);
    expect((await fetch(`${page.searchParams.get('redirect_uri')}?code=given&state=other`)).status).toBe(400);
    expect(await (await fetch(page)).text()).toContain('go back to Lathe');
    await signedIn;
    expect(await status()).toMatchObject({ state: 'running', isSignedIn: true });
    await host.close();

    const later = await open({}, { home });
    tokens.clear();
    expect(await later.greet()).toBe('Hello');
    tokens.clear();
    renewals.clear();
    expect(await later.greet()).toContain('lathe mcp login remote');
    await later.client.call('connections/sign-out', { name: 'remote' });
    expect(await later.status()).toMatchObject({ state: 'needs-sign-in', isSignedIn: false });
  });

  it('falls back on the older HTTP and SSE', async () => {
    let transport: SSEServerTransport;
    const { url } = await serve((request, response) => {
      if (request.url.startsWith('/messages')) return transport.handlePostMessage(request, response);
      if (request.method !== 'GET') return response.writeHead(405).end();
      return createGreeter().connect((transport = new SSEServerTransport('/messages', response)));
    });
    expect(await (await open({ type: 'sse', url })).greet()).toBe('Hello');
  });
});
