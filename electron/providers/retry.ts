import { setTimeout as sleep } from 'node:timers/promises';
import type { AssistantMessage } from '../../shared/transcript.ts';
import type { ModelReply, ReplyObserver } from '../contracts/provider.ts';
import type { Failure } from './failure.ts';

const MAX_ATTEMPTS = 4;
const FIRST_DELAY_MS = 500;
/** A longer wait than this is reported instead, so that the user can choose what to do. */
const MAX_DELAY_MS = 120_000;

export interface Attempt {
  message: AssistantMessage;
  failure?: Failure;
}

/** Tries again after a passing failure. When all attempts fail, the most text that any of them got is kept. */
export async function withRetries(
  attempt: () => Promise<Attempt>,
  observer: ReplyObserver,
  signal: AbortSignal,
): Promise<ModelReply> {
  const size = (message: AssistantMessage): number => JSON.stringify(message.blocks).length;
  let fullest: AssistantMessage | undefined;
  for (let count = 1; ; count++) {
    const { message, failure } = await attempt();
    if (!failure) return { message };
    if (!fullest || size(message) > size(fullest)) fullest = message;

    const delay = failure.retryAfterMs ?? FIRST_DELAY_MS * 2 ** (count - 1) * (0.75 + Math.random() / 2);
    const seconds = Math.ceil(delay / 1000);
    if (!failure.retryable || count === MAX_ATTEMPTS || delay > MAX_DELAY_MS) {
      const wait = failure.retryAfterMs ? ` Try again in ${seconds} s.` : '';
      return {
        message: fullest,
        failure: `${failure.title}. ${failure.detail}${wait}`,
        obstacle: failure.obstacle,
      };
    }
    observer.retrying(`${failure.title}. Trying again in ${seconds} s`);
    await sleep(delay, undefined, { signal }).catch(() => undefined);
    if (signal.aborted) return { message: { ...fullest, stop: 'aborted' } };
  }
}
