import type { KeySource } from '../../../shared/protocol/providers.ts';
import { openKeychain, type Keychain } from '../../config/keychain.ts';

export interface FoundKey {
  key: string;
  source: KeySource;
}

/** API keys. They come from the environment, the OS keychain or this run's memory, and never from a file. */
export interface Keys {
  find(provider: { name: string; variable: string; useKeychain: boolean }): Promise<FoundKey | undefined>;
  save(name: string, key: string): Promise<KeySource>;
  hasKeychain(): Promise<boolean>;
  /** The keys that this run was given or took from the keychain, for masking. */
  listSeen(this: void): Record<string, string>;
}

export function createKeys(env: NodeJS.ProcessEnv): Keys {
  // A key that was just entered wins over the environment's, which the user may be replacing for being wrong.
  const entered = new Map<string, FoundKey>();
  const seen: Record<string, string> = {};
  let opening: Promise<Keychain | null> | undefined;
  const getKeychain = (): Promise<Keychain | null> => (opening ??= openKeychain());

  return {
    async find({ name, variable, useKeychain }) {
      const fromEnvironment = env[variable]?.trim();
      const known =
        entered.get(name) ?? (fromEnvironment && { key: fromEnvironment, source: 'environment' as const });
      if (known || !useKeychain) return known || undefined;
      const key = await (await getKeychain())?.get(name).catch(() => undefined);
      if (key) seen[`${name} key`] = key;
      return key ? { key, source: 'keychain' } : undefined;
    },
    async save(name, key) {
      seen[`${name} key`] = key;
      const isKept = await (await getKeychain())?.set(name, key).then(
        () => true,
        () => false,
      );
      const source = isKept ? 'keychain' : 'memory';
      entered.set(name, { key, source });
      return source;
    },
    listSeen: () => seen,
    hasKeychain: async () => (await getKeychain()) !== null,
  };
}
