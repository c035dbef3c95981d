/** One outside server: started on first use, shared by every session, and started again after it ends. */
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { LatheError } from '../../../shared/errors.ts';
import type { Connection } from '../../../shared/protocol/connections.ts';
import { untilAborted } from '../../../shared/waiting.ts';
import type { Environment } from '../../shell/environment.ts';
import { keepCatalogue, recallCatalogue, type Catalogue } from './catalogue.ts';
import { openGrantStore } from './grants.ts';
import type { ServerConfig } from './server-config.ts';
import { createAuthProvider } from './sign-in.ts';
import { describeFailure, openHttp, openStdio, statusOf, type Link } from './transports.ts';

const MAX_PAGES = 50;
/** A search does not wait again for a server that has just failed. A call always tries. */
const RETRY_MS = 60_000;

type Status = Pick<Connection, 'state' | 'problem'>;

export interface ServerSurroundings {
  home: string;
  /** What a program inherits. */
  env: Environment;
  onChange(this: void): void;
}

export interface OutsideServer {
  name: string;
  config: ServerConfig;
  status(this: void): Status;
  /** What it is known to offer. */
  recall(this: void): Catalogue | undefined;
  /** Starts it only if that is not known. */
  describe(this: void): Promise<Catalogue>;
  start(this: void): Promise<Catalogue>;
  request<Answer>(
    this: void,
    send: (client: Client, options: RequestOptions) => Promise<Answer>,
    signal: AbortSignal,
  ): Promise<Answer>;
  stop(this: void): Promise<void>;
  /** Stops it for good: a call that was waiting for approval does not start it again. */
  retire(this: void): Promise<void>;
}

async function readCatalogue(client: Client, signal: AbortSignal): Promise<Catalogue> {
  const offered = client.getServerCapabilities();
  const tools: Catalogue['tools'] = [];
  let cursor: string | undefined;
  for (let page = 0; offered?.tools && page < MAX_PAGES && (page === 0 || cursor); page++) {
    const listed = await client.listTools({ cursor }, { signal });
    for (const { name, title, description, inputSchema, annotations } of listed.tools) {
      const isReadOnly = annotations?.readOnlyHint === true;
      tools.push({ name, description: description ?? title ?? '', inputSchema, isReadOnly });
    }
    cursor = listed.nextCursor;
  }
  return { tools, hasResources: offered?.resources !== undefined };
}

async function open(
  config: ServerConfig,
  { home, env }: ServerSurroundings,
  signal: AbortSignal,
): Promise<Link> {
  if ('command' in config) return openStdio(config, env, signal);
  const store = openGrantStore(home, config.url);
  const grant = await store.read();
  return openHttp(config, grant && createAuthProvider(config, grant, store), signal);
}

function explain(name: string, config: ServerConfig, error: unknown): Status {
  if (statusOf(error) !== 401)
    return { state: 'failed', problem: error instanceof LatheError ? error.message : describeFailure(error) };
  if ('headers' in config && Object.keys(config.headers).some((key) => /^authorization$/i.test(key)))
    return { state: 'failed', problem: 'It refused the Authorization header (HTTP 401).' };
  return { state: 'needs-sign-in', problem: `Sign in from Settings, or with \`lathe mcp login ${name}\`.` };
}

export function createServer(
  name: string,
  config: ServerConfig,
  surroundings: ServerSurroundings,
): OutsideServer {
  const { home, onChange } = surroundings;
  const key = JSON.stringify(config);
  let catalogue = recallCatalogue(home, key);
  let status: Status = { state: 'idle' };
  let changedAt = 0;
  let isRetired = false;
  let run: { ready: Promise<{ link: Link; offered: Catalogue }>; stopping: AbortController } | undefined;

  function report(next: Status): void {
    [status, changedAt] = [next, Date.now()];
    onChange();
  }
  const fail = (problem = status.problem): LatheError =>
    new LatheError(`The MCP server "${name}" is not available. ${problem}`, { code: 'mcp' });

  async function refresh({ client }: Link, signal: AbortSignal): Promise<Catalogue> {
    catalogue = await readCatalogue(client, signal);
    keepCatalogue(home, key, catalogue);
    return catalogue;
  }

  async function launch(signal: AbortSignal): Promise<{ link: Link; offered: Catalogue }> {
    let link: Link | undefined;
    try {
      const opened = (link = await open(config, surroundings, signal));
      opened.client.setNotificationHandler(ToolListChangedNotificationSchema, () =>
        refresh(opened, signal).then(onChange, () => {}),
      );
      const offered = await refresh(opened, signal);
      opened.client.onclose = () => {
        if (signal.aborted) return;
        run = undefined;
        report({ state: 'failed', problem: opened.explainEnd() ?? 'The connection was closed.' });
      };
      report({ state: 'running' });
      return { link, offered };
    } catch (error) {
      const end = link?.explainEnd();
      await link?.close();
      if (signal.aborted) throw fail('It was stopped.');
      run = undefined;
      report(end ? { state: 'failed', problem: end } : explain(name, config, error));
      throw fail();
    }
  }

  function connect(): NonNullable<typeof run>['ready'] {
    if (isRetired) throw fail('Its settings have changed.');
    if (run) return run.ready;
    const stopping = new AbortController();
    run = { stopping, ready: launch(stopping.signal) };
    report({ state: 'starting' });
    return run.ready;
  }

  async function stop(next: Status = { state: 'idle' }): Promise<void> {
    const ending = run;
    run = undefined;
    ending?.stopping.abort();
    report(next);
    await (await ending?.ready.catch(() => undefined))?.link.close();
  }

  const start = async (): Promise<Catalogue> => connect().then(({ offered }) => catalogue ?? offered);

  async function request<Answer>(
    send: (client: Client, options: RequestOptions) => Promise<Answer>,
    signal: AbortSignal,
    mayRetry = true,
  ): Promise<Answer> {
    const ready = connect();
    const { link } = await untilAborted(ready, signal);
    try {
      const timeout = config.timeoutSeconds * 1000;
      return await send(link.client, { signal, timeout, resetTimeoutOnProgress: true });
    } catch (error) {
      const end = link.explainEnd();
      const unknown = 'What the call did is not known. The server starts again at the next call.';
      if (end) throw new LatheError(`The MCP server "${name}" stopped during the call. ${end}\n${unknown}`);
      if (signal.aborted || (statusOf(error) === undefined && !(error instanceof TypeError)))
        throw new LatheError(describeFailure(error), { cause: error });
      const failure = explain(name, config, error);
      if (run?.ready === ready) await stop(failure);
      // A server that has forgotten the session did nothing, so only then is a call sent again.
      if (mayRetry && [400, 404].includes(statusOf(error) ?? 0)) return request(send, signal, false);
      throw fail(failure.problem);
    }
  }

  return {
    name,
    config,
    start,
    request,
    stop: () => stop(),
    retire() {
      isRetired = true;
      return stop();
    },
    status: () => status,
    recall: () => catalogue,
    async describe() {
      if (catalogue) return catalogue;
      if (status.problem && Date.now() - changedAt < RETRY_MS) throw fail();
      return start();
    },
  };
}
