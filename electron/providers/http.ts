/**
 * HTTP for every provider. Node's `fetch` is not used: it knows no proxy, and gives up after five minutes, which
 * a local model can take over a long prompt. Redirects are not followed, so a key goes only where it was meant to.
 */
import type { IncomingMessage } from 'node:http';
import { takeStart } from '../../shared/text.ts';
import type { ProviderEntry } from './catalog.ts';
import { chooseAgent, findProxy } from './proxy.ts';

const SILENCE_MS = 15 * 60_000;
const MAX_BODY_LENGTH = 32 * 1024 * 1024;
const MAX_ERROR_LENGTH = 20_000;

/** A provider at an address, with the key for it. */
export interface Endpoint {
  entry: ProviderEntry;
  /** Without a slash at its end. */
  baseUrl: string;
  key?: string;
  keyVariable: string;
  env: NodeJS.ProcessEnv;
}

interface HttpRequest {
  headers: Record<string, string>;
  /** With one, the request is a POST. */
  body?: string;
  signal?: AbortSignal;
}

/** No connection was made. */
export class UnreachableError extends Error {}

/** The provider said no: with a status, or without one in the middle of a stream. */
export class RefusalError extends Error {
  readonly status?: number;
  readonly payload: unknown;
  readonly retryAfter?: string;

  constructor(payload: unknown, status?: number, retryAfter?: string) {
    super('The provider refused the request');
    this.payload = payload;
    this.status = status;
    this.retryAfter = retryAfter;
  }
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** JSON without halves of surrogate pairs, which most servers refuse. */
export function toJson(value: unknown): string {
  const json = JSON.stringify(value);
  return json.includes('\\ud')
    ? json.replace(/\\\\|\\ud[89a-f]\w\w/g, (match) => (match.length === 2 ? match : '\uFFFD'))
    : json;
}

export async function readBody(response: IncomingMessage): Promise<string> {
  let text = '';
  for await (const chunk of response.setEncoding('utf8')) {
    text += String(chunk);
    if (text.length > MAX_BODY_LENGTH) throw new Error('the answer is over 32 MB');
  }
  return text;
}

/** Resolves once the headers have come, whatever the status. */
export async function sendRequest(
  address: string,
  { headers, body, signal }: HttpRequest,
  env: NodeJS.ProcessEnv,
): Promise<IncomingMessage> {
  const url = new URL(address);
  const agent = await chooseAgent(url, env);
  // An import of node:http would load all of `fetch` with it, which is an eighth of start-up.
  const { request: start } = process.getBuiltinModule(url.protocol === 'https:' ? 'node:https' : 'node:http');
  return new Promise((resolve, reject) => {
    const method = body === undefined ? 'GET' : 'POST';
    const request = start(url, { method, headers, agent, signal, timeout: SILENCE_MS }, resolve);
    request.on('timeout', () => request.destroy(new Error('nothing came for 15 minutes')));
    request.on('error', (cause: NodeJS.ErrnoException) => {
      const route = agent ? ` through the proxy ${findProxy(url, env)?.host}` : '';
      reject(new UnreachableError(`${cause.message || cause.code}${route}`, { cause }));
    });
    request.end(body);
  });
}

async function readRefusal(response: IncomingMessage): Promise<RefusalError> {
  const { statusCode, headers } = response;
  const text = takeStart(await readBody(response), MAX_ERROR_LENGTH);
  const milliseconds = Number.parseFloat(String(headers['retry-after-ms']));
  const retryAfter = milliseconds >= 0 ? String(milliseconds / 1000) : headers['retry-after'];
  return new RefusalError(
    headers.location ? `Moved to ${headers.location}` : (parseJson(text) ?? text),
    statusCode,
    retryAfter,
  );
}

/** Throws unless the request succeeds. */
export async function callEndpoint(
  { entry, baseUrl, key, env }: Endpoint,
  path: string,
  payload: object | undefined,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  const headers = {
    'user-agent': 'lathe',
    ...(payload && { 'content-type': 'application/json' }),
    ...(key &&
      (entry.wire === 'anthropic'
        ? { 'x-api-key': key, 'anthropic-version': '2023-06-01' }
        : { authorization: `Bearer ${key}` })),
  };
  const response = await sendRequest(
    baseUrl + path,
    { headers, body: payload && toJson(payload), signal },
    env,
  );
  if ((response.statusCode ?? 0) >= 300) throw await readRefusal(response);
  return response;
}
