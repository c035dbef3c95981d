import path from 'node:path';
import { z } from 'zod';
import type { Review } from '../../../shared/protocol/review.ts';
import { plural } from '../../../shared/text.ts';
import { renderReviewPage } from '../../analysis/diff/html.ts';
import {
  describeAudit,
  describeLooseMoves,
  summarise,
  toDiffData,
  toVerification,
} from '../../analysis/diff/summary.ts';
import type { Analysis } from '../../analysis/jobs/analysis.ts';
import {
  defineTool,
  type Proposal,
  type Tool,
  type ToolContext,
  type Touches,
} from '../../contracts/tool.ts';
import type { Workspace } from '../../contracts/workspace.ts';
import { openRepository, requireCommit, type Repository } from '../../git/repository.ts';
import { locateFolder, type GitDependencies } from '../git/repository.ts';
import { isRange, reviewRevision, reviewTwoFiles, reviewWorkTree, shorten } from './reviews.ts';
import { auditTags } from './tag.ts';
import { proposeTwoPhases } from './two-phase.ts';

const MAX_LISTED = 30;

const projectDir = z.string().default('.').describe('A folder in the repository, or a workspace alias');
const outputPath = z.string().default('').describe('Where to write the HTML page');

const open = (folder: string, { workspace, signal }: ToolContext): Promise<Repository> =>
  openRepository(locateFolder(folder, workspace), signal);

function touchRepository(
  input: { project_dir: string; output_path?: string },
  workspace: Workspace,
): Touches {
  return {
    reads: [locateFolder(input.project_dir, workspace)],
    writes: input.output_path ? [input.output_path] : [],
  };
}

const describeOutcome = ({ verdict, lines }: Review): string =>
  verdict === 'mechanical' ? verdict : `${plural(lines.logic, 'line')} to review`;

async function proposePage(
  review: Review,
  output: string,
  { workspace, files }: ToolContext,
): Promise<Proposal> {
  const file = workspace.resolve(output);
  const label = workspace.label(file);
  const text = [
    summarise(review, MAX_LISTED),
    ...describeLooseMoves(review).slice(0, MAX_LISTED),
    `Wrote ${label}.`,
  ].join('\n');
  return {
    kind: 'edits',
    files: [{ path: file, before: await files.read(file), after: Buffer.from(renderReviewPage(review)) }],
    result: { text, data: { ...toDiffData(review), output_path: label }, outcome: describeOutcome(review) },
  };
}

function defineDiffTools(analysis: Analysis): Tool[] {
  return [
    defineTool({
      name: 'ydiff_files',
      verb: 'Diff',
      description:
        'Structural diff of two files: what moved, was renamed or reformatted, and which tokens changed. Writes a side-by-side HTML page.',
      input: z.object({ file_path1: z.string(), file_path2: z.string(), output_path: outputPath }),
      touches: ({ file_path1, file_path2, output_path }) => ({
        reads: [file_path1, file_path2],
        writes: output_path ? [output_path] : [],
      }),
      async prepare({ file_path1, file_path2, output_path }, context) {
        const [first, second] = [
          context.workspace.resolve(file_path1),
          context.workspace.resolve(file_path2),
        ];
        const review = await reviewTwoFiles({ analysis, caller: context }, context.files.read, first, second);
        return proposePage(
          review,
          output_path || `${path.parse(first).name}-${path.parse(second).name}.html`,
          context,
        );
      },
    }),
    defineTool({
      name: 'ydiff_commit',
      verb: 'Diff',
      description: 'Structural diff of a commit against its first parent. Writes a side-by-side HTML report.',
      input: z.object({ project_dir: projectDir, commit_id: z.string().min(1), output_path: outputPath }),
      touches: (input, workspace) => touchRepository(input, workspace),
      async prepare({ project_dir, commit_id, output_path }, context) {
        const repository = await open(project_dir, context);
        const hash = await requireCommit(repository.top, commit_id);
        const review = await reviewRevision({ analysis, caller: context }, repository, hash);
        return proposePage(review, output_path || `commit-${shorten(hash)}.html`, context);
      },
    }),
    defineTool({
      name: 'ydiff_git_changes',
      verb: 'Diff',
      description:
        'Structural diff between two git revisions, or from one to the work tree. Writes a side-by-side HTML report.',
      input: z.object({
        project_dir: projectDir,
        base: z.string().min(1).default('HEAD~1'),
        target: z.string().nullish().describe('The work tree if left out'),
        output_path: outputPath,
      }),
      touches: (input, workspace) => touchRepository(input, workspace),
      async prepare({ project_dir, base, target, output_path }, context) {
        const reviewer = { analysis, caller: context };
        const repository = await open(project_dir, context);
        const hash = await requireCommit(repository.top, base);
        const review = await (target
          ? reviewRevision(reviewer, repository, `${base}..${target}`)
          : reviewWorkTree(reviewer, repository, base));
        return proposePage(review, output_path || `changes-${shorten(hash)}.html`, context);
      },
    }),
  ];
}

export function verifyTools(analysis: Analysis, { hookOptions }: GitDependencies): Tool[] {
  return [
    ...defineDiffTools(analysis),
    defineTool({
      name: 'verify_refactor',
      verb: 'Verify',
      description:
        'Check whether a change is purely mechanical (formatting, comments, consistent renames, moves), and list the lines that are not. ' +
        'Judges the work tree against HEAD, a commit against its parent, or each commit tagged #not-need-review in a range A..B.',
      input: z.object({
        project_dir: projectDir,
        revision: z.string().nullish().describe('The work tree if left out'),
      }),
      aliases: { repo_path: 'project_dir', commit_id: 'revision', commit: 'revision', rev: 'revision' },
      touches: (input, workspace) => touchRepository(input, workspace),
      async run({ project_dir, revision }, context) {
        const reviewer = { analysis, caller: context };
        const repository = await open(project_dir, context);
        if (revision && isRange(revision)) {
          const audit = await auditTags(reviewer, repository, revision);
          return { text: describeAudit(audit, MAX_LISTED), data: audit, outcome: audit.verdict };
        }
        if (!revision && context.files.pending.size > 0)
          context.warn('Edits made in this same reply are not on disk yet, and were not judged.');
        const review = await reviewRevision(reviewer, repository, revision ?? undefined);
        return {
          text: summarise(review, MAX_LISTED),
          data: toVerification(review),
          outcome: describeOutcome(review),
        };
      },
    }),
    defineTool({
      name: 'commit_two_phase',
      twinOf: 'git_commit',
      verb: 'Git commit',
      description:
        'Commit every change in the work tree as up to two commits: first the part that is verified mechanical, ' +
        'tagged #not-need-review, then the rest. Nothing needs staging, and a failure leaves everything as it was.',
      input: z.object({ project_dir: projectDir, message: z.string().regex(/\S/, 'The message is empty') }),
      aliases: { repo_path: 'project_dir' },
      touches: (input, workspace) => ({ ...touchRepository(input, workspace), subject: input.message }),
      prepare: async ({ project_dir, message }, context) =>
        proposeTwoPhases(
          { analysis, caller: context },
          await open(project_dir, context),
          message,
          hookOptions,
        ),
    }),
  ];
}
