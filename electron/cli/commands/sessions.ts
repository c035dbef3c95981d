import type { Command } from 'commander';
import { findSession } from '../find-session.ts';
import { formatTime, print, printJson, printTable, report } from '../output.ts';
import { withProject } from '../with-project.ts';

export function addSessions(program: Command): void {
  const sessions = program.command('sessions').description("list, rename and delete this project's sessions");
  sessions
    .command('list', { isDefault: true })
    .description('list them, newest first')
    .option('--search <text>', 'only those that mention this')
    .option('--json', 'as JSON')
    .action(async ({ search, json }: { search?: string; json?: boolean }) => {
      const found = await withProject({}, (client) => client.call('sessions/list', { query: search }));
      if (json)
        printJson(
          found.map(({ id, title, provider, model, createdAt, updatedAt, worktree }) => ({
            id,
            title,
            provider,
            model,
            createdAt,
            updatedAt,
            worktree,
          })),
        );
      else if (found.length === 0)
        report(search ? 'No session mentions that.' : 'This project has no session yet.');
      else
        printTable(found.map(({ id, updatedAt, model, title }) => [id, formatTime(updatedAt), model, title]));
    });

  sessions
    .command('rename <id> <title>')
    .description('rename a session')
    .action((reference: string, title: string) =>
      withProject({}, async (client) => {
        await client.call('sessions/rename', { sessionId: (await findSession(client, reference)).id, title });
      }),
    );

  sessions
    .command('delete <id>')
    .description('delete a session; its changes can still be undone')
    .action((reference: string) =>
      withProject({}, async (client) => {
        const { id, title } = await findSession(client, reference);
        await client.call('sessions/delete', { sessionId: id });
        print(`Deleted: ${title} (${id})`);
      }),
    );
}
