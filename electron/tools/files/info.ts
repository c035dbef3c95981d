import { access, constants, stat } from 'node:fs/promises';
import { z } from 'zod';
import { splitLines } from '../../../shared/text.ts';
import { defineTool, type ToolResult } from '../../contracts/tool.ts';
import { isAbsence } from '../../files/read.ts';
import { decodeText, isBinary } from '../../files/text.ts';
import { describeAbsence, PATH_ALIAS } from './open.ts';

function describeContent(bytes: Buffer): object {
  if (isBinary(bytes)) return { size: bytes.length, binary: true };
  const { text, encoding, lineEnding } = decodeText(bytes);
  return {
    size: bytes.length,
    binary: false,
    lines: splitLines(text).length,
    encoding,
    line_ending: lineEnding,
  };
}

async function describeOnDisk(file: string): Promise<object | undefined> {
  const stats = await stat(file).catch((error: unknown) => {
    if (!isAbsence(error)) throw error;
  });
  if (!stats) return undefined;
  const may = (mode: number): Promise<boolean> =>
    access(file, mode).then(
      () => true,
      () => false,
    );
  return {
    type: stats.isDirectory() ? 'directory' : stats.isFile() ? 'file' : 'special',
    size: stats.size,
    created: (stats.birthtimeMs > 0 ? stats.birthtime : stats.ctime).toISOString(),
    modified: stats.mtime.toISOString(),
    accessed: stats.atime.toISOString(),
    mode: (stats.mode & 0o777).toString(8),
    readable: await may(constants.R_OK),
    writable: await may(constants.W_OK),
    executable: await may(constants.X_OK),
  };
}

function showFields(data: object): ToolResult {
  return {
    text: Object.entries(data)
      .map(([name, value]) => `${name}: ${String(value)}`)
      .join('\n'),
    data,
  };
}

export const getFileInfo = defineTool({
  name: 'get_file_info',
  verb: 'Inspect',
  description:
    'The type, size, times and access of a file or folder; for text, also its encoding and line count.',
  input: z.object({ file_path: z.string().min(1) }),
  aliases: PATH_ALIAS,
  touches: ({ file_path }) => ({ reads: [file_path] }),
  async run({ file_path }, context) {
    const { workspace, files } = context;
    const file = workspace.resolve(file_path);
    const onDisk = files.pending.get(file) === null ? undefined : await describeOnDisk(file);
    // A folder, or a file that is too large or unreadable, still has all the other facts.
    const bytes = await files.read(file).catch(() => null);
    if (!onDisk && !bytes) throw await describeAbsence(file, context);
    return showFields({
      path: workspace.label(file),
      type: 'file',
      ...onDisk,
      ...(bytes && describeContent(bytes)),
    });
  },
});

export const getCurrentDirectory = defineTool({
  name: 'get_current_directory',
  verb: 'Locate',
  description: "The project's folder, from which relative paths start.",
  input: z.object({}),
  touches: () => ({}),
  run: (_input, { workspace }) => Promise.resolve({ text: workspace.root, data: { path: workspace.root } }),
});
