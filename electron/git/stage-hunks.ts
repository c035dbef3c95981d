/** Staging part of a file. Patches are handled as bytes, so any encoding and line end survives. */
import { createHash } from 'node:crypto';
import { LatheError } from '../../shared/errors.ts';
import type { PatchHunk } from '../../shared/protocol/git.ts';
import { literalPathspec, type Repository } from './repository.ts';
import { type GitOptions, readGit, requireOutput, writeGit } from './run.ts';

const MAX_PATCH_BYTES = 2 * 1024 * 1024;

const identify = (hunk: string): string => createHash('sha1').update(hunk, 'latin1').digest('hex');

async function splitPatch(
  repository: Repository,
  file: string,
  staged: boolean,
): Promise<{ header: string; hunks: string[] }> {
  const plain = ['--no-color', '--no-relative', '--no-renames', '--src-prefix=a/', '--dst-prefix=b/', '-U3'];
  const args = ['diff', ...plain, ...(staged ? ['--cached'] : []), '--', literalPathspec(repository, file)];
  const result = await readGit(repository.top, args, { maxBytes: MAX_PATCH_BYTES });
  requireOutput(result);
  const [header = '', ...hunks] = result.stdout.toString('latin1').split(/(?<=\n)(?=@@ )/);
  return { header: header.replace(/^(old|new) mode .*\n/gm, ''), hunks };
}

export async function readHunks(repository: Repository, file: string, staged: boolean): Promise<PatchHunk[]> {
  return (await splitPatch(repository, file, staged)).hunks.map((hunk) => {
    const [heading = '', ...lines] = Buffer.from(hunk, 'latin1').toString().replace(/\n$/, '').split(/\r?\n/);
    return { id: identify(hunk), heading, line: Number(/\+(\d+)/.exec(heading)?.[1] ?? 1), lines };
  });
}

/** Moves one hunk into the index, or with `staged` out of it. */
export async function moveHunk(
  repository: Repository,
  { file, staged, id }: { file: string; staged: boolean; id: string },
  options: GitOptions,
): Promise<void> {
  const { header, hunks } = await splitPatch(repository, file, staged);
  const hunk = hunks.find((candidate) => identify(candidate) === id);
  if (!hunk) throw new LatheError('The file has changed since this hunk was shown.', { code: 'stale' });
  const args = ['apply', '--cached', '--whitespace=nowarn', ...(staged ? ['--reverse'] : [])];
  const input = Buffer.from(header + hunk, 'latin1');
  requireOutput(await writeGit(repository.top, args, { ...options, input }));
}
