/** Commits whole trees one after another, through an index of its own, so that a failure leaves no trace. */
import { cp, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { describeError, LatheError } from '../../shared/errors.ts';
import { isAbsence } from '../files/read.ts';
import { commitIndex, listCommitFiles, restoreSnapshot, takeSnapshot } from './commit-together.ts';
import { findGitFiles, type Repository } from './repository.ts';
import { requireOutput, writeGit, type GitOptions } from './run.ts';

export interface TreeEdit {
  name: string;
  /** Null removes the file. */
  content: { mode: string; bytes: Buffer } | null;
}

export interface PlannedCommit {
  tree: string;
  message: string;
}

type Git = (args: string[], input?: string | Buffer) => Promise<string>;

async function withOwnIndex<Result>(
  top: string,
  options: GitOptions,
  work: (git: Git, own: GitOptions, file: string) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(path.join(tmpdir(), 'lathe-index-'));
  const file = path.join(folder, 'index');
  const own = { ...options, env: { ...options.env, GIT_INDEX_FILE: file } };
  try {
    // Starting from the real index keeps what is tracked although ignored, and what a sparse checkout leaves out.
    const [real = ''] = await findGitFiles(top, ['index']);
    // Its time must stay too: git compares it with a file's to know whether an edit could have gone unnoticed.
    await cp(real, file, { preserveTimestamps: true }).catch((error: unknown) => {
      if (!isAbsence(error)) throw error;
    });
    return await work(
      async (args, input) => requireOutput(await writeGit(top, args, { ...own, input })).trim(),
      own,
      file,
    );
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** The tree that staging everything would give. */
export function writeWorkTree(top: string, options: GitOptions): Promise<string> {
  return withOwnIndex(top, options, async (git) => {
    await git(['add', '--all']);
    return git(['write-tree']);
  });
}

export function writeEditedTree(
  top: string,
  tree: string,
  edits: readonly TreeEdit[],
  options: GitOptions,
): Promise<string> {
  return withOwnIndex(top, options, async (git, _own, index) => {
    const written = edits.flatMap(({ name, content }, at) =>
      content ? { name, ...content, file: `${index}-${at}` } : [],
    );
    await Promise.all(written.map(({ file, bytes }) => writeFile(file, bytes)));
    const hashes = (
      await git(
        ['hash-object', '-w', '--no-filters', '--stdin-paths'],
        written.map(({ file }) => `${file}\n`).join(''),
      )
    ).split('\n');
    const removed = edits
      .filter(({ content }) => !content)
      .map(({ name }) => `0 ${'0'.repeat(tree.length)}\t${name}\0`);
    await git(['read-tree', tree]);
    await git(
      ['update-index', '-z', '--index-info'],
      [...removed, ...written.map(({ name, mode }, at) => `${mode} ${hashes[at]}\t${name}\0`)].join(''),
    );
    return git(['write-tree']);
  });
}

/** Hooks run for each commit. The last tree must be the work tree's. Returns the hashes of the commits. */
export async function commitTrees(
  repository: Repository,
  commits: readonly PlannedCommit[],
  options: GitOptions,
): Promise<string[]> {
  const { top } = repository;
  const snapshot = await takeSnapshot(repository, await listCommitFiles({ top, folder: top }, true));
  const hashes: string[] = [];
  try {
    await withOwnIndex(top, options, async (git, own) => {
      for (const { tree, message } of commits) {
        await git(['read-tree', '--reset', tree]);
        const hash = await commitIndex(top, message, own);
        hashes.push(hash);
        if ((await git(['rev-parse', `${hash}^{tree}`])) !== tree)
          throw new LatheError('A hook changed what was being committed.');
        // Should Lathe be killed now, the real index must not look like a staged undoing of this commit.
        requireOutput(await writeGit(top, ['read-tree', '--reset', tree], options));
      }
    });
    await writeGit(top, ['update-index', '-q', '--refresh'], options);
    if ((await writeWorkTree(top, options)) !== commits.at(-1)?.tree)
      throw new LatheError('A hook, or something else, changed the files meanwhile.');
    return hashes;
  } catch (error) {
    await restoreSnapshot(snapshot, true);
    throw new LatheError(
      `${describeError(error)}\nNothing was committed: history, the index and the files are as they were.`,
      { cause: error },
    );
  }
}
