/** Assembles a reply from chat completion chunks, in the spellings of all the servers that send them. */
import type { StopReason, Usage } from '../../../shared/transcript.ts';
import type { ReplyObserver } from '../../contracts/provider.ts';
import type { Quirks } from '../catalog.ts';
import { addWords, startChatDraft, type ChatDraft } from '../chat-draft.ts';
import { RefusalError } from '../http.ts';
import type { NativeFields } from './request.ts';

type Maybe<Value> = Value | null | undefined;

interface ContentPart {
  text?: string;
  thinking?: ContentPart[];
}

interface CallDelta {
  index?: Maybe<number>;
  id?: Maybe<string>;
  function?: { name?: Maybe<string>; arguments?: unknown };
  /** Gemini's thought signature. */
  extra_content?: object;
}

interface ReasoningDetail {
  type?: string;
  index?: number;
  text?: Maybe<string>;
  summary?: string;
}

interface Delta {
  content?: Maybe<string | ContentPart[]>;
  refusal?: Maybe<string>;
  reasoning?: Maybe<string>;
  reasoning_content?: Maybe<string>;
  reasoning_details?: Maybe<ReasoningDetail[]>;
  tool_calls?: Maybe<CallDelta[]>;
}

interface WireUsage {
  prompt_tokens?: number;
  completion_tokens?: number;
  prompt_tokens_details?: Maybe<{ cached_tokens?: Maybe<number>; cache_write_tokens?: Maybe<number> }>;
  cost?: unknown;
}

export interface Chunk {
  /** `message` is from a server that answered in one piece. */
  choices?: Maybe<{ delta?: Delta; message?: Delta; finish_reason?: Maybe<string>; error?: unknown }[]>;
  usage?: Maybe<WireUsage>;
  x_groq?: Maybe<{ usage?: Maybe<WireUsage>; error?: Maybe<string> }>;
  error?: unknown;
}

export interface CompletionDraft extends ChatDraft {
  calls: (ChatDraft['calls'][number] & { index?: Maybe<number>; extra?: object })[];
  details: ReasoningDetail[];
  hasReasoningContent?: boolean;
}

const STOP_REASONS: Record<string, StopReason> = {
  tool_calls: 'calls',
  length: 'length',
  model_length: 'overflow',
  content_filter: 'refusal',
};

export function startDraft(): CompletionDraft {
  return { ...startChatDraft(), details: [] };
}

function toUsage({
  prompt_tokens: prompt = 0,
  completion_tokens: outputTokens = 0,
  prompt_tokens_details: details,
  cost,
}: WireUsage): Usage {
  const [cacheReadTokens, cacheWriteTokens] = [details?.cached_tokens ?? 0, details?.cache_write_tokens ?? 0];
  const inputTokens = Math.max(0, prompt - cacheReadTokens - cacheWriteTokens);
  return {
    inputTokens,
    outputTokens,
    cacheReadTokens,
    cacheWriteTokens,
    cost: typeof cost === 'number' ? cost : undefined,
  };
}

/** Pieces of one call share an index. Some servers give every call the same index, or none, but a new id. */
function addCall(
  { calls }: CompletionDraft,
  { index, id, function: piece, extra_content: extra }: CallDelta,
): void {
  let call = calls.findLast((known) => (index ?? known.index) === known.index);
  const startsAnother = id
    ? Boolean(call?.id) && call?.id !== id
    : typeof index !== 'number' && Boolean(piece?.name);
  if (!call || startsAnother) calls.push((call = { index, name: '', json: '' }));
  call.id ||= id ?? undefined;
  call.name ||= piece?.name ?? '';
  call.extra ??= extra;
  const given = piece?.arguments ?? '';
  call.json += typeof given === 'string' ? given : JSON.stringify(given);
}

/** The pieces of one reasoning block must go back joined, with the signature that came last. */
function addDetail({ details }: CompletionDraft, detail: ReasoningDetail): void {
  const last = details.at(-1);
  const field = detail.type === 'reasoning.summary' ? 'summary' : 'text';
  if (
    !last ||
    last.type !== detail.type ||
    last.index !== detail.index ||
    detail.type === 'reasoning.encrypted'
  ) {
    details.push({ ...detail });
    return;
  }
  const given = Object.entries(detail).filter(([, value]) => value !== null && value !== '');
  Object.assign(last, Object.fromEntries(given), { [field]: (last[field] ?? '') + (detail[field] ?? '') });
}

function addDelta(draft: CompletionDraft, delta: Delta, observer: ReplyObserver): void {
  const { content } = delta;
  addWords(draft, 'thinking', delta.reasoning_content || delta.reasoning, observer);
  draft.hasReasoningContent ||= Boolean(delta.reasoning_content);
  for (const part of Array.isArray(content) ? content : [{ text: content ?? delta.refusal ?? '' }]) {
    for (const thought of part.thinking ?? []) addWords(draft, 'thinking', thought.text, observer);
    addWords(draft, 'text', part.text, observer);
  }
  for (const detail of delta.reasoning_details ?? []) addDetail(draft, detail);
  for (const call of delta.tool_calls ?? []) addCall(draft, call);
}

export function addChunk(draft: CompletionDraft, chunk: Chunk, observer: ReplyObserver): void {
  const { delta, message, finish_reason: reason, error: choiceError } = chunk.choices?.[0] ?? {};
  const usage = chunk.usage ?? chunk.x_groq?.usage;
  if (usage) draft.usage = toUsage(usage);
  addDelta(draft, delta ?? message ?? {}, observer);
  const error = chunk.error ?? choiceError ?? chunk.x_groq?.error;
  if (error || reason === 'error')
    throw new RefusalError({ error: error || 'The model failed while it was answering' });
  if (reason) draft.stop = STOP_REASONS[reason] ?? 'end';
}

export function collectNative(draft: CompletionDraft, { reasoningField }: Quirks): NativeFields | undefined {
  const reasoning = {
    reasoning_details: draft.details.length > 0 ? draft.details : undefined,
    reasoning_content: draft.hasReasoningContent ? draft.thinking : undefined,
  };
  const message =
    reasoningField && reasoning[reasoningField] ? { [reasoningField]: reasoning[reasoningField] } : undefined;
  const calls = draft.calls.map(({ extra }) => (extra ? { extra_content: extra } : null));
  return message || calls.some(Boolean) ? { message, calls } : undefined;
}
