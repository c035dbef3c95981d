import type { KeySource } from '../../shared/protocol/providers.ts';
import { openKeychain, type Keychain } from '../config/keychain.ts';
import type { ProviderEntry } from '../providers/catalog.ts';

/** API keys. They come from the environment, the OS keychain or this run's memory, and never from a file. */
export interface Keys {
  find(provider: ProviderEntry): Promise<{ key: string; source: KeySource } | undefined>;
  save(provider: ProviderEntry, key: string): Promise<void>;
  hasKeychain(): Promise<boolean>;
}

export function createKeys(env: NodeJS.ProcessEnv): Keys {
  // A key that was just entered wins over the environment's, which the user may be replacing for being wrong.
  const entered = new Map<string, { key: string; source: KeySource }>();
  let opening: Promise<Keychain | null> | undefined;
  const getKeychain = (): Promise<Keychain | null> => (opening ??= openKeychain());

  return {
    async find({ name, keyVariable }) {
      const fromEnvironment = env[keyVariable]?.trim();
      const known =
        entered.get(name) ?? (fromEnvironment && { key: fromEnvironment, source: 'environment' as const });
      if (known) return known;
      const key = await (await getKeychain())?.get(name).catch(() => undefined);
      return key ? { key, source: 'keychain' } : undefined;
    },
    async save({ name }, key) {
      const isKept = await (await getKeychain())?.set(name, key).then(
        () => true,
        () => false,
      );
      entered.set(name, { key, source: isKept ? 'keychain' : 'memory' });
    },
    hasKeychain: async () => (await getKeychain()) !== null,
  };
}
