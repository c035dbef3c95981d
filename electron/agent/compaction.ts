/** Replaces the older part of a conversation by a summary. It works however far past the window the history is. */
import { readFile } from 'node:fs/promises';
import { takeStart } from '../../shared/text.ts';
import { textOf, type Compaction, type Message, type TranscriptEntry } from '../../shared/transcript.ts';
import { installPath } from '../config/install.ts';
import type { ModelReply } from '../contracts/provider.ts';
import { BYTES_PER_TOKEN, estimateMessages, estimateText } from '../providers/tokens.ts';
import { shortenMessage, shortenText, type Conversation } from './conversation.ts';

const MAX_KEPT_STEPS = 4;
/** Shares of the room: for the steps kept whole, for the last step alone, and for the summary. */
const KEPT_SHARE = 0.3;
const LAST_STEP_SHARE = 0.65;
const SUMMARY_SHARE = 0.15;
const MAX_SUMMARY_TOKENS = 3000;
const UNCUT = Number.MAX_SAFE_INTEGER;
const MIN_KEPT_LENGTH = 200;
/** Of tool output and arguments, the summariser reads this much each. */
const EXCERPT_LENGTH = 2000;
const MIN_PIECE_TOKENS = 250;

export interface CompactionJob {
  conversation: Conversation;
  /** The tokens that the history may take. */
  room: number;
  /** The tokens that one request for a summary may take. */
  pieceTokens: number;
  /** What the user wants the summary to keep. */
  focus?: string;
  ask(this: void, system: string, text: string): Promise<ModelReply>;
}

export type CompactionResult =
  | { kind: 'compacted'; compaction: Compaction; summarised: number }
  | { kind: 'nothing' }
  | { kind: 'failed'; reason: string };

/** The places where a history can be cut without parting a call from its result. */
function findCuts(messages: readonly Message[]): number[] {
  const cuts: number[] = [];
  let isInsideStep = false;
  for (const [index, { role }] of [...messages.entries()].reverse()) {
    if (role === 'assistant' || (role === 'user' && !isInsideStep)) cuts.push(index);
    if (role === 'assistant' || role === 'tool') isInsideStep = role === 'tool';
  }
  return cuts.reverse();
}

function chooseTail(messages: readonly Message[], room: number): { start: number; keptLength: number } {
  const measure = (start: number, length: number): number =>
    estimateMessages(messages.slice(start).map((message) => shortenMessage(message, length)));
  const cuts = findCuts(messages);
  const start = cuts
    .slice(1)
    .slice(-MAX_KEPT_STEPS)
    .find((cut) => measure(cut, UNCUT) <= room * KEPT_SHARE);
  if (start !== undefined) return { start, keptLength: UNCUT };

  const [last = 0, allowed] = [cuts.at(-1), room * LAST_STEP_SHARE];
  if (measure(last, UNCUT) <= allowed) return { start: last, keptLength: UNCUT };
  for (
    let length = Math.floor(allowed * BYTES_PER_TOKEN);
    length >= MIN_KEPT_LENGTH;
    length = Math.floor(length * 0.7)
  ) {
    if (measure(last, length) <= allowed) return { start: last, keptLength: length };
  }
  return { start: messages.length, keptLength: UNCUT };
}

function renderMessage(message: Message): string[] {
  const excerpt = (text: string): string => shortenText(text, EXCERPT_LENGTH);
  if (message.role === 'user')
    return [`User: ${message.text}`, ...(message.context ? [excerpt(message.context)] : [])];
  if (message.role === 'tool')
    return [`Result of ${message.name} (${message.status}): ${excerpt(message.text)}`];
  if (message.role === 'notice') return message.forModel ? [`Lathe: ${excerpt(message.forModel)}`] : [];
  return message.blocks.flatMap((block) => {
    if (block.type === 'call') return `Agent calls ${block.name}: ${excerpt(JSON.stringify(block.input))}`;
    return block.type === 'text' ? `Agent: ${block.text}` : [];
  });
}

function takePiece(text: string, tokens: number): string {
  const piece = takeStart(text, Math.floor(tokens * BYTES_PER_TOKEN));
  return takeStart(piece, Math.floor(piece.length * Math.min(1, tokens / estimateText(piece))));
}

/** Reads the transcript a piece at a time, carrying the summary along. A piece that is refused is halved. */
async function summarise(
  transcript: string,
  job: CompactionJob,
): Promise<{ summary: string } | { reason: string }> {
  const system = await readFile(installPath('resources', 'prompts', 'compaction.md'), 'utf8');
  const summaryTokens = Math.min(MAX_SUMMARY_TOKENS, Math.max(MIN_PIECE_TOKENS, job.room * SUMMARY_SHARE));
  const wish = `Summarise this in at most ${Math.round(summaryTokens / 2)} words.${job.focus ? ` Above all keep: ${job.focus}` : ''}`;
  let { pieceTokens } = job;
  let summary = job.conversation.summary() ?? '';
  for (let rest = transcript; rest !== '';) {
    const piece = takePiece(rest, pieceTokens);
    const soFar = summary && `<summary-so-far>\n${summary}\n</summary-so-far>\n\n`;
    const { message, failure, obstacle } = await job.ask(
      system,
      `${soFar}<transcript>\n${piece}\n</transcript>\n\n${wish}`,
    );
    if (obstacle?.kind === 'overflow' && estimateText(piece) > MIN_PIECE_TOKENS) {
      pieceTokens = estimateText(piece) / 2;
      continue;
    }
    const text = textOf(message).trim();
    if (failure || !text || message.stop === 'aborted' || message.stop === 'refusal')
      return { reason: failure ?? 'The model gave no summary.' };
    summary = shortenText(text, Math.floor(summaryTokens * BYTES_PER_TOKEN * 1.25));
    rest = rest.slice(piece.length);
  }
  return { summary };
}

/** The request being worked on is quoted, since a summary could lose a word of it that matters. */
function quoteRequest(entries: readonly TranscriptEntry[], start: number, room: number): string {
  const index = entries.findLastIndex((entry) => entry.message.role === 'user');
  const request = entries[index]?.message;
  if (index >= start || request?.role !== 'user') return '';
  return `\n\nThe user's latest message:\n${shortenText(request.text, Math.min(EXCERPT_LENGTH * 2, Math.floor(room / 4)))}`;
}

export async function compactConversation(job: CompactionJob): Promise<CompactionResult> {
  const entries = [...job.conversation.entries()];
  const messages = entries.map((entry) => entry.message);
  const { start, keptLength } = chooseTail(messages, job.room);
  const transcript = messages.slice(0, start).flatMap(renderMessage).join('\n\n');
  if (transcript === '' && keptLength === UNCUT) return { kind: 'nothing' };

  const result = await summarise(transcript, job);
  if ('reason' in result) return { kind: 'failed', reason: result.reason };
  const summary = result.summary + quoteRequest(entries, start, job.room);
  const keptFromId = entries[start]?.id ?? (entries.at(-1)?.id ?? 0) + 1;
  const summarised = messages.slice(0, start).filter((message) => message.role !== 'notice').length;
  return { kind: 'compacted', compaction: { summary, keptFromId, keptLength }, summarised };
}
