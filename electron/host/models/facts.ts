/** What is known of a model: from the settings, the provider's last listing, or Lathe's own table. */
import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { ModelInfo } from '../../../shared/protocol/providers.ts';
import type { Settings } from '../../config/settings.ts';
import type { ModelProfile } from '../../contracts/provider.ts';
import { writeFileSafely } from '../../files/write.ts';
import type { ProviderEntry } from '../../providers/catalog.ts';
import { findKnownModel } from '../../providers/known-models.ts';

export type ModelFacts = Partial<ModelInfo>;

const listingFile = (home: string, { name }: ProviderEntry): string =>
  path.join(home, 'models', `${encodeURIComponent(name)}.json`);

/** Kept so that a session knows a model's limits without a request of its own before the first. */
export function saveListing(home: string, entry: ProviderEntry, models: readonly ModelInfo[]): void {
  writeFileSafely(listingFile(home, entry), Buffer.from(JSON.stringify(models)));
}

export function findListedModel(home: string, entry: ProviderEntry, model: string): ModelFacts | undefined {
  try {
    return (JSON.parse(readFileSync(listingFile(home, entry), 'utf8')) as ModelInfo[]).find(
      ({ id }) => id === model,
    );
  } catch {
    return undefined;
  }
}

export function completeFacts(
  entry: ProviderEntry,
  model: string,
  listed: ModelFacts | undefined,
  settings: Settings,
): ModelFacts {
  const known = findKnownModel(entry.name, model);
  return {
    ...listed,
    contextTokens: listed?.contextTokens ?? known?.contextTokens,
    vision: listed?.vision ?? known?.vision,
    price: settings.prices[model] ?? listed?.price ?? known?.price,
  };
}

/** `statedTokens` is a window that the provider has named in a refusal. */
export function makeProfile(
  { quirks }: ProviderEntry,
  facts: ModelFacts,
  settings: Settings,
  statedTokens = Infinity,
): ModelProfile {
  const usual = Math.min(facts.contextTokens ?? quirks.contextTokens, quirks.contextCap);
  const contextTokens = Math.min(settings.contextTokens ?? usual, statedTokens);
  const usualOutput =
    quirks.outputTokens &&
    Math.min(quirks.outputTokens, facts.outputTokens ?? Infinity, Math.floor(contextTokens / 4));
  return {
    contextTokens,
    outputTokens: settings.maxOutputTokens ?? usualOutput,
    vision: facts.vision ?? !quirks.textOnly,
    effort: settings.effort,
  };
}
