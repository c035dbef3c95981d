import type { ProviderInfo } from './protocol/providers.ts';

/** Whether a provider can be used, in a few words. */
export function describeAccess({ name, keySource, keyVariable, ready }: ProviderInfo): string {
  if (name === 'ollama') return ready ? 'running' : 'not running';
  if (keySource === 'memory') return 'key kept until Lathe quits';
  if (keySource) return `key from ${keySource === 'environment' ? keyVariable : 'the keychain'}`;
  return ready ? 'no key' : `needs ${keyVariable}`;
}
