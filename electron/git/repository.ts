/** Finding a repository, and turning what a caller wrote into arguments that git cannot misread. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { LatheError } from '../../shared/errors.ts';
import { findRepository, readGit, requireOutput } from './run.ts';

export interface Repository {
  /** Where commands run, which may be below the top. */
  folder: string;
  top: string;
}

/** What each marker in the git folder says is unfinished. */
const OPERATIONS = {
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
};

export async function openRepository(folder: string, signal?: AbortSignal): Promise<Repository> {
  if (!existsSync(folder)) throw new LatheError(`The folder ${folder} does not exist.`, { code: 'missing' });
  const top = await findRepository(folder, signal);
  if (!top) throw new LatheError(`${folder} is not in a git repository.`, { code: 'not-a-repository' });
  return { folder, top };
}

/** A name that starts with a dash would be read as an option. */
export function requireName(name: string, kind: string): string {
  if (/^-|^$|\p{Cc}/u.test(name)) throw new LatheError(`"${name}" is not a valid ${kind}.`);
  return name;
}

/** The hash of the commit that `revision` names, or undefined. */
export async function findCommit(folder: string, revision: string): Promise<string | undefined> {
  const name = `${requireName(revision, 'revision')}^{commit}`;
  const { code, stdout } = await readGit(folder, ['rev-parse', '--quiet', '--verify', name]);
  const hash = stdout.toString().trim();
  return code === 0 && /^[0-9a-f]+$/.test(hash) ? hash : undefined;
}

export async function requireCommit(folder: string, revision: string): Promise<string> {
  const hash = await findCommit(folder, revision);
  if (hash) return hash;
  throw new LatheError(
    revision === 'HEAD' ? 'The repository has no commits yet.' : `There is no commit "${revision}".`,
  );
}

/** How git spells the absolute path `file`: from the top, with `/`. */
export function pathInRepository({ top }: Repository, file: string): string {
  const relative = path.relative(top, file);
  if (relative.split(path.sep)[0] === '..' || path.isAbsolute(relative)) {
    throw new LatheError(`${file} is outside the repository at ${top}.`);
  }
  return relative.split(path.sep).join('/');
}

/** A pathspec that matches this file or folder alone, whatever characters its name has. */
export function literalPathspec(repository: Repository, file: string): string {
  return `:(top,literal)${pathInRepository(repository, file)}`;
}

/** The absolute paths of entries of the git folder, such as `index`. */
export async function findGitFiles(folder: string, names: readonly string[]): Promise<string[]> {
  const output = await readGit(folder, ['rev-parse', ...names.flatMap((name) => ['--git-path', name])]);
  return requireOutput(output)
    .trimEnd()
    .split('\n')
    .map((file) => path.resolve(folder, file));
}

/** "merge", "rebase" and so on, when one has stopped part-way. */
export async function findUnfinishedOperation(folder: string): Promise<string | undefined> {
  const markers = await findGitFiles(folder, Object.keys(OPERATIONS));
  return Object.values(OPERATIONS)[markers.findIndex((marker) => existsSync(marker))];
}

export function splitAtNul(output: string): string[] {
  return output.split('\0').filter(Boolean);
}
