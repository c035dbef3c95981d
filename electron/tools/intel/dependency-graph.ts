import path from 'node:path';
import { z } from 'zod';
import { errorCode } from '../../../shared/errors.ts';
import { spellCycle, plural } from '../../../shared/text.ts';
import type { Analysis } from '../../analysis/jobs/analysis.ts';
import { defineTool, type Tool, type ToolContext, type ToolResult } from '../../contracts/tool.ts';
import { PATH_ALIAS } from '../files/open.ts';
import { listRows, openFile, warnOfGaps } from './inputs.ts';
import { searchOtherFiles } from './references.ts';

const MAX_ROWS = 60;

async function searchMentions(file: string, context: ToolContext): Promise<ToolResult> {
  const label = context.workspace.label(file);
  context.warn(
    `Lathe does not parse ${label}. Its imports are unknown, and imported_by comes from a text search for its name.`,
  );
  const found = await searchOtherFiles(path.basename(file), context.workspace.root, context, []);
  const mentions = found.filter((each) => each.file !== label);
  const rows = mentions.map((each) => `${each.file}:${each.line} ${each.context}`);
  return {
    text: listRows(`${label} is mentioned by:`, rows, MAX_ROWS).join('\n') || `No file mentions ${label}.`,
    data: {
      file: label,
      method: 'text',
      imports: [],
      imported_by: mentions.map((each) => ({ file: each.file, line: each.line })),
    },
    outcome: plural(mentions.length, 'mention'),
  };
}

export function defineDependencyGraph(analysis: Analysis): Tool {
  return defineTool({
    name: 'dependency_graph',
    verb: 'Imports',
    description: 'List what a file imports and which files import it, with any import cycle that it is in.',
    input: z.object({ file_path: z.string() }),
    aliases: PATH_ALIAS,
    touches: ({ file_path }) => ({ reads: [file_path] }),
    async run({ file_path }, context) {
      const { path: file, view } = await openFile(file_path, context, true);
      const found = await analysis
        .run('describeDependencies', { path: file }, context, view)
        .catch((error: unknown) => {
          if (errorCode(error) !== 'unsupported') throw error;
        });
      if (!found) return searchMentions(file, context);
      warnOfGaps(found, context);
      const { imports, depends_on, imported_by, cycles } = found;
      const outside = [
        ...new Set(imports.filter(({ files }) => files.length === 0).map(({ module }) => module)),
      ];
      const outcome = `uses ${depends_on.length}, used by ${imported_by.length}`;
      const text = [
        `${found.file} imports ${depends_on.length} of the project's files, and is imported by ${imported_by.length}.`,
        ...listRows('Imports:', depends_on, MAX_ROWS),
        ...(outside.length > 0 ? [`Not in the project: ${listRows('', outside, MAX_ROWS).join(', ')}`] : []),
        ...listRows(
          'Imported by:',
          imported_by.map((each) => `${each.file}:${each.line}`),
          MAX_ROWS,
        ),
        ...listRows('Import cycle:', cycles.map(spellCycle), MAX_ROWS),
      ];
      return { text: text.join('\n'), data: { ...found, method: 'syntax' }, outcome };
    },
  });
}
