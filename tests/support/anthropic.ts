// A strict, scripted stand-in for Anthropic's API on loopback. The real SDK talks to it over HTTP.
import { createHash } from 'node:crypto';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { blocksOf, findAnthropicFault } from './anthropic-rules.ts';

export const TEST_KEY = 'sk-ant-test-0123456789abcdefghij';

export interface ScriptedReply {
  thinking?: string;
  text?: string;
  /** Arguments given as a string are streamed as they are, valid or not. */
  calls?: [name: string, input: object | string][];
  stop?: string;
  usage?: object;
  /** An HTTP error instead of a reply. */
  error?: { status: number; type?: string; message?: string; headers?: Record<string, string> };
  /** After the text: cut the socket, end the body, or send an error event. */
  breaks?: 'socket' | 'body' | 'overloaded';
  /** After the text, the reply waits for this. */
  holdUntil?: Promise<unknown>;
}

export type Script = (
  | ScriptedReply
  | string
  | ((request) => ScriptedReply | string | Promise<ScriptedReply | string>)
)[];

const withoutCacheMarks = (value) =>
  JSON.stringify(value, (key, inner) => (key === 'cache_control' ? undefined : inner));

/** As in the real service, a signature holds only while all that came before the block is unchanged. */
function sign(body, messageCount, thinking) {
  const prefix = [body.system, body.tools, body.messages.slice(0, messageCount), thinking];
  return createHash('sha256').update(withoutCacheMarks(prefix)).digest('base64');
}

function findSignatureFault(body) {
  const index = body.messages.findIndex((message, at) =>
    blocksOf(message).some(
      (block) => block.type === 'thinking' && block.signature !== sign(body, at, block.thinking),
    ),
  );
  return index < 0 ? undefined : `messages.${index}: invalid signature in thinking block`;
}

function refuse(response, { status, type = 'api_error', message = 'Scripted failure', headers = {} }) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify({ type: 'error', error: { type, message } }));
}

let lastCallId = 0;

async function streamReply(response, body, reply: ScriptedReply) {
  const send = (type, fields = {}) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
  let index = 0;
  function sendBlock(start, deltaType, field, text, lastDelta?) {
    send('content_block_start', { index, content_block: start });
    for (const piece of text.match(/[^]{1,24}/gu) ?? [])
      send('content_block_delta', { index, delta: { type: deltaType, [field]: piece } });
    if (lastDelta) send('content_block_delta', { index, delta: lastDelta });
    send('content_block_stop', { index: index++ });
  }

  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const usage = {
    input_tokens: 100,
    output_tokens: 1,
    cache_read_input_tokens: 0,
    cache_creation_input_tokens: 0,
    ...reply.usage,
  };
  send('message_start', {
    message: { id: 'msg_1', type: 'message', role: 'assistant', model: body.model, content: [], usage },
  });
  send('ping');
  if (reply.thinking) {
    const signature = {
      type: 'signature_delta',
      signature: sign(body, body.messages.length, reply.thinking),
    };
    sendBlock(
      { type: 'thinking', thinking: '', signature: '' },
      'thinking_delta',
      'thinking',
      reply.thinking,
      signature,
    );
  }
  if (reply.text) sendBlock({ type: 'text', text: '' }, 'text_delta', 'text', reply.text);
  await reply.holdUntil;
  if (reply.breaks === 'socket') return response.write('\n', () => setTimeout(() => response.destroy(), 50));
  if (reply.breaks === 'overloaded')
    send('error', { error: { type: 'overloaded_error', message: 'Overloaded' } });
  if (reply.breaks) return response.end();

  for (const [name, input] of reply.calls ?? []) {
    const start = {
      type: 'tool_use',
      id: `toolu_01${String(++lastCallId).padStart(22, '0')}`,
      name,
      input: {},
    };
    sendBlock(
      start,
      'input_json_delta',
      'partial_json',
      typeof input === 'string' ? input : JSON.stringify(input),
    );
  }
  const stop = reply.stop ?? (reply.calls?.length ? 'tool_use' : 'end_turn');
  send('message_delta', {
    delta: { stop_reason: stop, stop_sequence: null },
    usage: { output_tokens: 20, ...reply.usage },
  });
  send('message_stop');
  response.end();
}

/** Serves `script`, one entry for each request. Push to `script` to add more. */
export async function serveAnthropic(script: Script) {
  const requests = [];
  const faults: string[] = [];

  async function answer(request, response) {
    const key = request.headers['x-api-key'] ?? request.headers.authorization?.replace(/^Bearer /, '');
    if (key !== TEST_KEY) {
      return refuse(response, { status: 401, type: 'authentication_error', message: 'invalid x-api-key' });
    }
    if (request.method === 'GET') {
      const data = ['sonnet-5-6', 'opus-5-6', 'haiku-5-5'].map((name) => ({
        type: 'model',
        id: `claude-${name}`,
        display_name: `Claude ${name[0].toUpperCase()}${name.slice(1).replace('-', ' ').replace('-', '.')}`,
        max_input_tokens: 200_000,
        max_tokens: 64_000,
      }));
      return response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(JSON.stringify({ data, has_more: false }));
    }
    const body = await json(request);
    requests.push(body);
    const fault =
      findAnthropicFault(body) ??
      findSignatureFault(body) ??
      (script.length === 0 ? 'the script has run out' : undefined);
    if (fault) {
      faults.push(fault);
      return refuse(response, { status: 400, type: 'invalid_request_error', message: fault });
    }
    const step = script.shift();
    const given = typeof step === 'function' ? await step(body) : step;
    const reply = typeof given === 'string' ? { text: given } : given;
    return reply.error ? refuse(response, reply.error) : streamReply(response, body, reply);
  }

  const server = createServer(
    (request, response) => void answer(request, response).catch(() => response.destroy()),
  );
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: TEST_KEY },
    script,
    requests,
    faults,
    /** The text of the tool results that the latest request ended with. */
    lastResults: (): string[] =>
      blocksOf(requests.at(-1).messages.at(-1))
        .filter((block) => block.type === 'tool_result')
        .map((block) => block.content),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** `serveAnthropic` for one test, which fails if any request was one that the real API would refuse. */
export async function startAnthropic(script: Script = []) {
  const model = await serveAnthropic(script);
  onTestFinished(() => {
    model.close();
    expect(model.faults).toEqual([]);
  });
  return model;
}
