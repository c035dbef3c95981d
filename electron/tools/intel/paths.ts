/** The tools about where a file is, and what leads to it. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { describeError, errorCode } from '../../../shared/errors.ts';
import { plural } from '../../../shared/text.ts';
import type { Analysis } from '../../analysis/jobs/analysis.ts';
import { defineTool, type Tool, type ToolContext, type ToolResult } from '../../contracts/tool.ts';
import { isInside } from '../../files/workspace.ts';
import { describeAbsence, PATH_ALIAS } from '../files/open.ts';
import { listRows, openFile, warnOfGaps } from './inputs.ts';
import { searchOtherFiles } from './references.ts';

const MAX_ROWS = 60;
const MAX_PATHS = 5000;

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
        ...listRows(
          'Import cycle:',
          cycles.map((cycle) => [...cycle, cycle[0]].join(' → ')),
          MAX_ROWS,
        ),
      ];
      return { text: text.join('\n'), data: { ...found, method: 'syntax' }, outcome };
    },
  });
}

/** Undefined for a path that can be read. One outside the workspace is not looked at. */
async function findObstacle(
  spelling: string,
  root: string,
  context: ToolContext,
): Promise<string | undefined> {
  const { workspace, files } = context;
  let file: string;
  try {
    file = workspace.resolve(
      path.isAbsolute(spelling) || spelling.startsWith('~') ? spelling : path.join(root, spelling),
    );
  } catch (error) {
    return describeError(error);
  }
  if (!workspace.rootOf(file) && !isInside(workspace.resolve(root), file))
    return `${spelling} is outside the workspace. Add its folder with workspace_add.`;
  if (!files.mayRead(file)) return `${spelling} is hidden by a permission rule.`;
  const exists = files.pending.has(file) ? files.pending.get(file) !== null : existsSync(file);
  return exists ? undefined : (await describeAbsence(file, context)).message;
}

export const validatePaths = defineTool({
  name: 'validate_paths',
  verb: 'Check',
  description: 'Check that paths exist inside the workspace, and suggest what a wrong one may have meant.',
  input: z.object({ paths: z.array(z.string()).max(MAX_PATHS), project_root: z.string().default('.') }),
  touches: ({ paths, project_root }) => ({ reads: [project_root], subject: plural(paths.length, 'path') }),
  async run({ paths, project_root }, context) {
    const obstacles: (string | undefined)[] = [];
    for (const each of paths) obstacles.push(await findObstacle(each, project_root, context));
    const accessible = paths.filter((_, index) => !obstacles[index]);
    const inaccessible = paths.filter((_, index) => obstacles[index]);
    const isDocker = existsSync('/.dockerenv') || existsSync('/run/.containerenv');
    const suggestions = obstacles.flatMap((obstacle) => obstacle ?? []);
    if (isDocker && suggestions.length > 0)
      suggestions.push(
        'Lathe is running in a container, which sees only the folders mounted into it (docker run -v).',
      );
    const outcome = `${accessible.length} of ${paths.length} found`;
    return {
      text: [`${outcome}.`, ...listRows('', suggestions, MAX_ROWS)].join('\n'),
      data: {
        accessible,
        inaccessible,
        suggestions,
        workspace_roots: context.workspace.roots.map((root) => root.path),
        is_docker: isDocker,
      },
      outcome,
      failed: inaccessible.length > 0,
    };
  },
});
