import type { Command } from 'commander';
import { describeMemoryBody, publishMemory } from '../../../shared/memory-text.ts';
import { abbreviate } from '../../../shared/text.ts';
import { printJson, printTable, report } from '../output.ts';
import { withProject } from '../with-project.ts';

export function addMemory(program: Command): void {
  program
    .command('memory')
    .description("list or search this project's memories and your own")
    .argument('[words...]', 'what to look for')
    .option('--json', 'print them whole, as for an export')
    .action(async (words: string[], { json }: { json?: boolean }) => {
      const found = await withProject({}, (client) =>
        client.call('memory/search', { query: words.join(' ') }),
      );
      if (json) return printJson(found.map(publishMemory));
      if (found.length === 0) report(words.length > 0 ? 'No memory matches.' : 'There are no memories yet.');
      printTable(
        found.map((memory) => [
          abbreviate(memory.id, 40),
          memory.category || memory.kind,
          memory.scope,
          abbreviate(describeMemoryBody(memory), 70),
        ]),
      );
    });
}
