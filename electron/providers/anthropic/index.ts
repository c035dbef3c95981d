import Anthropic, { APIConnectionError } from '@anthropic-ai/sdk';
import { LatheError } from '../../../shared/errors.ts';
import type { ModelInfo } from '../../../shared/protocol/providers.ts';
import type { ModelRequest, Provider, ReplyObserver } from '../../contracts/provider.ts';
import { withRetries, type Attempt, type Failure } from '../retry.ts';
import { classifyFailure } from './failure.ts';
import { addEvent, finishDraft, startDraft } from './reply.ts';
import { buildRequest } from './request.ts';

const LIST_TIMEOUT_MS = 15_000;

export function connectAnthropic({ key, baseUrl }: { key: string; baseUrl: string }): Provider {
  // Retries are Lathe's own, so that they cover a dropped stream and the user sees them.
  const client = new Anthropic({
    apiKey: key,
    authToken: null,
    baseURL: baseUrl,
    maxRetries: 0,
    logLevel: 'off',
  });

  function describeFailure(error: unknown): Failure {
    const failure = classifyFailure(error, baseUrl);
    return { ...failure, detail: failure.detail.replaceAll(key, '[key]') };
  }

  async function attempt(
    request: ModelRequest,
    observer: ReplyObserver,
    signal: AbortSignal,
  ): Promise<Attempt> {
    const draft = startDraft();
    let isStreaming = false;
    try {
      for await (const event of await client.messages.create(buildRequest(request), { signal })) {
        isStreaming = true;
        addEvent(draft, event, observer);
      }
      if (!draft.stop) throw new LatheError('the stream ended early');
      return { message: finishDraft(draft, draft.stop, request.model) };
    } catch (error) {
      if (signal.aborted) return { message: finishDraft(draft, 'aborted', request.model) };
      // The SDK gives a stream that broke the same class as a host that was never reached.
      const cause = isStreaming && error instanceof APIConnectionError ? new Error(error.message) : error;
      return { message: finishDraft(draft, 'error', request.model), failure: describeFailure(cause) };
    }
  }

  return {
    reply: (request, observer, signal) =>
      withRetries(() => attempt(request, observer, signal), observer, signal),
    async listModels(signal) {
      try {
        const page = await client.models.list({ limit: 1000 }, { signal, timeout: LIST_TIMEOUT_MS });
        return page.data.map((model): ModelInfo => ({
          id: model.id,
          title: model.display_name,
          contextTokens: model.max_input_tokens ?? undefined,
          outputTokens: model.max_tokens ?? undefined,
        }));
      } catch (error) {
        const { title, detail } = describeFailure(error);
        throw new LatheError(`${title}. ${detail}`);
      }
    },
  };
}
