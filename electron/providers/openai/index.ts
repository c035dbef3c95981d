/** The chat completions format, which OpenRouter, Mistral, Groq, Cerebras and most other servers speak. */
import type { IncomingMessage } from 'node:http';
import { createParser } from 'eventsource-parser';
import { LatheError } from '../../../shared/errors.ts';
import { abbreviate } from '../../../shared/text.ts';
import { finishChatDraft } from '../chat-draft.ts';
import { callEndpoint, parseJson, readBody, RefusalError, type Endpoint } from '../http.ts';
import type { Wire } from '../wire.ts';
import { addChunk, collectNative, startDraft, type Chunk } from './reply.ts';
import { buildRequest } from './request.ts';

function toChunk(data: string): Chunk {
  const chunk = parseJson(data);
  if (typeof chunk === 'object' && chunk !== null) return chunk;
  throw new RefusalError(`Not a chat completion: ${abbreviate(data, 200)}`);
}

/** Resolves to whether the server said that it was done. */
async function readChunks(response: IncomingMessage, onChunk: (chunk: Chunk) => void): Promise<boolean> {
  const type = response.headers['content-type'] ?? '';
  if (type.includes('html')) {
    response.destroy();
    throw new LatheError('The address gave a web page. An OpenAI-compatible address usually ends in /v1.');
  }
  if (type.includes('application/json')) {
    onChunk(toChunk(await readBody(response)));
    return true;
  }
  let isDone = false;
  const parser = createParser({
    onEvent({ event, data }) {
      if (event === 'error') throw new RefusalError(parseJson(data) ?? data);
      if (data.trim() === '[DONE]') isDone = true;
      else if (data.trim() && event !== 'ping') onChunk(toChunk(data));
    },
  });
  for await (const text of response.setEncoding('utf8')) parser.feed(String(text));
  parser.feed('\n\n');
  return isDone;
}

export function speakOpenAi(endpoint: Endpoint): Wire {
  const provider = endpoint.entry.name;
  return {
    begin(request, quirks) {
      const draft = startDraft();
      return {
        async run(observer, signal) {
          const response = await callEndpoint(
            endpoint,
            '/chat/completions',
            buildRequest(request, quirks, provider),
            signal,
          );
          const isDone = await readChunks(response, (chunk) => addChunk(draft, chunk, observer));
          return draft.stop ?? (isDone ? 'end' : undefined);
        },
        finish(stop) {
          const message = finishChatDraft(draft, stop, { provider, model: request.model });
          const isWhole = message.blocks.length > 0 && stop !== 'aborted' && stop !== 'error';
          return { ...message, native: isWhole ? collectNative(draft, quirks) : undefined };
        },
      };
    },
    async listModels(signal) {
      const { readModels } = await import('./models.ts');
      return readModels(
        parseJson(await readBody(await callEndpoint(endpoint, '/models', undefined, signal))),
      );
    },
  };
}
