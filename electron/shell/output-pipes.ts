import { execFile } from 'node:child_process';
import { constants, mkdtempSync, openSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';

export interface Pipe {
  reader: Socket;
  /** The descriptor to give to the child, and then to close. */
  writer: number;
}

function openPipe(file: string): Pipe {
  const fd = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
  const writer = openSync(file, constants.O_WRONLY);
  return { reader: new Socket({ fd, readable: true, writable: false }), writer };
}

/**
 * What Node calls a pipe is a socket, and on Linux a socket makes `> /dev/stderr` and `tee /dev/stdout`
 * fail. These are true pipes. Undefined where Node's own will do, or when these cannot be made.
 */
export async function openOutputPipes(): Promise<[stdout: Pipe, stderr: Pipe] | undefined> {
  if (process.platform !== 'linux') return undefined;
  let folder: string | undefined;
  try {
    folder = mkdtempSync(path.join(os.tmpdir(), 'lathe-pipes-'));
    await promisify(execFile)('mkfifo', ['out', 'err'], { cwd: folder });
    return [openPipe(path.join(folder, 'out')), openPipe(path.join(folder, 'err'))];
  } catch {
    return undefined;
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}
