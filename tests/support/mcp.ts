import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { SERVER_NAMES } from '../../shared/protocol/serving.ts';
import { CLI, makeCli } from './cli.ts';
import { makeFolder } from './folders.ts';

export const FREE_PORTS = Object.fromEntries(SERVER_NAMES.map((name) => [name, 0]));

async function connect(transport) {
  const client = new Client({ name: 'test', version: '0' });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = async (name, input = {}, options?) =>
    (await client.callTool({ name, arguments: input }, options)).structuredContent;
  const listNames = async () => (await client.listTools()).tools.map((tool) => tool.name);
  return { client, call, listNames };
}

/** A client that shares no code with the server's SDK, talking to a program over stdio. */
export function connectProgram(command: string, args: string[], cwd: string, env) {
  return connect(new StdioClientTransport({ command, args, cwd, env, stderr: 'ignore' }));
}

export function connectStdio(lathe: ReturnType<typeof makeCli>, root: string, ...args: string[]) {
  return connectProgram(process.execPath, [CLI, 'mcp', ...args], root, lathe.env);
}

export function connectHttp(url: string, token?: string) {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  return connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
}

/** The `lathe` command with servers on free ports, which are stopped when the test ends. */
export function makeServingCli(root: string, settings = {}) {
  const home = makeFolder({ 'config.json': JSON.stringify({ mcpPorts: FREE_PORTS, ...settings }) });
  const lathe = makeCli(root, { LATHE_HOME: home });
  onTestFinished(async () => {
    await lathe('mcp', 'stop');
  });
  return lathe;
}

export async function startServers(root: string, args: string[] = [], settings = {}) {
  const lathe = makeServingCli(root, settings);
  const started = await lathe('mcp', 'start', '--json', ...args);
  if (started.code !== 0) throw new Error(started.stderr);
  const urls = Object.fromEntries(started.json().servers.map(({ name, url }) => [name, url]));
  return { lathe, urls, token: (await lathe('mcp', 'token')).stdout.trim() };
}
