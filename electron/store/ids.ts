import { randomBytes } from 'node:crypto';

/** Twelve hexadecimal digits: short enough to type, as in `lathe undo ID`. */
export function makeId(): string {
  return randomBytes(6).toString('hex');
}
