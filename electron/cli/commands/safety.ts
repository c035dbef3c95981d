import type { Command } from 'commander';
import { LatheError } from '../../../shared/errors.ts';
import { MODE_LABELS, VERDICT_LABELS } from '../../../shared/modes.ts';
import type { Client } from '../../../shared/protocol/index.ts';
import { abbreviate } from '../../../shared/text.ts';
import { formatTime, print, printJson, printTable, report } from '../output.ts';
import { reviewTrust } from '../trust.ts';
import { withProject, type SettingFlags } from '../with-project.ts';
import { readArguments } from './call.ts';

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
  print(
    `${VERDICT_LABELS[explanation.verdict]}, in ${MODE_LABELS[explanation.mode].name} mode: ${explanation.reason}`,
  );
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

function addPermissions(program: Command): void {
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

async function listHooks(client: Client, json = false): Promise<void> {
  const hooks = await client.call('hooks/list', {});
  if (json) return printJson({ hooks });
  if (hooks.length === 0) report('There are no hooks. They go in .lathe/hooks.json.');
  printTable(
    hooks.map((hook) => [
      hook.event,
      hook.matcher ?? '*',
      hook.command,
      `${hook.timeout} ms`,
      hook.file,
      hook.isActive ? '' : '(not trusted)',
    ]),
  );
}

async function listAudit(
  client: Client,
  query: string | undefined,
  flags: Flags & { limit: string; notable?: boolean },
): Promise<void> {
  const entries = await client.call('audit/list', {
    query,
    limit: Number(flags.limit),
    onlyNotable: flags.notable,
  });
  if (flags.json) return printJson({ entries });
  if (entries.length === 0) report('No decision has been recorded.');
  printTable(
    entries
      .reverse()
      .map((entry) => [
        formatTime(entry.createdAt),
        entry.caller,
        entry.decision,
        entry.tool,
        abbreviate(entry.subject, 60),
        entry.reason,
      ]),
  );
}

export function addSafety(program: Command): void {
  addPermissions(program);
  program
    .command('hooks')
    .description('list the hooks')
    .command('list', { isDefault: true })
    .option('--json', 'print JSON')
    .action(({ json }: Flags) => withProject({}, (client) => listHooks(client, json)));
  program
    .command('trust')
    .description("show this project's own settings, hooks and skills, and trust them as they now stand")
    .option('-y, --yes', 'do not ask')
    .option('--revoke', 'stop trusting them')
    .action(({ yes = false, revoke }: { yes?: boolean; revoke?: boolean }) =>
      withProject({}, async (client, signal) => {
        if (!revoke) return reviewTrust(client, yes, signal);
        print(`No longer trusted: ${(await client.call('trust/revoke', {})).root}`);
      }),
    );
  program
    .command('audit')
    .description('list what was allowed, asked and refused in this project')
    .argument('[text]', 'only the entries that hold this text')
    .option('--notable', 'leave out what went ahead without a question')
    .option('--limit <count>', 'how many of the latest', '50')
    .option('--json', 'print JSON')
    .action((query: string | undefined, flags: Flags & { limit: string }) =>
      withProject({}, (client) => listAudit(client, query, flags)),
    );
}
