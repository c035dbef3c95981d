/** The tools that list a folder's worst functions and files. */
import { z } from 'zod';
import { plural } from '../../../shared/text.ts';
import type { Analysis } from '../../analysis/jobs/analysis.ts';
import { DEFAULT_LIMITS } from '../../analysis/metrics/issues.ts';
import { defineTool, type Tool, type ToolContext, type ToolResult } from '../../contracts/tool.ts';
import { listRows, openFolder, warnOfGaps } from '../intel/inputs.ts';
import { aliases, FOLDER } from './project.ts';
import { describeMetrics, describeMove } from './text.ts';

const MAX_SHOWN = 100;

async function rank(
  analysis: Analysis,
  query: { spelling: string; by: 'lines' | 'complexity'; least: number; top: number },
  context: ToolContext,
): Promise<ToolResult> {
  const { by, least, top } = query;
  const folder = await openFolder(query.spelling, context);
  const { functions, ...gaps } = await analysis.run('rankFunctions', { folder, by, least }, context, {
    folder,
    onlyFolder: true,
  });
  warnOfGaps(gaps, context);
  const shown = functions.slice(0, top);
  const rows = shown.map((each) => `${each.file}:${each.line} ${each.name}: ${describeMetrics(each)}`);
  const heading = `${plural(functions.length, 'function')} with ${by === 'lines' ? `${least} lines` : `complexity ${least}`} or more`;
  return {
    text: [
      shown.length < functions.length ? `${heading}; the top ${shown.length}:` : `${heading}.`,
      ...listRows('', rows, MAX_SHOWN),
    ].join('\n'),
    data: { functions: shown, total: functions.length, ...gaps },
    outcome: plural(functions.length, 'function'),
  };
}

export function defineRankingTools(analysis: Analysis): Tool[] {
  const top_n = z.int().min(1).default(20);
  return [
    defineTool({
      name: 'find_long_functions',
      verb: 'Review',
      description: 'List the longest functions of a folder, those with at least min_lines lines.',
      input: z.object({ ...FOLDER, min_lines: z.int().min(0).default(DEFAULT_LIMITS.functionLines), top_n }),
      aliases,
      touches: ({ project_dir }) => ({ reads: [project_dir] }),
      run: (input, context) =>
        rank(
          analysis,
          { spelling: input.project_dir, by: 'lines', least: input.min_lines, top: input.top_n },
          context,
        ),
    }),
    defineTool({
      name: 'find_complex_functions',
      verb: 'Review',
      description:
        'List the most complex functions of a folder, those with cyclomatic complexity of at least min_complexity.',
      input: z.object({
        ...FOLDER,
        min_complexity: z.int().min(0).default(DEFAULT_LIMITS.complexity),
        top_n,
      }),
      aliases,
      touches: ({ project_dir }) => ({ reads: [project_dir] }),
      run: (input, context) =>
        rank(
          analysis,
          { spelling: input.project_dir, by: 'complexity', least: input.min_complexity, top: input.top_n },
          context,
        ),
    }),
    defineTool({
      name: 'suggest_reorg',
      verb: 'Review',
      description:
        'Suggest how to reorganise a folder: which functions and classes should move to new files.',
      input: z.object(FOLDER),
      aliases,
      touches: ({ project_dir }) => ({ reads: [project_dir] }),
      async run({ project_dir }, context) {
        const folder = await openFolder(project_dir, context);
        const data = await analysis.run('reorganiseProject', { folder }, context, {
          folder,
          onlyFolder: true,
        });
        warnOfGaps(data, context);
        const text = listRows('', data.suggestions.map(describeMove), MAX_SHOWN / 2).join('\n');
        return {
          text: text || 'Nothing needs to move.',
          data,
          outcome: plural(data.suggestions.length, 'suggestion'),
        };
      },
    }),
  ];
}
