/** The part of a transcript that the model is sent: what follows the latest summary. */
import { takeEnd, takeStart } from '../../shared/text.ts';
import {
  addAttachedText,
  type Compaction,
  type Message,
  type NoticeMessage,
  type TranscriptEntry,
} from '../../shared/transcript.ts';
import { countPromptTokens, countTokens } from '../../shared/usage.ts';
import { estimateMessages, estimateRequest } from '../providers/tokens.ts';
import type { MessageTable } from '../store/messages.ts';
import type { Preamble } from '../store/sessions.ts';
import { arrangeHistory } from './history.ts';

/** A provider's count below this share of the estimate is of a prompt that it cut, or partly had cached. */
const LEAST_SHARE_OF_ESTIMATE = 0.6;

/** Notices can be appended from outside a turn, as when the user undoes a change, so each call reads what is new. */
export interface Conversation {
  entries(): readonly TranscriptEntry[];
  summary(): string | undefined;
  history(): Message[];
  /** The size of the next request: the provider's latest count, and an estimate of what came after. */
  measure(preamble: Preamble): number;
}

export function shortenText(text: string, length: number): string {
  if (text.length <= length) return text;
  const gap = `\n[${text.length - length} characters cut here to fit the context window]\n`;
  return takeStart(text, Math.ceil(length * 0.6)) + gap + takeEnd(text, Math.floor(length * 0.4));
}

/** Signed thinking holds only while everything before it is unchanged, so it goes when anything does. */
function dropThinking(message: Message): Message {
  if (message.role !== 'assistant') return message;
  return {
    ...message,
    native: undefined,
    blocks: message.blocks.filter((block) => block.type !== 'thinking'),
  };
}

export function shortenMessage(message: Message, length: number): Message {
  if (message.role !== 'user' && message.role !== 'tool') return dropThinking(message);
  const text = shortenText(message.text, length);
  const attachments = message.attachments?.map((one) =>
    one.text && one.text.length > length
      ? { ...one, text: shortenText(one.text, length), isTextOnly: true }
      : one,
  );
  if (message.role === 'tool') return { ...message, text, attachments };
  return { ...message, text, attachments, context: message.context && shortenText(message.context, length) };
}

function dropAttachments(message: Message): Message {
  if (!('attachments' in message) || !message.attachments?.length) return dropThinking(message);
  return {
    ...message,
    text: addAttachedText(
      `${message.text}\n[The attachments were left out: the provider refused them.]`,
      message.attachments,
    ),
    attachments: undefined,
  };
}

function toSummaryNotice({ summary }: Compaction): NoticeMessage {
  const forModel = `The earlier part of this session was replaced by this summary. Read a file again before you edit it.\n\n${summary}`;
  return { role: 'notice', level: 'info', text: '', forModel };
}

export function openConversation(
  messages: Pick<MessageTable, 'findCompaction' | 'readSince'>,
  sessionId: string,
): Conversation {
  let entries: TranscriptEntry[] = [];
  let lastId = (messages.findCompaction(sessionId)?.keptFromId ?? 1) - 1;
  let summary: string | undefined;
  let opening: Message[] = [];
  /** The provider's counts up to this entry are of a history that has since changed. */
  let rewrittenAt = 0;

  function rewrite(id: number, change: (message: Message) => Message): void {
    entries = entries.map((entry) => ({ ...entry, message: change(entry.message) }));
    rewrittenAt = id;
  }

  function obey(id: number, { compaction, drops }: NoticeMessage): void {
    if (drops) rewrite(id, drops === 'attachments' ? dropAttachments : dropThinking);
    if (!compaction) return;
    entries = entries.filter((entry) => entry.id >= compaction.keptFromId);
    rewrite(id, (message) => shortenMessage(message, compaction.keptLength));
    summary = compaction.summary || undefined;
    opening = summary ? [toSummaryNotice(compaction)] : [];
  }

  function catchUp(): TranscriptEntry[] {
    for (const entry of messages.readSince(sessionId, lastId)) {
      if (entry.message.role === 'notice') obey(entry.id, entry.message);
      entries.push(entry);
      lastId = entry.id;
    }
    return entries;
  }

  function history(): Message[] {
    const said = catchUp().map((entry) => entry.message);
    return arrangeHistory([...opening, ...said]);
  }

  return {
    history,
    entries: catchUp,
    summary() {
      catchUp();
      return summary;
    },
    measure(preamble) {
      const estimate = estimateRequest({ ...preamble, history: history() });
      const index = entries.findLastIndex(
        ({ id, message }) =>
          id > rewrittenAt &&
          message.role === 'assistant' &&
          message.usage &&
          countPromptTokens(message.usage) > 0,
      );
      const counted = entries[index]?.message;
      if (counted?.role !== 'assistant' || !counted.usage) return estimate;
      const later = estimateMessages(entries.slice(index + 1).map((entry) => entry.message));
      return Math.max(countTokens(counted.usage) + later, Math.round(estimate * LEAST_SHARE_OF_ESTIMATE));
    },
  };
}
