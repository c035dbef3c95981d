import type { Handlers } from '../../../shared/protocol/define.ts';
import type { providerCalls, ProviderInfo, ProviderStatus } from '../../../shared/protocol/providers.ts';
import { saveSettings, type Settings } from '../../config/settings.ts';
import { findProvider, listProviders, type ProviderEntry } from '../../providers/catalog.ts';
import { listKnownModels } from '../../providers/known-models.ts';
import { findAddress, findKey, findKeyVariable, nameProvider, needsKey } from '../models/endpoints.ts';
import { completeFacts, saveListing } from '../models/facts.ts';
import { chooseModel, connectProvider, discoverOllama } from '../models/connect.ts';
import type { HostServices } from '../services.ts';

/** What belongs to one provider in the user's file, and must not pass to the next. */
const LEFT_BEHIND = {
  apiKeyEnvVar: undefined,
  subagentModel: undefined,
  contextTokens: undefined,
  maxOutputTokens: undefined,
};

async function describeProvider(
  entry: ProviderEntry,
  settings: Settings,
  host: HostServices,
): Promise<ProviderInfo> {
  const baseUrl = findAddress(entry, settings, host);
  const keySource = (await findKey(entry, settings, host))?.source ?? null;
  const isRunning = entry.wire !== 'ollama' || (await discoverOllama(settings, host)) !== undefined;
  return {
    name: entry.name,
    title: entry.title,
    keyVariable: findKeyVariable(entry, settings),
    keySource,
    keyIsOptional: entry.keyIsOptional === true,
    baseUrl: baseUrl.replace(/\/\/[^/]*@/, '//'),
    ready: isRunning && (keySource !== null || !needsKey(entry, baseUrl)),
    defaultModel: settings.providers[entry.name]?.model ?? entry.defaultModel,
  };
}

/** The provider that is left keeps its model and key variable under `providers`, for when the user comes back. */
function saveChoice(host: HostServices, name: string, model: string | undefined, own: object): void {
  saveSettings(host, (saved) => {
    const previous = saved.provider ?? 'anthropic';
    const providers = { ...saved.providers };
    const keep = (provider: string, fields: object): void => {
      const given = Object.entries(fields).filter(([, value]) => value !== undefined);
      if (given.length > 0) providers[provider] = { ...providers[provider], ...Object.fromEntries(given) };
    };
    keep(previous, { model: saved.model, apiKeyEnvVar: saved.apiKeyEnvVar });
    keep(name, { model, ...own });
    return {
      ...(previous !== name && LEFT_BEHIND),
      provider: name,
      model: providers[name]?.model,
      providers,
    };
  });
}

/** The user's latest choice beats a flag, a variable or a project's file, for the rest of this run. */
async function enforceChoice(
  host: HostServices,
  entry: ProviderEntry,
  given: string | undefined,
  isSwitch: boolean,
): Promise<void> {
  const { flags, settings } = host;
  if (settings().provider !== entry.name) flags.provider = entry.name;
  const model = given ?? (await chooseModel({ ...settings(), model: undefined }, host)).model;
  if ((settings().model ?? model) !== model) flags.model = model;
  if (isSwitch && settings().subagentModel) flags.subagentModel = entry.cheapModel ?? model;
}

export function providerHandlers(host: HostServices): Handlers<typeof providerCalls> {
  async function readStatus(): Promise<ProviderStatus> {
    const settings = host.settings();
    const [{ entry, model }, providers, keychainAvailable] = await Promise.all([
      chooseModel(settings, host),
      Promise.all(
        listProviders(settings.providers).map((provider) => describeProvider(provider, settings, host)),
      ),
      host.keys.hasKeychain(),
    ]);
    // An Ollama that was chosen and is not running gets a message when it is asked, not the first run again.
    const ready =
      entry.wire === 'ollama' || providers.some((provider) => provider.name === entry.name && provider.ready);
    return { provider: entry.name, model, ready, keychainAvailable, providers };
  }

  return {
    'providers/status': readStatus,
    async 'providers/models'({ provider, ...given }, signal) {
      const settings = host.settings();
      const entry = findProvider(provider, settings.providers);
      const listed = await (await connectProvider(entry, settings, host, given)).listModels(signal);
      saveListing(host.home, entry, listed);
      return listed.map((model) => ({ ...model, ...completeFacts(entry, model.id, model, settings) }));
    },
    'providers/known-models': ({ provider }) =>
      listKnownModels(findProvider(provider, host.settings().providers).name),
    async 'providers/use'({ provider, model, key, baseUrl }) {
      const before = host.settings();
      const entry = findProvider(provider, { [provider]: { baseUrl }, ...before.providers });
      const isSwitch = nameProvider(before, host) !== entry.name;
      const source = key && (await host.keys.save(entry.name, key));
      saveChoice(host, entry.name, model, { baseUrl, useKeychain: source === 'keychain' || undefined });
      await enforceChoice(host, entry, model, isSwitch);
      const status = await readStatus();
      host.events.emit('providers/changed', status);
      return status;
    },
  };
}
