/** Finding, asking and stopping the HTTP servers from another process. They are never stopped by process id. */
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { z } from 'zod';
import { LatheError } from '../../shared/errors.ts';
import { SERVER_NAMES, type ServingStatus } from '../../shared/protocol/serving.ts';
import { writeFileSafely } from '../files/write.ts';
import { isAlive, THIS_PROCESS } from '../store/owner.ts';

const ANSWER_MILLISECONDS = 10_000;
const POLL_MILLISECONDS = 50;

const servingOptions = z.object({
  servers: z.array(z.enum(SERVER_NAMES)),
  readOnly: z.boolean(),
  needsToken: z.boolean(),
  /** Real paths that clients may reach beside the project. */
  folders: z.array(z.string()),
});
const runningRecord = z.object({
  owner: z.string(),
  pid: z.number(),
  url: z.string(),
  options: servingOptions,
});

export type ServingOptions = z.output<typeof servingOptions>;

const recordFile = (home: string): string => path.join(home, 'mcp-running.json');

/** A server that listens on every address is reached at loopback. */
export function toEndpoint(host: string, port: number): string {
  const reached = { '0.0.0.0': '127.0.0.1', '::': '::1' }[host] ?? host;
  return `http://${isIPv6(reached) ? `[${reached}]` : reached}:${port}/mcp`;
}

/** Made once and kept, so that a client which was given it goes on working. */
export function readToken(home: string): string {
  const file = path.join(home, 'mcp-token');
  const kept = existsSync(file) ? readFileSync(file, 'utf8').trim() : '';
  if (kept) return kept;
  const token = randomBytes(32).toString('base64url');
  mkdirSync(home, { recursive: true, mode: 0o700 });
  writeFileSafely(file, Buffer.from(token), 0o600);
  return token;
}

/** Undefined when there is no record, or its process has ended. */
export function readRunning(home: string): z.output<typeof runningRecord> | undefined {
  try {
    const record = runningRecord.parse(JSON.parse(readFileSync(recordFile(home), 'utf8')));
    return isAlive(record.owner) ? record : undefined;
  } catch {
    return undefined;
  }
}

export function recordRunning(home: string, { pid, servers }: ServingStatus, options: ServingOptions): void {
  const record = { owner: THIS_PROCESS, pid, url: servers[0]?.url, options };
  writeFileSafely(recordFile(home), Buffer.from(JSON.stringify(record)), 0o600);
}

export function forgetRunning(home: string): void {
  if (readRunning(home)?.owner === THIS_PROCESS) rmSync(recordFile(home), { force: true });
}

async function ask(home: string, method: string, route: string): Promise<unknown> {
  const record = readRunning(home);
  if (!record) return null;
  try {
    const headers = { authorization: `Bearer ${readToken(home)}` };
    const response = await fetch(new URL(route, record.url), {
      method,
      headers,
      signal: AbortSignal.timeout(ANSWER_MILLISECONDS),
    });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return await response.json();
  } catch (cause) {
    throw new LatheError(
      `The MCP servers (process ${record.pid}) do not answer at ${record.url}. End that process.`,
      { cause },
    );
  }
}

export async function readStatus(home: string): Promise<ServingStatus | null> {
  return (await ask(home, 'GET', '/status')) as ServingStatus | null;
}

/** Resolves once their ports are free. False when they were not running. */
export async function stopRunning(home: string): Promise<boolean> {
  if (!(await ask(home, 'POST', '/stop'))) return false;
  for (let waited = 0; readRunning(home); waited += POLL_MILLISECONDS) {
    if (waited > ANSWER_MILLISECONDS)
      throw new LatheError('The MCP servers were asked to stop, and have not yet.');
    await delay(POLL_MILLISECONDS);
  }
  return true;
}
