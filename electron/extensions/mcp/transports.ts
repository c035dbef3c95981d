/** Opens a client of one server, over stdio or HTTP. */
import { UnauthorizedError, type OAuthClientProvider } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import {
  StreamableHTTPClientTransport,
  StreamableHTTPError,
} from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ReadBuffer, serializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import manifest from '../../../package.json' with { type: 'json' };
import { describeError, LatheError } from '../../../shared/errors.ts';
import { abbreviate } from '../../../shared/text.ts';
import { waitAtMost } from '../../../shared/waiting.ts';
import type { Environment } from '../../shell/environment.ts';
import { startHelper, type HelperProcess } from '../../shell/helper-process.ts';
import type { HttpServer, StdioServer } from './server-config.ts';

/** Long enough for `npx` to download a server. */
const START_TIMEOUT_MS = 60_000;
const PARTING_MS = 1000;

export interface Link {
  client: Client;
  /** Why the server went away, once it has. */
  explainEnd(this: void): string | undefined;
  close(this: void): Promise<void>;
}

const createClient = (): Client => new Client({ name: 'lathe', version: manifest.version });

export function statusOf(error: unknown): number | undefined {
  if (error instanceof UnauthorizedError) return 401;
  return error instanceof StreamableHTTPError ? error.code : undefined;
}

/** Node's `fetch` says only "fetch failed", and keeps the reason in `cause`. */
export function describeFailure(error: unknown): string {
  const cause = error instanceof TypeError && error.cause instanceof Error ? error.cause : undefined;
  if (cause) return `It cannot be reached (${cause.message || ('code' in cause && String(cause.code))}).`;
  const status = statusOf(error) ?? 0;
  return abbreviate(`${status > 0 ? `HTTP ${status}. ` : ''}${describeError(error)}`, 600);
}

/** The SDK's own ends only the process that it spawned, which under `npx` is not the server. */
function toTransport(helper: HelperProcess, onEnd: (reason: string) => void): Transport {
  const buffer = new ReadBuffer();
  function deliver(): void {
    for (;;) {
      try {
        const message = buffer.readMessage();
        if (!message) return;
        transport.onmessage?.(message);
      } catch {
        // Many servers log to standard output by mistake.
      }
    }
  }
  const transport: Transport = {
    async start() {
      helper.output.on('data', (chunk: Buffer) => {
        try {
          buffer.append(chunk);
          deliver();
        } catch {
          onEnd('It sent a message of over 10 MB.');
          void helper.stop();
        }
      });
      void helper.ended.then((reason) => {
        onEnd(reason);
        transport.onclose?.();
      });
    },
    send: async (message) => void helper.input.write(serializeMessage(message)),
    close: helper.stop,
  };
  return transport;
}

export async function openStdio(server: StdioServer, env: Environment, signal: AbortSignal): Promise<Link> {
  const helper = await startHelper([server.command, ...server.args], {
    cwd: server.cwd,
    env: { ...env, ...server.env },
  });
  let end: string | undefined;
  const client = createClient();
  try {
    const transport = toTransport(helper, (reason) => (end ??= reason));
    await client.connect(transport, { signal, timeout: START_TIMEOUT_MS });
  } catch (cause) {
    const reason = end ?? describeFailure(cause);
    await helper.stop();
    throw new LatheError(reason, { cause });
  }
  return { client, explainEnd: () => end, close: helper.stop };
}

export function createHttpTransport(
  { url, headers }: HttpServer,
  authProvider?: OAuthClientProvider,
): StreamableHTTPClientTransport {
  return new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers }, authProvider });
}

export async function connectOver(transport: Transport, signal: AbortSignal): Promise<Client> {
  const client = createClient();
  try {
    // The SDK's time limit begins only once the transport has started.
    const connecting = client.connect(transport).then(() => client);
    if (await waitAtMost(connecting, START_TIMEOUT_MS, signal)) return client;
    throw new LatheError('It did not answer in time.');
  } catch (error) {
    await transport.close();
    throw error;
  }
}

/** A server that refuses streamable HTTP is tried with the older HTTP and SSE, as the specification advises. */
export async function openHttp(
  server: HttpServer,
  authProvider: OAuthClientProvider | undefined,
  signal: AbortSignal,
): Promise<Link> {
  const transport = createHttpTransport(server, authProvider);
  const client = await connectOver(transport, signal).catch(async (error: unknown) => {
    if (![400, 404, 405].includes(statusOf(error) ?? 0)) throw error;
    const options = { requestInit: { headers: server.headers }, authProvider };
    return connectOver(new SSEClientTransport(new URL(server.url), options), signal).catch(() => {
      throw error;
    });
  });
  return {
    client,
    explainEnd: () => undefined,
    async close() {
      const timer = setTimeout(() => void client.close(), PARTING_MS);
      await transport.terminateSession().catch(() => {});
      clearTimeout(timer);
      await client.close();
    },
  };
}
