import type { Command } from 'commander';
import { describeError } from '../../../shared/errors.ts';
import { suggestNames } from '../../../shared/near-matches.ts';
import type { Client, Params } from '../../../shared/protocol/index.ts';
import type { ModelInfo, ProviderInfo, ProviderStatus } from '../../../shared/protocol/providers.ts';
import { describeAccess } from '../../../shared/provider-access.ts';
import { print, report } from '../output.ts';
import type { Questions } from '../questions.ts';
import { withProject } from '../with-project.ts';

const MAX_LISTED_MODELS = 30;

type Access = Params<'providers/models'>;

/** The answer is a name, or a number from the list that was shown. */
async function choose(
  questions: Questions,
  what: string,
  names: readonly string[],
  usual: string,
): Promise<string> {
  for (;;) {
    const answer = (await questions.ask(`${what} [${usual}]: `)) || usual;
    const name =
      names.find((candidate) => candidate.toLowerCase() === answer.toLowerCase()) ??
      names[Number(answer) - 1];
    if (name || names.length === 0) return name ?? answer;
    report(`There is no ${what.toLowerCase()} "${answer}".${suggestNames(answer, names)}`, 'yellow');
  }
}

async function askAccess(questions: Questions, provider: ProviderInfo): Promise<Access> {
  const address = provider.keyIsOptional ? await questions.ask(`Address [${provider.baseUrl}]: `) : '';
  const hint = provider.keySource
    ? ` [the ${describeAccess(provider)}]`
    : provider.keyIsOptional
      ? ' [none]'
      : '';
  const key = provider.name === 'ollama' ? '' : await questions.ask(`API key${hint}: `, { secret: true });
  return { provider: provider.name, baseUrl: address || undefined, key: key || undefined };
}

async function connect(
  client: Client,
  questions: Questions,
  provider: ProviderInfo,
): Promise<[Access, ModelInfo[]]> {
  for (;;) {
    const access = await askAccess(questions, provider);
    try {
      return [access, await client.call('providers/models', access)];
    } catch (error) {
      report(describeError(error), 'red');
    }
  }
}

async function askChoice(
  client: Client,
  questions: Questions,
  status: ProviderStatus,
): Promise<Params<'providers/use'>> {
  for (const [index, provider] of status.providers.entries())
    report(
      `${String(index + 1).padStart(2)}. ${provider.name.padEnd(12)}${describeAccess(provider)}`,
      provider.ready ? 'green' : 'dim',
    );
  const name = await choose(
    questions,
    'Provider',
    status.providers.map((provider) => provider.name),
    status.provider,
  );
  const provider = status.providers.find((candidate) => candidate.name === name) as ProviderInfo;
  const [access, models] = await connect(client, questions, provider);

  const ids = models.filter((model) => model.tools !== false).map((model) => model.id);
  for (const [index, id] of ids.slice(0, MAX_LISTED_MODELS).entries())
    report(`${String(index + 1).padStart(2)}. ${id}`);
  if (ids.length > MAX_LISTED_MODELS)
    report(`and ${ids.length - MAX_LISTED_MODELS} more, which \`lathe models ${name}\` lists`);
  const last = name === status.provider ? status.model : provider.defaultModel;
  return {
    ...access,
    model: await choose(questions, 'Model', ids, ids.includes(last) ? last : (ids[0] ?? last)),
  };
}

/** Asks for a provider, a key and a model, checks them, and makes them the default. */
export async function runSetup(client: Client): Promise<void> {
  const status = await client.call('providers/status', {});
  const questions = (await import('../questions.ts')).openQuestions();
  const choice = await askChoice(client, questions, status).finally(() => questions.close());
  const { provider, model, providers } = await client.call('providers/use', choice);
  print(`Using ${provider}, ${model}.`);
  const chosen = providers.find(({ name }) => name === provider);
  if (chosen?.keySource === 'memory')
    report(
      `The key was not saved: there is no keychain here, and Lathe writes keys to no file. Set ${chosen.keyVariable} in your shell.`,
      'yellow',
    );
}

export function addSetup(program: Command): void {
  program
    .command('setup')
    .description('choose a provider, a key and a model')
    .action(() => withProject({}, runSetup));
}
