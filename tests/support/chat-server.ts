// A strict, scripted stand-in on loopback for the providers that speak chat completions, and for Ollama.
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { findChatFault } from './chat-rules.ts';

export const CHAT_KEY = 'test-key-0123456789abcdefghij';

export interface ChatReply {
  thinking?: string;
  text?: string;
  /** Arguments given as a string are streamed as they are, valid or not. */
  calls?: [name: string, input: object | string][];
  stop?: string;
  /** Without it, a token for every four characters of the request. */
  promptTokens?: number;
  usage?: object;
  error?: { status: number; body: unknown; headers?: Record<string, string> };
  /** The whole body, in place of a well-formed reply. */
  raw?: string;
}

export type ChatScript = (ChatReply | string | ((request) => ChatReply | string))[];

const pieces = (text = '') => text.match(/[^]{1,7}/gu) ?? [];
let lastCallId = 0;

function* completionChunks(provider, reply: ChatReply, promptTokens) {
  const choice = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });
  for (const text of pieces(reply.thinking)) {
    if (provider === 'mistral')
      yield choice({ content: [{ type: 'thinking', thinking: [{ type: 'text', text }] }] });
    else if (provider === 'openrouter')
      yield choice({ reasoning: text, reasoning_details: [{ type: 'reasoning.text', index: 0, text }] });
    else yield choice({ [provider === 'groq' ? 'reasoning' : 'reasoning_content']: text });
  }
  if (reply.thinking && provider === 'openrouter')
    yield choice({ reasoning_details: [{ type: 'reasoning.text', index: 0, signature: 'signed' }] });
  for (const content of pieces(reply.text)) yield choice({ content });
  for (const [index, [name, input]] of (reply.calls ?? []).entries()) {
    const text = typeof input === 'string' ? input : JSON.stringify(input);
    const id = String(++lastCallId).padStart(9, 'c');
    if (provider === 'mistral') {
      yield choice({ tool_calls: [{ index: 0, id, function: { name, arguments: text } }] });
      continue;
    }
    yield choice({
      tool_calls: [{ index, id: `call_${id}`, type: 'function', function: { name, arguments: '' } }],
    });
    for (const piece of pieces(text))
      yield choice({ tool_calls: [{ index, function: { arguments: piece } }] });
  }
  const usage = { prompt_tokens: promptTokens, completion_tokens: 20, ...reply.usage };
  yield choice({}, reply.stop ?? (reply.calls ? 'tool_calls' : 'stop'));
  yield provider === 'groq' ? { choices: [], x_groq: { usage } } : { choices: [], usage };
}

function* ollamaLines(reply: ChatReply, promptTokens) {
  const line = (message) => ({ message: { role: 'assistant', content: '', ...message }, done: false });
  for (const thinking of pieces(reply.thinking)) yield line({ thinking });
  for (const content of pieces(reply.text)) yield line({ content });
  for (const [name, input] of reply.calls ?? [])
    yield line({ tool_calls: [{ function: { name, arguments: input } }] });
  yield {
    ...line({}),
    done: true,
    done_reason: reply.stop ?? 'stop',
    prompt_eval_count: promptTokens,
    eval_count: 20,
  };
}

const LISTINGS = {
  '/v1/models': {
    data: [
      { id: 'small-model', context_length: 16_000, pricing: { prompt: '0.000001', completion: '0.000002' } },
      {
        id: 'large-model',
        max_context_length: 256_000,
        capabilities: { completion_chat: true, function_calling: true, vision: true },
      },
      { id: 'embedder', capabilities: { completion_chat: false } },
    ],
  },
  '/api/tags': { models: [{ name: 'nomic-embed-text:latest' }, { name: 'qwen3:8b' }] },
};

function showModel({ model }) {
  const capabilities = model.includes('embed') ? ['embedding'] : ['completion', 'tools'];
  return { capabilities, model_info: { 'qwen3.context_length': 40_960 } };
}

/** Serves `script`, one entry for each request, and fails the test on a request that `provider` would refuse. */
export async function startChatServer(provider: string, script: ChatScript = []) {
  const [requests, faults, seen] = [[], [], []];

  async function answer(request, response) {
    const send = (status, body, headers = {}) =>
      response
        .writeHead(status, { 'content-type': 'application/json', ...headers })
        .end(JSON.stringify(body));
    const path = new URL(request.url, 'http://localhost').pathname;
    seen.push({ url: request.url, headers: request.headers });
    if (provider !== 'ollama' && request.headers.authorization !== `Bearer ${CHAT_KEY}`)
      return send(401, { error: { message: 'Invalid API Key' } });
    if (request.method === 'GET') return send(LISTINGS[path] ? 200 : 404, LISTINGS[path] ?? {});
    const body = await json(request);
    if (path === '/api/show') return send(200, showModel(body));
    if (path !== (provider === 'ollama' ? '/api/chat' : '/v1/chat/completions')) return send(404, {});

    requests.push(body);
    const fault =
      findChatFault(body, provider) ?? (script.length === 0 ? 'the script has run out' : undefined);
    if (fault) return send(400, { error: { message: faults[faults.push(fault) - 1] } });
    const step = script.shift();
    const given = typeof step === 'function' ? step(body) : step;
    const reply = typeof given === 'string' ? { text: given } : given;
    if (reply.error) return send(reply.error.status, reply.error.body, reply.error.headers);

    const promptTokens = reply.promptTokens ?? Math.ceil(JSON.stringify(body).length / 4);
    response.writeHead(200, {
      'content-type': provider === 'ollama' ? 'application/x-ndjson' : 'text/event-stream',
    });
    if (reply.raw) return response.end(reply.raw);
    if (provider === 'ollama')
      return response.end(
        [...ollamaLines(reply, promptTokens)].map((line) => `${JSON.stringify(line)}\n`).join(''),
      );
    for (const chunk of completionChunks(provider, reply, promptTokens))
      response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    return response.end('data: [DONE]\n\n');
  }

  const server = createServer((request, response) => void answer(request, response));
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
    expect(faults).toEqual([]);
  });
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const url = provider === 'ollama' ? origin : `${origin}/v1`;
  const keyEnv = provider === 'ollama' ? {} : { [`${provider.toUpperCase()}_API_KEY`]: CHAT_KEY };
  const env = { ...keyEnv, [provider === 'ollama' ? 'OLLAMA_HOST' : 'LLM_BASE_URL']: url };
  return { origin, url, env, keyEnv, script, requests, seen };
}
