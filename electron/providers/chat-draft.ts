/** A reply in the making, for the formats in which it is one thought, one text and a list of calls. */
import { randomBytes } from 'node:crypto';
import type { AssistantMessage, ReplyBlock, StopReason, Usage } from '../../shared/transcript.ts';
import type { ReplyObserver } from '../contracts/provider.ts';
import { parseArguments } from './call-arguments.ts';

export interface ChatDraft {
  thinking: string;
  text: string;
  calls: { id?: string; name: string; json: string }[];
  usage?: Usage;
  /** Unset until the stream says why it ended. */
  stop?: StopReason;
}

export function startChatDraft(): ChatDraft {
  return { thinking: '', text: '', calls: [] };
}

export function addWords(
  draft: ChatDraft,
  kind: 'text' | 'thinking',
  words: string | null | undefined,
  observer: ReplyObserver,
): void {
  if (!words) return;
  draft[kind] += words;
  observer.delta(kind, words);
}

export function finishChatDraft(
  draft: ChatDraft,
  given: StopReason,
  author: { provider: string; model: string },
): AssistantMessage {
  const { thinking, text, usage } = draft;
  // Of a reply that did not finish only the words are kept: its calls never run.
  const calls = given === 'aborted' || given === 'error' || given === 'refusal' ? [] : draft.calls;
  const blocks: ReplyBlock[] = [
    ...(thinking.trim() ? [{ type: 'thinking' as const, text: thinking }] : []),
    ...(text.trim() ? [{ type: 'text' as const, text }] : []),
    ...calls.map((call): ReplyBlock => ({
      type: 'call',
      id: call.id || `call_${randomBytes(9).toString('hex')}`,
      name: call.name,
      ...parseArguments(call.json, given === 'length' && call === calls.at(-1)),
    })),
  ];
  // Many servers say "stop" after calls too.
  return {
    role: 'assistant',
    blocks,
    stop: given === 'end' && calls.length > 0 ? 'calls' : given,
    usage,
    ...author,
  };
}
