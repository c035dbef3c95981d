#!/usr/bin/env node
import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { describeError, errorCode } from '../../shared/errors.ts';
import { addApp } from './commands/app.ts';
import { addCall } from './commands/call.ts';
import { addMcp } from './commands/mcp.ts';
import { addConfig, addSystemPrompt } from './commands/config.ts';
import { addExtensions } from './commands/extensions.ts';
import { addDoctor } from './commands/doctor.ts';
import { addMemory } from './commands/memory.ts';
import { addProviders } from './commands/providers.ts';
import { addRequest } from './commands/request.ts';
import { addSafety } from './commands/safety.ts';
import { addRewind } from './commands/rewind.ts';
import { addServe } from './commands/serve.ts';
import { addReview } from './commands/review.ts';
import { addScan } from './commands/scan.ts';
import { addSessions } from './commands/sessions.ts';
import { addSetup } from './commands/setup.ts';
import { addTools } from './commands/tools.ts';
import { addUndo } from './commands/undo.ts';
import { addVerify } from './commands/verify.ts';
import { addWorktrees } from './commands/worktrees.ts';
import { report } from './output.ts';

const COMMANDS = [
  addRequest,
  addApp,
  addServe,
  addCall,
  addTools,
  addUndo,
  addRewind,
  addReview,
  addVerify,
  addScan,
  addSessions,
  addWorktrees,
  addSafety,
  addSetup,
  addProviders,
  addConfig,
  addSystemPrompt,
  addMemory,
  addExtensions,
  addMcp,
  addDoctor,
];

// A reader such as `head`, or the terminal, may go away before the output ends, and the work should still finish.
process.stdout.on('error', (error) => {
  if (!['EPIPE', 'EIO'].includes(errorCode(error) ?? '')) throw error;
});

const program = new Command('lathe')
  .description(manifest.description)
  .version(manifest.version)
  .enablePositionalOptions();
for (const addCommand of COMMANDS) addCommand(program);

try {
  await program.parseAsync(process.argv, { from: 'node' });
} catch (error) {
  report(describeError(error), 'red');
  process.exitCode = 1;
}
