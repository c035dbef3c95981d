/** Commits in several repositories so that all of them get their commit, or none keeps one. */
import { rmSync } from 'node:fs';
import { lstat, readFile } from 'node:fs/promises';
import path from 'node:path';
import { describeError, LatheError } from '../../shared/errors.ts';
import { isAbsence, MAX_FILE_BYTES } from '../files/read.ts';
import { writeFileSafely } from '../files/write.ts';
import { findCommit, findGitFiles, findUnfinishedOperation, type Repository } from './repository.ts';
import { type GitOptions, requireOutput, writeGit } from './run.ts';
import { readStatus } from './status.ts';

export interface CommitRequest extends GitOptions {
  message: string;
  addAll: boolean;
  /** Throws to refuse a repository's staged changes. */
  check(this: void, repository: Repository): Promise<void>;
}

export interface CommitOutcome {
  status: 'COMMITTED' | 'SKIPPED' | 'FAILED' | 'ROLLED_BACK';
  commit?: string;
  reason?: string;
}

interface Snapshot {
  repository: Repository;
  head?: string;
  indexFile: string;
  index: Buffer | null;
  /** The changed files, which a hook may reformat. */
  files: Map<string, Buffer>;
}

async function readIfRegular(file: string, limit = MAX_FILE_BYTES): Promise<Buffer | null> {
  try {
    const stats = await lstat(file);
    return stats.isFile() && stats.size <= limit ? await readFile(file) : null;
  } catch (error) {
    if (isAbsence(error)) return null;
    throw error;
  }
}

/** The absolute paths that the commit would hold. */
export async function listCommitFiles({ folder, top }: Repository, addAll: boolean): Promise<string[]> {
  const staged = (await readStatus(top)).entries.filter((entry) => !'.?'.includes(entry.staged));
  const added = addAll ? (await readStatus(folder)).entries : [];
  return [...new Set([...staged, ...added].map((entry) => path.join(top, entry.path)))];
}

export async function takeSnapshot(repository: Repository, paths: string[]): Promise<Snapshot> {
  const { top } = repository;
  const operation = await findUnfinishedOperation(top);
  if (operation) throw new LatheError(`A ${operation} is in progress. Finish or abort it first.`);
  const [indexFile = ''] = await findGitFiles(top, ['index']);
  const files = new Map<string, Buffer>();
  for (const file of paths) {
    const bytes = await readIfRegular(file);
    if (bytes) files.set(file, bytes);
  }
  const [head, index] = await Promise.all([findCommit(top, 'HEAD'), readIfRegular(indexFile, Infinity)]);
  return { repository, head, indexFile, index, files };
}

/** With `withFiles` false, what the hook changed stays: the fixes of a hook that refuses are its answer. */
export async function restoreSnapshot(snapshot: Snapshot, withFiles: boolean): Promise<void> {
  const { repository, head, indexFile, index, files } = snapshot;
  const current = await findCommit(repository.top, 'HEAD');
  if (current && current !== head) {
    const move = head ? ['HEAD', head, current] : ['-d', 'HEAD', current];
    const reason = 'lathe: take back a commit that could not be finished';
    requireOutput(await writeGit(repository.top, ['update-ref', '-m', reason, ...move]));
  }
  if (index) writeFileSafely(indexFile, index);
  else rmSync(indexFile, { force: true });
  for (const [file, bytes] of withFiles ? files : []) {
    if (!(await readIfRegular(file))?.equals(bytes)) writeFileSafely(file, bytes);
  }
}

/** Commits the index, with hooks as usual, and gives the new commit. */
export async function commitIndex(folder: string, message: string, options: GitOptions): Promise<string> {
  const result = await writeGit(folder, ['commit', '--cleanup=whitespace', '--file=-'], {
    ...options,
    input: message,
  });
  if (result.code !== 0) {
    const said = `${result.stdout.toString()}${result.stderr}`.trim();
    throw new LatheError(`[exit ${result.code}] ${said || 'A hook refused the commit, and gave no reason.'}`);
  }
  return (await findCommit(folder, 'HEAD')) ?? '';
}

async function rollBack(
  started: Snapshot[],
  failed: Repository,
  outcomes: Map<Repository, CommitOutcome>,
): Promise<void> {
  for (const snapshot of started.toReversed()) {
    const { repository, head } = snapshot;
    try {
      await restoreSnapshot(snapshot, repository !== failed);
      if (repository !== failed) outcomes.set(repository, { status: 'ROLLED_BACK' });
    } catch (error) {
      const reason = `It could not be put back to ${head ?? 'no commit'}. ${describeError(error)}`;
      outcomes.set(repository, { ...outcomes.get(repository), status: 'FAILED', reason });
    }
  }
}

export async function commitTogether(
  repositories: readonly Repository[],
  { message, addAll, check, ...options }: CommitRequest,
): Promise<Map<Repository, CommitOutcome>> {
  const outcomes = new Map<Repository, CommitOutcome>(
    repositories.map((repository) => [repository, { status: 'SKIPPED', reason: 'Not reached.' }]),
  );
  const started: Snapshot[] = [];
  for (const repository of repositories) {
    try {
      const paths = await listCommitFiles(repository, addAll);
      if (paths.length === 0) {
        outcomes.set(repository, {
          status: 'SKIPPED',
          reason: addAll ? 'Nothing has changed.' : 'Nothing is staged.',
        });
        continue;
      }
      started.push(await takeSnapshot(repository, paths));
      if (addAll) requireOutput(await writeGit(repository.folder, ['add', '--all', '--', '.'], options));
      await check(repository);
      outcomes.set(repository, {
        status: 'COMMITTED',
        commit: await commitIndex(repository.top, message, options),
      });
    } catch (error) {
      outcomes.set(repository, { status: 'FAILED', reason: describeError(error) });
      await rollBack(started, repository, outcomes);
      break;
    }
  }
  return outcomes;
}
