/** Patches that leave out the files which the caller may not read. */
import path from 'node:path';
import { type Repository, splitAtNul } from './repository.ts';
import { readGit, requireOutput } from './run.ts';

const MAX_PATCH_BYTES = 8 * 1024 * 1024;
const PLAIN = ['--no-color', '--no-relative', '--src-prefix=a/', '--dst-prefix=b/'];

export interface PatchQuery {
  /** `diff` or `show` with its options and revisions. */
  command: readonly string[];
  pathspec: string;
  /** What to print: `--patch`, `--stat`. */
  format: readonly string[];
  mayRead(this: void, file: string): boolean;
  signal?: AbortSignal;
}

export interface Patch {
  text: string;
  /** From the top of the repository. */
  files: string[];
  hiddenCount: number;
  truncated: boolean;
}

export async function readPatch({ folder, top }: Repository, query: PatchQuery): Promise<Patch> {
  const { command, pathspec, format, mayRead, signal } = query;
  const listing = [...command, ...PLAIN, '--name-only', '--no-renames', '-z', '--', pathspec];
  const names = [...new Set(splitAtNul(requireOutput(await readGit(folder, listing, { signal }))))];
  const hidden = names.filter((name) => !mayRead(path.join(top, name)));
  const exclusions = hidden.map((name) => `:(top,literal,exclude)${name}`);
  const args = [...command, ...PLAIN, ...format, '--', pathspec, ...exclusions];
  const result = await readGit(folder, args, { signal, maxBytes: MAX_PATCH_BYTES });
  return {
    text: requireOutput({ ...result, truncated: false }),
    files: names.filter((name) => !hidden.includes(name)),
    hiddenCount: hidden.length,
    truncated: result.truncated,
  };
}
