import type { ModelInfo } from '../../shared/protocol/providers.ts';
import type { AssistantMessage, StopReason } from '../../shared/transcript.ts';
import type { ModelRequest, Provider, ReplyObserver } from '../contracts/provider.ts';
import type { Quirks } from './catalog.ts';

/** One attempt at one reply. */
export interface Exchange {
  /** Throws when the request fails. Undefined when the stream ended without saying why. */
  run(this: void, observer: ReplyObserver, signal: AbortSignal): Promise<StopReason | undefined>;
  /** The message, from as much as has arrived. */
  finish(this: void, stop: StopReason): AssistantMessage;
}

/** One wire format. Quirks, retries and the wording of failures are handled around it. */
export interface Wire extends Pick<Provider, 'describeModel'> {
  begin(this: void, request: ModelRequest, quirks: Quirks): Exchange;
  listModels(this: void, signal: AbortSignal): Promise<ModelInfo[]>;
  /** Warnings about a reply that went through. */
  inspect?(this: void, request: ModelRequest, reply: AssistantMessage): string[];
}
