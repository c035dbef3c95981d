/** Assembles a reply from its stream. The SDK's own helper is not used, because it repairs cut-off JSON. */
import type Anthropic from '@anthropic-ai/sdk';
import type { AssistantMessage, ReplyBlock, StopReason, Usage } from '../../../shared/transcript.ts';
import type { ReplyObserver } from '../../contracts/provider.ts';
import { parseArguments } from '../call-arguments.ts';

const STOP_REASONS: Partial<Record<Anthropic.StopReason, StopReason>> = {
  tool_use: 'calls',
  max_tokens: 'length',
  pause_turn: 'paused',
  refusal: 'refusal',
  model_context_window_exceeded: 'overflow',
};

interface Part {
  block: Anthropic.ContentBlock;
  json: string;
}

export interface ReplyDraft {
  parts: Part[];
  usage: Usage;
  /** Unset until the stream says why it ended. */
  stop?: StopReason;
}

export function startDraft(): ReplyDraft {
  return { parts: [], usage: { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 } };
}

function addUsage(usage: Usage, latest: Partial<Anthropic.MessageDeltaUsage> = {}): void {
  usage.inputTokens = latest.input_tokens ?? usage.inputTokens;
  usage.outputTokens = latest.output_tokens ?? usage.outputTokens;
  usage.cacheReadTokens = latest.cache_read_input_tokens ?? usage.cacheReadTokens;
  usage.cacheWriteTokens = latest.cache_creation_input_tokens ?? usage.cacheWriteTokens;
}

function addDelta(part: Part, delta: Anthropic.RawContentBlockDelta, observer: ReplyObserver): void {
  const { block } = part;
  if (delta.type === 'input_json_delta') {
    part.json += delta.partial_json;
  } else if (delta.type === 'text_delta' && block.type === 'text') {
    block.text += delta.text;
    observer.delta('text', delta.text);
  } else if (delta.type === 'citations_delta' && block.type === 'text') {
    block.citations = [...(block.citations ?? []), delta.citation];
  } else if (delta.type === 'thinking_delta' && block.type === 'thinking') {
    block.thinking += delta.thinking;
    observer.delta('thinking', delta.thinking);
  } else if (delta.type === 'signature_delta' && block.type === 'thinking') {
    block.signature = delta.signature;
  }
}

export function addEvent(
  draft: ReplyDraft,
  event: Anthropic.RawMessageStreamEvent,
  observer: ReplyObserver,
): void {
  if (event.type === 'message_start') {
    addUsage(draft.usage, event.message.usage);
  } else if (event.type === 'content_block_start') {
    draft.parts[event.index] = { block: event.content_block, json: '' };
  } else if (event.type === 'content_block_delta') {
    const part = draft.parts[event.index];
    if (part) addDelta(part, event.delta, observer);
  } else if (event.type === 'message_delta') {
    addUsage(draft.usage, event.usage);
    if (event.delta.stop_reason) draft.stop = STOP_REASONS[event.delta.stop_reason] ?? 'end';
  }
}

function finishPart({ block, json }: Part, wasCutOff: boolean): ReplyBlock[] {
  if (block.type === 'text') return block.text ? [{ type: 'text', text: block.text }] : [];
  if (block.type === 'thinking') return block.thinking ? [{ type: 'thinking', text: block.thinking }] : [];
  if (block.type !== 'tool_use' && block.type !== 'server_tool_use') return [];
  // Some gateways send the arguments whole, with the start of the block.
  const parsed = parseArguments(json || (wasCutOff ? '' : JSON.stringify(block.input ?? {})), wasCutOff);
  block.input = parsed.input;
  return block.type === 'tool_use' ? [{ type: 'call', id: block.id, name: block.name, ...parsed }] : [];
}

/** The API refuses blank text and unsigned thinking, and a reply that is nothing but thinking. */
function keepReplayable(blocks: Anthropic.ContentBlock[]): Anthropic.ContentBlock[] | undefined {
  const kept = blocks.filter((block) =>
    block.type === 'text' ? block.text.trim() : block.type !== 'thinking' || block.signature,
  );
  while (kept.at(-1)?.type.endsWith('thinking')) kept.pop();
  return kept.length > 0 ? kept : undefined;
}

export function finishDraft({ parts, usage }: ReplyDraft, stop: StopReason, model: string): AssistantMessage {
  const wasCutOff = stop === 'length' || stop === 'overflow';
  const blocks = parts.flatMap((part) => finishPart(part, wasCutOff && part === parts.at(-1)));
  const message = { role: 'assistant' as const, provider: 'anthropic', model, stop, usage };
  // Of a reply that did not finish only the words are kept: its calls never run.
  if (stop === 'aborted' || stop === 'error' || stop === 'refusal') {
    return { ...message, blocks: blocks.filter((block) => block.type !== 'call') };
  }
  return { ...message, blocks, native: keepReplayable(parts.map((part) => part.block)) };
}
