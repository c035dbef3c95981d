import { once } from 'node:events';
import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import { toPlainText } from './agent-output.ts';
import { captureOutput, type CapturedOutput } from './output-capture.ts';
import { spawnCommand, type CommandSpec } from './spawn-command.ts';

export interface CommandRequest extends CommandSpec {
  timeoutMs: number;
  /** Ends the command, and later on whatever it left in the background. */
  signal?: AbortSignal;
  /** How many bytes of each stream are kept. */
  maxOutputBytes?: number;
  /** Told of the end of the output so far, a few times a second. */
  onOutput?(this: void, latest: string): void;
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

const LATEST_BYTES = 2000;
const LATEST_INTERVAL_MS = 250;

/** Returns the function that stops it. */
function followLatest(streams: Readable[], onOutput: (latest: string) => void): () => void {
  let latest = Buffer.alloc(0);
  let told = latest;
  for (const stream of streams)
    stream.on('data', (chunk: Buffer) => {
      latest = Buffer.concat([latest, chunk.subarray(-LATEST_BYTES)]).subarray(-LATEST_BYTES);
    });
  const timer = setInterval(() => {
    if (told !== latest) onOutput(toPlainText((told = latest).toString()));
  }, LATEST_INTERVAL_MS);
  return () => clearInterval(timer);
}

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
  const stopFollowing = request.onOutput && followLatest([streams.stdout, streams.stderr], request.onOutput);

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
  stopFollowing?.();
  await stopped;
  const drained = await drain(closed);
  streams.stdout.off('data', stdout.append).destroy();
  streams.stderr.off('data', stderr.append).destroy();
  if (!group.isAlive()) signal?.removeEventListener('abort', abort);
  return { code, ending, stdout: stdout.finish(), stderr: stderr.finish(), leftRunning: !drained };
}
