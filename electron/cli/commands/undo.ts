import path from 'node:path';
import type { Command } from 'commander';
import { errorCode, LatheError } from '../../../shared/errors.ts';
import type { ChangeInfo } from '../../../shared/protocol/changes.ts';
import type { Client } from '../../../shared/protocol/index.ts';
import { isInside, resolveRealPath } from '../../files/workspace.ts';
import { writePatch } from '../../safety/gate/review.ts';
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
  const findIds = async (): Promise<string[]> =>
    reference
      ? [reference]
      : (await client.call('changes/list', {}))
          .filter((change) => !change.undone)
          .slice(0, 1)
          .map(({ id }) => id);
  if (files) {
    const paths = files.map((file) =>
      path.join(resolveRealPath(path.dirname(path.resolve(file))), path.basename(file)),
    );
    const change = await client.call('changes/restore', { changeIds: await findIds(), paths });
    return print(`Done: ${change.title}. \`lathe undo ${change.id}\` takes this back.`);
  }
  try {
    const { title, id, notCovered } = await client.call('changes/undo', { changeId: reference });
    print(`Undone: ${title} (${id})`);
    if (notCovered?.length) report(`Not covered, and left as they are: ${notCovered.join(', ')}`, 'yellow');
  } catch (error) {
    if (errorCode(error) !== 'conflict') throw error;
    const { conflicts } = await client.call('changes/preview-undo', { changeIds: await findIds() });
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
    .option(
      '--file <path>',
      'restore only this file, even over later edits; can be repeated',
      (file, earlier: string[] | undefined) => [...(earlier ?? []), file],
    )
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
