import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { errorCode, LatheError } from '../../../shared/errors.ts';
import { plural } from '../../../shared/text.ts';
import { defineTool, type ToolContext } from '../../contracts/tool.ts';
import { listFiles } from '../../files/ripgrep.ts';
import { isInside } from '../../files/workspace.ts';
import { formatSize, takeRows } from './format.ts';
import { describeAbsence } from './open.ts';

const MAX_SHOWN_ENTRIES = 300;
const MAX_SHOWN_LENGTH = 15_000;
const MAX_WALKED_FILES = 50_000;

interface Entry {
  /** Relative to the listed folder, with `/`. */
  name: string;
  path: string;
  type: 'file' | 'directory' | 'symlink';
  size?: number;
}

type Types = Map<string, Entry['type']>;

/** Enters `file` and the folders that lead to it, down to `depth`. */
function addPath(types: Types, folder: string, file: string, depth: number): void {
  const parts = path.relative(folder, file).split(path.sep);
  for (let length = 1; length <= Math.min(depth, parts.length); length++) {
    const name = parts.slice(0, length).join('/');
    if (!types.has(name)) types.set(name, length < parts.length ? 'directory' : 'file');
  }
}

async function readChildren(folder: string, context: ToolContext): Promise<Types> {
  const { files, workspace } = context;
  const added = [...files.pending].filter(([file, bytes]) => bytes && isInside(folder, file));
  const children = await readdir(folder, { withFileTypes: true }).catch(async (error: unknown) => {
    if (errorCode(error) === 'ENOTDIR')
      throw new LatheError(`${workspace.label(folder)} is not a folder. Use read_file.`);
    if (errorCode(error) !== 'ENOENT') throw error;
    if (added.length === 0) throw await describeAbsence(folder, context);
    return [];
  });
  const types: Types = new Map(
    children.map((child) => [
      child.name,
      child.isDirectory() ? 'directory' : child.isSymbolicLink() ? 'symlink' : 'file',
    ]),
  );
  for (const [file] of added) addPath(types, folder, file, 1);
  return types;
}

async function describeEntry(
  folder: string,
  [name, type]: [string, Entry['type']],
  { files, workspace }: ToolContext,
): Promise<Entry> {
  const file = path.join(folder, name);
  const entry = { name, path: workspace.label(file), type };
  if (type !== 'file') return entry;
  return {
    ...entry,
    size: files.pending.get(file)?.length ?? (await stat(file).catch(() => undefined))?.size,
  };
}

function formatEntry({ name, type, size = 0 }: Entry): string {
  return type === 'file'
    ? `${name} (${formatSize(size)})`
    : type === 'directory'
      ? `${name}/`
      : `${name} (link)`;
}

export const listDirectory = defineTool({
  name: 'list_directory',
  verb: 'List',
  description:
    "List a folder's entries with their sizes. With recursive, also all below it that is not ignored.",
  input: z.object({
    directory_path: z.string().default('.'),
    show_hidden: z.boolean().optional(),
    recursive: z.boolean().optional(),
  }),
  aliases: { path: 'directory_path', directory: 'directory_path' },
  touches: ({ directory_path }) => ({ reads: [directory_path] }),
  async run({ directory_path, show_hidden, recursive }, context) {
    const { workspace, files, signal } = context;
    const folder = workspace.resolve(directory_path);
    const types = await readChildren(folder, context);
    const walk = { accept: files.mayRead, overlay: files.pending, limit: MAX_WALKED_FILES, signal };
    const { paths, truncated } = recursive ? await listFiles(folder, walk) : { paths: [], truncated: false };
    for (const file of paths) addPath(types, folder, file, Infinity);

    const present = [...types].filter(([name]) => {
      const file = path.join(folder, name);
      return files.mayRead(file) && files.pending.get(file) !== null;
    });
    const listed = present
      .filter(([name]) => show_hidden || !/(^|\/)\./.test(name))
      .sort(([a], [b]) => (a < b ? -1 : 1));
    const entries = await Promise.all(listed.map((entry) => describeEntry(folder, entry, context)));

    const rows = takeRows(entries.map(formatEntry), MAX_SHOWN_ENTRIES, MAX_SHOWN_LENGTH);
    const [unshown, hidden] = [entries.length - rows.length, present.length - listed.length];
    if (unshown > 0)
      rows.push(
        `[${unshown}${truncated ? '+' : ''} more. List a subfolder, or use find_files with a pattern.]`,
      );
    if (hidden > 0) rows.push(`[${hidden} hidden. Set show_hidden to list them.]`);
    return {
      text: rows.join('\n') || '(The folder is empty.)',
      data: { path: workspace.label(folder), entries, truncated },
      outcome: plural(entries.length, 'entry', 'entries'),
    };
  },
});
