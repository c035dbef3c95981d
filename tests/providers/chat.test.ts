import { describe, expect, it } from 'vitest';
import { startAnthropic } from '../support/anthropic.ts';
import { CHAT_PROVIDERS } from '../support/chat-rules.ts';
import { CHAT_KEY, startChatServer } from '../support/chat-server.ts';
import { openProject } from '../support/host.ts';
import { openChat, read } from './session.ts';

const FILES = { 'a.txt': 'alpha\n', 'b.txt': 'beta\n' };
const refusal = (status, message, headers?) => ({ error: { status, body: { error: { message } }, headers } });
const events = (...chunks) => chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join('');

describe.each(CHAT_PROVIDERS)('%s', (provider) => {
  it('is found from the environment, and streams thinking, text and parallel calls', async () => {
    const first = {
      thinking: 'Both files matter',
      text: 'Reading 🙂',
      calls: [read('a.txt'), read('b.txt')],
    };
    const { ask, messages, model, notices } = await openChat(provider, [first, 'Done'], FILES);
    expect([await ask(), await notices()]).toEqual(['done', []]);
    expect((await messages())[1]).toMatchObject({
      provider,
      blocks: [
        { text: first.thinking },
        { text: first.text },
        { input: { file_path: 'a.txt' } },
        { input: { file_path: 'b.txt' } },
      ],
      usage: { outputTokens: 20 },
    });
    expect(model.requests[1].messages.slice(-2).map((message) => message.content)).toEqual([
      expect.stringContaining('alpha'),
      expect.stringContaining('beta'),
    ]);
  });

  it('waits out a rate limit and an overload, names an unknown model, and goes on', async () => {
    const now = { 'retry-after': '0' };
    const script = [
      refusal(429, 'Slow down', now),
      refusal(503, 'Busy', now),
      refusal(404, "model 'x' not found"),
      'Fine',
    ];
    const { ask, notices, model } = await openChat(provider, script);
    expect([await ask(), model.requests.length]).toEqual(['error', 3]);
    expect(await notices()).toEqual([expect.stringMatching(/does not know this model.*lathe models/)]);
    expect(await ask()).toBe('done');
  });
});

it('names the variable of a key that is refused, and never repeats the key', async () => {
  const { ask, notices } = await openChat('groq', [refusal(401, `Bad key ${CHAT_KEY}`)]);
  expect(await ask()).toBe('error');
  expect(await notices()).toEqual([
    expect.stringMatching(/refused the API key.*Bad key \[key\].*GROQ_API_KEY/),
  ]);
});

it('skips a comment, keeps the text and reports an error frame that has no choices', async () => {
  const raw = `: OPENROUTER PROCESSING\n\n${events({ choices: [{ delta: { content: 'Half' } }] }, { error: { code: 502, message: 'Provider disconnected' } })}`;
  const { ask, messages } = await openChat('openrouter', [{ raw }, 'Whole']);
  expect(await ask()).toBe('error');
  expect((await messages()).slice(1)).toMatchObject([
    { blocks: [{ text: 'Half' }] },
    { level: 'error', text: expect.stringContaining('Provider disconnected') },
  ]);
  expect(await ask()).toBe('done');
});

it("keeps the text before an error in Ollama's stream", async () => {
  const raw = '{"message":{"content":"Half"},"done":false}\n{"error":"the runner stopped"}\n';
  const { ask, messages } = await openChat('ollama', [{ raw }]);
  expect(await ask()).toBe('error');
  expect((await messages()).slice(1)).toMatchObject([
    { blocks: [{ text: 'Half' }] },
    { text: expect.stringContaining('the runner stopped') },
  ]);
});

it('tries again when a stream ends early, and runs none of its calls', async () => {
  const call = {
    index: 0,
    id: 'a',
    function: { name: 'write_file', arguments: '{"file_path":"x","content":""}' },
  };
  const { ask, messages } = await openChat('openai', [
    { raw: events({ choices: [{ delta: { tool_calls: [call] } }] }) },
    'Whole',
  ]);
  expect(await ask()).toBe('done');
  expect((await messages()).slice(1)).toMatchObject([{ blocks: [{ text: 'Whole' }] }]);
});

it('does not run a call that the output limit cut off', async () => {
  const { ask, messages } = await openChat('groq', [
    { calls: [['write_file', '{"file_path":"x","content":"ha']], stop: 'length' },
    'Sorry',
  ]);
  expect(await ask()).toBe('done');
  expect((await messages())[2]).toMatchObject({
    status: 'error',
    text: expect.stringContaining('output limit'),
  });
});

it("gives OpenRouter's signed reasoning back whole, and takes its word for the cost", async () => {
  const usage = { cost: 0.25, prompt_tokens: 1000, prompt_tokens_details: { cached_tokens: 900 } };
  const { ask, model, client, sessionId } = await openChat('openrouter', [
    { thinking: 'A thought in pieces', text: 'One', usage },
    { text: 'Two', usage },
  ]);
  await ask();
  await ask();
  expect(model.requests[1].messages[2].reasoning_details).toEqual([
    { type: 'reasoning.text', index: 0, text: 'A thought in pieces', signature: 'signed' },
  ]);
  expect(await client.call('sessions/usage', { sessionId })).toMatchObject({
    turn: { cost: 0.25, inputTokens: 100, cacheReadTokens: 900 },
    session: { cost: 0.5 },
  });
});

