import { expect, it } from 'vitest';
import { makeCli } from '../support/cli.ts';
import { writeFiles } from '../support/folders.ts';
import { openSession } from '../support/host.ts';
import { readTree } from '../support/tree.ts';

const write = (path, content) => ['write_file', { path, content }];
const LINES = 'a\nb\nc\nd\ne\nf\ng\nh\ni\nj\n';

async function openTwoTurns() {
  const script = [
    { calls: [write('x.txt', 'first')] },
    'One',
    {
      thinking: 'Hm.',
      calls: [write('x.txt', 'second'), ['run_bash', { command: 'mkdir made; touch made/it' }]],
    },
    'Two',
  ];
  const session = await openSession({}, script, { flags: { yolo: true } });
  await session.ask('First request');
  await session.ask('Second request');
  const { client, sessionId } = session;
  const { points } = await client.call('changes/timeline', { sessionId });
  const rewind = (index, files, conversation) =>
    client.call('changes/rewind', { sessionId, entryId: points[index].entryId, files, conversation });
  return { ...session, points, rewind };
}

it("rewinds this session's files and conversation, keeps others' work, and redoes", async () => {
  const { points, rewind, root, client, callTool, messages, sessionId } = await openTwoTurns();
  expect(points.map((point) => point.changeIds.length)).toEqual([1, 2]);
  await callTool(...write('y.txt', 'theirs'));
  const [files, said] = [readTree(root), await messages()];

  await rewind(1, true, true);
  expect(readTree(root)).toEqual({ 'x.txt': expect.stringMatching(/first$/), 'y.txt': files['y.txt'] });
  expect(await messages()).toHaveLength(4);
  await rewind(0, true, true);
  expect(Object.keys(readTree(root))).toEqual(['y.txt']);

  for (let count = 0; count < 2; count++) await client.call('changes/redo-rewind', { sessionId });
  expect(readTree(root)).toEqual(files);
  expect((await messages()).filter(({ role }) => role !== 'notice')).toEqual(said);
});

it('sends nothing of a rewound conversation, but says which files were kept', async () => {
  const { rewind, ask, model, read, client, sessionId } = await openTwoTurns();
  await rewind(1, false, true);
  model.script.push('Three');
  await ask('Third request');
  const sent = JSON.stringify(model.requests.at(-1).messages);
  expect(sent).not.toContain('Second request');
  expect(sent).toMatch(/kept your change to x.txt/);
  expect(read('x.txt')).toBe('second');
  await expect(client.call('changes/redo-rewind', { sessionId })).rejects.toThrow('gone on since');
});

it('rewinds nothing when a later edit conflicts, and only the files when asked', async () => {
  const { rewind, root, home, messages, read } = await openTwoTurns();
  const count = (await messages()).length;
  writeFiles(root, { 'x.txt': 'mine' });
  await expect(rewind(0, true, true)).rejects.toMatchObject({ code: 'conflict' });
  expect([read('made/it'), (await messages()).length]).toEqual(['', count]);

  writeFiles(root, { 'x.txt': 'second' });
  const lathe = makeCli(root, { LATHE_HOME: home });
  expect((await lathe('rewind')).stdout).toMatch(/^2 .*2 changes +Second request$/m);
  await lathe('rewind', '2', '--files');
  expect([read('x.txt'), (await messages()).length]).toEqual(['first', count + 1]);
});

it('offers a turn of Review after as one change set, whose hunks can be reverted', async () => {
  const calls = [
    ['edit_file', { path: 'f.txt', old_string: 'b', new_string: 'B' }],
    write('new/g.txt', 'g'),
    ['run_bash', { command: 'sed -i s/i/I/ f.txt' }],
  ];
  const { ask, messages, client, root, model } = await openSession(
    { 'f.txt': LINES },
    [{ calls }, 'Done', 'Noted'],
    { flags: { reviewAfter: true } },
  );
  await ask();
  const { reviews: changeIds } = (await messages()).at(-1);
  const [edited, added] = await client.call('changes/diff', { changeIds });
  expect(edited).toMatchObject({ before: LINES, after: LINES.replace('b', 'B').replace('i', 'I') });

  const files = [
    { path: edited.path, skippedHunks: [0] },
    { path: added.path, skipped: true },
  ];
  writeFiles(root, { 'f.txt': edited.after.replace('e', 'mine') });
  await client.call('changes/revise', { changeIds, decision: { verdict: 'apply', files } });
  expect(readTree(root)).toEqual({ 'f.txt': `100644 ${LINES.replace('i', 'I').replace('e', 'mine')}` });
  await ask();
  expect(JSON.stringify(model.requests.at(-1).messages)).toContain('skipped 1 of 2 hunks');
});
