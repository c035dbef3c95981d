/** A project's language servers, and what they make of a file or of an edit. */
import path from 'node:path';
import { describeDiagnostic, findNewErrors } from '../../../shared/diagnostics.ts';
import { describeError } from '../../../shared/errors.ts';
import type { FileDiff } from '../../../shared/protocol/approvals.ts';
import type { Diagnosis } from '../../../shared/protocol/diagnostics.ts';
import type { Workspace } from '../../contracts/workspace.ts';
import { readBytes } from '../../files/read.ts';
import { listFiles, searchText } from '../../files/ripgrep.ts';
import { decodeText } from '../../files/text.ts';
import type { Environment } from '../../shell/environment.ts';
import { startHelper } from '../../shell/helper-process.ts';
import { findServer, languageIdOf, type InstalledServer } from './installed.ts';
import { runServer, type RunningServer } from './running.ts';

const MAX_EDITED_FILES = 50;
const MAX_IMPORTERS = 20;
const MAX_REMARKS = 15;

export interface ServerSources {
  workspace: Workspace;
  isEnabled(this: void): boolean;
  isTrusted(this: void): boolean;
  environment(this: void): Promise<Environment>;
  /** The sandbox's program and arguments, or none. */
  confine(this: void, cwd: string): Promise<string[]>;
}

export interface LanguageServers {
  /** Undefined when no server is installed for the file. */
  diagnose(this: void, file: string, text: string, signal: AbortSignal): Promise<Diagnosis | undefined>;
  /** Words the errors that edits, now on disk, have added. */
  checkEdits(
    this: void,
    edits: readonly FileDiff[],
    mayRead: (file: string) => boolean,
    signal: AbortSignal,
  ): Promise<string[]>;
  markStale(this: void): void;
  close(this: void): Promise<void>;
}

/** The word by which other files import this one. */
function nameModule(file: string): string {
  const { name, dir, ext } = path.parse(file);
  return ext === '.go' || /^(index|__init__)$/.test(name) ? path.basename(dir) : name;
}

/** A guess by text, since it only chooses which files the server is asked about. */
async function listImporters(
  root: string,
  files: readonly string[],
  accept: (file: string) => boolean,
  signal: AbortSignal,
): Promise<string[]> {
  const names = [...new Set(files.map(nameModule))].map((name) =>
    name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'),
  );
  const pattern = `(\\b(import|from|require)\\b.*|^\\s*"[^"]*/)\\b(${names.join('|')})\\b`;
  const { lines } = await searchText(root, pattern, {
    regex: true,
    caseSensitive: true,
    limit: 200,
    accept,
    signal,
  });
  // The files of a Go package use each other without importing.
  const packages = new Set(files.filter((file) => file.endsWith('.go')).map((file) => path.dirname(file)));
  const siblings = await Promise.all(
    [...packages].map((folder) => listFiles(folder, { maxDepth: 1, accept, signal })),
  );
  return [...new Set([...siblings.flatMap(({ paths }) => paths), ...lines.map((line) => line.path)])].slice(
    0,
    MAX_IMPORTERS,
  );
}

export function createLanguageServers(sources: ServerSources): LanguageServers {
  const { workspace } = sources;
  const servers = new Map<string, RunningServer>();
  const identify = ({ root, command }: InstalledServer): string => JSON.stringify([root, command]);

  async function find(file: string): Promise<InstalledServer | undefined> {
    const root = workspace.rootOf(file)?.path;
    if (!root || !languageIdOf(file) || !sources.isEnabled()) return undefined;
    return findServer(file, root, await sources.environment());
  }

  function run(server: InstalledServer): RunningServer {
    const running =
      servers.get(identify(server)) ??
      runServer(server, async () =>
        startHelper([...(await sources.confine(server.root)), ...server.command], {
          cwd: server.root,
          env: { ...(await sources.environment()), ...server.env },
        }),
      );
    servers.set(identify(server), running);
    return running;
  }

  async function compare(
    server: InstalledServer,
    edits: readonly FileDiff[],
    mayRead: (file: string) => boolean,
    signal: AbortSignal,
  ): Promise<string[]> {
    const changed = edits.map((edit) => edit.path);
    const kin = (file: string): string | undefined => languageIdOf(file)?.replace(/.*script.*/, 'script');
    const accept = (file: string): boolean =>
      kin(file) === kin(changed[0] ?? '') && !changed.includes(file) && mayRead(file);
    const others: [string, string][] = [];
    for (const file of await listImporters(server.root, changed, accept, signal)) {
      const bytes = await readBytes(file).catch(() => null);
      if (bytes) others.push([file, decodeText(bytes).text]);
    }
    const [before, after] = (['before', 'after'] as const).map(
      (side) =>
        new Map([
          ...edits.flatMap((edit) => (edit[side] === null ? [] : [[edit.path, edit[side]] as const])),
          ...others,
        ]),
    ) as [Map<string, string>, Map<string, string>];
    const [known, found] = await run(server).check([before, after], changed, signal);
    return [...after].flatMap(([file, text]) =>
      findNewErrors(
        { text: before.get(file) ?? '', errors: known?.get(file) ?? [] },
        { text, errors: found?.get(file) ?? [] },
      ).map((error) => `New ${server.name} error: ${describeDiagnostic(workspace.label(file), error)}`),
    );
  }

  return {
    async diagnose(file, text, signal) {
      const server = await find(file);
      if (!server) return undefined;
      if (!sources.isTrusted()) {
        const reason = 'It runs only in a trusted project. `lathe trust` trusts this one.';
        return { errors: [], gap: { server: server.name, reason, needs_trust: true } };
      }
      try {
        const [found] = await run(server).check([new Map([[file, text]])], [], signal);
        return { errors: found?.get(file) ?? [], checked_by: server.name };
      } catch (error) {
        signal.throwIfAborted();
        return { errors: [], gap: { server: server.name, reason: describeError(error) } };
      }
    },
    async checkEdits(edits, mayRead, signal) {
      const groups = new Map<string, [InstalledServer, FileDiff[]]>();
      for (const edit of sources.isTrusted() ? edits : []) {
        const server = edit.opaque ? undefined : await find(edit.path);
        if (server)
          groups.set(identify(server), [server, [...(groups.get(identify(server))?.[1] ?? []), edit]]);
      }
      const checked = [...groups.values()].map(async ([server, files]) => {
        const gap = `${server.name} did not check this edit.`;
        if (files.length > MAX_EDITED_FILES) return [`${gap} It has over ${MAX_EDITED_FILES} files.`];
        return compare(server, files, mayRead, signal).catch((error: unknown) =>
          signal.aborted ? [] : [`${gap} ${describeError(error)}`],
        );
      });
      const remarks = (await Promise.all(checked)).flat();
      const rest = remarks.length - MAX_REMARKS;
      return rest > 0
        ? [...remarks.slice(0, MAX_REMARKS), `${rest} more new errors; get_diagnostics lists a file's.`]
        : remarks;
    },
    markStale: () => servers.forEach((server) => server.markStale()),
    async close() {
      const closing = [...servers.values()];
      servers.clear();
      await Promise.all(closing.map((server) => server.close()));
    },
  };
}
