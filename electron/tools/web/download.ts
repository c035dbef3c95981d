/** One GET, within limits of size and time. */
import type { LookupAddress } from 'node:dns';
import http, { type Agent, type IncomingMessage } from 'node:http';
import https from 'node:https';
import type { LookupFunction } from 'node:net';
import { pipeline, type Readable } from 'node:stream';
import zlib from 'node:zlib';
import { describeError, errorCode, LatheError } from '../../../shared/errors.ts';

const MAX_BYTES = 10 * 1024 * 1024;
const DECODERS = new Map([
  ['gzip', zlib.createUnzip],
  ['deflate', zlib.createUnzip],
  ['br', zlib.createBrotliDecompress],
]);
const HEADERS = {
  'user-agent': 'Mozilla/5.0 (compatible; Lathe)',
  accept: 'text/markdown, text/html;q=0.9, */*;q=0.8',
  'accept-encoding': 'gzip, br',
};

export interface Route {
  /** A proxy's. */
  agent?: Agent;
  /** The only addresses to connect to, so that a second lookup cannot lead elsewhere. */
  addresses?: LookupAddress[];
}

export interface Download {
  status: number;
  contentType: string;
  /** Where it redirects to. The body is then not read. */
  location?: string;
  body: Buffer;
}

function pin(addresses: LookupAddress[]): LookupFunction {
  const [first] = addresses;
  return (_name, { all }, answer) =>
    setImmediate(() => (all ? answer(null, addresses) : answer(null, first?.address ?? '', first?.family)));
}

/** The limit is on what it unpacks to. */
async function readBody(response: IncomingMessage): Promise<Buffer> {
  const tooLarge = new LatheError('It is over the limit of 10 MB.');
  if (Number(response.headers['content-length']) > MAX_BYTES) throw tooLarge;
  const decoder = DECODERS.get(response.headers['content-encoding']?.toLowerCase() ?? '');
  const source: Readable = decoder ? pipeline(response, decoder(), () => {}) : response;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of source as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_BYTES) throw tooLarge;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export async function download(
  url: URL,
  { agent, addresses }: Route,
  seconds: number,
  cancelled: AbortSignal,
): Promise<Download> {
  const late = AbortSignal.timeout(seconds * 1000);
  const request = (url.protocol === 'https:' ? https : http).get(url, {
    headers: HEADERS,
    // Never a pooled connection, which was made to an address judged for another call.
    agent: agent ?? false,
    lookup: addresses && pin(addresses),
    signal: AbortSignal.any([cancelled, late]),
  });
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request.on('response', resolve).on('error', reject);
    });
    const { statusCode: status = 0, headers } = response;
    const location = [301, 302, 303, 307, 308].includes(status) ? headers.location : undefined;
    const body = location ? Buffer.alloc(0) : await readBody(response);
    return { status, contentType: headers['content-type'] ?? '', location, body };
  } catch (cause) {
    const reason = late.aborted ? `It took over ${seconds} s.` : describeError(cause) || errorCode(cause);
    throw new LatheError(`${url.href} could not be fetched. ${reason}`, { cause });
  } finally {
    request.destroy();
  }
}
