import type { Command } from 'commander';
import { print, printJson } from '../output.ts';
import { withProject } from '../with-project.ts';

function verify(revision: string | undefined, { json }: { json?: boolean }): Promise<void> {
  return withProject({}, async (client, signal) => {
    const result = revision?.includes('..')
      ? await client.call('review/tags', { range: revision }, signal)
      : await client.call('review/revision', { revision }, signal);
    const { summarise, describeAudit, toVerification } = await import('../../analysis/diff/summary.ts');
    if (json) printJson('commits' in result ? result : toVerification(result));
    else print('commits' in result ? describeAudit(result) : summarise(result));
    process.exitCode = result.verdict === 'mechanical' ? 0 : 1;
  });
}

export function addVerify(program: Command): void {
  program
    .command('verify')
    .description(
      'exit 0 only if the work tree or a commit is mechanical; for A..B, if every tagged commit is',
    )
    .argument('[revision]', 'a commit or a range; the work tree if left out')
    .option('--json', 'print the result as JSON')
    .action(verify);
}
