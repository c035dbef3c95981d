import Anthropic, { APIError } from '@anthropic-ai/sdk';
import type { ModelInfo } from '../../../shared/protocol/providers.ts';
import { readRefusal, RefusalError, sendRequest, toJson, type Endpoint } from '../http.ts';
import type { Wire } from '../wire.ts';
import { addEvent, finishDraft, startDraft } from './reply.ts';
import { buildRequest } from './request.ts';

/** Gives the SDK Lathe's own HTTP, so that proxies and refusals are handled as for every provider. */
function makeFetch(env: NodeJS.ProcessEnv): typeof fetch {
  return async (address, init = {}) => {
    const url = address instanceof Request ? address.url : String(address);
    const headers = Object.fromEntries(new Headers(init.headers));
    const sent = typeof init.body === 'string' ? init.body : undefined;
    const body = sent?.includes('\\ud') ? toJson(JSON.parse(sent)) : sent;
    const response = await sendRequest(url, { headers, body, signal: init.signal ?? undefined }, env);
    if ((response.statusCode ?? 0) >= 300) throw await readRefusal(response);
    return new Response(response, { headers: { 'content-type': response.headers['content-type'] ?? '' } });
  };
}

/** The SDK wraps what `fetch` throws, and has its own error for one in a stream. */
function unwrap(error: unknown): never {
  if (!(error instanceof APIError)) throw error;
  throw error.cause ?? new RefusalError(error.error ?? error.message);
}

export function speakAnthropic({ key, baseUrl, env }: Endpoint): Wire {
  // Retries are Lathe's own, so that they cover a dropped stream and the user sees them.
  const client = new Anthropic({
    apiKey: key,
    authToken: null,
    baseURL: baseUrl,
    maxRetries: 0,
    logLevel: 'off',
    fetch: makeFetch(env),
  });
  return {
    begin(request) {
      const draft = startDraft();
      return {
        async run(observer, signal) {
          try {
            for await (const event of await client.messages.create(buildRequest(request), { signal }))
              addEvent(draft, event, observer);
          } catch (error) {
            unwrap(error);
          }
          return draft.stop;
        },
        finish: (stop) => finishDraft(draft, stop, request.model),
      };
    },
    async listModels(signal) {
      const page = await client.models.list({ limit: 1000 }, { signal }).catch(unwrap);
      return page.data.map((model): ModelInfo => ({
        id: model.id,
        title: model.display_name,
        contextTokens: model.max_input_tokens ?? undefined,
        outputTokens: model.max_tokens ?? undefined,
      }));
    },
  };
}
