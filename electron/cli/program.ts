import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { addApp } from './commands/app.ts';
import { addAudit } from './commands/audit.ts';
import { addCall } from './commands/call.ts';
import { addConfig, addSystemPrompt } from './commands/config.ts';
import { addDefinitions } from './commands/definitions.ts';
import { addDiff } from './commands/diff.ts';
import { addDoctor } from './commands/doctor.ts';
import { addHooks } from './commands/hooks.ts';
import { addMcp } from './commands/mcp.ts';
import { addMemory } from './commands/memory.ts';
import { addPermissions } from './commands/permissions.ts';
import { addPlugins } from './commands/plugins.ts';
import { addProviders } from './commands/providers.ts';
import { addRequest } from './commands/request.ts';
import { addReview } from './commands/review.ts';
import { addRewind } from './commands/rewind.ts';
import { addScan } from './commands/scan.ts';
import { addServe } from './commands/serve.ts';
import { addSessions } from './commands/sessions.ts';
import { addSetup } from './commands/setup.ts';
import { addSplit } from './commands/split.ts';
import { addTools } from './commands/tools.ts';
import { addTrust } from './commands/trust.ts';
import { addUndo } from './commands/undo.ts';
import { addVerify } from './commands/verify.ts';
import { addWorktrees } from './commands/worktrees.ts';

/** By their headings in the help. */
const COMMANDS = {
  'Open:': [addApp, addServe],
  'Review code:': [addDiff, addVerify, addSplit, addReview, addScan],
  'Sessions and changes:': [addUndo, addRewind, addSessions, addWorktrees, addMemory],
  'Tools and extensions:': [addTools, addCall, addMcp, addDefinitions, addPlugins],
  'Safety:': [addTrust, addPermissions, addHooks, addAudit],
  'Settings:': [addSetup, addProviders, addConfig, addSystemPrompt, addDoctor],
};

/** `lathe --json sessions` means `lathe sessions --json`. */
function passFlagsDown(root: Command, command: Command): void {
  for (const [name, value] of Object.entries(root.opts())) command.setOptionValue(name, value);
}

export function createProgram(): Command {
  const program = new Command('lathe')
    .description(
      `${manifest.description}.\nWith no request and no command, it opens the terminal UI in this folder.`,
    )
    .version(manifest.version)
    .enablePositionalOptions()
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .hook('preAction', passFlagsDown);
  addRequest(program);
  for (const [heading, commands] of Object.entries(COMMANDS))
    for (const addCommand of commands) addCommand(program.commandsGroup(heading));
  return program;
}
