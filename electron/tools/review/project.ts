import path from 'node:path';
import { z } from 'zod';
import type { HealthReport } from '../../../shared/health.ts';
import { plural } from '../../../shared/text.ts';
import type { Analysis } from '../../analysis/jobs/analysis.ts';
import { DEFAULT_LIMITS, type Limits } from '../../analysis/metrics/issues.ts';
import { runReview } from '../../analysis/metrics/run-review.ts';
import { defineTool, type Tool, type ToolContext, type ToolResult } from '../../contracts/tool.ts';
import { openTarget } from '../files/open.ts';
import { listRows, openFolder, warnOfGaps } from '../intel/inputs.ts';
import { describeMetrics, describeMove, describeReport, describeScore } from './text.ts';

const MAX_SHOWN = 100;

const FOLDER = { project_dir: z.string().default('.') };
const aliases = { directory: 'project_dir', path: 'project_dir' };

const describeOutcome = ({ score, grade }: Pick<HealthReport, 'score' | 'grade'>): string =>
  score === null ? 'no source' : `${score} ${grade}`;

async function review(
  analysis: Analysis,
  spelling: string,
  context: ToolContext,
  limits?: Limits,
): Promise<HealthReport> {
  const report = await runReview(analysis, context, { folder: await openFolder(spelling, context), limits });
  warnOfGaps(report, context);
  return report;
}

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

export function defineProjectTools(analysis: Analysis): Tool[] {
  const limit = (fallback: number): z.ZodDefault<z.ZodNumber> => z.int().min(0).default(fallback);
  return [
    defineTool({
      name: 'health_score',
      verb: 'Review',
      description:
        'Score the code quality of a folder from 0 to 100, with a grade and counts of issues by severity.',
      input: z.object(FOLDER),
      aliases,
      touches: ({ project_dir }) => ({ reads: [project_dir] }),
      async run({ project_dir }, context) {
        const folder = await openFolder(project_dir, context);
        const { health, cached } = await analysis.run('scoreProject', { folder }, context, {
          folder,
          onlyFolder: true,
        });
        warnOfGaps(health, context);
        return { text: describeScore(health), data: health, outcome: describeOutcome(health), cached };
      },
    }),
    defineTool({
      name: 'review_project',
      verb: 'Review',
      description:
        'Review the code health of a folder: score, worst problems with the lines to extract, hotspots, duplicated functions, import cycles and reorganisation.',
      input: z.object({
        ...FOLDER,
        max_func_lines: limit(DEFAULT_LIMITS.functionLines),
        max_func_params: limit(DEFAULT_LIMITS.parameters),
        max_complexity: limit(DEFAULT_LIMITS.complexity),
        max_file_lines: limit(DEFAULT_LIMITS.fileLines),
      }),
      aliases,
      touches: ({ project_dir }) => ({ reads: [project_dir] }),
      async run(input, context) {
        const report = await review(analysis, input.project_dir, context, {
          functionLines: input.max_func_lines,
          parameters: input.max_func_params,
          complexity: input.max_complexity,
          fileLines: input.max_file_lines,
        });
        return { text: describeReport(report), data: report, outcome: describeOutcome(report) };
      },
    }),
    defineTool({
      name: 'generate_report',
      verb: 'Report',
      description:
        'Make the health report of a folder. Returns Markdown; with output_path, saves it, as one self-contained HTML page unless the name ends in .md.',
      input: z.object({ ...FOLDER, output_path: z.string().optional() }),
      aliases,
      touches: ({ project_dir, output_path }) => ({
        reads: [project_dir],
        writes: output_path ? [output_path] : [],
      }),
      async prepare({ project_dir, output_path }, context) {
        const [{ renderPage }, { renderMarkdown }] = await Promise.all([
          import('./page.ts'),
          import('./markdown.ts'),
        ]);
        const report = await review(analysis, project_dir, context);
        const title = path.basename(context.workspace.resolve(project_dir));
        const markdown = renderMarkdown(title, report);
        const [summary, outcome] = [{ score: report.score, grade: report.grade }, describeOutcome(report)];
        if (!output_path)
          return { kind: 'answer', result: { text: markdown, data: { ...summary, markdown }, outcome } };
        const target = await openTarget(output_path, context);
        const after = Buffer.from(
          /\.(md|markdown)$/i.test(target.path) ? `${markdown}\n` : renderPage(title, report),
        );
        return {
          kind: 'edits',
          files: [{ path: target.path, before: target.bytes, after }],
          result: {
            text: `Wrote ${target.label}. ${describeScore(report)}`,
            data: { ...summary, output_path: target.label },
            outcome,
          },
        };
      },
    }),
  ];
}
