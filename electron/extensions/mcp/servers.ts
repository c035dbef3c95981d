/** A project's outside servers, kept in step with the files that name them. */
import { describeError, LatheError } from '../../../shared/errors.ts';
import { suggestNames } from '../../../shared/near-matches.ts';
import type { Connection } from '../../../shared/protocol/connections.ts';
import { untilAborted, waitAtMost } from '../../../shared/waiting.ts';
import { isLatheItself, toServerId, type ServerEntry } from '../../config/server-files.ts';
import { OUTSIDE_PREFIX, type Tool, type ToolContext } from '../../contracts/tool.ts';
import { withoutKeys, type Environment } from '../../shell/environment.ts';
import type { RegisteredTool } from '../../tools/registry.ts';
import type { Catalogue } from './catalogue.ts';
import { openGrantStore } from './grants.ts';
import { describeTarget, parseServer, resolveServer } from './server-config.ts';
import type { HttpServer, ServerConfig } from './server-config.ts';
import { createServer, type OutsideServer } from './server.ts';
import { signIn } from './sign-in.ts';
import { defineOutsideTools } from './tools.ts';
import { describeFailure } from './transports.ts';

const SEARCH_PATIENCE_MS = 20_000;

export interface ServerSources {
  home: string;
  root: string;
  listEntries(this: void): ServerEntry[];
  environment(this: void): Promise<Environment>;
  keyVariables(this: void): readonly string[];
  onChange(this: void): void;
}

export interface OutsideServers {
  getTool(this: void, name: string, signal?: AbortSignal): Promise<Tool>;
  listTools(this: void, context: Pick<ToolContext, 'warn' | 'signal'>): Promise<RegisteredTool[]>;
  list(this: void, start: boolean, signal: AbortSignal): Promise<Connection[]>;
  /** Stops those that are no longer named, or no longer trusted. */
  update(this: void): Promise<unknown>;
  restart(this: void, name: string): Promise<void>;
  signIn(this: void, name: string, show: (url: string) => void, signal: AbortSignal): Promise<void>;
  signOut(this: void, name: string): Promise<void>;
  close(this: void): Promise<void>;
}

type Judged = Omit<Connection, 'tools' | 'isSignedIn'> & { config?: ServerConfig };
type Slot = Judged & { server?: OutsideServer };

function judge(entry: ServerEntry, root: string, env: Environment): Judged {
  const found = { name: entry.name, source: entry.file, target: '' };
  if (entry.fault) return { ...found, state: 'failed', problem: entry.fault };
  try {
    const written = parseServer(entry.config);
    found.target = describeTarget(written);
    if (written.disabled) return { ...found, state: 'skipped', problem: 'It is turned off.' };
    if (isLatheItself(entry)) return { ...found, state: 'skipped', problem: 'It is Lathe itself.' };
    if (entry.isUntrusted)
      return { ...found, state: 'untrusted', problem: 'Trust the project first, as with `lathe trust`.' };
    return { ...found, state: 'idle', config: resolveServer(written, root, env) };
  } catch (error) {
    return { ...found, state: 'failed', problem: describeError(error) };
  }
}

function present({ config, server, ...slot }: Slot, home: string): Connection {
  const catalogue = server?.recall();
  const tools = server && catalogue && defineOutsideTools(server, catalogue);
  return {
    ...slot,
    ...server?.status(),
    tools: tools?.map(({ name, description }) => ({ name, description })),
    isSignedIn: config !== undefined && 'url' in config && openGrantStore(home, config.url).exists(),
  };
}

const describeAbsence = ({ name, problem }: Slot): string =>
  `The MCP server "${name}" is not available. ${problem}`;

