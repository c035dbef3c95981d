/** From settings and keys to a model that can be asked. */
import type { ModelInfo } from '../../../shared/protocol/providers.ts';
import type { ModelConnection } from '../../agent/model-connection.ts';
import type { Settings } from '../../config/settings.ts';
import type { ModelProfile, Provider } from '../../contracts/provider.ts';
import { findProvider, type ProviderEntry } from '../../providers/catalog.ts';
import { findAddress, findEndpoint, findKey, nameProvider } from './endpoints.ts';
import { completeFacts, findListedModel, makeProfile, type ModelFacts } from './facts.ts';
import type { AppServices } from '../services.ts';

const DISCOVERY_TIMEOUT_MS = 1500;
/** A smaller number in a refusal is of something other than the window. */
const MIN_STATED_WINDOW = 1000;
const FREE = { input: 0, output: 0 };

/** What the host learns of models while it runs. */
export interface ModelMemory {
  /** The provider that the run began with; empty when it began with none. */
  startProvider?: string;
  /** By provider and model. */
  statedWindows: Map<string, number>;
}

interface ModelChoice {
  entry: ProviderEntry;
  model: string;
}

export async function connectProvider(...args: Parameters<typeof findEndpoint>): Promise<Provider> {
  const [endpoint, { connectEndpoint }] = await Promise.all([
    findEndpoint(...args),
    import('../../providers/connect.ts'),
  ]);
  return connectEndpoint(endpoint);
}

/** The models of an Ollama that is running, else undefined. */
export async function discoverOllama(settings: Settings, app: AppServices): Promise<ModelInfo[] | undefined> {
  const entry = findProvider('ollama', {});
  try {
    if (app.env.LATHE_DISCOVERY === 'off' && findAddress(entry, settings, app) === entry.baseUrl)
      return undefined;
    return await (
      await connectProvider(entry, settings, app)
    ).listModels(AbortSignal.timeout(DISCOVERY_TIMEOUT_MS));
  } catch {
    return undefined;
  }
}

function pickInstalled(entry: ProviderEntry, installed: readonly ModelInfo[]): string | undefined {
  const usual = installed.find(({ id }) => id.split(':')[0] === entry.defaultModel);
  return (
    usual ??
    installed.find((model) => model.tools) ??
    installed.find(({ id }) => !id.includes('embed'))
  )?.id;
}

export async function chooseModel(settings: Settings, app: AppServices): Promise<ModelChoice> {
  const name = nameProvider(settings, app);
  let entry = findProvider(name ?? 'anthropic', settings.providers);
  let installed: ModelInfo[] | undefined;
  if (name === undefined && !(await findKey(entry, settings, app))) {
    installed = await discoverOllama(settings, app);
    if (installed?.length) entry = findProvider('ollama', {});
  }
  const model = settings.model ?? settings.providers[entry.name]?.model;
  if (model || entry.wire !== 'ollama') return { entry, model: model ?? entry.defaultModel };
  installed ??= await discoverOllama(settings, app);
  return { entry, model: pickInstalled(entry, installed ?? []) ?? entry.defaultModel };
}

async function describeModel(
  { entry, model }: ModelChoice,
  settings: Settings,
  app: AppServices,
): Promise<{ facts: ModelFacts; profile(this: void): ModelProfile }> {
  const isLocal = entry.wire === 'ollama';
  const listed = isLocal
    ? { ...(await (await connectProvider(entry, settings, app)).describeModel?.(model)), price: FREE }
    : findListedModel(app.home, entry, model);
  const facts = completeFacts(entry, model, listed, settings);
  // Ollama holds a window that is asked for to the model's own without saying so.
  const statedWindow = (): number | undefined =>
    app.modelMemory.statedWindows.get(`${entry.name} ${model}`) ??
    (isLocal ? facts.contextTokens : undefined);
  return { facts, profile: () => makeProfile(entry, facts, settings, statedWindow()) };
}

/** The limits of the chosen model. It needs no key. */
export async function readProfile(settings: Settings, app: AppServices): Promise<ModelProfile> {
  return (await describeModel(await chooseModel(settings, app), settings, app)).profile();
}

/** For a `subagent`, the cheaper model of the same provider where there is one. */
export async function connectModel(
  settings: Settings,
  app: AppServices,
  role: 'main' | 'subagent' = 'main',
): Promise<ModelConnection> {
  const { entry, model: mainModel } = await chooseModel(settings, app);
  const model = role === 'subagent' ? (settings.subagentModel ?? entry.cheapModel ?? mainModel) : mainModel;
  const own =
    model === mainModel
      ? settings
      : { ...settings, contextTokens: undefined, maxOutputTokens: undefined, effort: undefined };
  const [provider, { facts, profile }] = await Promise.all([
    connectProvider(entry, own, app),
    describeModel({ entry, model }, own, app),
  ]);
  return {
    provider,
    providerName: entry.name,
    model,
    profile,
    price: facts.price,
    reportsCost: entry.quirks.reportsCost === true,
    narrowWindow(tokens) {
      if (tokens >= MIN_STATED_WINDOW && tokens < profile().contextTokens)
        app.modelMemory.statedWindows.set(`${entry.name} ${model}`, tokens);
    },
  };
}
