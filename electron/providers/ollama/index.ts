/** Ollama's native API. Its OpenAI-style one cannot set the window, and cuts a long prompt without a word. */
import { createInterface } from 'node:readline';
import { z } from 'zod';
import { LatheError } from '../../../shared/errors.ts';
import type { ModelInfo } from '../../../shared/protocol/providers.ts';
import { abbreviate } from '../../../shared/text.ts';
import type { AssistantMessage } from '../../../shared/transcript.ts';
import type { ModelRequest, ReplyObserver } from '../../contracts/provider.ts';
import { addWords, finishChatDraft, startChatDraft, type ChatDraft } from '../chat-draft.ts';
import { callEndpoint, parseJson, readBody, RefusalError, type Endpoint } from '../http.ts';
import { estimateRequest } from '../tokens.ts';
import type { Wire } from '../wire.ts';
import { buildRequest } from './request.ts';

const DESCRIBE_TIMEOUT_MS = 5000;
/** Estimates are rough, so only a count below this share of one is taken as a sign that the prompt was cut. */
const SHORTFALL = 0.5;
/** A reply with nothing in it is a few special tokens at most. */
const MAX_SILENT_TOKENS = 8;

const lineSchema = z.object({
  message: z
    .object({
      content: z.string().nullish(),
      thinking: z.string().nullish(),
      tool_calls: z
        .array(
          z.object({
            id: z.string().optional(),
            function: z.object({ name: z.string(), arguments: z.unknown().optional() }),
          }),
        )
        .nullish(),
    })
    .optional(),
  done: z.boolean().optional(),
  done_reason: z.string().optional(),
  prompt_eval_count: z.number().default(0),
  eval_count: z.number().default(0),
  error: z.unknown().optional(),
});
const tagsSchema = z.object({ models: z.array(z.object({ name: z.string() })).nullable() });
const showSchema = z.object({
  capabilities: z.array(z.string()).optional(),
  model_info: z.record(z.string(), z.unknown()).nullish(),
});

function addLine(draft: ChatDraft, text: string, observer: ReplyObserver): void {
  const line = lineSchema.safeParse(parseJson(text)).data;
  if (!line) throw new RefusalError(`Not a line of Ollama's: ${abbreviate(text, 200)}`);
  if (line.error) throw new RefusalError({ error: line.error });
  addWords(draft, 'thinking', line.message?.thinking, observer);
  addWords(draft, 'text', line.message?.content, observer);
  for (const { id, function: call } of line.message?.tool_calls ?? []) {
    const json = typeof call.arguments === 'string' ? call.arguments : JSON.stringify(call.arguments ?? {});
    draft.calls.push({ id, name: call.name, json });
  }
  if (!line.done) return;
  // Ollama holds back what begins like a tool call, and drops it without a word if it turns out not to be one.
  const lostCall = line.eval_count > MAX_SILENT_TOKENS && draft.text + draft.thinking === '';
  draft.stop = line.done_reason === 'length' ? 'length' : lostCall ? 'calls' : 'end';
  draft.usage = {
    inputTokens: line.prompt_eval_count,
    outputTokens: line.eval_count,
    cacheReadTokens: 0,
    cacheWriteTokens: 0,
  };
}

function checkPromptCount(request: ModelRequest, { usage }: AssistantMessage): string[] {
  const estimate = estimateRequest(request);
  if (!usage?.inputTokens || usage.inputTokens >= estimate * SHORTFALL) return [];
  return [
    `Ollama read far fewer tokens than were sent, so it may have truncated the prompt. Check that ${request.model} has a context window of ${request.profile.contextTokens} tokens (num_ctx), or set contextTokens to what it has.`,
  ];
}

export function speakOllama(endpoint: Endpoint): Wire {
  const ask = async (path: string, payload: object | undefined, signal: AbortSignal): Promise<unknown> =>
    parseJson(await readBody(await callEndpoint(endpoint, path, payload, signal)));

  async function describeModel(model: string): Promise<Partial<ModelInfo> | undefined> {
    const answer = await ask('/api/show', { model }, AbortSignal.timeout(DESCRIBE_TIMEOUT_MS)).catch(
      () => undefined,
    );
    const shown = showSchema.safeParse(answer).data;
    const length = Object.entries(shown?.model_info ?? {}).find(([name]) =>
      /^[^.]+\.context_length$/.test(name),
    )?.[1];
    return (
      shown && {
        contextTokens: typeof length === 'number' ? length : undefined,
        vision: shown.capabilities?.includes('vision'),
        tools: shown.capabilities?.includes('tools'),
      }
    );
  }

  return {
    describeModel,
    inspect: checkPromptCount,
    begin(request, quirks) {
      const draft = startChatDraft();
      return {
        async run(observer, signal) {
          const response = await callEndpoint(endpoint, '/api/chat', buildRequest(request, quirks), signal);
          try {
            for await (const line of createInterface({ input: response }))
              if (line.trim()) addLine(draft, line, observer);
          } finally {
            if (!response.complete) response.destroy();
          }
          return draft.stop;
        },
        finish: (stop) =>
          finishChatDraft(draft, stop, { provider: endpoint.entry.name, model: request.model }),
      };
    },
    async listModels(signal) {
      const tags = tagsSchema.safeParse(await ask('/api/tags', undefined, signal)).data;
      if (!tags) throw new LatheError(`What answers at ${endpoint.baseUrl} is not Ollama.`);
      return Promise.all(
        (tags.models ?? []).map(async ({ name }) => ({
          id: name,
          title: name,
          ...(await describeModel(name)),
        })),
      );
    },
  };
}
