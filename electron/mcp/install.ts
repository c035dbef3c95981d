/** Registers Lathe in another agent's settings, for one project or for all of the user's. */
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import { z } from 'zod';
import { LatheError } from '../../shared/errors.ts';
import { SERVER_NAMES, SERVER_PORTS } from '../../shared/protocol/serving.ts';
import { resolveAppsFolder, resolveHome, resolveUserFolder } from '../config/home.ts';
import { installPath } from '../config/install.ts';
import { readJsonFile } from '../config/json-file.ts';
import type { Settings } from '../config/settings.ts';
import { rewriteText } from '../files/text.ts';
import { writeFileSafely } from '../files/write.ts';
import { toEndpoint } from './control.ts';

interface Files {
  servers: string;
  agent?: string;
}

interface Client {
  /** Of its servers, in its file. */
  key: string;
  /** How it spells the open folder. Without that, it starts its servers there. */
  folder?: string;
  /** How it spells the variable with the token. */
  token: string;
  projectFiles: Files;
  findUserFiles(env: NodeJS.ProcessEnv): Files;
}

const CLIENTS = {
  vscode: {
    key: 'servers',
    folder: '${workspaceFolder}',
    token: '${env:LATHE_MCP_TOKEN}',
    projectFiles: { servers: '.vscode/mcp.json', agent: '.github/agents/lathe.agent.md' },
    findUserFiles(env) {
      const profile = path.join(resolveAppsFolder(env), 'Code', 'User');
      return {
        servers: path.join(profile, 'mcp.json'),
        agent: path.join(profile, 'prompts', 'lathe.agent.md'),
      };
    },
  },
  claude: {
    key: 'mcpServers',
    token: '${LATHE_MCP_TOKEN}',
    projectFiles: { servers: '.mcp.json' },
    findUserFiles: (env) => ({
      servers: path.resolve(env.CLAUDE_CONFIG_DIR || resolveUserFolder(env), '.claude.json'),
    }),
  },
  cursor: {
    key: 'mcpServers',
    folder: '${workspaceFolder}',
    token: '${env:LATHE_MCP_TOKEN}',
    projectFiles: { servers: '.cursor/mcp.json' },
    findUserFiles: (env) => ({ servers: path.join(resolveUserFolder(env), '.cursor', 'mcp.json') }),
  },
} satisfies Record<string, Client>;

export type ClientName = keyof typeof CLIENTS;

export interface Installation {
  /** The project. Without one, Lathe goes into the user's own settings. */
  root?: string;
  /** With settings, the HTTP servers are registered; without, one server over stdio. */
  http?: Settings;
  readOnly: boolean;
}

function describeHttpEntries(client: Client, { mcpHost, mcpPorts }: Settings): Record<string, object> {
  const headers = { Authorization: `Bearer ${client.token}` };
  const entries = SERVER_NAMES.map((name) => {
    const port = mcpPorts[name] ?? SERVER_PORTS[name];
    if (port === 0)
      throw new LatheError(
        `The setting mcpPorts gives ${name} any free port, and a client needs a fixed one.`,
      );
    return [`lathe-${name}`, { type: 'http', url: toEndpoint(mcpHost, port), headers }] as const;
  });
  return Object.fromEntries(entries);
}

function describeStdioEntry(client: Client, { root, readOnly }: Installation): object {
  const project = client.folder ?? root;
  // By full path, since a program started from a dock or a menu lacks the shell's PATH.
  const args = [
    installPath('dist', 'cli.js'),
    'mcp',
    ...(project ? ['--project', project] : []),
    ...(readOnly ? ['--read-only'] : []),
  ];
  const env = {
    ...(process.versions.electron && { ELECTRON_RUN_AS_NODE: '1' }),
    ...(process.env.LATHE_HOME && { LATHE_HOME: resolveHome(process.env) }),
  };
  return { type: 'stdio', command: process.execPath, args, ...(Object.keys(env).length > 0 && { env }) };
}

/** Comments, other entries, the encoding and the line ends all stay. */
function mergeEntries(file: string, key: string, entries: Record<string, object>, mode?: number): void {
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
  writeFileSafely(file, rewriteText(existing ? readFileSync(file) : null, text), mode);
}

/** Returns the files written; a project's are relative to it. An agent file that is there is left as it is. */
export function installInClient(name: ClientName, installation: Installation): string[] {
  const client: Client = CLIENTS[name];
  const { root, http } = installation;
  const { servers, agent } = root ? client.projectFiles : client.findUserFiles(process.env);
  const locate = (file: string): string => path.resolve(root ?? '', file);
  const entries = http
    ? describeHttpEntries(client, http)
    : { lathe: describeStdioEntry(client, installation) };
  // A client may later keep secrets in the user's file.
  mergeEntries(locate(servers), client.key, entries, root ? undefined : 0o600);
  if (!agent || existsSync(locate(agent))) return [servers];
  const tools = JSON.stringify(Object.keys(entries).map((server) => `${server}/*`));
  const template = readFileSync(installPath('resources', 'prompts', 'vscode-agent.md'), 'utf8');
  writeFileSafely(locate(agent), Buffer.from(template.replace('tools: []', `tools: ${tools}`)));
  return [servers, agent];
}