export function createOutsideServers(sources: ServerSources): OutsideServers {
  const { home, root, onChange } = sources;
  const closing = new AbortController();
  const stopping = new Set<Promise<void>>();
  let servers = new Map<string, OutsideServer>();

  function keepOnly(kept: typeof servers): void {
    const dropped = [...servers].filter(([key]) => !kept.has(key));
    servers = kept;
    for (const [, server] of dropped) {
      const stopped: Promise<void> = server.retire().finally(() => stopping.delete(stopped));
      stopping.add(stopped);
    }
  }

  async function update(): Promise<Slot[]> {
    const variables = await sources.environment();
    if (closing.signal.aborted) throw new LatheError('The project was closed.');
    const env = withoutKeys(variables, sources.keyVariables());
    const kept: typeof servers = new Map();
    const slots = sources.listEntries().map((entry): Slot => {
      const judged = judge(entry, root, variables);
      if (!judged.config) return judged;
      const key = JSON.stringify([judged.name, judged.config]);
      const server = servers.get(key) ?? createServer(judged.name, judged.config, { home, env, onChange });
      kept.set(key, server);
      return { ...judged, server };
    });
    keepOnly(kept);
    return slots;
  }

  async function find(name: string): Promise<OutsideServer> {
    const slots = await update();
    const slot = slots.find((candidate) => toServerId(candidate.name) === toServerId(name));
    if (slot?.server) return slot.server;
    if (slot) throw new LatheError(describeAbsence(slot), { code: 'mcp' });
    const names = slots.map((other) => other.name);
    throw new LatheError(`There is no MCP server "${name}".${suggestNames(name, names)}`, {
      code: 'no-tool',
    });
  }

  async function findHttp(name: string): Promise<[OutsideServer, HttpServer]> {
    const server = await find(name);
    if ('url' in server.config) return [server, server.config];
    throw new LatheError(`"${name}" is a program, and only a server with a "url" has a sign-in.`);
  }

  return {
    update,
    async getTool(name, signal = closing.signal) {
      const server = await find(name.slice(OUTSIDE_PREFIX.length).split('__')[0] ?? '');
      const listFrom = (catalogue?: Catalogue): Tool[] =>
        catalogue ? defineOutsideTools(server, catalogue) : [];
      let tools = listFrom(server.recall());
      if (!tools.some((tool) => tool.name === name))
        tools = listFrom(await untilAborted(server.start(), signal));
      const found = tools.find((tool) => tool.name === name);
      if (found) return found;
      const names = tools.map((tool) => tool.name);
      throw new LatheError(`There is no tool named "${name}".${suggestNames(name, names)}`, {
        code: 'no-tool',
      });
    },
    async listTools({ warn, signal }) {
      const listed = (await update()).map(async ({ server, ...slot }) => {
        try {
          if (!server && slot.state !== 'skipped') warn(describeAbsence(slot));
          if (!server) return [];
          const catalogue = await waitAtMost(server.describe(), SEARCH_PATIENCE_MS, signal);
          if (catalogue)
            return defineOutsideTools(server, catalogue).map((tool) => ({ tool, family: 'mcp' }));
          warn(`The MCP server "${slot.name}" is still starting. Search again for its tools.`);
        } catch (error) {
          signal.throwIfAborted();
          warn(describeError(error));
        }
        return [];
      });
      return (await Promise.all(listed)).flat();
    },
    async list(start, signal) {
      const slots = await update();
      if (start)
        await untilAborted(Promise.allSettled(slots.map(async (slot) => slot.server?.start())), signal);
      return slots.map((slot) => present(slot, home));
    },
    async restart(name) {
      const server = await find(name);
      await server.stop();
      // Its status tells of a failure.
      await server.start().catch(() => {});
    },
    async signIn(name, show, signal) {
      const [server, config] = await findHttp(name);
      const cancelled = AbortSignal.any([signal, closing.signal]);
      await signIn(config, openGrantStore(home, config.url), show, cancelled).catch((cause: unknown) => {
        throw new LatheError(describeFailure(cause), { cause });
      });
      await server.stop();
      await server.start();
    },
    async signOut(name) {
      const [server, config] = await findHttp(name);
      await openGrantStore(home, config.url).delete();
      await server.stop();
    },
    async close() {
      closing.abort();
      keepOnly(new Map());
      await Promise.allSettled(stopping);
    },
  };
}
