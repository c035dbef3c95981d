/** `lathe skills` and `lathe subagents`. */
import type { Command } from 'commander';
import type { Definition } from '../../../shared/protocol/extensions.ts';
import { abbreviate } from '../../../shared/text.ts';
import { printJson, printTable, report } from '../output.ts';
import { withProject } from '../with-project.ts';

function printDefinitions(key: string, items: Definition[], warnings: string[], json = false): void {
  for (const warning of warnings) report(warning, 'yellow');
  if (json) return printJson({ [key]: items, warnings });
  printTable(
    items.map(({ name, source, isActive, description }) => [
      name,
      isActive ? source : `${source}, not trusted`,
      abbreviate(description, 100),
    ]),
  );
  if (items.some(({ isActive }) => !isActive))
    report('`lathe trust` turns on those that are not trusted.', 'yellow');
}

export function addDefinitions(program: Command): void {
  for (const kind of ['skills', 'subagents'] as const) {
    program
      .command(kind)
      .description(`list the ${kind}`)
      .command('list', { isDefault: true })
      .option('--json', 'print JSON')
      .action(async ({ json }: { json?: boolean }) => {
        const found = await withProject({}, (client) => client.call(`${kind}/list`, {}));
        printDefinitions(kind, 'skills' in found ? found.skills : found.subagents, found.warnings, json);
      });
  }
}
