import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { describeError, LatheError } from '../../../shared/errors.ts';
import { waitAtMost } from '../../../shared/waiting.ts';
import { workerPath } from '../../config/install.ts';
import type { Conversions } from './convert.worker.ts';

const MAX_SECONDS = 60;
const MAX_MEGABYTES = 1024;
const inTurn = pLimit(2);

type Output<Name extends keyof Conversions> = Awaited<ReturnType<Conversions[Name]>>;

/** Runs a conversion off the main thread, within limits. `label` names the thing in an error. */
export function convert<Name extends keyof Conversions>(
  name: Name,
  input: Parameters<Conversions[Name]>[0],
  label: string,
  signal: AbortSignal,
): Promise<Output<Name>> {
  return inTurn<[], Output<Name>>(async (): Promise<Output<Name>> => {
    signal.throwIfAborted();
    const worker = new Worker(workerPath('convert'), {
      workerData: { name, input },
      resourceLimits: { maxOldGenerationSizeMb: MAX_MEGABYTES },
      // What a decoder prints must not land among a command's results.
      stdout: true,
      stderr: true,
    });
    try {
      const answered = once(worker, 'message') as Promise<[{ output: Output<Name>; fault?: string }]>;
      const [answer] = (await waitAtMost(answered, MAX_SECONDS * 1000, signal)) ?? [];
      if (!answer || answer.fault !== undefined)
        throw new Error(answer?.fault ?? `It took over ${MAX_SECONDS} seconds.`);
      return answer.output;
    } catch (cause) {
      throw new LatheError(`${label} could not be read. ${describeError(cause)}`, { cause });
    } finally {
      await worker.terminate();
    }
  });
}
