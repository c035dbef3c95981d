import { randomBytes } from 'node:crypto';
import fs, { type Stats } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { describeError, errorCode, LatheError } from '../../shared/errors.ts';
import { requireRegularFile } from './read.ts';
import { resolveRealPath } from './workspace.ts';

const PERMISSION_BITS = 0o7777;
const WRITE_BITS = 0o222;
/** The file is writable but cannot be replaced: it is another user's, a mount point, or held open on Windows. */
const CANNOT_REPLACE = ['EACCES', 'EPERM', 'EBUSY', 'EXDEV', 'EINVAL', 'ENOTSUP'];

function withFile(descriptor: number, use: (descriptor: number) => void): void {
  try {
    use(descriptor);
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function writeRange(descriptor: number, bytes: Uint8Array, start: number, end: number): void {
  for (let at = start; at < end;) at += fs.writeSync(descriptor, bytes, at, end - at, at);
}

/** Removes the half-written copies that a crash has left in `folder`. */
export function removeTemporaryFiles(folder: string): void {
  for (const name of fs.existsSync(folder) ? fs.readdirSync(folder) : []) {
    if (/^\.lathe-[0-9a-f]{12}\.tmp$/.test(name)) fs.rmSync(join(folder, name), { force: true });
  }
}

function replaceFile(file: string, bytes: Uint8Array, mode?: number, owner?: Stats): void {
  const temporary = join(dirname(file), `.lathe-${randomBytes(6).toString('hex')}.tmp`);
  const opened = fs.openSync(temporary, 'wx', mode === undefined ? 0o666 : 0o600);
  try {
    withFile(opened, (descriptor) => {
      writeRange(descriptor, bytes, 0, bytes.length);
      const made = fs.fstatSync(descriptor);
      if (owner && (owner.uid !== made.uid || owner.gid !== made.gid)) {
        fs.fchownSync(descriptor, owner.uid, owner.gid);
      }
      if (mode !== undefined) fs.fchmodSync(descriptor, mode & PERMISSION_BITS);
    });
    fs.renameSync(temporary, file);
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
}

/** The part that makes the file longer goes first, so that a full disk is met before anything is lost. */
function overwriteInPlace(file: string, bytes: Uint8Array, oldSize: number): void {
  withFile(fs.openSync(file, 'r+'), (descriptor) => {
    try {
      writeRange(descriptor, bytes, oldSize, bytes.length);
    } catch (error) {
      fs.ftruncateSync(descriptor, oldSize);
      throw error;
    }
    writeRange(descriptor, bytes, 0, Math.min(oldSize, bytes.length));
    fs.ftruncateSync(descriptor, bytes.length);
  });
}

function updateFile(file: string, bytes: Uint8Array, stats: Stats): void {
  requireRegularFile(file, stats);
  // A rename would go through whatever the file's own permissions are, and root may write anything.
  if ((stats.mode & WRITE_BITS) === 0) {
    throw new LatheError(`${file} is read-only. Make it writable first.`, { code: 'read-only' });
  }
  fs.accessSync(file, fs.constants.W_OK);
  if (stats.nlink > 1) return overwriteInPlace(file, bytes, stats.size);
  try {
    replaceFile(file, bytes, stats.mode, stats);
  } catch (error) {
    if (!CANNOT_REPLACE.includes(errorCode(error) ?? '')) throw error;
    overwriteInPlace(file, bytes, stats.size);
  }
}

/**
 * Writes through links, making missing folders. An existing file keeps its mode, owner and hard links;
 * `mode` is for a new one. The write is atomic unless keeping those rules a rename out.
 */
export function writeFileSafely(path: string, bytes: Uint8Array, mode?: number): void {
  try {
    const file = resolveRealPath(resolve(path));
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    if (stats) return updateFile(file, bytes, stats);
    fs.mkdirSync(dirname(file), { recursive: true });
    replaceFile(file, bytes, mode);
  } catch (error) {
    if (error instanceof LatheError) throw error;
    // The system's message would name the temporary file.
    const reason = describeError(error).replace(/: .*\.lathe-\w+\.tmp$/, '.');
    throw new LatheError(`Could not write ${path}. ${reason}`, { code: 'unwritable', cause: error });
  }
}
