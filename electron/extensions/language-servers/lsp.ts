/** The part of the Language Server Protocol that gives a file's errors on request. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { PassThrough } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { createMessageConnection, ResponseError } from 'vscode-jsonrpc/node';
import { z } from 'zod';
import type { HelperProcess } from '../../shell/helper-process.ts';
import type { Checker } from './checker.ts';
import { languageIdOf, type InstalledServer } from './installed.ts';

const ERROR = 1;
const [CREATED, CHANGED, DELETED] = [1, 2, 3];
/** The server dropped the request, as its view changed meanwhile, and wants it again. */
const RETRY_CODES = [-32_800, -32_801, -32_802];
const MAX_TRIES = 4;

const position = z.object({ line: z.number(), character: z.number() });
const reportSchema = z.object({
  items: z
    .array(
      z.object({
        range: z.object({ start: position, end: position }),
        severity: z.number().default(ERROR),
        message: z.string(),
      }),
    )
    .nullable(),
});

const toUri = (file: string): string => pathToFileURL(file).href;

export async function speakLsp(
  { input, output }: HelperProcess,
  { root, settings = {} }: InstalledServer,
): Promise<Checker> {
  // A failed write would reject where nothing can catch it. The end of the process tells of that instead.
  const outgoing = new PassThrough();
  outgoing.pipe(input);
  const connection = createMessageConnection(output, outgoing);
  const folders = [{ uri: toUri(root), name: path.basename(root) }];
  connection.onRequest('workspace/configuration', ({ items }: { items: { section?: string }[] }) =>
    items.map(({ section = '' }) => settings[section] ?? null),
  );
  connection.onRequest('workspace/workspaceFolders', () => folders);
  connection.onRequest(() => null);
  connection.listen();
  await connection.sendRequest('initialize', {
    // In the sandbox it cannot see this process, and would take that for its end.
    processId: null,
    rootUri: toUri(root),
    workspaceFolders: folders,
    initializationOptions: settings.gopls,
    capabilities: {
      workspace: { configuration: true, didChangeWatchedFiles: { dynamicRegistration: true } },
      textDocument: { diagnostic: { dynamicRegistration: true } },
    },
  });
  await connection.sendNotification('initialized', {});

  async function pull(file: string, tries: number): Promise<unknown> {
    try {
      return await connection.sendRequest('textDocument/diagnostic', { textDocument: { uri: toUri(file) } });
    } catch (error) {
      if (tries < MAX_TRIES && error instanceof ResponseError && RETRY_CODES.includes(error.code))
        return pull(file, tries + 1);
      throw error;
    }
  }

  let version = 0;
  return {
    open: async (file, text) =>
      connection.sendNotification('textDocument/didOpen', {
        textDocument: { uri: toUri(file), languageId: languageIdOf(file), version: ++version, text },
      }),
    change: async (file, text) =>
      connection.sendNotification('textDocument/didChange', {
        textDocument: { uri: toUri(file), version: ++version },
        contentChanges: [{ text }],
      }),
    close: async (file) =>
      connection.sendNotification('textDocument/didClose', { textDocument: { uri: toUri(file) } }),
    noteChanged: async (files) =>
      connection.sendNotification('workspace/didChangeWatchedFiles', {
        changes: files.flatMap((file) =>
          (existsSync(file) ? [CREATED, CHANGED] : [DELETED]).map((type) => ({ uri: toUri(file), type })),
        ),
      }),
    async listErrors(file) {
      const { items } = reportSchema.parse(await pull(file, 1));
      return (items ?? [])
        .filter(({ severity }) => severity === ERROR)
        .map(({ range: { start, end }, message }) => ({
          line: start.line + 1,
          column: start.character + 1,
          end_line: end.line + 1,
          end_column: end.character + 1,
          message,
        }));
    },
  };
}
