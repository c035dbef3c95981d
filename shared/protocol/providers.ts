import { z } from 'zod';
import { call } from './define.ts';

/** The built-in providers. The `providers` setting can add more. */
export const PROVIDER_NAMES = ['anthropic', 'openrouter', 'openai', 'mistral', 'groq', 'cerebras', 'ollama'];

export type KeySource = 'environment' | 'keychain' | 'memory';

export interface ProviderInfo {
  name: string;
  title: string;
  keyVariable: string;
  /** Where its key comes from; null when it has none. The key itself never leaves the host. */
  keySource: KeySource | null;
  keyIsOptional: boolean;
  baseUrl: string;
  /** It has the key that it needs; for Ollama, it is running. */
  ready: boolean;
  /** The model last used with it, or else its default. */
  defaultModel: string;
}

export interface ProviderStatus {
  provider: string;
  model: string;
  /** The chat can be used. */
  ready: boolean;
  keychainAvailable: boolean;
  providers: ProviderInfo[];
}

/** US dollars a million tokens. Without a price of their own, cached tokens cost as much as input. */
export interface ModelPrice {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  /** Every price is multiplied when the prompt is longer than this. */
  longPrompt?: { aboveTokens: number; factor: number };
}

/** What is absent is not known. */
export interface ModelInfo {
  id: string;
  title: string;
  contextTokens?: number;
  outputTokens?: number;
  vision?: boolean;
  tools?: boolean;
  price?: ModelPrice;
}

const provider = z.object({ provider: z.string() });
const access = provider.extend({
  key: z.string().trim().min(1).max(4096).optional(),
  baseUrl: z
    .url({ protocol: /^https?$/, error: 'The address must start with http:// or https://' })
    .optional(),
});

export const providerCalls = {
  'providers/status': call(z.object({})).returns<ProviderStatus>(),
  /** The connection check: lists the provider's models, with this key and address or else those it has. */
  'providers/models': call(access).returns<ModelInfo[]>(),
  /** The few models that Lathe knows of without asking. */
  'providers/known-models': call(provider).returns<ModelInfo[]>(),
  /**
   * Makes this the default, and the model of every session's next turn. A key goes to the keychain, or to this
   * run's memory when there is none.
   */
  'providers/use': call(
    access.extend({ model: z.string().trim().min(1).optional() }),
  ).returns<ProviderStatus>(),
};

export interface ProviderEvents {
  'providers/changed': ProviderStatus;
}
