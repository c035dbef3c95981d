import { createHash } from 'node:crypto';
import type { Stats } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { describeError, errorCode, LatheError } from '../../shared/errors.ts';

const MEGABYTE = 1024 * 1024;
export const MAX_FILE_BYTES = 10 * MEGABYTE;

export function isAbsence(error: unknown): boolean {
  return ['ENOENT', 'ENOTDIR'].includes(errorCode(error) ?? '');
}

/** Opening a pipe waits for its other end, and a device may never end, so neither is opened. */
export function requireRegularFile(path: string, stats: Stats): void {
  if (stats.isDirectory()) throw new LatheError(`${path} is a folder, not a file.`, { code: 'folder' });
  if (!stats.isFile()) {
    throw new LatheError(`${path} is a device, pipe or socket, not a regular file.`, { code: 'special' });
  }
}

/** Null when there is no such file. Error codes: `folder`, `special`, `too-large`, `unreadable`. */
export async function readBytes(path: string): Promise<Buffer | null> {
  try {
    const stats = await stat(path);
    requireRegularFile(path, stats);
    if (stats.size > MAX_FILE_BYTES) {
      const size = Math.ceil((stats.size / MEGABYTE) * 10) / 10;
      throw new LatheError(
        `${path} is too large: ${size} MB, and the limit is ${MAX_FILE_BYTES / MEGABYTE} MB.`,
        { code: 'too-large' },
      );
    }
    return await readFile(path);
  } catch (error) {
    if (isAbsence(error)) return null;
    if (error instanceof LatheError) throw error;
    throw new LatheError(describeError(error), { code: 'unreadable', cause: error });
  }
}

export function hashBytes(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex');
}
