/** Which provider the settings and the environment choose, and at what address and with what key it is reached. */
import { LatheError } from '../../../shared/errors.ts';
import type { Settings } from '../../config/settings.ts';
import { listProviders, PROVIDERS, type ProviderEntry } from '../../providers/catalog.ts';
import type { Endpoint } from '../../providers/http.ts';
import type { FoundKey } from './keys.ts';
import type { AppServices } from '../services.ts';

export function findKeyVariable({ name, keyVariable }: ProviderEntry, settings: Settings): string {
  const isChosen = name.toLowerCase() === (settings.provider ?? 'anthropic').toLowerCase();
  return (
    (isChosen ? settings.apiKeyEnvVar : undefined) ?? settings.providers[name]?.apiKeyEnvVar ?? keyVariable
  );
}

/** Every variable that may hold a key, so that commands are not given them. */
export function listKeyVariables(settings: Settings): string[] {
  return listProviders(settings.providers).flatMap((entry) => [
    entry.keyVariable,
    findKeyVariable(entry, settings),
  ]);
}

/** Undefined when neither the settings nor the environment point to one. */
export function nameProvider(settings: Settings, { env, modelMemory }: AppServices): string | undefined {
  const hasAddress = Boolean(env.LLM_BASE_URL?.trim());
  const keyed = PROVIDERS.find(
    (entry) => (!hasAddress || entry.wire === 'openai') && env[findKeyVariable(entry, settings)]?.trim(),
  );
  const name = settings.provider?.toLowerCase() ?? keyed?.name ?? (hasAddress ? 'openai' : undefined);
  modelMemory.startProvider ??= name ?? '';
  return name;
}

/** OLLAMA_HOST is also what the server listens on, so it may be a bare host, a port, or every interface. */
function readOllamaHost(value: string): string {
  const hasScheme = value.includes('://');
  const url = URL.parse(hasScheme ? value : `http://${value.replace(/^:(?=\d+$)/, '127.0.0.1:')}`);
  if (!url) return value;
  if (!hasScheme && !/:\d+(\/|$)/.test(value)) url.port = '11434';
  if (url.hostname === '0.0.0.0' || url.hostname === '[::]') url.hostname = '127.0.0.1';
  return url.href;
}

function readAddressVariable(entry: ProviderEntry, settings: Settings, app: AppServices): string | undefined {
  const variable = { anthropic: 'ANTHROPIC_BASE_URL', openai: 'LLM_BASE_URL', ollama: 'OLLAMA_HOST' }[
    entry.wire
  ];
  const value = app.env[variable]?.trim();
  nameProvider(settings, app);
  // Otherwise a switch of provider would send the new one's key to the old one's address.
  if (!value || (entry.wire === 'openai' && entry.name.toLowerCase() !== app.modelMemory.startProvider))
    return undefined;
  const address = entry.wire === 'ollama' ? readOllamaHost(value) : value;
  if (/^https?:$/.test(URL.parse(address)?.protocol ?? '')) return address;
  throw new LatheError(`${variable} must be an address that starts with http:// or https://.`);
}

export function findAddress(
  entry: ProviderEntry,
  settings: Settings,
  app: AppServices,
  given?: string,
): string {
  const isOllama = entry.wire === 'ollama';
  const saved = settings.providers[entry.name]?.baseUrl ?? (isOllama ? settings.ollamaBaseUrl : undefined);
  const address = (given ?? readAddressVariable(entry, settings, app) ?? saved ?? entry.baseUrl).replace(
    /\/+$/,
    '',
  );
  return address.replace(isOllama ? /\/(v1|api)$/ : /\/chat\/completions$/, '');
}

/** OpenAI's own service needs a key. A server of the user's may not. */
export function needsKey(entry: ProviderEntry, address: string): boolean {
  return !entry.keyIsOptional || address.startsWith('https://api.openai.com');
}

export function findKey(
  entry: ProviderEntry,
  settings: Settings,
  { keys }: AppServices,
): Promise<FoundKey | undefined> {
  const useKeychain = settings.providers[entry.name]?.useKeychain ?? entry.wire !== 'ollama';
  return keys.find({ name: entry.name, variable: findKeyVariable(entry, settings), useKeychain });
}

/** `given` is what the user has just typed and wants checked. Throws when a key is needed and there is none. */
export async function findEndpoint(
  entry: ProviderEntry,
  settings: Settings,
  app: AppServices,
  given: { key?: string; baseUrl?: string } = {},
): Promise<Endpoint> {
  const baseUrl = findAddress(entry, settings, app, given.baseUrl);
  const keyVariable = findKeyVariable(entry, settings);
  const key = given.key ?? (await findKey(entry, settings, app))?.key;
  if (!key && needsKey(entry, baseUrl))
    throw new LatheError(
      `There is no API key for ${entry.title}. Set ${keyVariable}, run \`lathe setup\`, or enter one in the app.`,
      { code: 'no-key' },
    );
  if (key && !/^[\x21-\x7e]+$/.test(key))
    throw new LatheError(
      `The ${entry.title} API key has a space or a character that no key has. Paste it again.`,
    );
  return { entry, baseUrl, key, keyVariable, env: app.env };
}
