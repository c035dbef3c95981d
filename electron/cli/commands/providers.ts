import type { Command } from 'commander';
import { errorCode } from '../../../shared/errors.ts';
import type { Client } from '../../../shared/protocol/index.ts';
import type { ModelInfo } from '../../../shared/protocol/providers.ts';
import { describeAccess } from '../../../shared/provider-access.ts';
import { formatTokens } from '../../../shared/usage.ts';
import { print, printJson, printTable, report } from '../output.ts';
import { withProject } from '../with-project.ts';

interface ListFlags {
  details?: boolean;
  json?: boolean;
}

function toDetails({ id, contextTokens, outputTokens, price, tools, vision }: ModelInfo): string[] {
  const tokens = [contextTokens, outputTokens].map((count) => (count ? formatTokens(count) : '?'));
  const abilities = [tools, vision].map((has) => (has === undefined ? '?' : has ? 'yes' : 'no'));
  return [id, ...tokens, price ? `$${price.input} / $${price.output}` : '?', ...abilities];
}

async function fetchModels(
  client: Client,
  provider: string,
  mustBeLive: boolean,
  signal: AbortSignal,
): Promise<ModelInfo[]> {
  try {
    return await client.call('providers/models', { provider }, signal);
  } catch (error) {
    const known =
      !mustBeLive && errorCode(error) === 'no-key'
        ? await client.call('providers/known-models', { provider })
        : [];
    if (known.length === 0) throw error;
    report(
      'There is no key to ask the provider with, so these are only the models that Lathe knows of.',
      'yellow',
    );
    return known;
  }
}

async function listModels(
  provider: string | undefined,
  { details, json }: ListFlags,
  mustBeLive = false,
): Promise<void> {
  const models = await withProject({ provider }, async (client, signal) =>
    fetchModels(client, provider ?? (await client.call('providers/status', {})).provider, mustBeLive, signal),
  );
  if (json) printJson(models);
  else if (models.length === 0) report('The provider lists no models.');
  else if (details)
    printTable([
      ['MODEL', 'CONTEXT', 'OUTPUT', 'IN / OUT A MILLION', 'TOOLS', 'IMAGES'],
      ...models.map(toDetails),
    ]);
  else for (const { id } of models) print(id);
}

export function addProviders(program: Command): void {
  program
    .command('models [provider]')
    .description("list a provider's models")
    .option('--details', 'with limits and prices')
    .option('--json', 'as JSON')
    .action((provider: string | undefined, flags: ListFlags) => listModels(provider, flags));
  program
    .command('mistral-models')
    .description('list the models that your Mistral key can use')
    .option('--details', 'with limits and prices')
    .option('--json', 'as JSON')
    .action((flags: ListFlags) => listModels('mistral', flags, true));

  program
    .command('providers')
    .description('list the providers, where their keys come from, and which is in use')
    .option('--json', 'as JSON')
    .action(async ({ json }: ListFlags) => {
      const status = await withProject({}, (client) => client.call('providers/status', {}));
      if (json) return printJson(status);
      printTable(
        status.providers.map((provider) => {
          const isActive = provider.name === status.provider;
          return [
            isActive ? '*' : '',
            provider.name,
            isActive ? status.model : provider.defaultModel,
            describeAccess(provider),
            provider.baseUrl,
          ];
        }),
      );
    });

  program
    .command('use <provider> [model]')
    .description('switch provider or model; sessions carry their history over')
    .option(
      '--base-url <address>',
      'the address to reach it at; with a new name, adds an OpenAI-compatible server',
    )
    .action((provider: string, model: string | undefined, { baseUrl }: { baseUrl?: string }) =>
      withProject({}, async (client) => {
        const before = (await client.call('settings/list', {})).entries.filter(
          ({ key }) => key === 'provider' || key === 'model',
        );
        const status = await client.call('providers/use', { provider, model, baseUrl });
        print(`Using ${status.provider}, ${status.model}.`);
        const chosen = status.providers.find(({ name }) => name === status.provider);
        if (chosen && !chosen.ready) report(`It is not ready: ${describeAccess(chosen)}.`, 'yellow');
        for (const { key, origin } of before.filter(
          (entry) => entry.origin.layer === 'project' || entry.origin.layer === 'variable',
        ))
          report(`Here ${origin.source} sets the ${key}, and takes precedence.`, 'yellow');
      }),
    );
}
