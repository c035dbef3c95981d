import type { Command } from 'commander';
import { LatheError } from '../../../shared/errors.ts';
import type { PluginInfo } from '../../../shared/protocol/extensions.ts';
import type { Client } from '../../../shared/protocol/index.ts';
import { abbreviate, nameSome } from '../../../shared/text.ts';
import { print, printJson, report } from '../output.ts';
import { askYes, canAsk } from '../ask.ts';
import { withProject } from '../with-project.ts';

const MAX_SHOWN_FILES = 20;

interface Flags {
  json?: boolean;
  yes?: boolean;
}

function printPlugin({ name, version, description, source, isActive, folder, ...parts }: PluginInfo): void {
  const lines = [
    description && abbreviate(description, 200),
    `From: ${source ?? folder}`,
    parts.skills.length > 0 && `Skills: ${parts.skills.join(', ')}`,
    parts.subagents.length > 0 && `Subagents: ${parts.subagents.join(', ')}`,
    parts.runs.length > 0 ? 'Runs, as you and outside the sandbox:' : 'Runs no program of its own.',
    ...parts.runs.map((run) => `  ${run.replaceAll('\n', '\n      ')}`),
  ];
  print([name, version, !isActive && !source && '(not trusted)'].filter(Boolean).join(' '));
  for (const line of lines) if (line) print(`  ${line}`);
  for (const warning of parts.warnings) report(`  ${warning}`, 'yellow');
}

async function install(client: Client, source: string, { yes }: Flags, signal: AbortSignal): Promise<void> {
  const { id, plugin, changedFiles } = await client.call('plugins/stage', { source }, signal);
  try {
    if (changedFiles?.length === 0) {
      await client.call('plugins/install', { id });
      return print(`${plugin.name} is up to date.`);
    }
    printPlugin(plugin);
    if (changedFiles)
      print(`  Differs from the installed one in: ${nameSome(changedFiles, MAX_SHOWN_FILES)}`);
    if (!yes && canAsk()) report(`Its files can be read in ${plugin.folder} until you answer.`);
    if (!yes && !(await askYes(`Trust and install ${plugin.name}?`, signal)))
      throw new LatheError('Nothing was installed. Answer y in a terminal, or pass --yes.');
    await client.call('plugins/install', { id });
    print(`${changedFiles ? 'Updated' : 'Installed'} ${plugin.name}.`);
  } finally {
    await client.call('plugins/discard', { id });
  }
}

async function update(
  client: Client,
  name: string | undefined,
  flags: Flags,
  signal: AbortSignal,
): Promise<void> {
  const { plugins } = await client.call('plugins/list', {});
  const sources = plugins.flatMap((plugin) => (!name || plugin.name === name ? (plugin.source ?? []) : []));
  if (name && sources.length === 0)
    throw new LatheError(`No plugin "${name}" was installed with \`lathe plugins add\`.`);
  if (sources.length === 0) report('No plugin is installed.');
  for (const source of sources) {
    await install(client, source, flags, signal).catch((error: unknown) => {
      if (!(error instanceof LatheError) || signal.aborted) throw error;
      report(error.message, 'red');
      process.exitCode = 1;
    });
  }
}

async function listPlugins(client: Client, { json }: Flags): Promise<void> {
  const { plugins, warnings } = await client.call('plugins/list', {});
  for (const warning of warnings) report(warning, 'yellow');
  if (json) return printJson({ plugins, warnings });
  if (plugins.length === 0)
    report('No plugin is installed. Add one with: lathe plugins add FOLDER, GIT-URL or npm:NAME');
  plugins.forEach(printPlugin);
}

export function addPlugins(program: Command): void {
  const plugins = program.command('plugins').description('add, list, update and remove plugins');
  plugins
    .command('list', { isDefault: true })
    .description('list them')
    .option('--json', 'print JSON')
    .action((flags: Flags) => withProject({}, (client) => listPlugins(client, flags)));
  plugins
    .command('add <source>')
    .description(
      'install from a folder, a tarball, a git URL[#REF[:FOLDER]] or npm:NAME, after showing what it runs',
    )
    .option('-y, --yes', 'do not ask')
    .action((source: string, flags: Flags) =>
      withProject({}, (client, signal) => install(client, source, flags, signal)),
    );
  plugins
    .command('update [name]')
    .description('fetch one, or all, again')
    .option('-y, --yes', 'do not ask')
    .action((name: string | undefined, flags: Flags) =>
      withProject({}, (client, signal) => update(client, name, flags, signal)),
    );
  plugins
    .command('remove <name>')
    .description('uninstall one')
    .action(async (name: string) => {
      await withProject({}, (client) => client.call('plugins/remove', { name }));
      print(`Removed ${name}.`);
    });
}
