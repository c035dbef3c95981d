/** From an entry as it was written to a server that can be started. */
import path from 'node:path';
import { z } from 'zod';
import { LatheError } from '../../../shared/errors.ts';
import type { Environment } from '../../shell/environment.ts';

const word = z.union([z.string(), z.number(), z.boolean()], 'expected text').transform(String);
const table = z.record(z.string(), word).default({});

const entrySchema = z.object({
  type: z.enum(['stdio', 'http', 'streamable-http', 'streamableHttp', 'sse']).optional(),
  command: z.string().trim().min(1).optional(),
  args: z.array(word).default([]),
  env: table,
  cwd: z.string().optional(),
  url: z.string().trim().min(1).optional(),
  headers: table,
  oauth: z
    .object({
      clientId: z.string().optional(),
      clientSecret: z.string().optional(),
      callbackPort: z.int().min(1).max(65_535).optional(),
      scopes: z.string().optional(),
    })
    .default({}),
  timeoutSeconds: z.number().positive().max(86_400).default(120),
  disabled: z.boolean().default(false),
});
type WrittenServer = z.output<typeof entrySchema>;

export type StdioServer = Pick<WrittenServer, 'args' | 'env' | 'timeoutSeconds'> & {
  command: string;
  cwd: string;
};
export type HttpServer = Pick<WrittenServer, 'headers' | 'oauth' | 'timeoutSeconds'> & { url: string };
export type ServerConfig = StdioServer | HttpServer;

export function parseServer(config: unknown): WrittenServer {
  const parsed = entrySchema.safeParse(config);
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    const place = issue?.path.length ? `"${issue.path.join('.')}": ` : '';
    throw new LatheError(`${place}${issue?.message.replace(/^Invalid (input|option): /, '')}.`);
  }
  if ((parsed.data.command === undefined) === (parsed.data.url === undefined))
    throw new LatheError('A server needs either a "command" or a "url".');
  return parsed.data;
}

export function describeTarget({ url, command, args }: WrittenServer): string {
  return url ?? [command, ...args].join(' ');
}

/** Fills in `${NAME}`, `${NAME:-default}`, `${env:NAME}` and `${workspaceFolder}`. */
export function resolveServer(written: WrittenServer, root: string, variables: Environment): ServerConfig {
  const known: Environment = { workspaceFolder: root, CLAUDE_PROJECT_DIR: root, ...variables };
  const fill = (text: string): string =>
    text.replace(/\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g, (_whole, name: string, fallback?: string) => {
      const given = Object.hasOwn(known, name) ? known[name] : undefined;
      const value = fallback === undefined ? given : given || fallback;
      if (value === undefined) throw new LatheError(`It needs the variable ${name}, which is not set.`);
      return value;
    });
  const fillAll = (values: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, fill(value)]));

  const { command = '', args, env, cwd = '.', url, headers, oauth, timeoutSeconds } = written;
  if (url === undefined) {
    const folder = path.resolve(root, fill(cwd));
    return { command: fill(command), args: args.map(fill), env: fillAll(env), cwd: folder, timeoutSeconds };
  }
  if (!/^https?:$/.test(URL.parse(fill(url))?.protocol ?? ''))
    throw new LatheError('"url": expected an address that starts with http:// or https://.');
  const { clientId, clientSecret } = oauth;
  return {
    url: fill(url),
    headers: fillAll(headers),
    oauth: {
      ...oauth,
      clientId: clientId && fill(clientId),
      clientSecret: clientSecret && fill(clientSecret),
    },
    timeoutSeconds,
  };
}
