import type { Command } from 'commander';
import { errorCode, LatheError } from '../../../shared/errors.ts';
import type { Client } from '../../../shared/protocol/index.ts';
import type { WorktreeInfo } from '../../../shared/protocol/worktrees.ts';
import { plural } from '../../../shared/text.ts';
import { writePatch } from '../../safety/gate/review.ts';
import { canAsk } from '../ask.ts';
import { findSession } from '../find-session.ts';
import { paintPatch, print, printJson, printTable, report } from '../output.ts';
import { withProject } from '../with-project.ts';

interface MergeFlags {
  yes?: boolean;
  markConflicts?: boolean;
}

function describeState({ fault, unmerged, conflicts }: WorktreeInfo): string {
  if (fault || unmerged.length === 0) return fault ?? 'merged';
  const clashes = conflicts.length > 0 ? `, ${plural(conflicts.length, 'conflict')}` : '';
  return `${plural(unmerged.length, 'file')} to merge${clashes}`;
}

function withSession(
  reference: string,
  work: (client: Client, sessionId: string, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  return withProject({}, async (client, signal) =>
    work(client, (await findSession(client, reference)).id, signal),
  );
}

function merge(reference: string, { yes, markConflicts }: MergeFlags): Promise<void> {
  if (!yes && !canAsk()) throw new LatheError('Nothing was merged. Review it in a terminal, or pass --yes.');
  return withSession(reference, async (client, sessionId, signal) => {
    const { status, text } = await client
      .call('worktrees/merge', { sessionId, markConflicts, isApproved: yes }, signal)
      .catch((error: unknown) => {
        if (errorCode(error) !== 'conflict' || markConflicts || !(error instanceof Error)) throw error;
        throw new LatheError(
          `${error.message}\n--mark-conflicts merges the rest, and leaves markers where lines clash.`,
        );
      });
    print(text);
    if (status === 'rejected' || status === 'partly merged') process.exitCode = 1;
  });
}

export function addWorktrees(program: Command): void {
  const worktrees = program
    .command('worktrees')
    .description('review, merge and remove the worktrees of sessions');
  worktrees
    .command('list', { isDefault: true })
    .description('list them, with what each has to merge')
    .option('--json', 'print JSON')
    .action(async ({ json }: { json?: boolean }) => {
      const found = await withProject({}, (client) => client.call('worktrees/list', {}));
      if (json) return printJson({ worktrees: found });
      if (found.length === 0) report('No session has a worktree. Start one with: lathe --worktree "request"');
      printTable(
        found.map((worktree) => [
          worktree.sessionId,
          describeState(worktree),
          worktree.title,
          worktree.folder,
        ]),
      );
    });
  worktrees
    .command('diff <session>')
    .description('show what merging would change')
    .action((reference: string) =>
      withSession(reference, async (client, sessionId) => {
        const files = await client.call('worktrees/diff', { sessionId });
        const [worktree] = await client.call('worktrees/list', { sessionId });
        for (const file of files) process.stdout.write(`${paintPatch(writePatch(file), process.stdout)}\n`);
        for (const { file, reason } of worktree?.conflicts ?? []) report(`${file}: ${reason}`, 'yellow');
        if (worktree?.unmerged.length === 0) report('The project already has all of this work.');
      }),
    );
  worktrees
    .command('merge <session>')
    .description("bring its work into the project's files, as one change that can be undone")
    .option('-y, --yes', 'do not ask')
    .option('--mark-conflicts', 'leave conflict markers instead of refusing')
    .action(merge);
  worktrees
    .command('remove <session>')
    .description('remove one whose work is all merged')
    .action((reference: string) =>
      withSession(reference, async (client, sessionId) => {
        const { keptBranch } = await client.call('worktrees/remove', { sessionId });
        print(
          `Removed.${keptBranch ? ` The branch ${keptBranch} has commits of its own, and was kept.` : ''}`,
        );
      }),
    );
}
