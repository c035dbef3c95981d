import { createTwoFilesPatch } from 'diff';
import { z } from 'zod';
import { LatheError } from '../../../shared/errors.ts';
import { plural } from '../../../shared/text.ts';
import type { Analysis } from '../../analysis/jobs/analysis.ts';
import type { Plan } from '../../analysis/refactor/plan.ts';
import { defineTool, type Tool, type ToolContext, type ToolResult } from '../../contracts/tool.ts';
import { isInside } from '../../files/workspace.ts';
import { openRepository, type Repository } from '../../git/repository.ts';
import { locateFolder, shortHash, type GitDependencies } from '../git/repository.ts';
import { listRows, openFolder } from '../intel/inputs.ts';
import { summariseFiles, toChanges } from './change-set.ts';
import { commitPhases, requireCleanTree } from './commit-phases.ts';

const MAX_ROWS = 40;
const MAX_NAMES = 5;

function describePlan({ moves, extractions, skipped }: Plan): string[] {
  const nameSome = (names: string[]): string =>
    names.length > MAX_NAMES ? plural(names.length, 'definition') : names.join(', ');
  return [
    ...listRows(
      'Moves, verified mechanical:',
      moves.map(
        (each) =>
          `  ${each.file} → ${each.destination}: ${nameSome(each.symbols)} (${plural(each.lines, 'line')})`,
      ),
      MAX_ROWS,
    ),
    ...listRows(
      'Extractions, to review:',
      extractions.map(
        (each) => `  ${each.file}: ${each.name} from ${each.function} (${plural(each.lines, 'line')})`,
      ),
      MAX_ROWS,
    ),
    ...listRows(
      'Still too long:',
      skipped.map(
        (each) =>
          `  ${each.file}${each.function ? ` ${each.function}` : ''} (${plural(each.lines, 'line')}): ${each.reason}`,
      ),
      MAX_ROWS,
    ),
  ];
}

function report(plan: Plan, heading: string, data: object, context: ToolContext): ToolResult {
  const { moves, extractions, skipped } = plan;
  return {
    text: [heading, ...describePlan(plan)].join('\n'),
    data: { moves, extractions, skipped, files: summariseFiles(plan.files, context), commits: [], ...data },
    outcome: `${plural(moves.length, 'move')}, ${plural(extractions.length, 'extraction')}`,
  };
}

function writePatch({ files }: Plan, { workspace }: ToolContext): string {
  return files
    .map(({ path, before, after }) =>
      createTwoFilesPatch(
        before === null ? '/dev/null' : `a/${workspace.label(path)}`,
        `b/${workspace.label(path)}`,
        before ?? '',
        after ?? '',
      ),
    )
    .join('');
}

async function findRepository(
  folder: string,
  plan: Plan,
  { signal, warn }: ToolContext,
): Promise<Repository | undefined> {
  const repository = await openRepository(folder, signal).catch((error: unknown) => {
    if (error instanceof LatheError && !signal.aborted) return undefined;
    throw error;
  });
  if (repository && plan.files.every(({ path }) => isInside(repository.top, path))) return repository;
  warn('Nothing is committed, because the files are not in one git repository.');
  return undefined;
}

export function defineAutoRefactor(analysis: Analysis, { hookOptions }: GitDependencies): Tool {
  return defineTool({
    name: 'auto_refactor',
    verb: 'Refactor',
    description:
      'Split long files by verified moves, and long functions by extraction where that is safe. Only previews unless ' +
      'apply is true; then it commits the moves with #not-need-review, and the extractions after them.',
    input: z.object({
      project_dir: z.string().default('.'),
      apply: z.boolean().default(false),
      auto_commit: z.boolean().default(true).describe('Needs a clean work tree'),
      max_func_lines: z.number().int().min(5).default(30),
      max_file_lines: z.number().int().min(10).default(400),
      backup: z.boolean().optional().describe('Has no effect: undo takes the place of backups'),
    }),
    touches: ({ project_dir }, workspace) => ({ reads: [locateFolder(project_dir, workspace)] }),
    async prepare({ project_dir, apply, auto_commit, max_func_lines, max_file_lines }, context) {
      const folder = await openFolder(locateFolder(project_dir, context.workspace), context);
      const job = { folder, maxFunctionLines: max_func_lines, maxFileLines: max_file_lines };
      const plan = await analysis.run('planRefactoring', job, context, { folder });
      if (plan.files.length === 0) {
        const heading =
          plan.skipped.length > 0 ? 'Nothing can be split safely.' : 'No file or function is too long.';
        return { kind: 'answer', result: report(plan, heading, { applied: false, diff: '' }, context) };
      }
      if (!apply) {
        const data = { applied: false, diff: writePatch(plan, context) };
        return {
          kind: 'answer',
          result: report(
            plan,
            'A preview; nothing was changed. Pass apply true to make these changes.',
            data,
            context,
          ),
        };
      }
      const finished = await toChanges(plan.files, context);
      const repository = auto_commit ? await findRepository(folder, plan, context) : undefined;
      const changed = `Changed ${plural(finished.length, 'file')}`;
      if (!repository)
        return {
          kind: 'edits',
          files: finished,
          result: report(plan, `${changed}.`, { applied: true }, context),
        };
      await requireCleanTree(repository);
      const phases = { plan, finished, moved: await toChanges(plan.moved, context) };
      return {
        kind: 'action',
        title: `Refactor ${plural(finished.length, 'file')}, and commit`,
        detail: describePlan({ ...plan, skipped: [] }).join('\n'),
        alters: finished.map(({ path }) => path),
        async apply(caller) {
          const options = { ...(await hookOptions()), signal: caller.signal };
          const hashes = await commitPhases({ analysis, caller }, repository, phases, options);
          const commits = hashes.filter((hash) => hash !== null);
          const data = { applied: true, commits, mechanical_commit: hashes[0], logic_commit: hashes[1] };
          return report(
            plan,
            `${changed}, and committed ${commits.map(shortHash).join(' and ')}.`,
            data,
            caller,
          );
        },
      };
    },
  });
}
