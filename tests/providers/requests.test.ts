import fc from 'fast-check';
import { expect, it } from 'vitest';
import { arrangeHistory } from '../../electron/agent/history.ts';
import { buildRequest as buildAnthropic } from '../../electron/providers/anthropic/request.ts';
import { findProvider, PROVIDERS } from '../../electron/providers/catalog.ts';
import { toJson } from '../../electron/providers/http.ts';
import { buildRequest as buildOllama } from '../../electron/providers/ollama/request.ts';
import { buildRequest as buildOpenAi } from '../../electron/providers/openai/request.ts';
import { prepareRequest } from '../../electron/providers/prepare.ts';
import { PROVIDER_NAMES } from '../../shared/protocol/providers.ts';
import { findAnthropicFault } from '../support/anthropic-rules.ts';
import { findChatFault } from '../support/chat-rules.ts';

const TOOL = {
  name: 'read_file',
  description: 'Reads',
  inputSchema: {
    type: 'object',
    properties: { pattern: { type: 'array', minItems: 1, items: { type: 'string', minLength: 1 } } },
  },
};
const IMAGE = { mediaType: 'image/png', hash: 'abc' };

function build(provider, messages, { vision = true, tools = [TOOL] } = {}) {
  const { wire, quirks } = findProvider(provider, {});
  const profile = { contextTokens: 100_000, outputTokens: 1000, vision };
  const given = {
    model: 'm',
    profile,
    system: 'System',
    tools,
    history: arrangeHistory(messages),
    readAttachment: () => Buffer.from('picture'),
  };
  const { request, warnings } = prepareRequest(given, quirks);
  const body = JSON.parse(
    toJson(
      { anthropic: buildAnthropic, openai: buildOpenAi, ollama: buildOllama }[wire](
        request,
        quirks,
        provider,
      ),
    ),
  );
  return {
    body,
    warnings,
    fault: wire === 'anthropic' ? findAnthropicFault(body) : findChatFault(body, provider),
  };
}

const user = (text, fields = {}) => ({ role: 'user', text, ...fields });
const reply = (...ids) => ({
  role: 'assistant',
  provider: 'x',
  blocks: ids.map((id) => ({ type: 'call', id, name: 'read_file', input: {} })),
});
const result = (callId, fields = {}) => ({
  role: 'tool',
  callId,
  name: 'read_file',
  status: 'ok',
  text: `Result of ${callId}`,
  ...fields,
});

const text = fc.oneof(fc.string(), fc.constantFrom('', ' \n', 'half \uD83D', '\uDE42 \\ud83d', '🙂'));
const words = text.map((value) => `${value}.`);
const attachments = fc.option(fc.subarray([IMAGE, { mediaType: 'application/pdf', hash: 'def' }]), {
  nil: undefined,
});
const call = fc.record({
  type: fc.constant('call'),
  id: fc.oneof(
    fc.constantFrom(
      'call_0',
      'abcdefghi',
      'toolu_01ABCDEFGHIJKLMNOPQRSTUV',
      'functions.read:0',
      '',
      'x'.repeat(70),
    ),
    fc.string(),
  ),
  name: fc.constantFrom('read_file', 'functions.read file', '', 'n'.repeat(200)),
  input: fc.dictionary(text, text, { maxKeys: 2 }),
});
const said = fc.oneof(
  fc.record({ role: fc.constant('user'), text: words, attachments }),
  fc.record({ role: fc.constant('notice'), text, forModel: fc.option(words, { nil: undefined }) }),
);

/** What each adapter would have kept of a reply. */
function withNative(message) {
  if (message.provider !== 'anthropic')
    return {
      ...message,
      native: message.provider === 'openrouter' ? { message: { reasoning_details: [] } } : undefined,
    };
  const native = message.blocks.flatMap(({ type, ...block }) => {
    if (type === 'call') return { type: 'tool_use', ...block };
    return type === 'text' && block.text.trim() ? { type, ...block } : [];
  });
  return {
    ...message,
    native:
      native.length > 0 ? [{ type: 'thinking', thinking: 'Hm', signature: 'signed' }, ...native] : undefined,
  };
}

