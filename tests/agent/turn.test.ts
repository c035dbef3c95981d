import { existsSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { makeFolder, writeFiles } from '../support/folders.ts';
import { nextEvent, openSession } from '../support/host.ts';

const READ = ['read_file', { file_path: 'a.txt' }];
const never = new Promise(() => {});

it('replays thinking and calls exactly, behind a cached prefix that never changes', async () => {
  const script = [
    { thinking: 'Look first.', text: 'Reading.', calls: [READ, READ] },
    { thinking: 'Easy.', text: 'It says hello.' },
    'Again',
  ];
  const { ask, model, root, messages } = await openSession(
    { 'a.txt': 'hello', 'AGENTS.md': '\uFEFFUse tabs.\r\n' },
    script,
  );
  await ask();
  writeFiles(root, { 'AGENTS.md': 'Use spaces.' });
  await ask();

  const [first, , last] = model.requests;
  expect(first.system[0]).toMatchObject({
    text: expect.stringContaining('AGENTS.md:\nUse tabs.'),
    cache_control: { type: 'ephemeral' },
  });
  expect(first.thinking.type).toBe('adaptive');
  expect([last.system, last.tools]).toEqual([first.system, first.tools]);
  expect(last.messages[1].content.map((block) => block.type)).toEqual([
    'thinking',
    'text',
    'tool_use',
    'tool_use',
  ]);
  expect(last.messages.at(-1).content.at(-1).cache_control).toEqual({ type: 'ephemeral' });
  expect(JSON.stringify(await messages())).not.toContain('signature');
});

it('keeps the first request under 12,000 characters', async () => {
  const { ask, model } = await openSession({}, ['Hello']);
  await ask('hi');
  expect(JSON.stringify(model.requests[0]).length).toBeLessThan(12_000);
});

it('does not send a file that AGENTS.md links to outside the workspace', async () => {
  const { ask, model, root } = await openSession({ 'CLAUDE.md': 'Be kind.' }, ['Hello']);
  symlinkSync(path.join(makeFolder({ note: 'outside marker' }), 'note'), path.join(root, 'AGENTS.md'));
  await ask();
  expect(model.requests[0].system[0].text).toContain('Be kind.');
  expect(model.requests[0].system[0].text).not.toContain('outside marker');
});

it('attaches mentioned files, and leaves other @ words alone', async () => {
  const { ask, model } = await openSession({ 'a.txt': 'alpha', 'my notes.md': 'beta' }, ['Seen']);
  await ask('Compare @a.txt, and @"my notes.md" with @property');
  const [{ text }] = model.requests[0].messages[0].content;
  expect(text.match(/<mentioned/g)).toHaveLength(2);
  expect(text).toMatch(/alpha[^]*beta/);
});

it('finds a tool that is not in the request, and calls it', async () => {
  const script = [
    { calls: [['search_tools', { query: 'appending to a file' }]] },
    { calls: [['call_tool', { name: 'append_file', arguments: { file_path: 'a.txt', content: 'b' } }]] },
    'Done',
  ];
  const { ask, model, read } = await openSession({ 'a.txt': 'a' }, script, { flags: { yolo: true } });
  await ask();
  expect(model.requests[1].messages.at(-1).content[0].content).toMatch(/^append_file: /);
  expect(read('a.txt')).toBe('ab');
});

it('lets a message typed mid-turn steer the next step', async () => {
  const session = await openSession({ 'a.txt': 'a' }, []);
  const { client, sessionId, model } = session;
  const typed = nextEvent(client, 'sessions/delta').then(() =>
    client.call('sessions/send', { sessionId, text: 'Be brief' }),
  );
  model.script.push({ text: 'Reading', holdUntil: typed, calls: [READ] }, 'Brief');
  expect(await session.ask()).toBe('done');
  expect(model.requests[1].messages.at(-1).content).toMatchObject([
    { type: 'tool_result' },
    { text: 'Be brief' },
  ]);
});

it('keeps the streamed words when stopped, and shows them to a window that opens mid-reply', async () => {
  const { ask, client, sessionId, messages } = await openSession({}, [
    { thinking: 'Hm', text: 'So far', holdUntil: never },
    'Resumed',
  ]);
  const outcome = ask();
  await nextEvent(client, 'sessions/delta', ({ kind }) => kind === 'text');
  expect((await client.call('sessions/open', { sessionId })).draft.at(-1)).toEqual({
    type: 'text',
    text: 'So far',
  });
  await client.call('sessions/stop', { sessionId });
  expect(await outcome).toBe('stopped');
  expect((await messages())[1]).toMatchObject({
    stop: 'aborted',
    blocks: [{ text: 'Hm' }, { text: 'So far' }],
  });
  expect(await ask()).toBe('done');
});

it('answers every call and withdraws the question when stopped at an approval', async () => {
  const calls = [
    ['write_file', { path: 'new', content: 'x' }],
    ['run_bash', { command: 'touch marker' }],
    READ,
  ];
  const { ask, client, sessionId, root } = await openSession({}, [{ calls }, 'Resumed']);
  const outcome = ask();
  await nextEvent(client, 'approvals/requested');
  await client.call('sessions/stop', { sessionId });
  expect(await outcome).toBe('stopped');
  expect(await client.call('approvals/list', {})).toEqual([]);
  expect(['new', 'marker'].some((name) => existsSync(path.join(root, name)))).toBe(false);
  expect(await ask()).toBe('done');
});

it('never runs a call that was cut off, and gives up after three', async () => {
  const cutOff = {
    calls: [['write_file', '{"file_path": "big.txt", "content": "half of i']],
    stop: 'max_tokens',
  };
  const { ask, model, root, messages } = await openSession({}, [cutOff, cutOff, cutOff], {
    flags: { yolo: true },
  });
  expect(await ask()).toBe('error');
  expect(existsSync(path.join(root, 'big.txt'))).toBe(false);
  expect(model.lastResults()[0]).toContain('output limit');
  expect((await messages()).at(-1).text).toContain('3 times in a row');
});

it('pauses at maxIterationsPerTurn', async () => {
  const files = { 'a.txt': 'a', '.lathe/config.json': '{ "maxIterationsPerTurn": 2, // few\n}' };
  const { ask, model } = await openSession(files, [{ calls: [READ] }, { calls: [READ] }, 'Done']);
  expect([await ask(), model.requests.length]).toEqual(['limit', 2]);
  expect(await ask()).toBe('done');
});

it('lists, searches, renames and deletes sessions', async () => {
  const { ask, client, sessionId } = await openSession({}, ['Die Größe stimmt: 100%']);
  await ask('Check the size');
  const search = async (query) =>
    (await client.call('sessions/list', { query })).map((session) => session.title);
  expect([await search('GRÖßE'), await search('SIZE'), await search('1_0')]).toEqual([
    ['Check the size'],
    ['Check the size'],
    [],
  ]);
  await client.call('sessions/rename', { sessionId, title: 'Sizes' });
  expect(await search('')).toEqual(['Sizes']);
  await client.call('sessions/delete', { sessionId });
  expect(await search('')).toEqual([]);
});
