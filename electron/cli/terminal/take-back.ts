/** The commands that take changes back. In a session they keep to its own work, whatever another has done since. */
import { LatheError } from '../../../shared/errors.ts';
import { abbreviate, plural } from '../../../shared/text.ts';
import { describeRewind, describeUncovered, findRedoable, findUndoable } from '../changes.ts';
import { reviewHunks } from './approvals.ts';
import type { TerminalContext } from './context.ts';
import { showDiff } from './diff.ts';

const REWOUND_PARTS = [
  { key: 'b', value: { files: true, conversation: true }, label: 'Both the files and the conversation' },
  { key: 'f', value: { files: true, conversation: false }, label: 'Only the files' },
  { key: 'c', value: { files: false, conversation: true }, label: 'Only the conversation' },
];

export async function undo({ client, chat, say }: TerminalContext): Promise<void> {
  const { sessionId } = chat.state;
  const { id } = findUndoable(
    await client.call('changes/list', { sessionId }),
    sessionId ? 'session' : 'project',
  );
  const change = await client.call('changes/undo', { changeId: id });
  if (!sessionId) say(`Undone: ${change.title}`, 'dim');
  const uncovered = describeUncovered(change);
  if (uncovered) say(uncovered, 'yellow');
}

export async function redo({ client, chat, say }: TerminalContext): Promise<void> {
  const { sessionId } = chat.state;
  const { id } = findRedoable(
    await client.call('changes/list', { sessionId }),
    sessionId ? 'session' : 'project',
  );
  const { title } = await client.call('changes/redo', { changeId: id });
  if (!sessionId) say(`Redone: ${title}`, 'dim');
}

export async function rewind({ client, chat, questions, say }: TerminalContext): Promise<void> {
  const { sessionId } = chat.state;
  const { points = [], canRedo } = sessionId ? await client.call('changes/timeline', { sessionId }) : {};
  if (!sessionId || (points.length === 0 && !canRedo))
    throw new LatheError('There is no message to go back to.');
  const point = await questions.choose<(typeof points)[number] | 'redo'>('Go back to just before', [
    ...(canRedo ? [{ value: 'redo' as const, label: 'The last rewind, taking it back' }] : []),
    ...points.toReversed().map((value) => ({
      value,
      label: abbreviate(value.text, 50),
      detail: plural(value.changeIds.length, 'change'),
    })),
  ]);
  if (point === 'redo')
    return say(
      `Redone: ${plural((await client.call('changes/redo-rewind', { sessionId })).length, 'change')}.`,
      'dim',
    );
  const parts = point && (await questions.choose('Rewind what?', REWOUND_PARTS));
  if (!point || !parts) return;
  const undone = await client.call('changes/rewind', { sessionId, entryId: point.entryId, ...parts });
  say(`${describeRewind(point, undone)} /rewind can take this back.`, 'dim');
}

export async function reviewTurn(context: TerminalContext): Promise<void> {
  const { client, chat, screen, questions, say } = context;
  const { changeIds, sessionId } = chat.state;
  const standing = (await client.call('changes/list', { sessionId }))
    .filter(({ id, undone }) => !undone && changeIds.includes(id))
    .map(({ id }) => id);
  if (standing.length === 0) return say('The last turn left no changes.', 'dim');
  const files = await client.call('changes/diff', { changeIds: standing });
  for (const file of files) screen.print(showDiff(file));
  const revises = await questions.choose('These changes have been made.', [
    { key: 'y', value: false, label: 'Keep them' },
    { key: 'h', value: true, label: 'Choose hunk by hunk, and revert the rest' },
  ]);
  const chosen = revises ? await reviewHunks(files, context) : undefined;
  if (chosen)
    await client.call('changes/revise', {
      changeIds: standing,
      decision: { verdict: 'apply', files: chosen },
    });
}
