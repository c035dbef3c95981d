import type { Command } from 'commander';
import type { Client } from '../../../shared/protocol/index.ts';
import { abbreviate } from '../../../shared/text.ts';
import { parseWholeNumber } from '../options.ts';
import { formatTime, printJson, printTable, report } from '../output.ts';
import { withProject } from '../with-project.ts';

interface AuditFlags {
  limit: number;
  notable?: boolean;
  json?: boolean;
}

async function listAudit(client: Client, query: string | undefined, flags: AuditFlags): Promise<void> {
  const entries = await client.call('audit/list', { query, limit: flags.limit, onlyNotable: flags.notable });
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

export function addAudit(program: Command): void {
  program
    .command('audit')
    .description('list what was allowed, asked and refused in this project')
    .argument('[text]', 'only the entries that hold this text')
    .option('--notable', 'leave out what went ahead without a question')
    .option('--limit <count>', 'how many of the latest', parseWholeNumber(1, 10_000), 50)
    .option('--json', 'print JSON')
    .action((query: string | undefined, flags: AuditFlags) =>
      withProject({}, (client) => listAudit(client, query, flags)),
    );
}
