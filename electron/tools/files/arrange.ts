// The tools that make, move and delete without writing any text.
import { lstat, stat } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { errorCode, LatheError } from '../../../shared/errors.ts';
import { defineTool, type ToolContext } from '../../contracts/tool.ts';
import { type ExistingFile, openExisting, openTarget, PATH_ALIAS } from './open.ts';

const PERMISSION_BITS = 0o777;

/** Paths resolve through links, so removing one by its path would remove what it points to instead. */
async function openRemovable(spelling: string, context: ToolContext): Promise<ExistingFile> {
  const entry = path.join(context.workspace.resolve(path.dirname(spelling)), path.basename(spelling));
  const stats = await lstat(entry).catch(() => undefined);
  if (stats?.isSymbolicLink() || stats?.isDirectory()) {
    const kind = stats.isDirectory() ? 'a folder' : 'a symbolic link';
    throw new LatheError(`${spelling} is ${kind}, and this tool takes regular files. Use execute_command.`);
  }
  return openExisting(spelling, context);
}

export const deleteFile = defineTool({
  name: 'delete_file',
  verb: 'Delete',
  description: 'Delete one file. It is reviewed with the other edits of the reply, and can be undone.',
  input: z.object({ file_path: z.string().min(1) }),
  aliases: PATH_ALIAS,
  touches: ({ file_path }) => ({ writes: [file_path] }),
  async prepare({ file_path }, context) {
    const file = await openRemovable(file_path, context);
    return {
      kind: 'edits',
      files: [{ path: file.path, before: file.bytes, after: null }],
      result: { text: `Deleted ${file.label}.`, data: { path: file.label } },
    };
  },
});

export const moveFile = defineTool({
  name: 'move_file',
  verb: 'Move',
  description:
    'Move or rename one file, making any missing folders. The destination is the whole new path, and must not exist.',
  input: z.object({ source: z.string().min(1), destination: z.string().min(1) }),
  aliases: { file_path: 'source', path: 'source', new_path: 'destination' },
  // Also a read, or moving a file would be a way round a rule against reading it.
  touches: ({ source, destination }) => ({ reads: [source], writes: [source, destination] }),
  async prepare({ source, destination }, context) {
    const from = await openRemovable(source, context);
    const intoFolder = /[\\/]$/.test(destination);
    const to = await openTarget(intoFolder ? destination + path.basename(from.path) : destination, context);
    if (to.bytes)
      throw new LatheError(`${to.label} already exists. Delete it first, or choose another path.`);
    const stats = await stat(from.path).catch(() => undefined);
    return {
      kind: 'edits',
      files: [
        { path: from.path, before: from.bytes, after: null },
        { path: to.path, before: null, after: from.bytes, mode: stats && stats.mode & PERMISSION_BITS },
      ],
      result: {
        text: `Moved ${from.label} to ${to.label}.`,
        data: { source: from.label, destination: to.label },
        outcome: `to ${to.label}`,
      },
    };
  },
});

export const createDirectory = defineTool({
  name: 'create_directory',
  verb: 'Create',
  description: 'Create a folder and any missing parents. write_file does this by itself.',
  input: z.object({ directory_path: z.string().min(1) }),
  aliases: { path: 'directory_path' },
  touches: ({ directory_path }) => ({ writes: [directory_path] }),
  async prepare({ directory_path }, { workspace, files }) {
    const folder = workspace.resolve(directory_path);
    const label = workspace.label(folder);
    const stats = await stat(folder).catch((error: unknown) => {
      if (errorCode(error) !== 'ENOENT') throw error;
    });
    if (stats?.isDirectory()) {
      return {
        kind: 'answer',
        result: { text: `${label} already exists.`, data: { path: label, created: false } },
      };
    }
    if (stats || files.pending.get(folder)) throw new LatheError(`${label} already exists, and is a file.`);
    const result = { text: `Created the folder ${label}.`, data: { path: label, created: true } };
    return { kind: 'edits', files: [], folders: [folder], result };
  },
});
