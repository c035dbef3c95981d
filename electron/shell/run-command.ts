import { once } from 'node:events';
import { constants } from 'node:os';
import { captureOutput, type CapturedOutput } from './output-capture.ts';
import { spawnCommand, type CommandSpec } from './spawn-command.ts';

export interface CommandRequest extends CommandSpec {
  timeoutMs: number;
  /** Ends the command, and later on whatever it left in the background. */
  signal?: AbortSignal;
  /** How many bytes of each stream are kept. */
  maxOutputBytes?: number;
}

export interface CommandResult {
  /** As a shell reports it: 128 plus the signal's number for a process that was killed. */
  code: number;
  ending: 'exited' | 'timed-out' | 'aborted';
  stdout: CapturedOutput;
  stderr: CapturedOutput;
  /** Something that the command started still held its output when it ended, and has lost that output. */
  leftRunning: boolean;
}

const DEFAULT_OUTPUT_BYTES = 12_000;
/** How long to wait for the pipes to close after the shell has exited. A background child may never close them. */
const DRAIN_MS = 200;

function drain(closed: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    // After a stall the timer can be due before waiting output is read, so reading gets one more turn.
    const timer = setTimeout(() => setImmediate(resolve, false), DRAIN_MS);
    void closed.then(() => {
      clearTimeout(timer);
      resolve(true);
    });
  });
}

/** Runs a shell command unattended. Throws only when it cannot be started. */
export async function runCommand(request: CommandRequest): Promise<CommandResult> {
  const { signal, timeoutMs, maxOutputBytes = DEFAULT_OUTPUT_BYTES } = request;
  signal?.throwIfAborted();
  const { child, group, ...streams } = await spawnCommand(request);
  const stdout = captureOutput(maxOutputBytes);
  const stderr = captureOutput(maxOutputBytes);
  streams.stdout.on('data', stdout.append);
  streams.stderr.on('data', stderr.append);

  let ending: CommandResult['ending'] = 'exited';
  let stopped: Promise<void> | undefined;
  const stop = (reason: CommandResult['ending']): void => {
    if (stopped) return;
    ending = reason;
    stopped = group.end();
  };
  const abort = (): void => stop('aborted');
  const timer = setTimeout(stop, timeoutMs, 'timed-out');
  signal?.addEventListener('abort', abort, { once: true });
  if (signal?.aborted) abort();

  const closed = Promise.allSettled([once(streams.stdout, 'close'), once(streams.stderr, 'close')]);
  const code = await new Promise<number>((resolve) => {
    child.once('exit', (status, killer) => resolve(status ?? 128 + (killer ? constants.signals[killer] : 0)));
  });
  clearTimeout(timer);
  await stopped;
  const drained = await drain(closed);
  streams.stdout.off('data', stdout.append).destroy();
  streams.stderr.off('data', stderr.append).destroy();
  if (!group.isAlive()) signal?.removeEventListener('abort', abort);
  return { code, ending, stdout: stdout.finish(), stderr: stderr.finish(), leftRunning: !drained };
}
