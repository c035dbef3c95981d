import type { Command } from 'commander';
import type { Client } from '../../../shared/protocol/index.ts';
import { printJson, printTable, report } from '../output.ts';
import { withProject } from '../with-project.ts';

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

export function addHooks(program: Command): void {
  program
    .command('hooks')
    .description('list the hooks')
    .command('list', { isDefault: true })
    .option('--json', 'print JSON')
    .action(({ json }: { json?: boolean }) => withProject({}, (client) => listHooks(client, json)));
}
