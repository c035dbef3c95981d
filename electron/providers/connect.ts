import { LatheError } from '../../shared/errors.ts';
import { textOf } from '../../shared/transcript.ts';
import type { ModelRequest, Provider, ReplyObserver } from '../contracts/provider.ts';
import { quirksFor, type ProviderEntry } from './catalog.ts';
import { classifyFailure } from './failure.ts';
import { RefusalError, type Endpoint } from './http.ts';
import { prepareRequest } from './prepare.ts';
import { withRetries, type Attempt } from './retry.ts';
import type { Exchange, Wire } from './wire.ts';

const LIST_TIMEOUT_MS = 15_000;

const WIRES: Record<ProviderEntry['wire'], (endpoint: Endpoint) => Promise<Wire>> = {
  anthropic: async (endpoint) => (await import('./anthropic/index.ts')).speakAnthropic(endpoint),
  openai: async (endpoint) => (await import('./openai/index.ts')).speakOpenAi(endpoint),
  ollama: async (endpoint) => (await import('./ollama/index.ts')).speakOllama(endpoint),
};

function hasAttachments({ history }: ModelRequest): boolean {
  return history.some((message) => 'attachments' in message && Boolean(message.attachments?.length));
}

export async function connectEndpoint(endpoint: Endpoint): Promise<Provider> {
  const { entry } = endpoint;
  const wire = await WIRES[entry.wire](endpoint);

  async function attempt(
    exchange: Exchange,
    request: ModelRequest,
    observer: ReplyObserver,
    signal: AbortSignal,
  ): Promise<Attempt> {
    try {
      const stop = await exchange.run(observer, signal);
      if (!stop) throw new Error('the stream ended early');
      return { message: exchange.finish(stop) };
    } catch (error) {
      if (signal.aborted) return { message: exchange.finish('aborted') };
      const message = exchange.finish('error');
      const failure = classifyFailure(error, endpoint, hasAttachments(request));
      // Only Anthropic says that an error in mid-stream is a passing one. Elsewhere the text so far is worth more.
      const isFinal = error instanceof RefusalError && entry.wire !== 'anthropic' && textOf(message) !== '';
      if (!isFinal) return { message, failure };
      const detail = `${failure.detail} The text so far is kept; send a message to go on.`;
      return { message, failure: { ...failure, detail, retryable: false } };
    }
  }

  return {
    describeModel: wire.describeModel,
    async reply(given, observer, signal) {
      const quirks = quirksFor(entry, given.model);
      const { request, warnings } = prepareRequest(given, quirks);
      const reply = await withRetries(
        () => attempt(wire.begin(request, quirks), request, observer, signal),
        observer,
        signal,
      );
      return { ...reply, warnings: [...warnings, ...(wire.inspect?.(request, reply.message) ?? [])] };
    },
    async listModels(signal) {
      try {
        return await wire.listModels(AbortSignal.any([signal, AbortSignal.timeout(LIST_TIMEOUT_MS)]));
      } catch (error) {
        const { title, detail } = classifyFailure(error, endpoint);
        throw new LatheError(`${title}. ${detail}`);
      }
    },
  };
}
