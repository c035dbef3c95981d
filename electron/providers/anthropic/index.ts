/**
 * Anthropic's Messages API. A reply is decoded by the SDK's stream reader alone, because the SDK's client is most
 * of a megabyte and would take a quarter of the time to the first request.
 */
import type Anthropic from '@anthropic-ai/sdk';
import { APIError } from '@anthropic-ai/sdk/core/error';
import { Stream } from '@anthropic-ai/sdk/core/streaming';
import { callEndpoint, RefusalError, type Endpoint } from '../http.ts';
import type { Wire } from '../wire.ts';
import { addEvent, finishDraft, startDraft } from './reply.ts';
import { buildRequest } from './request.ts';

export function speakAnthropic(endpoint: Endpoint): Wire {
  return {
    begin(request) {
      const draft = startDraft();
      return {
        async run(observer, signal) {
          // Of a response, the reader needs only a body that it can iterate.
          const response = {
            body: await callEndpoint(endpoint, '/v1/messages', buildRequest(request), signal),
          } as unknown as Response;
          const events = Stream.fromSSEResponse<Anthropic.RawMessageStreamEvent>(
            response,
            new AbortController(),
          );
          try {
            for await (const event of events) addEvent(draft, event, observer);
          } catch (error) {
            throw error instanceof APIError && error.error ? new RefusalError(error.error) : error;
          }
          return draft.stop;
        },
        finish: (stop) => finishDraft(draft, stop, request.model),
      };
    },
    listModels: async (signal) => (await import('./models.ts')).listModels(endpoint, signal),
  };
}