/** A reply, then some of its results and whatever was said meanwhile, in any order. */
const step = fc
  .record({
    role: fc.constant('assistant'),
    provider: fc.constantFrom(...PROVIDER_NAMES),
    model: fc.constant('m'),
    blocks: fc.array(fc.oneof(call, fc.record({ type: fc.constantFrom('text', 'thinking'), text })), {
      maxLength: 4,
    }),
  })
  .chain((message) => {
    const results = message.blocks
      .filter((block) => block.type === 'call')
      .map(({ id }) => fc.record({ text, attachments }).map((fields) => result(id, fields)));
    return fc
      .tuple(...results, said, said)
      .chain((all) => fc.shuffledSubarray(all).map((some) => [withNative(message), ...some]));
  });
const transcript = fc
  .tuple(fc.array(said, { maxLength: 2 }), fc.array(step, { maxLength: 5 }))
  .map((parts) => parts.flat(2));

it('makes a valid request for every provider from any history, interrupted anywhere', () => {
  const property = fc.property(transcript, fc.nat(), fc.boolean(), (messages, cut, vision) => {
    const resumed = [...messages.slice(0, cut % (messages.length + 1)), user('Go on')];
    for (const provider of PROVIDER_NAMES)
      expect([provider, build(provider, resumed, { vision }).fault]).toEqual([provider, undefined]);
  });
  fc.assert(property, { seed: 20, numRuns: 400 });
});

it('lists the same providers in the table as the settings accept', () => {
  expect(PROVIDERS.map(({ name }) => name)).toEqual(PROVIDER_NAMES);
});

it('gives Mistral distinct nine-character ids that stay the same as the history grows', () => {
  const history = [
    user('Hi'),
    reply('toolu_01AAAAAAAAAAAA1', 'toolu_01AAAAAAAAAAAA2'),
    result('toolu_01AAAAAAAAAAAA2'),
    result('toolu_01AAAAAAAAAAAA1'),
  ];
  const { body, fault } = build('mistral', history);
  expect([fault, body.messages[3].content]).toEqual([undefined, 'Result of toolu_01AAAAAAAAAAAA1']);
  expect(build('mistral', [...history, reply('toolu_01AAAAAAAAAAAA1')]).body.messages.slice(0, 5)).toEqual(
    body.messages,
  );
});

it('puts a reply between a result and the user for Mistral alone', () => {
  const roles = (provider) =>
    build(provider, [user('Hi'), reply('a'), result('a'), user('Wait')])
      .body.messages.map(({ role }) => role)
      .join(' ');
  expect(roles('mistral')).toBe('system user assistant tool assistant user');
  expect(roles('groq')).toBe('system user assistant tool user');
});

it('sends Groq 128 of 129 tools, and says so', () => {
  const tools = Array.from({ length: 129 }, (_, index) => ({ ...TOOL, name: `tool_${index}` }));
  const { body, warnings } = build('groq', [user('Hi')], { tools });
  expect([body.tools.length, warnings]).toEqual([128, [expect.stringContaining('128 tools')]]);
});

it('takes from a schema the keywords that Cerebras refuses, but not an argument of the same name', () => {
  expect(build('cerebras', [user('Hi')]).body.tools[0].function.parameters).toEqual({
    type: 'object',
    properties: { pattern: { type: 'array', items: { type: 'string' } } },
  });
});

it.each(PROVIDER_NAMES)(
  'sends %s the images of the user and of tools, or a note in their place',
  (provider) => {
    const history = [
      user('See', { attachments: [IMAGE] }),
      reply('a'),
      result('a', { attachments: [IMAGE] }),
    ];
    const count = ({ body }, pattern) => JSON.stringify(body).split(pattern).length - 1;
    const [seeing, blind] = [build(provider, history), build(provider, history, { vision: false })];
    expect([count(seeing, btoa('picture')), seeing.warnings]).toEqual([2, []]);
    expect([
      count(blind, btoa('picture')),
      count(blind, 'attachment left out'),
      blind.warnings.length,
    ]).toEqual([0, 2, 1]);
  },
);
