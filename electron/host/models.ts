/** From settings and keys to a model that can be asked. */
import { LatheError } from '../../shared/errors.ts';
import type { ModelConnection } from '../agent/turn.ts';
import type { Settings } from '../config/settings.ts';
import type { Provider } from '../contracts/provider.ts';
import { findProvider, type ProviderEntry } from '../providers/catalog.ts';
import type { AppServices } from './services.ts';

export function chooseModel(settings: Settings): { entry: ProviderEntry; model: string } {
  const entry = findProvider(settings.provider ?? 'anthropic');
  return { entry, model: settings.model ?? entry.defaultModel };
}

export async function connectProvider(
  entry: ProviderEntry,
  { keys, env }: AppServices,
  givenKey?: string,
): Promise<Provider> {
  const key = givenKey ?? (await keys.find(entry))?.key;
  if (!key) {
    throw new LatheError(
      `There is no API key for ${entry.title}. Set ${entry.keyVariable}, or enter one in the app.`,
      { code: 'no-key' },
    );
  }
  if (!/^[\x21-\x7e]+$/.test(key)) {
    throw new LatheError(
      `The ${entry.title} API key has a space or a character that no key has. Paste it again.`,
    );
  }
  return entry.connect(key, env);
}

export async function connectModel(settings: Settings, app: AppServices): Promise<ModelConnection> {
  const { entry, model } = chooseModel(settings);
  return { provider: await connectProvider(entry, app), providerName: entry.name, model };
}
