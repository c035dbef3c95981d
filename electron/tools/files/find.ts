import { z } from 'zod';
import { plural } from '../../../shared/text.ts';
import { defineTool, type ToolContext, type ToolResult } from '../../contracts/tool.ts';
import { splitGlobs } from '../../files/globs.ts';
import { listFiles } from '../../files/ripgrep.ts';
import { takeRows } from './format.ts';

const MAX_SHOWN_FILES = 200;
const MAX_SHOWN_LENGTH = 15_000;

const input = z.object({
  pattern: z.string().default('*'),
  directory: z.string().default('.'),
  max_depth: z.int().min(1).optional(),
  include_ignored: z.boolean().optional(),
});

export async function findMatchingFiles(
  { pattern, directory, max_depth, include_ignored }: z.infer<typeof input>,
  { workspace, files, signal }: ToolContext,
): Promise<ToolResult> {
  const folder = workspace.resolve(directory);
  const { paths, truncated } = await listFiles(folder, {
    globs: splitGlobs(pattern),
    maxDepth: max_depth,
    includeIgnored: include_ignored,
    accept: files.mayRead,
    overlay: files.pending,
    signal,
  });
  const labels = paths.map(workspace.label);
  const rows = takeRows(labels, MAX_SHOWN_FILES, MAX_SHOWN_LENGTH);
  if (rows.length < labels.length)
    rows.push(`[${labels.length - rows.length} more. Narrow the pattern or the directory.]`);
  return {
    text: rows.join('\n') || `No files match ${pattern} in ${workspace.label(folder)}`,
    data: { files: labels, count: labels.length, truncated },
    outcome: plural(labels.length, 'file'),
  };
}

export const findFiles = defineTool({
  name: 'find_files',
  verb: 'Find',
  description:
    'Find files by glob: "*.py" matches names at any depth, "src/**/*.{ts,tsx}" matches paths from directory. Skips ignored files unless include_ignored.',
  input,
  aliases: { path: 'directory' },
  touches: ({ directory, pattern }) => ({ reads: [directory], subject: pattern }),
  run: findMatchingFiles,
});
