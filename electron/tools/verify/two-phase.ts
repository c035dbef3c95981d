/** Commits a tangled work tree as two: the part that is verified mechanical, with the tag, and then the rest. */
import path from 'node:path';
import { LatheError } from '../../../shared/errors.ts';
import { MECHANICAL_TAG, type Review } from '../../../shared/protocol/review.ts';
import { limitRows, plural } from '../../../shared/text.ts';
import { describeOperation, summarise, toVerification } from '../../analysis/diff/summary.ts';
import type { ActionProposal, ToolResult } from '../../contracts/tool.ts';
import { rewriteText } from '../../files/text.ts';
import { commitTrees, writeEditedTree, type PlannedCommit, type TreeEdit } from '../../git/commit-trees.ts';
import { writeWorkTree } from '../../git/own-index.ts';
import { findUnfinishedOperation, type Repository } from '../../git/repository.ts';
import type { GitOptions } from '../../git/run.ts';
import { FileMode, readChanges, type TreeChange } from '../../git/trees.ts';
import { findHead, reviewChanges, reviewTrees, reviewWorkTree, shorten, type Reviewer } from './reviews.ts';

const MAX_LISTED = 20;

function listBaseEdits({ top }: Repository, changes: TreeChange[], { files }: Review): TreeEdit[] {
  const byPath = new Map(files.map((file) => [file.path, file]));
  return changes.flatMap(({ name, before, after }): TreeEdit[] => {
    const file = byPath.get(path.join(top, name));
    if (!file || (file.needsReview && file.base === file.before)) return [];
    const { mode = FileMode.plain, bytes = null } = after ?? before ?? {};
    return [{ name, content: file.base === null ? null : { mode, bytes: rewriteText(bytes, file.base) } }];
  });
}

function writeMechanicalMessage(message: string, { operations }: Review, isWhole: boolean): string {
  const [subject = '', ...body] = message.split('\n');
  const steps = limitRows(operations.map(describeOperation), MAX_LISTED).map((step) => `- ${step}`);
  const parts = isWhole
    ? [`${subject} ${MECHANICAL_TAG}`, body.join('\n').trim()]
    : [`${subject} (mechanical part) ${MECHANICAL_TAG}`];
  return [...parts, steps.join('\n')].filter(Boolean).join('\n\n');
}

async function commitInTwo(
  reviewer: Reviewer,
  repository: Repository,
  message: string,
  preview: Review,
  options: GitOptions,
): Promise<ToolResult> {
  const { top } = repository;
  const [head, whole] = await Promise.all([findHead(repository), writeWorkTree(top, options)]);
  const describe = ({ files }: Review): string =>
    JSON.stringify(files.map(({ path: file, before, after }) => [file, before, after]));
  if (describe(await reviewWorkTree(reviewer, repository)) !== describe(preview)) {
    throw new LatheError('The work tree has changed since the preview. Nothing was committed; try again.', {
      code: 'stale',
    });
  }
  const changes = await readChanges(top, head, { tree: whole }, options.signal);
  if (changes.length === 0)
    throw new LatheError('There is nothing to commit: the work tree is as HEAD has it.');
  const review = await reviewChanges(reviewer, repository, 'The work tree', head, changes);
  const isWhole = review.verdict === 'mechanical';
  const edits = isWhole ? [] : listBaseEdits(repository, changes, review);
  const base = edits.length > 0 ? await writeEditedTree(top, head, edits, options) : whole;
  // The tag is earned by the tree itself, exactly as `lathe verify` will later judge it.
  const first =
    edits.length > 0 && base !== whole
      ? await reviewTrees(reviewer, repository, 'The mechanical part', head, { tree: base })
      : review;
  const hasFirst = first.verdict === 'mechanical' && first.files.length > 0;
  const planned: PlannedCommit[] = [
    ...(hasFirst ? [{ tree: base, message: writeMechanicalMessage(message, first, isWhole) }] : []),
    ...(isWhole ? [] : [{ tree: whole, message }]),
  ];
  const hashes = await commitTrees(repository, planned, options);
  const [mechanical = null, logic = null] = hasFirst ? hashes : [null, ...hashes];
  const lines = [
    mechanical
      ? `Committed ${shorten(mechanical)} with ${MECHANICAL_TAG}: ${plural(first.lines.mechanical, 'line')} verified mechanical.`
      : 'No part of the change is verified mechanical.',
    logic
      ? `Committed ${shorten(logic)}: ${plural(review.lines.logic, 'line')} to review.`
      : 'Nothing is left to review.',
    ...(hasFirst ? first.notes.map((note) => `Note: ${note}`) : []),
  ];
  return {
    text: lines.join('\n'),
    data: { mechanical_commit: mechanical, logic_commit: logic, commits: hashes, ...toVerification(review) },
    outcome: plural(hashes.length, 'commit'),
  };
}

/** `hookOptions` gives the environment that git's hooks need. */
export async function proposeTwoPhases(
  reviewer: Reviewer,
  repository: Repository,
  wanted: string,
  hookOptions: () => Promise<GitOptions>,
): Promise<ActionProposal> {
  const operation = await findUnfinishedOperation(repository.top);
  if (operation)
    throw new LatheError(`A ${operation} is in progress. Finish or abort it first.`, { code: 'conflict' });
  let message = wanted;
  while (message.includes(MECHANICAL_TAG))
    message = message.replace(new RegExp(`[ \\t]*${MECHANICAL_TAG}`, 'g'), '');
  message = message.trim();
  if (message === '')
    throw new LatheError('Give a message that says what the change is for. Lathe adds the tag itself.');
  const preview = await reviewWorkTree(reviewer, repository);
  if (preview.files.length === 0)
    throw new LatheError('There is nothing to commit: the work tree is as HEAD has it.');
  const rest = preview.files
    .filter(({ needsReview }) => needsReview)
    .map(({ label, logic }) => `  ${label} +${logic.added} −${logic.removed}`);
  const detail = [
    message,
    preview.operations.length > 0 &&
      `Verified mechanical, tagged ${MECHANICAL_TAG}\n${summarise({ ...preview, verdict: 'mechanical', residual: [] }, MAX_LISTED).replace(/^.*\n/, '')}`,
    rest.length > 0 && `To review: ${plural(preview.lines.logic, 'line')}\n${rest.join('\n')}`,
  ];
  return {
    kind: 'action',
    title:
      preview.operations.length > 0 && rest.length > 0
        ? 'Commit in two phases'
        : `Commit ${plural(preview.files.length, 'file')}`,
    detail: detail.filter(Boolean).join('\n\n'),
    apply: async (context) =>
      commitInTwo({ ...reviewer, caller: context }, repository, message, preview, {
        ...(await hookOptions()),
        signal: context.signal,
      }),
  };
}
