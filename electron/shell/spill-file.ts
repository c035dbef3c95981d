import { randomUUID } from 'node:crypto';
import { closeSync, lstatSync, mkdirSync, openSync, readdirSync, rmSync, writeSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const MAX_SPILL_BYTES = 8 * 1024 * 1024;
const MAX_SPILL_FILES = 20;

/** Holds output that is too long to keep in memory, up to a limit of its own. */
export interface SpillFile {
  readonly path: string;
  write(this: void, chunk: Buffer): void;
  /** Returns how many bytes the file holds. */
  close(this: void): number;
}

export function spillFolder(): string {
  return path.join(os.tmpdir(), `lathe-output-${process.getuid?.() ?? 'user'}`);
}

function prepareFolder(): string {
  const user = process.getuid?.();
  const folder = spillFolder();
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const status = lstatSync(folder);
  if (!status.isDirectory() || (user !== undefined && status.uid !== user)) {
    throw new Error(`${folder} belongs to someone else.`);
  }
  // Names begin with the time, so the oldest sort first.
  for (const name of readdirSync(folder)
    .sort()
    .slice(0, 1 - MAX_SPILL_FILES)) {
    rmSync(path.join(folder, name), { force: true });
  }
  return folder;
}

/** Undefined when no file can be made. A full disk costs the saved copy, never the command. */
export function openSpillFile(): SpillFile | undefined {
  let file: string;
  let descriptor: number;
  try {
    file = path.join(prepareFolder(), `${Date.now()}-${randomUUID().slice(0, 8)}.txt`);
    descriptor = openSync(file, 'wx', 0o600);
  } catch {
    return undefined;
  }
  let written = 0;
  let limit = MAX_SPILL_BYTES;
  return {
    path: file,
    write(chunk) {
      if (written >= limit) return;
      try {
        written += writeSync(descriptor, chunk.subarray(0, limit - written));
      } catch {
        limit = written;
      }
    },
    close() {
      closeSync(descriptor);
      return written;
    },
  };
}
