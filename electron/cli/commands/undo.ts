import path from 'node:path';
import type { Command } from 'commander';
import { errorCode } from '../../../shared/errors.ts';
import type { ChangeInfo } from '../../../shared/protocol/changes.ts';
import type { Client } from '../../../shared/protocol/index.ts';
import { isInside, resolveRealPath } from '../../files/workspace.ts';
import { writePatch } from '../../safety/gate/review.ts';
import { describeUncovered, findRedoable, findUndoable } from '../changes.ts';
import { collect } from '../options.ts';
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

/** A subfolder is a project of its own, which surprises somebody who has only changed directory. */
async function pointToOuterProject(client: Client): Promise<void> {
  if ((await client.call('changes/list', {})).length > 0) return;
  const here = resolveRealPath(process.cwd());
  const outer = (await client.call('workspace/recents', {})).find(
    (recent) => recent.path !== here && isInside(recent.path, here),
  );
  if (outer)
    report(
      `This folder is inside the project ${outer.path}. Run it there for that project's changes.`,
      'yellow',
    );
}

async function undo(client: Client, reference?: string, files?: string[]): Promise<void> {
  const changeId = reference ?? findUndoable(await client.call('changes/list', {}), 'project').id;
  if (files) {
    const paths = files.map((file) =>
      path.join(resolveRealPath(path.dirname(path.resolve(file))), path.basename(file)),
    );
    const change = await client.call('changes/restore', { changeIds: [changeId], paths });
    return print(`Done: ${change.title}. \`lathe undo ${change.id}\` takes this back.`);
  }
  try {
    const change = await client.call('changes/undo', { changeId });
    print(`Undone: ${change.title} (${change.id})`);
    const uncovered = describeUncovered(change);
    if (uncovered) report(uncovered, 'yellow');
  } catch (error) {
    if (errorCode(error) !== 'conflict') throw error;
    const { conflicts } = await client.call('changes/preview-undo', { changeIds: [changeId] });
    report(
      `Restoring these would do the following. \`--file PATH\` does it anyway.\n${conflicts.map(writePatch).join('\n')}`,
    );
    throw error;
  }
}

export function addUndo(program: Command): void {
  program
    .command('undo')
    .description('take back the latest change in this project, or the one named')
    .argument('[ref]', "a change's id, or the start of it")
    .option('--list', 'list the recorded changes instead')
    .option('--file <path>', 'restore only this file, even over later edits; can be repeated', collect)
    .action((reference: string | undefined, { list, file }: { list?: boolean; file?: string[] }) =>
      withProject({}, async (client) => {
        await pointToOuterProject(client);
        return list ? printChanges(await client.call('changes/list', {})) : undo(client, reference, file);
      }),
    );

  program
    .command('redo')
    .description('apply an undone change again: by default the one that the last undo took back')
    .argument('[ref]', "a change's id, or the start of it")
    .action((reference: string | undefined) =>
      withProject({}, async (client) => {
        const changeId = reference ?? findRedoable(await client.call('changes/list', {}), 'project').id;
        const change = await client.call('changes/redo', { changeId });
        print(`Redone: ${change.title} (${change.id})`);
      }),
    );
}
