import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { LatheError } from '../../shared/errors.ts';
import { hashBytes } from '../files/read.ts';
import { writeFileSafely } from '../files/write.ts';

/** File bodies, stored once by hash and readable by their owner only. They outlive a damaged database. */
export interface Blobs {
  put(bytes: Buffer): string;
  get(hash: string): Buffer;
}

export function openBlobs(folder: string): Blobs {
  const locate = (hash: string): string => path.join(folder, hash.slice(0, 2), hash.slice(2));
  return {
    put(bytes) {
      const hash = hashBytes(bytes);
      const file = locate(hash);
      if (!existsSync(file)) {
        mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
        writeFileSafely(file, bytes, 0o600);
      }
      return hash;
    },
    get(hash) {
      const file = locate(hash);
      const bytes = existsSync(file) ? readFileSync(file) : undefined;
      if (!bytes || hashBytes(bytes) !== hash) {
        throw new LatheError(`The saved copy of a file is missing or damaged: ${file}`);
      }
      return bytes;
    },
  };
}
