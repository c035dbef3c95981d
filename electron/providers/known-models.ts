/** What is known of some models without asking. Prices are US dollars a million tokens, as of December 2026. */
import type { ModelInfo, ModelPrice } from '../../shared/protocol/providers.ts';
import type { Usage } from '../../shared/transcript.ts';

type Row = [
  id: string,
  contextTokens: number,
  vision: boolean,
  price?: [input: number, output: number, cacheRead: number],
];

const MILLION = 1_000_000;

const ROWS: Record<string, Row[]> = {
  anthropic: [
    ['claude-sonnet-5-6', 200_000, true],
    ['claude-opus-5-6', 200_000, true],
    ['claude-haiku-5-5', MILLION, true, [0.1, 0.5, 0.01]],
    ['claude-opus-5-5', MILLION, true, [4, 20, 0.2]],
    ['claude-sonnet-5-5', MILLION, true, [2, 10, 0.1]],
    ['claude-opus-5', MILLION, true, [5, 25, 0.5]],
    ['claude-sonnet-5', MILLION, true, [2, 10, 0.2]],
    ['claude-opus-4-6', MILLION, true, [5, 25, 0.5]],
    ['claude-sonnet-4-6', MILLION, true, [3, 15, 0.3]],
    ['claude-haiku-4-5', 200_000, true, [1, 5, 0.1]],
  ],
  mistral: [
    ['codestral-latest', 256_000, false, [0.3, 0.9, 0.03]],
    ['mistral-large-latest', 1_048_576, true, [0.7, 2.1, 0.07]],
    ['mistral-medium-latest', 262_144, true, [1.5, 7.5, 0.15]],
    ['mistral-small-latest', 262_144, true, [0.15, 0.6, 0.015]],
  ],
  groq: [
    ['openai/gpt-oss-120b', 131_072, false, [0.33, 0.71, 0.17]],
    ['openai/gpt-oss-20b', 131_072, false, [0.17, 0.36, 0.09]],
    ['qwen/qwen3.8-27b', 131_072, true, [0.8, 4, 0.8]],
  ],
  cerebras: [
    ['gpt-oss-120b', 131_072, false, [0.35, 0.75, 0.35]],
    ['qwen-3.8-27b', 131_072, true, [0.99, 1.49, 0.99]],
  ],
};

const LONG_PROMPT_PRICES: Record<string, ModelPrice['longPrompt']> = {
  'claude-haiku-5-5': { aboveTokens: 100_000, factor: 5 },
};

/** Anthropic charges this much more to write a five-minute cache entry than for plain input. */
const CACHE_WRITE_FACTOR = 1.25;

export function listKnownModels(provider: string): ModelInfo[] {
  return (Object.hasOwn(ROWS, provider) ? (ROWS[provider] ?? []) : []).map(
    ([id, contextTokens, vision, price]) => ({
      id,
      title: id,
      contextTokens,
      vision,
      price: price && {
        input: price[0],
        output: price[1],
        cacheRead: price[2],
        cacheWrite: price[0] * (provider === 'anthropic' ? CACHE_WRITE_FACTOR : 1),
        longPrompt: LONG_PROMPT_PRICES[id],
      },
    }),
  );
}

/** A dated id, such as `claude-haiku-4-5-20251001`, is the model that it is a snapshot of. */
export function findKnownModel(provider: string, model: string): ModelInfo | undefined {
  const id = model.replace(/-\d{8}$/, '');
  return listKnownModels(provider).find((known) => known.id === id);
}

export function computeCost(usage: Usage, price: ModelPrice): number {
  const { input, output, cacheRead = input, cacheWrite = input, longPrompt } = price;
  const promptTokens = usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens;
  const factor = longPrompt && promptTokens > longPrompt.aboveTokens ? longPrompt.factor : 1;
  const cached = usage.cacheReadTokens * cacheRead + usage.cacheWriteTokens * cacheWrite;
  return (factor * (usage.inputTokens * input + usage.outputTokens * output + cached)) / MILLION;
}
