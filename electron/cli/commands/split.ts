import type { Command } from 'commander';
import { LatheError } from '../../../shared/errors.ts';
import { print, printJson } from '../output.ts';
import { withProject, type SettingFlags } from '../with-project.ts';

function split({
  message,
  json,
  ...flags
}: SettingFlags & { json?: boolean; message: string }): Promise<void> {
  return withProject(flags, async (client, signal) => {
    const { success, result, metadata } = await client.call(
      'tools/call',
      { name: 'commit_two_phase', input: { message } },
      signal,
    );
    if (!success) throw new LatheError(metadata.errors.join('\n') || 'Nothing was committed.');
    if (json) return printJson(result);
    const { commits: made = [], planned } = result as { commits?: string[]; planned?: string };
    if (planned) return print(planned);
    const commits = await client.call('review/commits', { limit: made.length }, signal);
    for (const { hash, subject } of commits.reverse()) print(`${hash.slice(0, 7)} ${subject}`);
  });
}

export function addSplit(program: Command): void {
  program
    .command('split')
    .description("commit the work tree's changes in two phases: the verified mechanical part, then the rest")
    .requiredOption('-m, --message <message>', 'what the change is for')
    .option('--yolo', 'skip the preview')
    .option('--plan', 'show the preview, and commit nothing')
    .option('--json', 'print the result as JSON')
    .action(split);
}
