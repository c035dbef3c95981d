import { type ChildProcess, spawn } from 'node:child_process';
import { describeError, errorCode, LatheError } from '../../shared/errors.ts';

const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
const MAX_ERROR_LENGTH = 64 * 1024;
/** A hook may leave a process behind that holds the pipes open. */
const DRAIN_MILLISECONDS = 2000;

/** Set when Lathe is itself run by git, and would send every command to that one repository. */
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|CONFIG)$/;

export interface GitOptions {
  input?: string | Uint8Array;
  /** Added to the environment. */
  env?: NodeJS.ProcessEnv;
  /** Past this, git is stopped and the result is `truncated`. */
  maxBytes?: number;
  signal?: AbortSignal;
}

export interface GitResult {
  code: number;
  stdout: Buffer;
  stderr: string;
  truncated: boolean;
}

function buildEnvironment(extra: NodeJS.ProcessEnv = {}): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !REPOSITORY_VARIABLES.test(name) && !name.endsWith('_API_KEY'),
  );
  return {
    ...Object.fromEntries(inherited),
    GIT_TERMINAL_PROMPT: '0',
    GIT_OPTIONAL_LOCKS: '0',
    GIT_EDITOR: ':',
    GIT_SEQUENCE_EDITOR: ':',
    LANGUAGE: 'en',
    ...extra,
  };
}

function stopGroup(child: ChildProcess): void {
  try {
    if (process.platform === 'win32' || child.pid === undefined) child.kill();
    else process.kill(-child.pid);
  } catch {
    // It has already ended.
  }
}

/** Runs git with no shell, pager, editor or terminal. Use `readGit` or `writeGit`. */
export function spawnGit(folder: string, args: readonly string[], options: GitOptions): Promise<GitResult> {
  const { input, maxBytes = MAX_OUTPUT_BYTES, signal } = options;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    // `-C` and not `cwd`: Windows looks for a program in the working folder first.
    const child = spawn('git', ['-C', folder, '--no-pager', ...args], {
      env: buildEnvironment(options.env),
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    const stop = (): void => stopGroup(child);
    const chunks: Buffer[] = [];
    let size = 0;
    let stderr = '';
    let drain: NodeJS.Timeout | undefined;
    signal?.addEventListener('abort', stop);
    child.stdin.on('error', () => {}).end(input);
    child.stdout.on('data', (chunk: Buffer) => {
      if (size <= maxBytes) chunks.push(chunk);
      size += chunk.length;
      if (size > maxBytes) stop();
    });
    child.stderr.setEncoding('utf8').on('data', (chunk: string) => {
      stderr = (stderr + chunk).slice(-MAX_ERROR_LENGTH);
    });
    child.on('error', (cause) => {
      const isMissing = errorCode(cause) === 'ENOENT';
      const reason = isMissing ? 'Install it, or add it to PATH.' : describeError(cause);
      reject(new LatheError(`Could not start git. ${reason}`, { code: 'no-git', cause }));
    });
    child.on('exit', () => {
      const closePipes = (): void => [child.stdout, child.stderr].forEach((pipe) => pipe.destroy());
      // After the timer, one more turn of the event loop reads what is already in the pipes.
      drain = setTimeout(() => setImmediate(closePipes), DRAIN_MILLISECONDS);
    });
    child.on('close', (code) => {
      clearTimeout(drain);
      signal?.removeEventListener('abort', stop);
      if (signal?.aborted && code !== 0) return reject(signal.reason);
      const truncated = size > maxBytes;
      const stdout = Buffer.concat(chunks).subarray(0, maxBytes);
      resolve({ code: truncated ? 0 : (code ?? 1), stdout, stderr, truncated });
    });
  });
}
