import { expect, it } from 'vitest';
import { buildRequest } from '../../electron/providers/anthropic/request.ts';
import { openSession } from '../support/host.ts';

it('waits as retry-after says, and tells the user', async () => {
  const limited = { error: { status: 429, type: 'rate_limit_error', headers: { 'retry-after': '1' } } };
  const { ask, client, model } = await openSession({}, [limited, 'Through']);
  const notes = [];
  client.on('sessions/activity', ({ activity }) => activity.note && notes.push(activity.note));
  expect([await ask(), model.requests.length]).toEqual(['done', 2]);
  expect(notes).toEqual([expect.stringMatching(/rate limit.*in 1 s/)]);
});

it('reports a long retry-after instead of waiting', async () => {
  const { ask, messages } = await openSession({}, [
    { error: { status: 429, headers: { 'retry-after': '3600' } } },
  ]);
  expect(await ask()).toBe('error');
  expect((await messages()).at(-1).text).toContain('Try again in 3600 s');
});

it('reads retry-after in milliseconds and as a date', async () => {
  const limited = (headers) => ({ error: { status: 429, headers } });
  const { ask } = await openSession({}, [
    limited({ 'retry-after-ms': '5', 'retry-after': '900' }),
    limited({ 'retry-after': 'Wed, 21 Oct 2015 07:28:00 GMT' }),
    'Through',
  ]);
  expect(await ask()).toBe('done');
});

it('tries a dropped stream again, and keeps the fullest text when it keeps dropping', async () => {
  const drops = ['socket', 'body', 'overloaded', 'socket'].map((breaks, index) => ({
    breaks,
    text: index === 1 ? 'The longest part' : 'Part',
  }));
  const { ask, messages } = await openSession({}, [...drops, 'Whole']);
  expect(await ask()).toBe('error');
  expect((await messages()).slice(1)).toMatchObject([
    { blocks: [{ text: 'The longest part' }] },
    { text: expect.stringContaining('connection dropped') },
  ]);
  expect(await ask()).toBe('done');
});

it.each([
  ['a wrong key', 'sk-ant-wrong', /refused the API key/],
  ['no key', '', /no API key.*ANTHROPIC_API_KEY/],
])('names %s, and keeps the request', async (_name, key, message) => {
  const { ask, messages } = await openSession({}, [], { env: { ANTHROPIC_API_KEY: key } });
  expect(await ask('My request')).toBe('error');
  expect(await messages()).toMatchObject([
    { text: 'My request' },
    { level: 'error', text: expect.stringMatching(message) },
  ]);
});

it("leaves out another provider's thinking", () => {
  const blocks = [
    { type: 'thinking', text: 'Foreign' },
    { type: 'text', text: 'Hello' },
  ];
  const history = [
    { role: 'user', text: 'Hi' },
    { role: 'assistant', provider: 'other', blocks, native: [{ reasoning: 'Foreign' }] },
    { role: 'user', text: 'Go on' },
  ];
  expect(
    buildRequest({ model: 'claude-sonnet-5-6', profile: {}, system: 's', tools: [], history }).messages[1]
      .content,
  ).toEqual([{ type: 'text', text: 'Hello' }]);
});
