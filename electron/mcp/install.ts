/** Registers Lathe in another agent's settings for this project. */
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import { z } from 'zod';
import { SERVER_NAMES, SERVER_PORTS } from '../../shared/protocol/serving.ts';
import { installPath } from '../config/install.ts';
import { readJsonFile } from '../config/json-file.ts';
import type { Settings } from '../config/settings.ts';
import { rewriteText } from '../files/text.ts';
import { resolveRealPath } from '../files/workspace.ts';
import { writeFileSafely } from '../files/write.ts';

/** Each client's file, the key of its servers, and how it spells the project's folder and a variable. */
const CLIENTS = {
  vscode: {
    file: '.vscode/mcp.json',
    key: 'servers',
    folder: '${workspaceFolder}',
    token: '${env:LATHE_MCP_TOKEN}',
  },
  claude: { file: '.mcp.json', key: 'mcpServers', folder: undefined, token: '${LATHE_MCP_TOKEN}' },
  cursor: {
    file: '.cursor/mcp.json',
    key: 'mcpServers',
    folder: '${workspaceFolder}',
    token: '${env:LATHE_MCP_TOKEN}',
  },
};
const AGENT_FILE = '.github/agents/lathe.agent.md';

export type ClientName = keyof typeof CLIENTS;

export interface Installation {
  root: string;
  /** With settings, the HTTP servers are registered; without, one server over stdio. */
  http?: Settings;
  readOnly: boolean;
}

function describeEntries(
  client: (typeof CLIENTS)[ClientName],
  { root, http, readOnly }: Installation,
): Record<string, object> {
  if (http) {
    const headers = { Authorization: `Bearer ${client.token}` };
    return Object.fromEntries(
      SERVER_NAMES.map((name) => [
        `lathe-${name}`,
        {
          type: 'http',
          url: `http://${http.mcpHost}:${http.mcpPorts[name] ?? SERVER_PORTS[name]}/mcp`,
          headers,
        },
      ]),
    );
  }
  // By full path, since a program started from a dock or a menu lacks the shell's PATH.
  const args = [
    installPath('dist', 'cli.js'),
    'mcp',
    '--project',
    client.folder ?? root,
    ...(readOnly ? ['--read-only'] : []),
  ];
  const env = {
    ...(process.versions.electron && { ELECTRON_RUN_AS_NODE: '1' }),
    ...(process.env.LATHE_HOME && { LATHE_HOME: process.env.LATHE_HOME }),
  };
  return {
    lathe: { type: 'stdio', command: process.execPath, args, ...(Object.keys(env).length > 0 && { env }) },
  };
}

function write(file: string, bytes: Buffer): void {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSafely(resolveRealPath(file), bytes);
}

/** Comments, other entries, the encoding and the line ends all stay. */
function mergeEntries(file: string, key: string, entries: Record<string, object>): void {
  const existing = readJsonFile([file], z.looseObject({ [key]: z.looseObject({}).optional() }));
  let text = existing?.text ?? '';
  if (!/^\s*\{/m.test(text) && Object.keys(existing?.value ?? {}).length === 0)
    text = `${text.trim() && `${text.trim()}\n`}{}\n`;
  const indent = /^([ \t]+)"/m.exec(text)?.[1] ?? '  ';
  const formattingOptions = { insertSpaces: indent !== '\t', tabSize: indent.length, eol: '\n' };
  for (const [name, entry] of Object.entries(entries)) {
    // In first place: an entry added last would come between the one before it and that one's comment.
    text = applyEdits(
      text,
      modify(text, [key, name], entry, { formattingOptions, getInsertionIndex: () => 0 }),
    );
  }
  write(file, rewriteText(existing ? readFileSync(file) : null, text));
}

/** Returns the files written, from the project. An agent file that is there already is left as it is. */
export function installInClient(name: ClientName, installation: Installation): string[] {
  const client = CLIENTS[name];
  const entries = describeEntries(client, installation);
  mergeEntries(path.join(installation.root, client.file), client.key, entries);
  const agentFile = path.join(installation.root, AGENT_FILE);
  if (name !== 'vscode' || existsSync(agentFile)) return [client.file];
  const tools = JSON.stringify(Object.keys(entries).map((server) => `${server}/*`));
  const template = readFileSync(installPath('resources', 'prompts', 'vscode-agent.md'), 'utf8');
  write(agentFile, Buffer.from(template.replace('tools: []', `tools: ${tools}`)));
  return [client.file, AGENT_FILE];
}
