import path from 'node:path';
import { z } from 'zod';
import type { HealthReport } from '../../../shared/health.ts';
import type { Analysis } from '../../analysis/jobs/analysis.ts';
import { DEFAULT_LIMITS, type Limits } from '../../analysis/metrics/issues.ts';
import { runReview } from '../../analysis/metrics/run-review.ts';
import { defineTool, type Tool, type ToolContext } from '../../contracts/tool.ts';
import { openTarget } from '../files/open.ts';
import { openFolder, warnOfGaps } from '../intel/inputs.ts';
import { describeReport, describeScore } from './text.ts';

export const FOLDER = { project_dir: z.string().default('.') };
export const aliases = { directory: 'project_dir', path: 'project_dir' };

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
