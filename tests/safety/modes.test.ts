import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { nextEvent, openSession } from '../support/host.ts';

const WRITE = ['write_file', { file_path: 'b.txt', content: 'beta' }];
const run = (command: string) => ['execute_command', { command }];

test('Review after lets edits and sandboxed commands go ahead, and still asks before other actions', async () => {
  const calls = [WRITE, run('cp b.txt c.txt'), ['memory_save', { key: 'k', content: 'v' }]];
  const { client, sessionId, ask, read, answerApprovals, messages } = await openSession({}, [
    { calls },
    'Done',
  ]);
  const requests = answerApprovals(() => ({ verdict: 'reject', reason: 'Not now' }));
  await client.call('modes/set', { sessionId, mode: 'review' });
  await ask();
  expect([read('c.txt'), requests.map((request) => request.subject.kind)]).toEqual(['beta', ['action']]);
  expect((await messages()).find((message) => message.name === 'execute_command').row.confinement).toBe(
    'sandboxed',
  );
  expect(await client.call('modes/get', {})).toBe('ask');

  expect((await client.call('audit/list', {})).reverse()).toMatchObject([
    {
      caller: 'agent',
      sessionId,
      tool: 'write_file',
      subject: 'b.txt',
      decision: 'allowed',
      reason: 'Review after mode',
    },
    { subject: 'cp b.txt c.txt', mode: 'review', confinement: 'sandboxed', outcome: 'exit 0' },
    { decision: 'rejected', reason: 'Not now' },
  ]);
  expect(await client.call('audit/list', { onlyNotable: true })).toHaveLength(1);
  expect(await client.call('audit/list', { query: 'CP B' })).toHaveLength(1);
});

test('a switch of mode holds from the next decision of a running turn', async () => {
  const script = [{ calls: [run('touch one')] }, { calls: [run('touch two')] }, 'Done'];
  const { client, sessionId, ask, root, answerApprovals } = await openSession({}, script);
  const requests = answerApprovals(async () => {
    await client.call('modes/set', { sessionId, mode: 'yolo' });
    return { verdict: 'apply' };
  });
  await ask();
  expect([requests.length, existsSync(path.join(root, 'two'))]).toEqual([1, true]);
});

test('plan mode reads, changes nothing, and is left by approving the plan, with the prompt unchanged', async () => {
  const script = [
    { calls: [run('cat a.txt'), WRITE, run('touch m')] },
    '1. Write b.txt',
    { calls: [WRITE] },
    'Done',
  ];
  const { client, sessionId, ask, root, read, model, messages } = await openSession(
    { 'a.txt': 'alpha' },
    script,
  );
  await client.call('modes/set', { sessionId, mode: 'plan' });
  await ask();
  const results = (await messages()).filter((message) => message.role === 'tool');
  expect(results.map((result) => result.status)).toEqual(['ok', 'planned', 'planned']);
  expect(['b.txt', 'm'].filter((name) => existsSync(path.join(root, name)))).toEqual([]);

  const ended = nextEvent(client, 'sessions/turn-ended');
  await client.call('modes/approve-plan', { sessionId, mode: 'review' });
  await ended;
  expect(read('b.txt')).toBe('beta');
  const last = model.requests.at(-1);
  expect(JSON.stringify(last.messages).match(/Plan mode is o\w+/g)).toEqual([
    'Plan mode is on',
    'Plan mode is off',
  ]);
  expect(last.system).toEqual(model.requests[0].system);
});
