import type { Command } from 'commander';
import { print } from '../output.ts';
import { reviewTrust } from '../trust.ts';
import { withProject } from '../with-project.ts';

export function addTrust(program: Command): void {
  program
    .command('trust')
    .description("show this project's own settings, hooks and skills, and trust them as they now stand")
    .option('-y, --yes', 'do not ask')
    .option('--revoke', 'stop trusting them')
    .action(({ yes = false, revoke }: { yes?: boolean; revoke?: boolean }) =>
      withProject({}, async (client, signal) => {
        if (!revoke) return reviewTrust(client, yes, signal);
        print(`No longer trusted: ${(await client.call('trust/revoke', {})).root}`);
      }),
    );
}
