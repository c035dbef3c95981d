/** Token counts without a tokenizer. They stand in only for what a provider has not counted yet. */
import { addAttachedText, userTextOf, type Message } from '../../shared/transcript.ts';
import type { ModelRequest } from '../contracts/provider.ts';

/** Code and prose take 3 to 5 bytes a token, and so does a Chinese character. */
export const BYTES_PER_TOKEN = 3.6;
const TOKENS_PER_MESSAGE = 4;
const TOKENS_PER_ATTACHMENT = 1500;

const estimates = new WeakMap<object, number>();

export function estimateText(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

function remember(key: object, estimate: () => number): number {
  const tokens = estimates.get(key) ?? estimate();
  estimates.set(key, tokens);
  return tokens;
}

function wordsOf(message: Message): string {
  if (message.role === 'tool') return message.text;
  if (message.role !== 'assistant') return userTextOf(message) ?? '';
  return message.blocks
    .map((block) => (block.type === 'call' ? block.name + JSON.stringify(block.input) : block.text))
    .join('');
}

export function estimateMessages(messages: readonly Message[]): number {
  const estimate = (message: Message): number => {
    const attachments = ('attachments' in message && message.attachments) || [];
    const words = addAttachedText(wordsOf(message), attachments);
    return TOKENS_PER_MESSAGE + estimateText(words) + attachments.length * TOKENS_PER_ATTACHMENT;
  };
  return messages.reduce((sum, message) => sum + remember(message, () => estimate(message)), 0);
}

export function estimateRequest({
  system,
  tools,
  history,
}: Pick<ModelRequest, 'system' | 'tools' | 'history'>): number {
  return (
    estimateText(system) +
    remember(tools, () => estimateText(JSON.stringify(tools))) +
    estimateMessages(history)
  );
}
