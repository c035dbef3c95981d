import { availableParallelism } from 'node:os';
import { MessageChannel } from 'node:worker_threads';
import type { Piscina } from 'piscina';
import { errorCode, LatheError } from '../../../shared/errors.ts';
import { workerPath } from '../../config/install.ts';
import type { ViewDescription } from '../index/project-view.ts';
import type { SharedWork } from '../index/shared-work.ts';
import type { JobMessage, JobReply, JobRequest, Progress, WorkerSettings } from './messages.ts';

/** Even with few cores there are three, so that two long jobs do not hold up the editor. */
const MAX_WORKERS = Math.min(Math.max(availableParallelism(), 3), 6);
const MAX_HELPERS = Math.min(availableParallelism(), MAX_WORKERS - 1) - 1;
const IDLE_MILLISECONDS = 30_000;
const MAX_HEAP_MEGABYTES = 2048;
/** How long a job has to stop by itself, which keeps what its worker has in memory. */
const GRACE_MILLISECONDS = { cancelled: 1000, overdue: 5000 };

export interface PoolRequest extends Omit<JobRequest, 'view' | 'cancelled' | 'port'> {
  view: ViewDescription;
  signal: AbortSignal;
  onProgress(this: void, progress: Progress): void;
}

export interface Pool {
  run(request: PoolRequest): Promise<unknown>;
  close(): Promise<void>;
}

function explain(error: unknown): unknown {
  if (errorCode(error) !== 'ERR_WORKER_OUT_OF_MEMORY') return error;
  const message = `The analysis needed more than ${MAX_HEAP_MEGABYTES} MB of memory. Try a smaller folder.`;
  return new LatheError(message, { code: 'limit' });
}

function unpack(reply: JobReply): unknown {
  if ('output' in reply) return reply.output;
  const { message, code, stack } = reply.failure;
  throw new LatheError(message, { code, cause: stack });
}

function runOn(workers: Piscina, { signal, onProgress, view, ...task }: PoolRequest): Promise<unknown> {
  const { port1: inbox, port2: port } = new MessageChannel();
  const cancelled = new Int32Array(new SharedArrayBuffer(4));
  /** Aborting this ends the worker's thread, and the pool starts another. */
  const replacement = new AbortController();
  const timers: NodeJS.Timeout[] = [];

  function lendWorkers(work: SharedWork): void {
    for (let count = 0; count < MAX_HELPERS; count++) {
      // Whatever a helper leaves undone, the job does itself.
      workers.run(work, { name: 'help' }).catch(() => {});
    }
  }

  return new Promise((resolve, reject) => {
    function cancel(): void {
      Atomics.store(cancelled, 0, 1);
      timers.push(setTimeout(() => replacement.abort(), GRACE_MILLISECONDS.cancelled));
      reject(signal.reason);
    }
    function giveUp(): void {
      const message = `The analysis did not finish within ${task.milliseconds / 1000} s and was stopped.`;
      reject(new LatheError(`${message} Try a smaller folder or file.`, { code: 'timeout' }));
      replacement.abort();
    }
    inbox.on('message', (message: JobMessage) => {
      if ('progress' in message) onProgress(message.progress);
      else if ('help' in message) lendWorkers(message.help);
      else timers.push(setTimeout(giveUp, task.milliseconds + GRACE_MILLISECONDS.overdue));
    });
    signal.addEventListener('abort', cancel, { once: true });
    const request: JobRequest = { ...task, view: { ...view, files: view.files.join('\0') }, cancelled, port };
    // Piscina's types leave ports out of what can be transferred.
    const transferList = [port] as never;
    void workers
      .run(request, { name: 'runJob', transferList, signal: replacement.signal })
      .then(unpack)
      .then(resolve, (error: unknown) => reject(explain(error)))
      .finally(() => {
        inbox.removeAllListeners('message').close();
        timers.forEach(clearTimeout);
        signal.removeEventListener('abort', cancel);
      });
  });
}

/** Jobs that follow one another go to the same worker, which keeps files, trees and facts in memory. */
export async function startPool(settings: WorkerSettings, filename = workerPath('analysis')): Promise<Pool> {
  const { Piscina } = await import('piscina');
  const workers = new Piscina({
    filename,
    name: 'runJob',
    minThreads: 1,
    maxThreads: MAX_WORKERS,
    idleTimeout: IDLE_MILLISECONDS,
    // The solver needs its worker's event loop to keep turning between jobs.
    atomics: 'disabled',
    recordTiming: false,
    resourceLimits: {
      maxOldGenerationSizeMb: MAX_HEAP_MEGABYTES,
      maxYoungGenerationSizeMb: 96,
      stackSizeMb: 16,
    },
    workerData: settings,
  });
  // A worker that dies between jobs is replaced, and has nobody to tell.
  workers.on('error', () => {});
  return { run: (request) => runOn(workers, request), close: () => workers.destroy() };
}
