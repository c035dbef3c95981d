/** Builds trees in a copy of the index, so that what the user has staged is left alone. */
import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { isAbsence } from '../files/read.ts';
import { findGitFiles } from './repository.ts';
import { requireOutput, writeGit, type GitOptions } from './run.ts';

type Git = (args: string[], input?: string | Buffer) => Promise<string>;

/** `run` is `readGit` where no program of the repository may run. */
export async function withOwnIndex<Result>(
  top: string,
  options: GitOptions,
  work: (git: Git, own: GitOptions, file: string) => Promise<Result>,
  run: typeof writeGit = writeGit,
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
      async (args, input) => requireOutput(await run(top, args, { ...own, input })).trim(),
      own,
      file,
    );
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** The tree that staging everything would give. */
export function writeWorkTree(top: string, options: GitOptions, run?: typeof writeGit): Promise<string> {
  return withOwnIndex(
    top,
    options,
    async (git) => {
      await git(['add', '--all']);
      return git(['write-tree']);
    },
    run,
  );
}
