/** Commits whole trees one after another, through an index of its own, so that a failure leaves no trace. */
import { writeFile } from 'node:fs/promises';
import { describeError, LatheError } from '../../shared/errors.ts';
import { commitIndex, listCommitFiles, restoreSnapshot, takeSnapshot } from './commit-together.ts';
import { withOwnIndex, writeWorkTree } from './own-index.ts';
import type { Repository } from './repository.ts';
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
