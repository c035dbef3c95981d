import { Argument, type Command } from 'commander';
import { SERVER_NAMES } from '../../../shared/protocol/serving.ts';
import type { ClientName } from '../../mcp/install.ts';
import type { McpFlags } from '../mcp-actions.ts';
import { collect } from '../options.ts';
import { addConnections } from './connections.ts';

const load = (): Promise<typeof import('../mcp-actions.ts')> => import('../mcp-actions.ts');

function addServingFlags(command: Command): Command {
  return command
    .argument('[servers...]', `any of ${SERVER_NAMES.join(', ')}; all when none is named`)
    .option('--project <folder>', 'the project to serve, if not the current folder')
    .option('--allow <folder>', 'another folder that clients may reach; can be repeated', collect)
    .option('--read-only', 'offer no tool that changes anything');
}

export function addMcp(program: Command): void {
  const mcp = addServingFlags(program.command('mcp'))
    .description("serve Lathe's tools to another agent over stdio, or manage outside servers")
    .enablePositionalOptions()
    .action(async (servers: string[], flags: McpFlags, { commands }: Command) =>
      (await load()).serveOverStdio(
        servers,
        flags,
        commands.map((command) => command.name()),
      ),
    );

  for (const [name, description] of [
    ['start', 'start the HTTP servers in the background'],
    ['restart', 'stop them and start them again, as they were unless flags say otherwise'],
  ] as const) {
    addServingFlags(mcp.command(name))
      .description(description)
      .option('--no-token', 'let any program on this machine call them')
      .option('--foreground', 'stay in the foreground')
      .option('--json', 'print their status as JSON')
      .action(async (servers: string[], flags: McpFlags) => (await load())[name](servers, flags));
  }
  addConnections(mcp);
  mcp
    .command('stop')
    .description('stop the HTTP servers')
    .action(async () => (await load()).stop());
  mcp
    .command('status')
    .description(
      'check the HTTP servers, and show their calls, errors and cache hits; exit 1 if they are down',
    )
    .option('--json', 'print JSON')
    .action(async (flags: McpFlags) => (await load()).showStatus(flags));
  mcp
    .command('token')
    .description('print the token that HTTP clients must send')
    .action(async () => (await load()).printToken());
  mcp
    .command('install')
    .description("add Lathe to a client's settings for this project")
    .addArgument(new Argument('<client>').choices(['vscode', 'claude', 'cursor']))
    .option('--user', "in the client's own settings instead, for every project")
    .option('--http', 'register the HTTP servers instead of one over stdio')
    .option('--read-only', 'offer no tool that changes anything')
    .action(async (client: ClientName, flags: McpFlags) => (await load()).install(client, flags));
}
