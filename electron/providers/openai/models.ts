/** Reads `GET /models`, to which each provider adds limits and prices under names of its own. */
import { z } from 'zod';
import { LatheError } from '../../../shared/errors.ts';
import type { ModelInfo, ModelPrice } from '../../../shared/protocol/providers.ts';

const optional = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined);
const tokens = optional(z.number().positive());
/** Dollars a token, as text. OpenRouter gives -1 where the price depends on the route. */
const perMillion = optional(
  z
    .string()
    .transform((text) => Number((Number(text) * 1e6).toPrecision(10)))
    .pipe(z.number().min(0)),
);

const modelSchema = z.object({
  id: z.string(),
  name: optional(z.string()),
  active: optional(z.boolean()),
  context_length: tokens,
  context_window: tokens,
  max_context_length: tokens,
  max_model_len: tokens,
  max_completion_tokens: tokens,
  top_provider: optional(z.object({ max_completion_tokens: tokens })),
  architecture: optional(z.object({ input_modalities: z.array(z.string()) })),
  supported_parameters: optional(z.array(z.string())),
  capabilities: optional(
    z.object({
      completion_chat: optional(z.boolean()),
      function_calling: optional(z.boolean()),
      vision: optional(z.boolean()),
    }),
  ),
  pricing: optional(
    z.object({
      prompt: perMillion,
      completion: perMillion,
      input_cache_read: perMillion,
      input_cache_write: perMillion,
    }),
  ),
});
type WireModel = z.output<typeof modelSchema>;

function toPrice({ pricing }: WireModel): ModelPrice | undefined {
  if (pricing?.prompt === undefined || pricing.completion === undefined) return undefined;
  return {
    input: pricing.prompt,
    output: pricing.completion,
    cacheRead: pricing.input_cache_read,
    cacheWrite: pricing.input_cache_write,
  };
}

function toInfo(model: WireModel): ModelInfo {
  return {
    id: model.id,
    title: model.name ?? model.id,
    contextTokens:
      model.context_length ?? model.context_window ?? model.max_context_length ?? model.max_model_len,
    outputTokens: model.max_completion_tokens ?? model.top_provider?.max_completion_tokens,
    vision: model.capabilities?.vision ?? model.architecture?.input_modalities.includes('image'),
    tools: model.capabilities?.function_calling ?? model.supported_parameters?.includes('tools'),
    price: toPrice(model),
  };
}

export function readModels(payload: unknown): ModelInfo[] {
  const listed = z.object({ data: z.array(modelSchema) }).safeParse(payload).data?.data;
  if (!listed)
    throw new LatheError(
      'The answer is not a list of models. An OpenAI-compatible address usually ends in /v1.',
    );
  const chatModels = listed.filter(
    (model) => model.active !== false && model.capabilities?.completion_chat !== false,
  );
  return [...new Map(chatModels.map((model) => [model.id, toInfo(model)])).values()].sort((a, b) =>
    a.id.localeCompare(b.id),
  );
}
