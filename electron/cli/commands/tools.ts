import type { Command } from 'commander';
import { abbreviate } from '../../../shared/text.ts';
import { printJson, printTable } from '../output.ts';
import { withProject } from '../with-project.ts';

export function addTools(program: Command): void {
  program
    .command('tools')
    .description('list the tools')
    .option('--json', 'with their argument schemas')
    .action(async ({ json }: { json?: boolean }) => {
      const tools = await withProject({}, (client) => client.call('tools/list', { withOutside: true }));
      if (json) printJson(tools);
      else printTable(tools.map((tool) => [tool.name, tool.family, abbreviate(tool.description, 80)]));
    });
}
