import type { Command } from 'commander';
import { LatheError } from '../../../shared/errors.ts';
import { MODE_LABELS, VERDICT_LABELS } from '../../../shared/modes.ts';
import type { Client } from '../../../shared/protocol/index.ts';
import { print, printJson, printTable, report } from '../output.ts';
import { readArguments } from '../tool-arguments.ts';
import { withProject, type SettingFlags } from '../with-project.ts';

type Flags = SettingFlags & { json?: boolean };

async function listRules(client: Client, json = false): Promise<void> {
  const rules = await client.call('permissions/list', {});
  if (json) return printJson({ rules });
  if (rules.length === 0) report('There are no rules. They go in .lathe/permissions.json.');
  printTable(
    rules.map((rule) => [
      rule.behavior,
      rule.tool,
      rule.pattern,
      `${rule.file}:${rule.line}`,
      rule.inactive ? `(${rule.inactive})` : '',
    ]),
  );
  const { kind, detail } = await client.call('sandbox/status', {});
  report(`Sandbox: ${kind ?? 'none'}. ${detail}`);
}

async function explain(subject: string, json: string | undefined, flags: Flags): Promise<void> {
  const call =
    json === undefined
      ? { name: 'execute_command', input: { command: subject } }
      : { name: subject, input: await readArguments(json) };
  const explanation = await withProject(flags, (client) => client.call('permissions/explain', call));
  if (flags.json) return printJson(explanation);
  const mode = `${MODE_LABELS[explanation.mode].name} mode`;
  const because = explanation.reason === mode ? '' : `: ${explanation.reason}`;
  print(`${VERDICT_LABELS[explanation.verdict]}, in ${mode}${because}`);
  printTable(explanation.findings.map(({ verdict, reason }) => ['', VERDICT_LABELS[verdict], reason]));
}

async function forget(client: Client, tool: string, pattern: string): Promise<void> {
  const rules = await client.call('permissions/list', {});
  if (!rules.some((rule) => rule.source === 'saved' && rule.tool === tool && rule.pattern === pattern))
    throw new LatheError(
      `"Always allow" has saved no rule ${tool} "${pattern}". \`lathe permissions\` lists the rules.`,
    );
  await client.call('permissions/forget', { tool, pattern });
}

export function addPermissions(program: Command): void {
  const permissions = program
    .command('permissions')
    .description('list the permission rules, or explain a decision');
  permissions
    .command('list', { isDefault: true })
    .description('list the rules')
    .option('--json', 'print JSON')
    .action(({ json }: Flags) => withProject({}, (client) => listRules(client, json)));
  permissions
    .command('explain')
    .description('say what would be decided, and why, without running anything')
    .argument('<command|tool>', 'a shell command in quotes, or the name of a tool')
    .argument('[json]', "the tool's arguments")
    .option('--yolo', 'as with --yolo')
    .option('--review-after', 'as with --review-after')
    .option('--plan', 'as with --plan')
    .option('--json', 'print JSON')
    .action(explain);
  permissions
    .command('forget')
    .description('remove a rule that "Always allow" saved')
    .argument('<tool>')
    .argument('<pattern>')
    .action((tool: string, pattern: string) => withProject({}, (client) => forget(client, tool, pattern)));
}
