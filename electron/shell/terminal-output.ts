import { takeEnd } from '../../shared/text.ts';

const BATCH_MS = 8;
export const BACKLOG_LENGTH = 200_000;
/** The program is paused above the first count of undrawn characters, and goes on below the second. */
export const PAUSE_ABOVE = 256_000;
const RESUME_BELOW = 64_000;

export interface OutputSource {
  pause(): void;
  resume(): void;
}

/** What stands between a terminal's program and its screen: batching, a backlog and flow control. */
export interface TerminalOutput {
  append(this: void, data: string): void;
  flush(this: void): void;
  /** Sends what is waiting, and returns recent output up to and including it. Restarts flow control. */
  attach(this: void): string;
  acknowledge(this: void, length: number): void;
}

export function createTerminalOutput(source: OutputSource, send: (data: string) => void): TerminalOutput {
  let batch = '';
  let backlog = '';
  let undrawn = 0;
  let timer: NodeJS.Timeout | undefined;

  function flush(): void {
    clearTimeout(timer);
    timer = undefined;
    if (batch === '') return;
    const data = batch;
    batch = '';
    backlog += data;
    if (backlog.length > 2 * BACKLOG_LENGTH) {
      // From a line's start, so that a replay does not begin inside an escape sequence.
      const recent = takeEnd(backlog, BACKLOG_LENGTH);
      backlog = recent.slice(recent.slice(0, BACKLOG_LENGTH / 2).indexOf('\n') + 1);
    }
    send(data);
  }

  function acknowledge(length: number): void {
    undrawn = Math.max(0, undrawn - length);
    if (undrawn < RESUME_BELOW) source.resume();
  }

  return {
    append(data) {
      batch += data;
      undrawn += data.length;
      if (undrawn > PAUSE_ABOVE) source.pause();
      // The first output after a quiet spell is most often the echo of a key, and goes at once.
      if (timer) return;
      flush();
      timer = setTimeout(flush, BATCH_MS);
    },
    flush,
    attach() {
      flush();
      acknowledge(undrawn);
      return backlog;
    },
    acknowledge,
  };
}
