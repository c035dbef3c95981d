/** Reads what differs between two trees, the index or the work tree, byte for byte. */
import { lstat, readFile, readlink } from 'node:fs/promises';
import path from 'node:path';
import { LatheError } from '../../shared/errors.ts';
import { isAbsence, MAX_FILE_BYTES } from '../files/read.ts';
import { splitAtNul } from './repository.ts';
import { readGit, requireOutput } from './run.ts';

const MAX_TOTAL_BYTES = 400 * 1024 * 1024;
export const FileMode = {
  plain: '100644',
  executable: '100755',
  link: '120000',
  submodule: '160000',
} as const;

export interface Version {
  mode: string;
  /** Absent for a file that is only in the work tree. */
  hash?: string;
  /** Absent for a submodule, and past the size limit. */
  bytes?: Buffer;
}

export interface TreeChange {
  /** From the top of the repository, with `/`. */
  name: string;
  before?: Version;
  after?: Version;
}

/** A commit or tree by its hash, or one of the two that have none. */
export type Snapshot = { tree: string } | 'index' | 'work tree';

export async function findEmptyTree(top: string): Promise<string> {
  return requireOutput(await readGit(top, ['hash-object', '-t', 'tree', '--stdin'], { input: '' })).trim();
}

/** Blobs that are missing or larger than `limit` are left out. */
export async function readBlobs(
  top: string,
  hashes: Iterable<string>,
  limit: number,
  signal?: AbortSignal,
): Promise<Map<string, Buffer>> {
  const blobs = new Map<string, Buffer>();
  const asLines = (names: Iterable<string>): string => [...names].map((name) => `${name}\n`).join('');
  const input = asLines(new Set(hashes));
  if (input === '') return blobs;
  const sizes = requireOutput(await readGit(top, ['cat-file', '--batch-check'], { input, signal }))
    .split('\n')
    .map((line) => line.split(' '));
  const wanted = sizes.filter(([, type, size]) => type === 'blob' && Number(size) <= limit);
  if (wanted.reduce((total, [, , size]) => total + Number(size), 0) > MAX_TOTAL_BYTES) {
    throw new LatheError(`This would mean reading more than ${MAX_TOTAL_BYTES / 1024 ** 2} MB of files.`, {
      code: 'limit',
    });
  }
  const options = {
    input: asLines(wanted.map(([hash = '']) => hash)),
    signal,
    maxBytes: MAX_TOTAL_BYTES * 2,
  };
  const result = await readGit(top, ['cat-file', '--batch'], options);
  if (result.code !== 0) requireOutput(result);
  let at = 0;
  for (const [hash = '', , size] of wanted) {
    const start = result.stdout.indexOf('\n', at) + 1;
    blobs.set(hash, result.stdout.subarray(start, start + Number(size)));
    at = start + Number(size) + 1;
  }
  return blobs;
}

/** The hash of each regular file in a tree. */
export async function listTree(top: string, tree: string): Promise<Map<string, string>> {
  const records = splitAtNul(requireOutput(await readGit(top, ['ls-tree', '-r', '-z', '--full-tree', tree])));
  return new Map(
    records
      .filter((record) => record.startsWith('100'))
      .map((record) => [
        record.slice(record.indexOf('\t') + 1),
        record.slice(0, record.indexOf('\t')).split(' ')[2] ?? '',
      ]),
  );
}

function parseRaw(output: string): TreeChange[] {
  const fields = splitAtNul(output);
  const toVersion = (mode = '', hash = ''): Version | undefined =>
    /^0+$/.test(mode) ? undefined : { mode, ...(!/^0+$/.test(hash) && { hash }) };
  return fields.flatMap((heading, at) => {
    if (at % 2 === 1) return [];
    const [oldMode, newMode, oldHash, newHash] = heading.slice(1).split(' ');
    return {
      name: fields[at + 1] ?? '',
      before: toVersion(oldMode, oldHash),
      after: toVersion(newMode, newHash),
    };
  });
}

async function readFromDisk(file: string, mode?: string): Promise<Version | undefined> {
  try {
    const stats = await lstat(file);
    if (stats.isSymbolicLink()) return { mode: FileMode.link, bytes: await readlink(file, 'buffer') };
    if (!stats.isFile()) return { mode: FileMode.submodule };
    const own = stats.mode & 0o100 ? FileMode.executable : FileMode.plain;
    return { mode: mode ?? own, ...(stats.size <= MAX_FILE_BYTES && { bytes: await readFile(file) }) };
  } catch (error) {
    if (isAbsence(error)) return undefined;
    throw error;
  }
}

/** The work tree includes the files that are neither tracked nor ignored. */
export async function readChanges(
  top: string,
  from: string,
  to: Snapshot,
  signal?: AbortSignal,
): Promise<TreeChange[]> {
  const sides = typeof to === 'object' ? [from, to.tree] : to === 'index' ? ['--cached', from] : [from];
  const flags = ['--raw', '-z', '--no-renames', '--no-abbrev', '--no-relative'];
  const [listing, others] = await Promise.all([
    readGit(top, ['diff', ...flags, ...sides, '--'], { signal }),
    to === 'work tree'
      ? readGit(top, ['ls-files', '-z', '--others', '--exclude-standard'], { signal })
      : undefined,
  ]);
  const changes = new Map(parseRaw(requireOutput(listing)).map((change) => [change.name, change]));
  if (others) {
    for (const change of changes.values())
      change.after &&= await readFromDisk(path.join(top, change.name), change.after.mode);
    for (const name of splitAtNul(requireOutput(others))) {
      changes.set(name, { name, ...changes.get(name), after: await readFromDisk(path.join(top, name)) });
    }
  }
  const versions = [...changes.values()].flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
  const blobs = await readBlobs(
    top,
    versions.flatMap(({ hash }) => hash ?? []),
    MAX_FILE_BYTES,
    signal,
  );
  for (const version of versions) version.bytes ??= blobs.get(version.hash ?? '');
  const isSame = ({ before, after }: TreeChange): boolean =>
    before && after
      ? before.mode === after.mode && Boolean(after.bytes && before.bytes?.equals(after.bytes))
      : before === after;
  return [...changes.values()].filter((change) => !isSame(change));
}
