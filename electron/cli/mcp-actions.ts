/** What `lathe mcp` and its subcommands do. */
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { describeError, LatheError } from '../../shared/errors.ts';
import type { ServingStatus } from '../../shared/protocol/serving.ts';
import { resolveHome } from '../config/home.ts';
import { installPath } from '../config/install.ts';
import { readRunning, readStatus, readToken, type ServingOptions, stopRunning } from '../mcp/control.ts';
import { type ClientName, installInClient } from '../mcp/install.ts';
import { parseServerNames } from '../mcp/views.ts';
import { print, printJson, printTable, report } from './output.ts';
import { withHost } from './with-project.ts';

export interface McpFlags {
  project?: string;
  allow?: string[];
  readOnly?: boolean;
  token?: boolean;
  foreground?: boolean;
  http?: boolean;
  user?: boolean;
  json?: boolean;
}

const home = (): string => resolveHome(process.env);

function toOptions(servers: string[], flags: McpFlags, commands?: string[]): ServingOptions {
  return {
    servers: parseServerNames(servers, commands),
    readOnly: flags.readOnly ?? false,
    needsToken: flags.token ?? true,
    folders: (flags.allow ?? []).map((folder) => realpathSync.native(folder)),
  };
}

export async function serveOverStdio(servers: string[], flags: McpFlags, commands: string[]): Promise<void> {
  const options = toOptions(servers, flags, commands);
  if (process.stdin.isTTY)
    report(
      'Serving MCP on standard input, for a client to start. `lathe mcp --help` lists the other commands.',
    );
  const { serveStdio } = await import('../mcp/stdio.ts');
  await withHost({ attended: false, extraFolders: options.folders }, flags.project, ({ tools }, signal) =>
    serveStdio(tools, options, signal),
  );
}

function printStatus(status: ServingStatus | null, flags: McpFlags): void {
  if (flags.json) return printJson({ running: status !== null, ...status });
  if (!status) return print('The MCP servers are not running. `lathe mcp start` starts them.');
  print(`Running for ${status.project}${status.readOnly ? ', read-only' : ''} (process ${status.pid})`);
  printTable([
    ['Server', 'Address', 'Calls', 'Errors', 'Cache hits', 'Clients'],
    ...status.servers.map(({ name, url, calls, errors, cacheHits, clients }) => [
      name,
      url,
      ...[calls, errors, cacheHits, clients].map(String),
    ]),
  ]);
  if (status.needsToken)
    report('Clients send "Authorization: Bearer TOKEN". `lathe mcp token` prints the token.');
}

/** When `runInBackground` started this process, it is told how the start went. */
async function runInForeground(options: ServingOptions, flags: McpFlags): Promise<void> {
  const tellParent = (message: object): unknown =>
    process.connected && process.send?.(message, () => process.disconnect());
  try {
    const { startHttpServers } = await import('../mcp/http.ts');
    await withHost(
      { attended: false, extraFolders: options.folders },
      flags.project,
      async ({ tools }, signal) => {
        const servers = await startHttpServers(tools, options);
        printStatus(servers.status(), flags);
        tellParent({});
        await Promise.race([servers.closed, signal.aborted || once(signal, 'abort')]);
        await servers.close();
      },
    );
  } catch (error) {
    tellParent({ failure: describeError(error) });
    throw error;
  }
}

async function runInBackground(options: ServingOptions, flags: McpFlags): Promise<void> {
  const logFile = path.join(home(), 'mcp.log');
  mkdirSync(home(), { recursive: true, mode: 0o700 });
  const log = openSync(logFile, 'w', 0o600);
  const args = [
    ...options.servers,
    `--project=${path.resolve(flags.project ?? '.')}`,
    ...options.folders.flatMap((folder) => ['--allow', folder]),
    ...(options.readOnly ? ['--read-only'] : []),
    ...(options.needsToken ? [] : ['--no-token']),
  ];
  const child = fork(installPath('dist', 'cli.js'), ['mcp', 'start', '--foreground', ...args], {
    detached: true,
    stdio: ['ignore', log, log, 'ipc'],
  });
  closeSync(log);
  const failure = await new Promise<string | undefined>((resolve) => {
    child.once('message', (message: { failure?: string }) => resolve(message.failure));
    child.once('disconnect', () => resolve(`The MCP servers ended as they started. See ${logFile}.`));
  });
  child.unref();
  if (failure) throw new LatheError(failure);
  printStatus(await readStatus(home()), flags);
}

const launch = (options: ServingOptions, flags: McpFlags): Promise<void> =>
  (flags.foreground ? runInForeground : runInBackground)(options, flags);

export async function start(servers: string[], flags: McpFlags): Promise<void> {
  const options = toOptions(servers, flags);
  const running = flags.foreground ? null : await readStatus(home());
  const isSame =
    running?.project === realpathSync.native(flags.project ?? '.') &&
    JSON.stringify(readRunning(home())?.options) === JSON.stringify(options);
  return isSame ? printStatus(running, flags) : launch(options, flags);
}

export async function restart(servers: string[], flags: McpFlags): Promise<void> {
  const given = toOptions(servers, flags);
  const isBare = servers.length === 0 && !flags.allow && !flags.readOnly && given.needsToken;
  const options = (isBare && readRunning(home())?.options) || given;
  await stopRunning(home());
  await launch(options, flags);
}

export async function stop(): Promise<void> {
  print((await stopRunning(home())) ? 'The MCP servers have stopped.' : 'The MCP servers were not running.');
}

export async function showStatus(flags: McpFlags): Promise<void> {
  const status = await readStatus(home());
  printStatus(status, flags);
  if (!status) process.exitCode = 1;
}

export function printToken(): void {
  print(readToken(home()));
}

export async function install(client: ClientName, { http, user, readOnly = false }: McpFlags): Promise<void> {
  if (http && readOnly) throw new LatheError('For the HTTP servers, give --read-only to `lathe mcp start`.');
  const written = await withHost({ attended: false }, undefined, async ({ tools }) =>
    installInClient(client, {
      root: user ? undefined : process.cwd(),
      http: http ? tools.settings() : undefined,
      readOnly,
    }),
  );
  for (const file of written) print(`Wrote ${file}`);
  if (http) report('Start the client with LATHE_MCP_TOKEN set to what `lathe mcp token` prints.');
}
