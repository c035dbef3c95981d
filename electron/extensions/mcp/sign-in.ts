/** OAuth for HTTP servers: the authorization code flow with PKCE, answered on a loopback port. */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { UnauthorizedError, type OAuthClientProvider } from '@modelcontextprotocol/sdk/client/auth.js';
import { LatheError } from '../../../shared/errors.ts';
import type { Grant, GrantStore } from './grants.ts';
import type { HttpServer } from './server-config.ts';
import { connectOver, createHttpTransport } from './transports.ts';

const PATIENCE_MS = 5 * 60_000;

/** It renews tokens by itself. A sign-in is only ever begun by the user, through `signIn`. */
export function createAuthProvider(
  { oauth }: HttpServer,
  grant: Grant,
  store: GrantStore,
): OAuthClientProvider {
  let verifier = '';
  const given = oauth.clientId ? { client_id: oauth.clientId, client_secret: oauth.clientSecret } : undefined;
  return {
    redirectUrl: grant.redirectUrl,
    clientMetadata: {
      client_name: 'Lathe',
      redirect_uris: [grant.redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: oauth.clientSecret ? 'client_secret_post' : 'none',
      scope: oauth.scopes,
    },
    clientInformation: () => grant.client ?? given,
    saveClientInformation: (client) => void (grant.client = client),
    tokens: () => grant.tokens,
    async saveTokens(tokens) {
      grant.tokens = tokens;
      await store.save(grant);
    },
    async invalidateCredentials(scope) {
      if (scope === 'verifier' || scope === 'discovery') return;
      // Another Lathe may have renewed them first, which spends the refresh token that this one holds.
      const saved = (await store.read())?.tokens;
      grant.tokens = saved?.refresh_token === grant.tokens?.refresh_token ? undefined : saved;
      if (scope !== 'tokens') grant.client = undefined;
    },
    saveCodeVerifier: (value) => void (verifier = value),
    codeVerifier: () => verifier,
    redirectToAuthorization: () => {},
  };
}

function awaitCode(listener: Server, state: string, signal: AbortSignal): Promise<string> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(new LatheError('The sign-in was not completed.'));
    if (signal.aborted) giveUp();
    signal.addEventListener('abort', giveUp);
    listener.on('request', (request, response) => {
      const query = URL.parse(request.url ?? '', 'http://localhost')?.searchParams;
      const headers = { 'content-type': 'text/plain; charset=utf-8', connection: 'close' };
      if (query?.get('state') !== state)
        return void response.writeHead(400, headers).end('This is not the sign-in that Lathe began.');
      const code = query.get('code');
      const refusal = `The sign-in was refused: ${query.get('error_description') ?? query.get('error')}`;
      response.writeHead(200, headers).end(code ? 'You can close this page and go back to Lathe.' : refusal);
      if (code) resolve(code);
      else reject(new LatheError(refusal));
    });
  });
}

/** Resolves once the user has signed in at the address given to `show`, and the grant is saved. */
export async function signIn(
  server: HttpServer,
  store: GrantStore,
  show: (url: string) => void,
  cancelled: AbortSignal,
): Promise<void> {
  const signal = AbortSignal.any([cancelled, AbortSignal.timeout(PATIENCE_MS)]);
  const listener = createServer().listen(server.oauth.callbackPort ?? 0, '127.0.0.1');
  try {
    await once(listener, 'listening');
    const redirectUrl = `http://127.0.0.1:${(listener.address() as AddressInfo).port}/callback`;
    const state = randomUUID();
    let page: URL | undefined;
    const transport = createHttpTransport(server, {
      ...createAuthProvider(server, { redirectUrl }, store),
      state: () => state,
      redirectToAuthorization: (url) => void (page = url),
    });
    // The server's refusal says where to sign in.
    await connectOver(transport, signal).then(
      (client) => client.close(),
      (error: unknown) => {
        if (!(error instanceof UnauthorizedError)) throw error;
      },
    );
    if (!page) throw new LatheError('This server does not ask for a sign-in.');
    if (!/^https?:$/.test(page.protocol))
      throw new LatheError("The server's sign-in page is not on the web.");
    const code = awaitCode(listener, state, signal);
    show(page.href);
    await transport.finishAuth(await code);
  } finally {
    listener.close();
    listener.closeIdleConnections();
  }
}
