import type { Handlers } from '../../../shared/protocol/define.ts';
import type { providerCalls, ProviderStatus } from '../../../shared/protocol/providers.ts';
import { saveSettings } from '../../config/settings.ts';
import { findProvider, PROVIDERS } from '../../providers/catalog.ts';
import { chooseModel, connectProvider } from '../models.ts';
import type { HostServices } from '../services.ts';

export function providerHandlers(host: HostServices): Handlers<typeof providerCalls> {
  async function readStatus(): Promise<ProviderStatus> {
    const { entry, model } = chooseModel(host.settings());
    const providers = await Promise.all(
      PROVIDERS.map(async (provider) => {
        const { name, title, keyVariable, defaultModel } = provider;
        return {
          name,
          title,
          keyVariable,
          defaultModel,
          keySource: (await host.keys.find(provider))?.source ?? null,
        };
      }),
    );
    const ready = providers.some(({ name, keySource }) => name === entry.name && keySource !== null);
    return {
      provider: entry.name,
      model,
      ready,
      keychainAvailable: await host.keys.hasKeychain(),
      providers,
    };
  }

  return {
    'providers/status': readStatus,
    'providers/models': async ({ provider, key }, signal) =>
      (await connectProvider(findProvider(provider), host, key)).listModels(signal),
    async 'providers/use'({ provider, model, key }) {
      const entry = findProvider(provider);
      if (key) await host.keys.save(entry, key);
      saveSettings(host, { provider, model });
      // The user's latest choice also beats a variable or a project's file, for the rest of this run.
      Object.assign(host.flags, { provider, model });
      const status = await readStatus();
      host.events.emit('providers/changed', status);
      return status;
    },
  };
}
