/** Each MCP server is a view of the one registry: the tools of some families. */
import { LatheError } from '../../shared/errors.ts';
import { suggestNames } from '../../shared/near-matches.ts';
import { SERVER_NAMES, type ServerName } from '../../shared/protocol/serving.ts';
import type { Tool } from '../contracts/tool.ts';
import type { RegisteredTool } from '../tools/registry.ts';

/** A family that is not here belongs to the agent's own sessions, and is not served. */
const FAMILIES: Record<ServerName, string[]> = {
  'filesystem-command': ['files', 'commands'],
  'git-tools': ['git'],
  'code-intel': ['intel'],
  'memory-store': ['memory'],
  'code-review': ['review', 'verify'],
  'multi-project': ['workspace'],
  'code-scalpel': ['extraction', 'calls', 'refactor', 'security', 'symbolic'],
};

export interface View {
  servers: readonly ServerName[];
  readOnly: boolean;
}

/** All of them when none is named. A wrong name may be a slip for one of `commands`. */
export function parseServerNames(names: readonly string[], commands: readonly string[] = []): ServerName[] {
  const servers = [...new Set(names)].map((name) => {
    const known = SERVER_NAMES.find((candidate) => candidate === name);
    if (known) return known;
    const hint = suggestNames(name, [...SERVER_NAMES, ...commands]);
    throw new LatheError(`There is no MCP server "${name}".${hint} The servers: ${SERVER_NAMES.join(', ')}.`);
  });
  return servers.length > 0 ? servers : SERVER_NAMES;
}

/** The gate lets a caller stop its own command as freely as it reads, but a client should not take that for reading. */
export const changesNothing = (tool: Tool): boolean => 'run' in tool && tool.name !== 'stop_command';

/** Tools that a program has registered are offered by every server. */
export function selectTools(registered: readonly RegisteredTool[], { servers, readOnly }: View): Tool[] {
  const families = ['custom', ...servers.flatMap((server) => FAMILIES[server])];
  return registered
    .filter(({ tool, family }) => families.includes(family) && (!readOnly || changesNothing(tool)))
    .map(({ tool }) => tool);
}
