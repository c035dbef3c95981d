import { z } from 'zod';
import { call } from './define.ts';

export type KeySource = 'environment' | 'keychain' | 'memory';

export interface ProviderInfo {
  name: string;
  title: string;
  keyVariable: string;
  /** Where its key comes from; null when it has none. The key itself never leaves the host. */
  keySource: KeySource | null;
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

export interface ModelInfo {
  id: string;
  title: string;
  contextTokens?: number;
  outputTokens?: number;
}

const provider = z.object({ provider: z.string() });
const key = z.string().trim().min(1).max(4096);

export const providerCalls = {
  'providers/status': call(z.object({})).returns<ProviderStatus>(),
  /** The connection check: lists the provider's models, with `key` or else the one it has. */
  'providers/models': call(provider.extend({ key: key.optional() })).returns<ModelInfo[]>(),
  /** Makes this the default. A key goes to the keychain, or to this run's memory when there is none. */
  'providers/use': call(
    provider.extend({ model: z.string().min(1), key: key.optional() }),
  ).returns<ProviderStatus>(),
};

export interface ProviderEvents {
  'providers/changed': ProviderStatus;
}
