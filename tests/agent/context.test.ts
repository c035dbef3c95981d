import { readdirSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { connectModel } from '../../electron/host/models/connect.ts';
import { openStore } from '../../electron/store/store.ts';
import { openChat, read } from '../providers/session.ts';
import { makeCli } from '../support/cli.ts';
import { startAnthropic } from '../support/anthropic.ts';
import { makeFolder } from '../support/folders.ts';
import { openSession } from '../support/host.ts';

const isSummaryRequest = (body) => !body.tools;
const textOfRequest = (body) => JSON.stringify(body.messages);
const lines = (count, word) =>
  Array.from({ length: count }, (_, line) => `${word} line ${line} of the file\n`).join('');

/** A model with a window of `limit` tokens, which summarises when asked and otherwise follows `steps`. */
function modelWithWindow(limit, steps) {
  return Array.from({ length: 400 }, () => (body) => {
    const tokens = Math.ceil(JSON.stringify(body).length / 4);
    const message = `This model's maximum context length is ${limit} tokens. However, your messages resulted in ${tokens} tokens.`;
    if (tokens > limit) return { error: { status: 400, body: { error: { message } } } };
    return isSummaryRequest(body) ? 'The summary' : steps.shift();
  });
}

function appendMessages({ home, sessionId }, messages) {
  const store = openStore(home, () => {});
  store.database.transaction(() =>
    messages.forEach((message) => store.messages.append(sessionId, message)),
  )();
  store.close();
}

describe('compaction', () => {
  it('warns first, shows its summary, and keeps the latest calls with their results and without their thinking', async () => {
    const step = (input_tokens) => ({ thinking: 'Signed', calls: [read('a.txt')], usage: { input_tokens } });
    const script = [
      step(1000),
      step(145_000),
      step(165_000),
      'The summary',
      { thinking: 'New', text: 'Done' },
      'Later',
    ];
    const { ask, messages, model } = await openSession({ 'a.txt': 'alpha' }, script);
    expect([await ask('Keep the tabs'), await ask('And then')]).toEqual(['done', 'done']);
    expect((await messages()).filter(({ role }) => role === 'notice')).toMatchObject([
      { level: 'warning', text: expect.stringContaining('filling up') },
      { compaction: { summary: expect.stringMatching(/The summary[^]*Keep the tabs/) } },
    ]);
    const [before, after, later] = [0, 4, 5].map((index) => model.requests[index]);
    expect(textOfRequest(after)).toMatch(/The summary.*tool_use.*alpha/);
    expect(textOfRequest(after)).not.toContain('Signed');
    expect([later.system, later.tools, later.messages[0]]).toEqual([
      before.system,
      before.tools,
      after.messages[0],
    ]);
  });

  it('cuts down one result that is larger than the window', async () => {
    const script = modelWithWindow(6000, [{ calls: [read('big.txt')] }, 'Done']);
    const { ask, model } = await openChat('openai', script, { 'big.txt': lines(1500, 'big') });
    expect(await ask()).toBe('done');
    expect(model.requests.at(-1).messages.at(-1)).toMatchObject({
      role: 'tool',
      content: expect.stringMatching(/big line 0 [^]*characters cut/),
    });
  });

  it('reads all of a history many times the window, in pieces', async () => {
    const session = await openChat('mistral', modelWithWindow(8000, ['Done']));
    appendMessages(
      session,
      Array.from({ length: 60 }, (_, index) => ({
        role: 'user',
        text: `Fact ${index}. ${'长'.repeat(500)}${'filler '.repeat(300)}`,
      })),
    );
    expect(await session.ask()).toBe('done');
    const everything = session.model.requests.slice(1).map(textOfRequest).join();
    expect(everything.match(/Fact \d+/g).length).toBeGreaterThanOrEqual(59);
    expect(session.model.requests.filter(isSummaryRequest).length).toBeGreaterThan(5);
  });

  it('is asked for with /compact, which passes on what to keep', async () => {
    const { ask, model, notices } = await openChat('groq', ['One', 'The summary', 'Two']);
    for (const text of ['/compact', 'First request', '/compact the paths', 'Second'])
      expect(await ask(text)).toBe('done');
    expect(await notices()).toEqual([
      'There is nothing to compact yet.',
      expect.stringContaining('Compacted'),
    ]);
    expect(model.requests.slice(1).map(textOfRequest)).toEqual([
      expect.stringMatching(/First request.*the paths/),
      expect.stringContaining('The summary'),
    ]);
  });

  it('leaves the session as it was when no summary can be had', async () => {
    const { ask, model } = await openChat('groq', ['One', { error: { status: 400, body: 'No' } }, 'Two']);
    expect([await ask('First request'), await ask('/compact'), await ask()]).toEqual([
      'done',
      'error',
      'done',
    ]);
    expect(model.requests[2].messages[1].content).toBe('First request');
  });
});

it('goes on without an image that the provider refuses, and never sends it again', async () => {
  const refusal = { error: { status: 400, message: 'image exceeds 5 MB maximum' } };
  const session = await openSession({}, [refusal, 'One', 'Two']);
  const store = openStore(session.home, () => {});
  const hash = store.blobs.put(Buffer.from('picture'));
  store.close();
  appendMessages(session, [{ role: 'user', text: 'See', attachments: [{ mediaType: 'image/png', hash }] }]);
  expect([await session.ask(), await session.ask()]).toEqual(['done', 'done']);
  expect(session.model.requests.map((body) => textOfRequest(body).includes(btoa('picture')))).toEqual([
    true,
    false,
    false,
  ]);
});

describe('budgets', () => {
  const spend = {
    calls: [read('a.txt')],
    usage: { input_tokens: 10_000, cache_read_input_tokens: 10_000, output_tokens: 1000 },
  };

  it('stop a session at its tokens with exit 2, and still hold when it is resumed', async () => {
    const model = await startAnthropic([spend, spend]);
    const lathe = makeCli(
      makeFolder({ 'a.txt': '', '.codeagent/config.json': '{"maxTokenBudgetPerSession": 30000}' }),
      model.env,
    );
    const [first, resumed] = [await lathe('Go'), await lathe('--resume', 'last', 'More')];
    expect([first.code, resumed.code, model.requests.length]).toEqual([2, 2, 2]);
    expect(resumed.stderr).toContain('42,000 tokens');
  });

  it('stop a session at its cost', async () => {
    const { ask, client, sessionId } = await openSession({ 'a.txt': '' }, [spend, spend], {
      flags: { model: 'claude-sonnet-4-6', maxCostPerSession: 0.05 },
    });
    expect(await ask()).toBe('limit');
    expect((await client.call('sessions/usage', { sessionId })).session.cost).toBeCloseTo(
      2 * (0.03 + 0.003 + 0.015),
    );
  });

  it('spend nothing under a cost limit when the price is not known', async () => {
    const { ask, messages } = await openSession({}, [], {
      flags: { model: 'unheard-of', maxCostPerSession: 5 },
    });
    expect([await ask(), (await messages()).at(-1).text]).toEqual([
      'limit',
      expect.stringContaining('"prices"'),
    ]);
  });
});

it('keeps the first request under 12,000 characters', async () => {
  const { ask, model } = await openSession({}, ['Hello']);
  await ask('hi');
  expect(JSON.stringify(model.requests[0]).length).toBeLessThan(12_000);
});

it('orders the instructions, and keeps them as they were for the whole session', async () => {
  const flags = { adminSystemPrompt: 'ADMIN', customSystemPromptAddendum: 'ADDENDUM', planningEnabled: true };
  const { ask, model, root, client } = await openSession({ 'AGENTS.md': 'PROJECT' }, ['One', 'Two'], {
    flags,
  });
  await ask();
  writeFileSync(path.join(root, 'AGENTS.md'), 'CHANGED');
  await client.call('settings/set', { key: 'adminSystemPrompt', value: 'CHANGED' });
  await ask();
  expect(model.requests[1].system[0].text).toMatch(
    /You are Lathe[^]*ADMIN[^]*PROJECT[^]*numbered list[^]*ADDENDUM$/,
  );
});

it.each([
  [{}, 'claude-haiku-5-5'],
  [{ subagentModel: 'chosen' }, 'chosen'],
  [{ provider: 'groq', model: 'main' }, 'main'],
])('gives subagents, with %j, the model %s', async (given, model) => {
  const app = {
    home: makeFolder(),
    env: {},
    keys: { find: async () => ({ key: 'key' }) },
    modelMemory: { statedWindows: new Map() },
  };
  expect((await connectModel({ providers: {}, prices: {}, ...given }, app, 'subagent')).model).toBe(model);
});

it('opens a session of 5,000 messages one page at a time', async () => {
  const session = await openSession({}, []);
  appendMessages(
    session,
    Array.from({ length: 5000 }, (_, index) => ({ role: 'user', text: `${index}` })),
  );
  const { entries, hasEarlier } = await session.client.call('sessions/open', {
    sessionId: session.sessionId,
  });
  expect([entries.length, entries.at(-1).message.text, hasEarlier]).toEqual([200, '4999', true]);
});

it('keeps no body of a large file in the records of the session that edits it', async () => {
  const edit = (round) => ({
    calls: [
      [
        'edit_file',
        { file_path: 'big.txt', old_string: `round ${round}\n`, new_string: `round ${round + 1}\n` },
      ],
    ],
  });
  const script = [{ calls: [read('big.txt')] }, ...[0, 1, 2, 3].map(edit), 'Done'];
  const {
    ask,
    home,
    host,
    read: readFile,
  } = await openSession({ 'big.txt': `round 0\n${lines(40_000, 'big')}` }, script, { flags: { yolo: true } });
  expect([await ask(), readFile('big.txt').slice(0, 7)]).toEqual(['done', 'round 4']);
  await host.close();
  const records = readdirSync(home).filter((name) => name.startsWith('lathe.db'));
  expect(records.reduce((sum, name) => sum + statSync(path.join(home, name)).size, 0)).toBeLessThan(500_000);
});
