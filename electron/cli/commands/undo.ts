import type { Command } from 'commander';
import { LatheError } from '../../../shared/errors.ts';
import type { ChangeInfo } from '../../../shared/protocol/changes.ts';
import { formatTime, print, printTable, report } from '../output.ts';
import { withProject } from '../with-project.ts';

function printChanges(changes: ChangeInfo[]): void {
  if (changes.length === 0) report('No change has been recorded in this project.');
  printTable(
    changes.map(({ id, createdAt, title, undone }) => [
      id,
      formatTime(createdAt),
      title,
      undone ? '(undone)' : '',
    ]),
  );
}

export function addUndo(program: Command): void {
  program
    .command('undo')
    .description('take back the latest change in this project, or the one named')
    .argument('[ref]', "a change's id, or the start of it")
    .option('--list', 'list the recorded changes instead')
    .action((changeId: string | undefined, { list }: { list?: boolean }) =>
      withProject({}, async (client) => {
        if (list) return printChanges(await client.call('changes/list', {}));
        const change = await client.call('changes/undo', { changeId });
        print(`Undone: ${change.title} (${change.id})`);
      }),
    );

  program
    .command('redo')
    .description('apply an undone change again: by default the one that the last undo took back')
    .argument('[ref]', "a change's id, or the start of it")
    .action((reference: string | undefined) =>
      withProject({}, async (client) => {
        const changes = await client.call('changes/list', {});
        // Undo walks back from the newest change, so redo starts at the far end of that run.
        const oldestOfRun = changes.find((change, index) => change.undone && !changes[index + 1]?.undone);
        const changeId = reference ?? oldestOfRun?.id;
        if (!changeId) throw new LatheError('There is nothing to redo in this project.');
        const change = await client.call('changes/redo', { changeId });
        print(`Redone: ${change.title} (${change.id})`);
      }),
    );
}
