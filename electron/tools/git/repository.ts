/** What the git tools share: finding the repository and the file that a call names. */
import path from 'node:path';
import { z } from 'zod';
import { LatheError } from '../../../shared/errors.ts';
import type { ToolContext } from '../../contracts/tool.ts';
import type { Workspace } from '../../contracts/workspace.ts';
import type { Patch } from '../../git/patch.ts';
import { literalPathspec, openRepository, type Repository } from '../../git/repository.ts';
import { type GitOptions, writeGit } from '../../git/run.ts';

export const repoPath = z.string().default('.').describe('A folder in the repository, or a workspace alias');

export interface GitDependencies {
  /** For commands that run hooks, which need the login shell's PATH. */
  hookOptions(this: void): Promise<GitOptions>;
  /** Throws when `message` claims a mechanical change and the staged one is not. */
  checkCommit(this: void, repository: Repository, message: string, context: ToolContext): Promise<void>;
}

export interface RepositoryInput {
  repo_path: string;
  file_path?: string;
}

/** The folder that a workspace alias or a path names. */
export function locateFolder(spelling: string, workspace: Workspace): string {
  return workspace.roots.find((root) => root.alias === spelling)?.path ?? workspace.resolve(spelling || '.');
}

/** Git tracks a link itself, so only the folder that holds the file is resolved. */
export function locateFile(folder: string, spelling: string, workspace: Workspace): string {
  const file = path.resolve(folder, spelling);
  return path.join(workspace.resolve(path.dirname(file)), path.basename(file));
}

export function listReads({ repo_path, file_path }: RepositoryInput, workspace: Workspace): string[] {
  const folder = locateFolder(repo_path, workspace);
  return file_path ? [locateFile(folder, file_path, workspace), folder] : [folder];
}

export async function openNamedRepository(
  { repo_path, file_path }: RepositoryInput,
  { workspace, signal }: ToolContext,
): Promise<{ repository: Repository; file?: string; pathspec: string }> {
  const repository = await openRepository(locateFolder(repo_path, workspace), signal);
  const file = file_path ? locateFile(repository.folder, file_path, workspace) : undefined;
  return { repository, file, pathspec: file ? literalPathspec(repository, file) : '.' };
}

export function warnOfPatchGaps({ hiddenCount, truncated }: Patch, { warn }: ToolContext): void {
  if (hiddenCount > 0) warn(`${hiddenCount} of the files were left out, because a rule denies reading them.`);
  if (truncated) warn('The patch was cut at 8 MB. Give file_path to see one file.');
}

/** Runs an approved command and gives all that it printed. */
export async function runGit(folder: string, args: readonly string[], options: GitOptions): Promise<string> {
  const { code, stdout, stderr } = await writeGit(folder, args, options);
  const said = `${stdout.toString()}${stderr}`.trim();
  if (code !== 0) throw new LatheError(`[exit ${code}] ${said}`, { code: 'git' });
  return said;
}

export const shortHash = (hash: string): string => hash.slice(0, 8);