describe("Groq's tokens a minute", () => {
  const allow = (limit) => (body) => {
    const requested = Math.ceil(JSON.stringify(body).length / 4) + body.max_completion_tokens;
    return requested <= limit
      ? 'Hello'
      : refusal(
          413,
          `Request too large for model on tokens per minute (TPM): Limit ${limit}, Requested ${requested}`,
        );
  };

  it('are enough for a greeting on the free tier', async () => {
    const { ask, model } = await openChat('groq', [allow(8000)]);
    expect([await ask('hi'), model.requests.length]).toEqual(['done', 1]);
  });

  it('are met by asking for a shorter reply, from then on', async () => {
    const { ask, model } = await openChat('groq', [allow(5000), allow(5000), allow(5000)]);
    expect([await ask('hi'), await ask('hi'), model.requests.length]).toEqual(['done', 'done', 3]);
  });

  it('are reported, with no second try, when no request could meet them', async () => {
    const { ask, model, notices } = await openChat('groq', [allow(1000)]);
    expect([await ask('hi'), model.requests.length]).toEqual(['error', 1]);
    expect(await notices()).toEqual([expect.stringContaining('Limit 1000')]);
  });
});

describe('Ollama', () => {
  it('is given a window, and an installed model that can call tools', async () => {
    const { ask, model } = await openChat('ollama', ['Hello']);
    await ask();
    expect(model.requests[0]).toMatchObject({
      model: 'qwen3:8b',
      truncate: false,
      options: { num_ctx: 32_768 },
    });
  });

  it('is suspected of cutting the prompt when it counts far too few tokens', async () => {
    const { ask, notices } = await openChat('ollama', [{ text: 'Hello', promptTokens: 4096 }]);
    expect(await ask('word '.repeat(8000))).toBe('done');
    expect(await notices()).toEqual([expect.stringContaining('truncated the prompt')]);
  });

  it('is asked again when it drops a tool call that it could not parse', async () => {
    const { ask, model } = await openChat('ollama', [{}, 'Done', {}, {}, {}]);
    expect([await ask(), await ask()]).toEqual(['done', 'error']);
    expect(model.requests[1].messages.at(-1).content).toContain('could not be read');
  });

  it('is reached at a bare host and port', async () => {
    const server = await startChatServer('ollama');
    const { client } = await openProject(
      {},
      { env: { OLLAMA_HOST: server.origin.replace('http://127.0.0.1', '0.0.0.0') } },
    );
    expect(await client.call('providers/status', {})).toMatchObject({ provider: 'ollama', ready: true });
  });
});

it('carries a session from provider to provider, each at its own address', async () => {
  const anthropic = await startAnthropic([{ thinking: 'Signed', calls: [read('a.txt')] }, 'Read a', 'Back']);
  const mistral = await startChatServer('mistral', [{ calls: [read('b.txt')] }, 'Read b']);
  const env = { ...anthropic.env, ...mistral.keyEnv };
  const {
    ask,
    client,
    model: groq,
  } = await openChat('groq', ['First'], FILES, { env, flags: { provider: 'groq', model: 'llama' } });
  await ask();
  for (const choice of [
    { provider: 'anthropic' },
    { provider: 'mistral', baseUrl: mistral.url },
    { provider: 'anthropic' },
  ]) {
    await client.call('providers/use', choice);
    expect(await ask()).toBe('done');
  }
  expect(groq.seen).toHaveLength(1);
  expect(mistral.requests[0].model).toBe('codestral-latest');
  expect(JSON.stringify(mistral.requests[0])).toMatch(/First.*alpha.*Read a/);
  expect(JSON.stringify(anthropic.requests[2])).toMatch(/First.*Signed.*alpha.*beta.*Read b/);
});

it('adds an OpenAI-compatible endpoint by name, with a key of its own', async () => {
  const server = await startChatServer('openai', ['Hello']);
  const flags = { provider: 'my-lab', model: 'm', providers: { 'my-lab': { baseUrl: server.url } } };
  const { ask, model } = await openChat(
    'openai',
    [],
    {},
    { flags, env: { LLM_BASE_URL: '', MY_LAB_API_KEY: CHAT_KEY } },
  );
  expect([await ask(), server.requests.length, model.seen]).toEqual(['done', 1, []]);
});

it('takes the limits and the price of a model from the last listing', async () => {
  const { ask, client, sessionId } = await openChat(
    'openai',
    [{ text: 'Hi', promptTokens: 1000 }],
    {},
    { flags: { model: 'small-model' } },
  );
  expect((await client.call('providers/models', { provider: 'openai' })).map(({ id }) => id)).toEqual([
    'large-model',
    'small-model',
  ]);
  await ask();
  const { context, turn } = await client.call('sessions/usage', { sessionId });
  expect([context.limitTokens, turn.cost]).toEqual([16_000, 0.00104]);
});
