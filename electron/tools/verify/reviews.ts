/** Gathers the two sides of a change, from git or from files, and has a worker judge it. */
import path from 'node:path';
import { LatheError } from '../../../shared/errors.ts';
import { MECHANICAL_TAG, type CommitSummary, type Review } from '../../../shared/protocol/review.ts';
import { plural } from '../../../shared/text.ts';
import type { Analysis, Caller } from '../../analysis/jobs/analysis.ts';
import { readLog } from '../../git/log.ts';
import { findCommit, requireCommit, splitAtNul, type Repository } from '../../git/repository.ts';
import { readGit, requireOutput } from '../../git/run.ts';
import { FileMode, findEmptyTree, readChanges, type Snapshot, type TreeChange } from '../../git/trees.ts';
import { toChangedFile } from './changed-files.ts';

const MAX_CHANGED_FILES = 5000;
const RANGE = /^(.*?)(\.{2,3})(.*)$/;

export interface Reviewer {
  analysis: Analysis;
  caller: Caller;
}

export const isRange = (revision: string): boolean => RANGE.test(revision);
export const shorten = (hash: string): string => hash.slice(0, 7);

export async function reviewChanges(
  { analysis, caller }: Reviewer,
  { top }: Repository,
  title: string,
  from: string,
  changes: TreeChange[],
): Promise<Review> {
  if (changes.length > MAX_CHANGED_FILES) {
    throw new LatheError(
      `${plural(changes.length, 'file')} changed, and the limit is ${MAX_CHANGED_FILES}. Compare less at a time.`,
      { code: 'limit' },
    );
  }
  const files = changes.map(({ name, before, after }) => {
    const file = path.join(top, name);
    return toChangedFile(file, before, after, caller.files?.mayRead(file) === false);
  });
  const input = { title, files, rest: { top, tree: from } };
  return analysis.run('verifyChange', input, { signal: caller.signal }, { standalone: true, folder: top });
}

export async function reviewTrees(
  reviewer: Reviewer,
  repository: Repository,
  title: string,
  from: string,
  to: Snapshot,
): Promise<Review> {
  return reviewChanges(
    reviewer,
    repository,
    title,
    from,
    await readChanges(repository.top, from, to, reviewer.caller.signal),
  );
}

/** HEAD, or before the first commit the empty tree. */
export async function findHead({ top }: Repository): Promise<string> {
  return (await findCommit(top, 'HEAD')) ?? findEmptyTree(top);
}

export async function requireNoConflicts({ top }: Repository): Promise<void> {
  const records = splitAtNul(requireOutput(await readGit(top, ['ls-files', '-z', '--unmerged'])));
  const names = [...new Set(records.map((record) => record.slice(record.indexOf('\t') + 1)))];
  if (names.length > 0)
    throw new LatheError(
      `There are unresolved conflicts in ${names.slice(0, 5).join(', ')}. Resolve them first.`,
      { code: 'conflict' },
    );
}

export async function reviewWorkTree(
  reviewer: Reviewer,
  repository: Repository,
  base?: string,
): Promise<Review> {
  const [from] = await Promise.all([
    base ? requireCommit(repository.top, base) : findHead(repository),
    requireNoConflicts(repository),
  ]);
  return reviewTrees(reviewer, repository, `The work tree against ${base ?? 'HEAD'}`, from, 'work tree');
}

async function reviewCommit(reviewer: Reviewer, repository: Repository, revision: string): Promise<Review> {
  const { top } = repository;
  const hash = await requireCommit(top, revision);
  const [parents = '', subject = ''] = requireOutput(
    await readGit(top, ['log', '-1', '--format=%P%n%s', hash, '--']),
  ).split('\n');
  const [parent, other] = parents.split(' ');
  const review = await reviewTrees(
    reviewer,
    repository,
    `${shorten(hash)} ${subject}`,
    parent || (await findEmptyTree(top)),
    { tree: hash },
  );
  if (!parent)
    review.notes.unshift(
      'This commit has no parent here, being the first or in a shallow clone, so all of it is new.',
    );
  if (other) review.notes.unshift('This is a merge. It is judged against its first parent.');
  return review;
}

/** `A...B` starts from where the two parted, as in `git diff`. */
async function reviewRange(reviewer: Reviewer, repository: Repository, range: string): Promise<Review> {
  const { top } = repository;
  const [, start, dots, end] = RANGE.exec(range) ?? [];
  const [first = '', last = ''] = await Promise.all(
    [start, end].map((name) => requireCommit(top, name || 'HEAD')),
  );
  const from =
    dots === '..' ? first : (await readGit(top, ['merge-base', first, last])).stdout.toString().trim();
  if (!from) throw new LatheError(`${start} and ${end} have no commit in common.`);
  return reviewTrees(reviewer, repository, range, from, { tree: last });
}

/** A commit against its first parent, the ends of a range, or with no revision the work tree against HEAD. */
export function reviewRevision(
  reviewer: Reviewer,
  repository: Repository,
  revision?: string,
): Promise<Review> {
  if (!revision) return reviewWorkTree(reviewer, repository);
  return (isRange(revision) ? reviewRange : reviewCommit)(reviewer, repository, revision);
}

export async function listCommits(
  repository: Repository,
  revision: string | undefined,
  skip: number,
  count: number,
  signal: AbortSignal,
): Promise<CommitSummary[]> {
  const commits = await readLog(repository, { revision, skip, count }, signal);
  return commits.map((commit) => ({
    ...commit,
    tagged: `${commit.subject}\n${commit.body}`.includes(MECHANICAL_TAG),
  }));
}

/** Two files as versions of one, with no workspace around them. */
export async function reviewTwoFiles(
  { analysis, caller }: Reviewer,
  read: (file: string) => Promise<Buffer | null>,
  first: string,
  second: string,
): Promise<Review> {
  const [before, after] = await Promise.all(
    [first, second].map(async (file) => {
      const bytes = await read(file);
      if (!bytes) throw new LatheError(`There is no file ${file}.`, { code: 'missing' });
      return { mode: FileMode.plain, bytes };
    }),
  );
  const title = `${path.basename(first)} → ${path.basename(second)}`;
  const files = after && before?.bytes.equals(after.bytes) ? [] : [toChangedFile(second, before, after)];
  const review = await analysis.run(
    'verifyChange',
    { title, files },
    { signal: caller.signal },
    { standalone: true },
  );
  return {
    ...review,
    notes: [
      ...review.notes,
      'Only these two files were compared; other files that use them were not checked.',
    ],
  };
}
