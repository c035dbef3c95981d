import type { Command } from 'commander';
import { LatheError } from '../../../shared/errors.ts';
import { suggestNames } from '../../../shared/near-matches.ts';
import type { Client, Params } from '../../../shared/protocol/index.ts';
import type { SettingEntry } from '../../../shared/protocol/settings.ts';
import { abbreviate } from '../../../shared/text.ts';
import { print, printJson, printTable, report } from '../output.ts';
import { withProject } from '../with-project.ts';

const VALUE_WIDTH = 70;

interface Row {
  key: string;
  value: unknown;
  origin: string;
}

/** An address can carry a password. */
function redact(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value ?? null).replace(/(?<=:\/\/)[^/"\s]*@/g, '[redacted]@'));
}

function toRow({ key, value, origin, ignored }: SettingEntry): Row {
  const source = origin.source ? `${origin.layer}: ${origin.source}` : origin.layer;
  return {
    key,
    value: redact(value),
    origin: ignored ? `${source} (the project's value waits for \`lathe trust\`)` : source,
  };
}

async function listRows(client: Client): Promise<Row[]> {
  const [{ entries }, status] = await Promise.all([
    client.call('settings/list', {}),
    client.call('providers/status', {}),
  ]);
  const chosen = status.providers.find(({ name }) => name === status.provider);
  const inEffect: Record<string, unknown> = {
    provider: status.provider,
    model: status.model,
    apiKeyEnvVar: chosen?.keyVariable,
  };
  const keyOrigin =
    chosen?.keySource === 'environment' ? `variable: ${chosen.keyVariable}` : (chosen?.keySource ?? 'none');
  return [
    ...entries.map((entry) => toRow({ ...entry, value: entry.value ?? inEffect[entry.key] })),
    { key: 'apiKey', value: chosen?.keySource ? '[redacted]' : null, origin: keyOrigin },
  ];
}

function printValue(rows: readonly Row[], wanted: string): void {
  const row = rows.find(({ key }) => key === wanted);
  const keys = rows.map(({ key }) => key);
  if (!row) throw new LatheError(`"${wanted}" is not a setting.${suggestNames(wanted, keys)}`);
  if (typeof row.value === 'string') print(row.value);
  else printJson(row.value);
}

async function setValue(
  client: Client,
  key: string,
  text: string | undefined,
  { project }: { project?: boolean },
): Promise<void> {
  const kind = (await client.call('settings/list', {})).entries.find((entry) => entry.key === key)?.kind;
  let value: Params<'settings/set'>['value'] = text;
  if (text !== undefined && kind && !['text', 'paragraph', 'choice'].includes(kind)) {
    try {
      value = JSON.parse(text) as typeof value;
    } catch {
      throw new LatheError(`"${key}" takes JSON, such as true, 25 or ["src"], and ${text} is not JSON.`);
    }
  }
  const { files } = await client.call('settings/set', { key, value, scope: project ? 'project' : 'user' });
  const file = project ? files.project : files.user;
  report(text === undefined ? `Removed ${key} from ${file}.` : `Set ${key} in ${file}.`);
}

export function addConfig(program: Command): void {
  const config = program
    .command('config')
    .description('print the settings in effect here, and where each comes from')
    .option('--json', 'as JSON')
    .action(async ({ json }: { json?: boolean }) => {
      const rows = await withProject({}, listRows);
      const byKey = (field: 'value' | 'origin'): object =>
        Object.fromEntries(rows.map((row) => [row.key, row[field]]));
      if (json) printJson({ ...byKey('value'), origins: byKey('origin') });
      else
        printTable(
          rows.map(({ key, value, origin }) => [
            key,
            value === null ? '-' : abbreviate(JSON.stringify(value), VALUE_WIDTH),
            origin,
          ]),
        );
    });
  config
    .command('get <key>')
    .description('print one value: text as it is, and anything else as JSON')
    .action(async (key: string) => printValue(await withProject({}, listRows), key));
  config
    .command('set <key> <value>')
    .description('change a setting in your own file')
    .option('--project', "in the project's file instead")
    .action((key: string, text: string, flags: object) =>
      withProject({}, (client) => setValue(client, key, text, flags)),
    );
  config
    .command('unset <key>')
    .description('remove a setting from your own file')
    .option('--project', "from the project's file instead")
    .action((key: string, flags: object) =>
      withProject({}, (client) => setValue(client, key, undefined, flags)),
    );
}

export function addSystemPrompt(program: Command): void {
  const key = 'adminSystemPrompt';
  const prompt = program
    .command('system-prompt')
    .description('your standing instructions, for every new session');
  prompt
    .command('show', { isDefault: true })
    .description('print them')
    .action(async () => {
      const { entries } = await withProject({}, (client) => client.call('settings/list', {}));
      const text = entries.find((entry) => entry.key === key)?.value;
      if (typeof text === 'string' && text) print(text);
      else report('There are no standing instructions. Give some with: lathe system-prompt set "…"');
    });
  prompt
    .command('set <text...>')
    .description('replace them')
    .action((words: string[]) => withProject({}, (client) => setValue(client, key, words.join(' '), {})));
  prompt
    .command('clear')
    .description('remove them')
    .action(() => withProject({}, (client) => setValue(client, key, undefined, {})));
}
