import { LatheError } from '../../shared/errors.ts';
import { suggestNames } from '../../shared/near-matches.ts';
import type { Provider } from '../contracts/provider.ts';

export interface ProviderEntry {
  name: string;
  title: string;
  keyVariable: string;
  defaultModel: string;
  connect(this: void, key: string, env: NodeJS.ProcessEnv): Promise<Provider>;
}

export const PROVIDERS: readonly ProviderEntry[] = [
  {
    name: 'anthropic',
    title: 'Anthropic',
    keyVariable: 'ANTHROPIC_API_KEY',
    defaultModel: 'claude-sonnet-5-6',
    async connect(key, env) {
      const { connectAnthropic } = await import('./anthropic/index.ts');
      return connectAnthropic({ key, baseUrl: env.ANTHROPIC_BASE_URL || 'https://api.anthropic.com' });
    },
  },
];

export function findProvider(name: string): ProviderEntry {
  const entry = PROVIDERS.find((candidate) => candidate.name === name);
  if (entry) return entry;
  const names = PROVIDERS.map((candidate) => candidate.name);
  throw new LatheError(
    `There is no provider "${name}".${suggestNames(name, names)} Lathe knows: ${names.join(', ')}.`,
  );
}
