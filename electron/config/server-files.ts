/** Finds the outside MCP servers that settings, plugins and the project's files name. */
import path from 'node:path';
import { z } from 'zod';
import { describeError } from '../../shared/errors.ts';
import { SERVER_NAMES } from '../../shared/protocol/serving.ts';
import { installPath } from './install.ts';
import { readJsonFile } from './json-file.ts';
import { isTrusted, TRUSTED_PATHS } from './trust.ts';

/** A server as somebody wrote it, not yet validated, so that one bad entry spoils no other. */
export interface ServerEntry {
  name: string;
  /** Where it was written. */
  file: string;
  config: unknown;
  isUntrusted?: boolean;
  /** Why `file` could not be read. The entry then stands for the whole file. */
  fault?: string;
}

/** `servers` is VS Code's word. */
const fileSchema = z.object({
  mcpServers: z.record(z.string(), z.unknown()).optional(),
  servers: z.record(z.string(), z.unknown()).optional(),
});

export function readServerFile(root: string, file: string): ServerEntry[] {
  const { mcpServers, servers } = readJsonFile([path.join(root, file)], fileSchema)?.value ?? {};
  return Object.entries({ ...servers, ...mcpServers }).map(([name, config]) => ({ name, file, config }));
}

const targetSchema = z.object({
  url: z.string().optional(),
  command: z.string().default(''),
  args: z.array(z.coerce.string()).default([]),
});

/** `lathe mcp install` writes such entries for other agents. Lathe would only call itself, and never starts one. */
export function isLatheItself({ name, config }: ServerEntry): boolean {
  const { url, command = '', args = [] } = targetSchema.safeParse(config).data ?? {};
  if (url) return SERVER_NAMES.some((server) => name === `lathe-${server}`) && url.endsWith('/mcp');
  const program = [command, ...args][args.indexOf('mcp')] ?? '';
  return (
    /(^|[\\/])lathe(@[^\\/]*|\.cmd|\.exe)?$/.test(program) ||
    program === installPath('dist', 'cli.js') ||
    (/[\\/]dist[\\/]cli\.js$/.test(program) && (name === 'lathe' || /[\\/]lathe[\\/]/i.test(program)))
  );
}

/** The server's part of its tools' names. It never holds `__`, which ends it. */
export function toServerId(name: string): string {
  return name.replace(/[^\p{L}\p{N}-]+/gu, '_').replace(/^_|_$/g, '') || 'server';
}

/** Of two with one name the later wins, and the project's come last. One that waits for trust replaces none. */
export function listServerEntries(home: string, root: string, more: readonly ServerEntry[]): ServerEntry[] {
  const own = TRUSTED_PATHS.mcp.toReversed().flatMap((file) => {
    try {
      return readServerFile(root, file);
    } catch (error) {
      return { name: file, file, config: undefined, fault: describeError(error) };
    }
  });
  const ordered =
    own.length === 0 || isTrusted(home, root, 'mcp')
      ? [...more, ...own]
      : [...own.map((entry) => ({ ...entry, isUntrusted: true })), ...more];
  return [...new Map(ordered.map((entry) => [toServerId(entry.name), entry])).values()];
}
