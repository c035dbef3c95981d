/** Turns whatever went wrong with a request into words for the user, and a verdict on trying again. */
import { describeError, LatheError } from '../../shared/errors.ts';
import { abbreviate } from '../../shared/text.ts';
import type { Obstacle } from '../contracts/provider.ts';
import { RefusalError, UnreachableError, type Endpoint } from './http.ts';

export interface Failure {
  /** A few words, such as "Rate limited". */
  title: string;
  /** The provider's own words, and what the user can do. */
  detail: string;
  retryable: boolean;
  retryAfterMs?: number;
  obstacle?: Obstacle;
}

const OVERFLOW =
  /prompt is too long|context[ _](length|window|size|limit)|too many tokens|reduce the length|request too large for|too large for model/i;
const STATED_LIMITS = [
  /> (\d+) maximum/,
  /limit (?:is |of )?(\d+)/i,
  /context (?:length|size|window) (?:is |of |\()(\d+)/i,
  /(\d+) maximum context/,
];
const REFUSED_ATTACHMENT = /image|vision|multimodal|\bpdf\b|must be a string|too[ _]large/i;
const UNKNOWN_MODEL =
  /model.*(not[ _]found|not exist|decommissioned)|(invalid|unknown|not a valid|no such) model|not_found_error.*model/i;

function fieldOf(value: unknown, name: string): unknown {
  return typeof value === 'object' && value !== null ? Reflect.get(value, name) : undefined;
}

/** Providers put their message in `error.message`, `error`, `message` or `detail`. */
function readMessage(payload: unknown): string {
  if (typeof payload === 'string') return payload;
  const inner = fieldOf(payload, 'error') ?? fieldOf(payload, 'message') ?? fieldOf(payload, 'detail');
  // OpenRouter's own message says only that the provider behind it failed.
  const upstream = fieldOf(fieldOf(payload, 'metadata'), 'raw');
  const message = inner === undefined ? (JSON.stringify(payload) ?? '') : readMessage(inner);
  return typeof upstream === 'string' ? `${message}: ${upstream}` : message;
}

function readRetryAfter(value?: string): number | undefined {
  if (!value) return undefined;
  const delay = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000;
  return Number.isNaN(delay) ? undefined : Math.max(0, delay);
}

function findObstacle(
  status: number | undefined,
  text: string,
  hasAttachments: boolean,
): Obstacle | undefined {
  if (OVERFLOW.test(text)) {
    const limit = STATED_LIMITS.map(
      (pattern) => pattern.exec(text.replace(/(?<=\d),(?=\d{3})/g, ''))?.[1],
    ).find(Boolean);
    // A limit on tokens a minute counts the cap on the reply too, and says by how much it was passed.
    const requested = /Requested (\d+)/.exec(text)?.[1];
    const excessTokens = limit && requested ? Number(requested) - Number(limit) : undefined;
    return { kind: 'overflow', limitTokens: limit ? Number(limit) : undefined, excessTokens };
  }
  if (hasAttachments && status !== 429 && (status === 413 || REFUSED_ATTACHMENT.test(text)))
    return { kind: 'attachments' };
  if (status === 413) return { kind: 'overflow' };
  return status === 400 && /signature|thinking.{0,40}block/i.test(text) ? { kind: 'thinking' } : undefined;
}

/** The refusals that no second try would get past, as a title and advice. */
function findLastingCause(
  status: number | undefined,
  text: string,
  { entry, keyVariable, baseUrl, key }: Endpoint,
): [string, string] | undefined {
  const { title, name, wire } = entry;
  if (status === 401 || /(invalid|wrong)[ _]api[ _]key/i.test(text))
    return [
      key ? `${title} refused the API key` : `${title} needs an API key`,
      `Check ${keyVariable}, or run \`lathe setup\`.`,
    ];
  if (status === 402 || /insufficient_quota|credit balance/.test(text))
    return [`The ${title} account is out of credit`, 'Add some, or switch provider.'];
  if (UNKNOWN_MODEL.test(text) || (status === 404 && /model|endpoints/i.test(text))) {
    const advice = wire === 'ollama' ? 'Get it with `ollama pull`, or choose another' : 'Choose another';
    return [`${title} does not know this model`, `${advice}: \`lathe models ${name}\` lists them.`];
  }
  if (/not support (tools|function)|tool.{0,20}not (supported|enabled)/i.test(text))
    return ['This model cannot call tools', `Choose one that can: \`lathe models ${name} --details\`.`];
  return status === 404
    ? [`${title} does not know this model or address`, `Check the model, and that ${baseUrl} is right.`]
    : undefined;
}

function findPassingCause(status: number | undefined, text: string, title: string): string | undefined {
  if (status === 429 || /rate[ _]limit/i.test(text)) return `${title}'s rate limit was reached`;
  if (status === 529 || status === 503 || status === 498 || /overloaded/i.test(text))
    return `${title} is overloaded`;
  if (text.includes('tool_use_failed')) return 'The model wrote a tool call that could not be read';
  return status === undefined || status >= 500 || status === 408 || status === 409
    ? `${title} had an error`
    : undefined;
}

function classifyRefusal(error: RefusalError, endpoint: Endpoint, hasAttachments: boolean): Failure {
  const { title } = endpoint.entry;
  // An error inside a stream carries the status that it would have had.
  const code = fieldOf(fieldOf(error.payload, 'error'), 'code');
  const status = error.status ?? (typeof code === 'number' ? code : undefined);
  const text = JSON.stringify(error.payload) ?? '';
  const message = endpoint.key
    ? readMessage(error.payload).replaceAll(endpoint.key, '[key]')
    : readMessage(error.payload);
  const said = message.trim() ? `It said: "${abbreviate(message, 400)}".` : 'It gave no reason.';

  const obstacle = findObstacle(status, text, hasAttachments);
  const refused = `${title} refused the request${status ? ` (${status})` : ''}`;
  if (obstacle)
    return {
      title: obstacle.kind === 'overflow' ? `The request is too long for ${title}` : refused,
      detail: said,
      retryable: false,
      obstacle,
    };
  const lasting = findLastingCause(status, text, endpoint);
  if (lasting) return { title: lasting[0], detail: `${said} ${lasting[1]}`, retryable: false };
  const passing = findPassingCause(status, text, title);
  return {
    title: passing ?? refused,
    detail: said,
    retryable: passing !== undefined,
    retryAfterMs: passing ? readRetryAfter(error.retryAfter) : undefined,
  };
}

export function classifyFailure(error: unknown, endpoint: Endpoint, hasAttachments = false): Failure {
  if (error instanceof RefusalError) return classifyRefusal(error, endpoint, hasAttachments);
  if (error instanceof LatheError)
    return { title: 'The request could not be made', detail: error.message, retryable: false };
  if (error instanceof UnreachableError) {
    const advice =
      endpoint.entry.wire === 'ollama'
        ? 'Start it with `ollama serve`, or check OLLAMA_HOST.'
        : 'Check the network and the address.';
    return {
      title: `Cannot reach ${endpoint.baseUrl.replace(/\/\/[^/]*@/, '//')}`,
      detail: `${advice} (${error.message})`,
      retryable: !/certificate/.test(error.message),
    };
  }
  const detail = `The text so far is kept; send a message to go on. (${describeError(error)})`;
  return { title: 'The connection dropped before the reply was complete', detail, retryable: true };
}
