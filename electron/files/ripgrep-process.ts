import { spawn } from 'node:child_process';
import path from 'node:path';
import { describeError, LatheError } from '../../shared/errors.ts';

const MAX_ERROR_LENGTH = 2000;
const EXIT_ERROR = 2;

export interface RipgrepRun {
  args: string[];
  cwd?: string;
  input?: string;
  signal?: AbortSignal;
  separator: '\0' | '\n';
  /** Returns false to end the run. */
  onRecord(this: void, record: string): boolean;
}

/** `AG_PATH` names the program that searches. Only a ripgrep takes Lathe's arguments, so any other is passed over. */
export function findChosenRipgrep(): string | undefined {
  const chosen = process.env.AG_PATH;
  return chosen && /^rg(\.exe)?$/i.test(path.basename(chosen)) ? chosen : undefined;
}

/** Streams ripgrep's output. Files that it cannot open are passed over; a bad pattern is an error. */
export async function runRipgrep({
  args,
  cwd,
  input,
  signal,
  separator,
  onRecord,
}: RipgrepRun): Promise<void> {
  const program = findChosenRipgrep() ?? (await import('@vscode/ripgrep')).rgPath;
  signal?.throwIfAborted();
  const child = spawn(program, ['--no-config', '--no-messages', ...args], { cwd, signal, windowsHide: true });
  let errors = '';
  let partial = '';
  let wanted = true;
  child.stdin.on('error', () => {}).end(input);
  child.stderr.setEncoding('utf8').on('data', (chunk: string) => {
    errors = (errors + chunk).slice(0, MAX_ERROR_LENGTH);
  });
  child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
    if (!wanted) return;
    const records = chunk.split(separator);
    records[0] = partial + records[0];
    partial = records.pop() ?? '';
    wanted = records.every((record) => onRecord(record));
    if (!wanted) child.kill();
  });
  const code = await new Promise<number | null>((resolve, reject) => {
    child.on('close', resolve).on('error', (cause) => {
      if (signal?.aborted) reject(signal.reason);
      else reject(new LatheError(`Could not start ripgrep. ${describeError(cause)}`, { cause }));
    });
  });
  if (code === EXIT_ERROR && errors) {
    // For a pattern that neither engine accepts, the first engine's account is the readable one.
    const reason =
      /regex parse error:[^]*?\nerror: .*/.exec(errors)?.[0] ?? errors.replace(/^rg: /, '').trim();
    throw new LatheError(
      `The search pattern is not valid: ${reason}\nTo find ( [ { or * itself, put a backslash before it.`,
      { code: 'bad-pattern' },
    );
  }
}
