/** Reading what is at a path, and making it so. */
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  rmdirSync,
  symlinkSync,
  unlinkSync,
  type Stats,
} from 'node:fs';
import path from 'node:path';
import { errorCode, LatheError } from '../../../shared/errors.ts';
import { hashBytes } from '../../files/read.ts';
import { resolveRealPath } from '../../files/workspace.ts';
import { writeFileSafely } from '../../files/write.ts';
import type { Blobs } from '../../store/blobs.ts';
import type { PathState } from '../../store/changes.ts';

const OWNER_WRITE = 0o200;

/** Recorded paths are real. If a folder on the way has since become a link, the path leads to another's file. */
function leadsThroughLink(file: string): boolean {
  return resolveRealPath(path.dirname(file)) !== path.dirname(file);
}

function statIfPresent(file: string): Stats | undefined {
  try {
    return leadsThroughLink(file) ? undefined : lstatSync(file, { throwIfNoEntry: false });
  } catch (error) {
    if (errorCode(error) === 'ENOTDIR' || errorCode(error) === 'ELOOP') return undefined;
    throw error;
  }
}

/** With `blobs`, a file's body is kept there too. */
export function readPathState(file: string, blobs?: Blobs): PathState {
  const stats = statIfPresent(file);
  if (!stats) return null;
  const mode = stats.mode & 0o7777;
  if (stats.isSymbolicLink()) return { kind: 'link', target: readlinkSync(file) };
  if (stats.isDirectory()) return { kind: 'folder', mode };
  if (!stats.isFile()) throw new LatheError(`${file} is not a regular file.`);
  const bytes = readFileSync(file);
  return { kind: 'file', hash: blobs ? blobs.put(bytes) : hashBytes(bytes), mode };
}

/** Compares kind and content, and not permissions. */
export function hasSameContent(a: PathState, b: PathState): boolean {
  if (a?.kind === 'file' && b?.kind === 'file') return a.hash === b.hash;
  if (a?.kind === 'link' && b?.kind === 'link') return a.target === b.target;
  return a?.kind === b?.kind;
}

/** A state with no mode stands for whichever the path has. */
export function isSameState(a: PathState, b: PathState): boolean {
  const [first, second] = [a, b].map((state) => (state?.kind === 'link' ? undefined : state?.mode));
  return hasSameContent(a, b) && (first === second || first === undefined || second === undefined);
}

/** A folder that something else has since been put in stays. */
function removeFolderIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch (error) {
    if (errorCode(error) !== 'ENOTEMPTY' && errorCode(error) !== 'EEXIST') throw error;
  }
}

/** A command may have taken the right to write from a file or its folder, and undo must still get through. */
function withWriteAccess(file: string, work: () => void): void {
  const stats = statIfPresent(file);
  if (!stats || stats.isSymbolicLink() || stats.mode & OWNER_WRITE) return work();
  chmodSync(file, stats.mode | OWNER_WRITE);
  try {
    work();
  } finally {
    chmodSync(file, stats.mode);
  }
}

function replace(file: string, state: PathState, blobs: Blobs): void {
  const stats = statIfPresent(file);
  const canStay = state?.kind === 'file' ? stats?.isFile() : state?.kind === 'folder' && stats?.isDirectory();
  if (stats?.isDirectory() && !canStay) removeFolderIfEmpty(file);
  else if (stats && !canStay) unlinkSync(file);
  if (!state) return;

  if (leadsThroughLink(file)) throw new LatheError(`A link now stands in the way to ${file}.`);
  mkdirSync(state.kind === 'folder' ? file : path.dirname(file), { recursive: true });
  if (state.kind === 'link') return symlinkSync(state.target, file);
  if (state.kind === 'file')
    withWriteAccess(file, () => writeFileSafely(file, blobs.get(state.hash), state.mode));
  if (state.mode !== undefined && (lstatSync(file).mode & 0o7777) !== state.mode) chmodSync(file, state.mode);
}

export function writePathState(file: string, state: PathState, blobs: Blobs): void {
  withWriteAccess(path.dirname(file), () => replace(file, state, blobs));
}
