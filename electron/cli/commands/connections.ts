/** The `lathe mcp` commands for outside servers. */
import type { Command } from 'commander';
import { LatheError } from '../../../shared/errors.ts';
import { STATE_LABELS, type Connection } from '../../../shared/protocol/connections.ts';
import { describeServer, isAddress } from '../../../shared/server-entry.ts';
import { abbreviate, plural } from '../../../shared/text.ts';
import { collect } from '../options.ts';
import { print, printJson, printTable, report } from '../output.ts';
import { withProject } from '../with-project.ts';

function printConnections(connections: readonly Connection[]): void {
  if (connections.length === 0) return print('There are no outside MCP servers. `lathe mcp add` adds one.');
  printTable(
    connections.map(({ name, state, tools, source, target }) => [
      name,
      state === 'running' ? plural(tools?.length ?? 0, 'tool') : STATE_LABELS[state],
      source,
      abbreviate(target, 70),
    ]),
  );
  for (const { name, problem } of connections) if (problem) print(`\n${name}: ${problem}`);
}

export function addConnections(mcp: Command): void {
  mcp
    .command('list')
    .description('try each outside server, and show how it stands; exit 1 if one fails')
    .option('--json', 'print JSON, with their tools')
    .action(async ({ json }: { json?: boolean }) => {
      const connections = await withProject({}, (client, signal) =>
        client.call('connections/list', { start: true }, signal),
      );
      if (json) printJson(connections);
      else printConnections(connections);
      if (connections.some(({ state }) => state === 'failed')) process.exitCode = 1;
    });
  mcp
    .command('add')
    .description('add an outside server to your settings')
    .argument('<name>')
    .argument('<target...>', 'its address, or after -- its command')
    .option('--env <NAME=VALUE>', 'a variable for a command; can be repeated', collect)
    .option('--header <NAME:VALUE>', 'a header for an address; can be repeated', collect)
    .action(
      async (name: string, target: string[], { env, header }: { env?: string[]; header?: string[] }) => {
        if (isAddress(target[0] ?? '') ? env : header)
          throw new LatheError('--header is for an address, and --env for a command.');
        const server = describeServer(target, env ?? header ?? []);
        await withProject({}, (client) => client.call('connections/add', { name, server }));
        report(`Added ${name}. \`lathe mcp list\` tries it.`);
      },
    );
  mcp
    .command('remove <name>')
    .description('remove an outside server from your settings')
    .action(async (name: string) => {
      await withProject({}, (client) => client.call('connections/remove', { name }));
      report(`Removed ${name}.`);
    });
  mcp
    .command('login <name>')
    .description('sign in to an outside server')
    .action((name: string) =>
      withProject({}, async (client, signal) => {
        client.on('connections/sign-in-at', ({ url }) =>
          print(`Open this in a browser on this machine:\n${url}`),
        );
        await client.call('connections/sign-in', { name }, signal);
        report(`Signed in to ${name}.`, 'green');
      }),
    );
  mcp
    .command('logout <name>')
    .description('forget the sign-in to an outside server')
    .action(async (name: string) => {
      await withProject({}, (client) => client.call('connections/sign-out', { name }));
      report(`Signed out of ${name}.`);
    });
}
