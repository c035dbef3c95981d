/** Finds out what a command changed, by a snapshot before it and one after. The work is done in a worker. */
import { Worker } from 'node:worker_threads';
import { describeError, LatheError } from '../../../shared/errors.ts';
import { workerPath } from '../../config/install.ts';
import type { Difference } from './compare.ts';
import type { Reply, Request, WorkerSetup } from './messages.ts';

export interface Checkpoint {
  finish(this: void, maxBytes: number): Promise<Difference>;
  drop(this: void): void;
}

export interface Checkpoints {
  begin(roots: string[]): Promise<Checkpoint>;
  close(this: void): Promise<void>;
}

/** Starts nothing until the first checkpoint. */
export function createCheckpoints(workerData: WorkerSetup): Checkpoints {
  const waiting: ((reply: Reply) => void)[] = [];
  let running: Worker | undefined;
  let lastCheckpoint = 0;

  function start(): Worker {
    const worker = new Worker(workerPath('checkpoint'), { workerData });
    let failure = 'Lathe was closing.';
    worker.on('message', (reply: Reply) => {
      waiting.shift()?.(reply);
      if (waiting.length === 0) worker.unref();
    });
    worker.on('error', (error) => (failure = describeError(error)));
    worker.on('exit', () => {
      running = undefined;
      for (const resolve of waiting.splice(0)) resolve({ failure });
    });
    return worker;
  }

  async function ask(request: Request): Promise<Difference | undefined> {
    running ??= start();
    running.ref();
    running.postMessage(request);
    const reply = await new Promise<Reply>((resolve) => waiting.push(resolve));
    if ('failure' in reply) throw new LatheError(reply.failure);
    return reply.difference;
  }

  return {
    async begin(roots) {
      const checkpoint = ++lastCheckpoint;
      await ask({ kind: 'begin', checkpoint, roots });
      return {
        async finish(maxBytes) {
          const difference = await ask({ kind: 'finish', checkpoint, maxBytes });
          if (!difference) throw new LatheError('The checkpoint was lost while the command ran.');
          return difference;
        },
        drop: () => void (running && ask({ kind: 'drop', checkpoint }).catch(() => {})),
      };
    },
    async close() {
      if (waiting.length > 0) await ask({ kind: 'drop', checkpoint: 0 }).catch(() => {});
      await running?.terminate();
    },
  };
}
