import type { Command } from 'commander';
import type { Envelope } from '../../../shared/envelope.ts';
import { describeError } from '../../../shared/errors.ts';
import { printJson } from '../output.ts';
import { readArguments } from '../tool-arguments.ts';
import { warnOfUntrusted } from '../trust.ts';
import { withProject, type SettingFlags } from '../with-project.ts';

/** A script that reads the envelope gets one even when the call never reached the gate. */
function toFailure(error: unknown): Envelope {
  const metadata = { execution_time_ms: 0, cached: false, warnings: [], errors: [describeError(error)] };
  return { success: false, status: 'error', result: null, metadata };
}

export function addCall(program: Command): void {
  program
    .command('call')
    .description('run one tool through the gate, with no model, and print its result as JSON')
    .argument('<tool>', 'a name from `lathe tools`')
    .argument('[json]', 'its arguments; - reads them from standard input', '{}')
    .option('--yolo', 'do not ask before changing the workspace')
    .option('--plan', 'describe a change instead of making it')
    .action(async (name: string, json: string, flags: SettingFlags) => {
      const envelope = await readArguments(json)
        .then((input) =>
          withProject(flags, async (client, signal) => {
            await warnOfUntrusted(client);
            return client.call('tools/call', { name, input }, signal);
          }),
        )
        .catch(toFailure);
      printJson(envelope);
      process.exitCode = envelope.success ? 0 : 1;
    });
}
