import type { Command } from 'commander';
import { LatheError } from '../../../shared/errors.ts';
import { abbreviate, plural } from '../../../shared/text.ts';
import { describeRewind } from '../changes.ts';
import { findSession } from '../find-session.ts';
import { formatTime, print, printTable, report } from '../output.ts';
import { withProject } from '../with-project.ts';

interface RewindFlags {
  session: string;
  files?: boolean;
  conversation?: boolean;
  redo?: boolean;
}

export function addRewind(program: Command): void {
  program
    .command('rewind')
    .description("list a session's messages, or go back to just before one of them")
    .argument('[number]', "a message's number in that list")
    .option('--session <id>', 'the session', 'last')
    .option('--files', 'rewind only the files')
    .option('--conversation', 'rewind only the conversation')
    .option('--redo', 'take the last rewind back')
    .action((number: string | undefined, flags: RewindFlags) =>
      withProject({}, async (client) => {
        const { id: sessionId } = await findSession(client, flags.session);
        if (flags.redo)
          return print(
            `Redone: ${plural((await client.call('changes/redo-rewind', { sessionId })).length, 'change')}.`,
          );
        const { points } = await client.call('changes/timeline', { sessionId });
        if (number === undefined) {
          printTable(
            points.map(({ createdAt, text, changeIds }, index) => [
              String(index + 1),
              formatTime(createdAt),
              plural(changeIds.length, 'change'),
              abbreviate(text, 70),
            ]),
          );
          return report('`lathe rewind NUMBER` goes back to just before that message.');
        }
        const point = points[Number(number) - 1];
        if (!point) throw new LatheError(`There is no message ${number}. This session has ${points.length}.`);
        const { files = false, conversation = false } = flags;
        const both = files === conversation;
        const undone = await client.call('changes/rewind', {
          sessionId,
          entryId: point.entryId,
          files: files || both,
          conversation: conversation || both,
        });
        print(`${describeRewind(point, undone)} \`lathe rewind --redo\` takes this back.`);
      }),
    );
}
