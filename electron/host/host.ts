/** Builds Lathe's parts once, and answers the protocol for whichever face holds it. */
import { z } from 'zod';
import { errorCode, LatheError } from '../../shared/errors.ts';
import type { AppNotice } from '../../shared/protocol/app.ts';
import {
  calls,
  type Client,
  type Events,
  type Method,
  type Params,
  type Result,
} from '../../shared/protocol/index.ts';
import { resolveHome } from '../config/home.ts';
import { loadSettings, type Settings } from '../config/settings.ts';
import { recoverWrites } from '../safety/changes/write-steps.ts';
import { createShellEnvironment } from '../shell/environment.ts';
import { createTerminals } from '../shell/terminals.ts';
import { openStore } from '../store/store.ts';
import { createApprovals } from './approvals.ts';
import { createEventLog, type EventLog } from './events.ts';
import { createHandlers } from './handlers/index.ts';
import { importWhenTrusted } from './imports/when-trusted.ts';
import { createKeys } from './models/keys.ts';
import type { ToolAccess } from './outside-callers.ts';
import { createProject } from './project.ts';
import type { AppServices, Cleanup, HostServices, Project } from './services.ts';
import { createToolAccess } from './tool-access.ts';

export interface HostOptions extends Partial<
  Pick<AppServices, 'extraFolders' | 'customTools' | 'loadServing'>
> {
  env?: NodeJS.ProcessEnv;
  home?: string;
  /** Settings from the command line. */
  flags?: Partial<Settings>;
  /** False when nobody can answer an approval, as in a script. */
  attended?: boolean;
}

export interface Host {
  /** The in-process transport. */
  client: Client;
  events: EventLog;
  tools: ToolAccess;
  /** Validates a call from outside and answers it. Fails only with a `LatheError`. */
  dispatch(this: void, method: string, params: unknown, signal: AbortSignal): Promise<unknown>;
  close(this: void): Promise<void>;
}

function createServices(options: HostOptions, cleanups: Cleanup[]): HostServices {
  const env = options.env ?? process.env;
  const home = options.home ?? resolveHome(env);
  const startNotices: AppNotice[] = [];
  const warn = (text: string): void => void startNotices.push({ level: 'warning', text });
  const store = openStore(home, warn);
  recoverWrites(store, warn);
  const events = createEventLog();
  const shellEnvironment = createShellEnvironment(env);
  const terminals = createTerminals({
    environment: shellEnvironment,
    onOpen: (terminal) => events.emit('terminals/opened', { terminal }),
    onData: (terminalId, data) => events.emit('terminals/data', { terminalId, data }),
    onExit: (terminalId, exitCode) => events.emit('terminals/exited', { terminalId, exitCode }),
  });
  cleanups.push(terminals.closeAll);
  const app: AppServices = {
    env,
    home,
    flags: options.flags ?? {},
    store,
    events,
    startNotices,
    extraFolders: options.extraFolders ?? [],
    customTools: options.customTools ?? [],
    loadServing: options.loadServing,
    approvals: createApprovals(events.emit, options.attended ?? true),
    keys: createKeys(env),
    modelMemory: { statedWindows: new Map() },
    shellEnvironment,
    terminals,
    onClose: (cleanup) => void cleanups.push(cleanup),
  };

  let current: Project | undefined;
  return {
    ...app,
    currentProject: () => current,
    settings: () => current?.settings() ?? loadSettings(app),
    project() {
      if (!current)
        throw new LatheError('No project is open. Drop a folder on the window, or choose one.', {
          code: 'no-project',
        });
      return current;
    },
    async openProject(folder) {
      if (current?.workspace.root === folder) return current;
      const [previous, opened] = [current, createProject(folder, app)];
      current = opened;
      await previous?.close();
      await importWhenTrusted(opened, app);
      return opened;
    },
  };
}

export async function createHost(options: HostOptions = {}): Promise<Host> {
  const cleanups: Cleanup[] = [];
  const services = createServices(options, cleanups);
  const { events, store } = services;
  const handlers = createHandlers(services, (...given) => client.call(...given));

  async function dispatch(method: string, params: unknown, signal: AbortSignal): Promise<unknown> {
    if (!Object.hasOwn(calls, method))
      throw new LatheError(`There is no call "${method}".`, { code: 'bad-call' });
    const parsed = calls[method as Method].params.safeParse(params);
    if (!parsed.success)
      throw new LatheError(`${method}: ${z.prettifyError(parsed.error)}`, { code: 'bad-call' });
    try {
      return await handlers[method as Method](parsed.data as never, signal);
    } catch (error) {
      throw error instanceof LatheError
        ? error
        : new LatheError(store.explain(error), { code: errorCode(error), cause: error });
    }
  }

  const client: Client = {
    call: <Name extends Method>(method: Name, params: Params<Name>, signal = new AbortController().signal) =>
      dispatch(method, params, signal) as Promise<Result<Name>>,
    on: (name, listener) =>
      events.subscribe((event) => {
        if (event.name === name) listener(event.payload as Events[typeof name], event.number);
      }),
  };

  async function shutDown(): Promise<void> {
    await services.currentProject()?.close();
    await Promise.allSettled(cleanups.map(async (cleanup) => cleanup()));
    store.close();
  }
  let closing: Promise<void> | undefined;
  return {
    client,
    events,
    tools: createToolAccess(services),
    dispatch,
    close: () => (closing ??= shutDown()),
  };
}
