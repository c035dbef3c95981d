/** The tag is a claim, and these hold commits to it. */
import { LatheError } from '../../../shared/errors.ts';
import { MECHANICAL_TAG, type TagAudit } from '../../../shared/protocol/review.ts';
import { summarise, toVerification } from '../../analysis/diff/summary.ts';
import type { Repository } from '../../git/repository.ts';
import {
  findHead,
  listCommits,
  requireNoConflicts,
  reviewRevision,
  reviewTrees,
  type Reviewer,
} from './reviews.ts';

const MAX_REASONS = 10;
const EVERY_COMMIT = 2 ** 31 - 1;

/** For every tool that commits, just before it does: throws if the message has the tag and the index does not earn it. */
export async function requireHonestTag(
  reviewer: Reviewer,
  repository: Repository,
  message: string,
): Promise<void> {
  if (!message.includes(MECHANICAL_TAG)) return;
  await requireNoConflicts(repository);
  const review = await reviewTrees(
    reviewer,
    repository,
    'What is staged',
    await findHead(repository),
    'index',
  );
  if (review.verdict === 'mechanical') return;
  throw new LatheError(
    `The message says ${MECHANICAL_TAG}, but what is staged is not verified mechanical. ` +
      `Leave the tag out, or use commit_two_phase.\n${summarise(review, MAX_REASONS)}`,
    { code: 'unverified-tag' },
  );
}

/** Verifies each commit of a range that has the tag, oldest first. */
export async function auditTags(
  reviewer: Reviewer,
  repository: Repository,
  range: string,
): Promise<TagAudit> {
  const listed = await listCommits(repository, range, 0, EVERY_COMMIT, reviewer.caller.signal);
  const commits: TagAudit['commits'] = [];
  for (const { hash, subject } of listed.filter(({ tagged }) => tagged).reverse()) {
    commits.push({ hash, subject, ...toVerification(await reviewRevision(reviewer, repository, hash)) });
  }
  const verdicts = commits.map(({ verdict }) => verdict);
  return {
    verdict: verdicts.includes('logic') ? 'logic' : verdicts.includes('unknown') ? 'unknown' : 'mechanical',
    operations: commits.flatMap(({ operations }) => operations),
    residual: commits.flatMap(({ residual }) => residual),
    notes: [`Only the commits tagged ${MECHANICAL_TAG} were judged: ${commits.length} of ${listed.length}.`],
    commits,
  };
}
