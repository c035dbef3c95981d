import type Anthropic from '@anthropic-ai/sdk';
import { userTextOf, type AssistantMessage, type Message } from '../../../shared/transcript.ts';
import type { ModelRequest } from '../../contracts/provider.ts';

const MAX_OUTPUT_TOKENS = 32_000;
const CACHE = { type: 'ephemeral' } as const;

/** Models before 4.6 refuse adaptive thinking. */
const PREDATES_ADAPTIVE_THINKING = /^claude-(3|[a-z]+-4(-[0-5])?(-\d{8})?$)/;

type Block = Anthropic.ContentBlockParam;

function textBlocks(text: string | undefined): Block[] {
  return text?.trim() ? [{ type: 'text', text: text.toWellFormed() }] : [];
}

/** Its own replies go back exactly as they came. Thinking from anywhere else has no signature, and is left out. */
function assistantBlocks(message: AssistantMessage): Block[] {
  if (message.provider === 'anthropic' && Array.isArray(message.native)) return message.native as Block[];
  return message.blocks.flatMap((block): Block[] => {
    if (block.type === 'call')
      return [{ type: 'tool_use', id: block.id, name: block.name, input: block.input }];
    return block.type === 'text' ? textBlocks(block.text) : [];
  });
}

function toBlocks(message: Message): Block[] {
  if (message.role === 'assistant') return assistantBlocks(message);
  if (message.role !== 'tool') return textBlocks(userTextOf(message));
  const isError = message.status !== 'ok' && message.status !== 'planned';
  return [
    {
      type: 'tool_result',
      tool_use_id: message.callId,
      content: message.text || '(no output)',
      ...(isError && { is_error: true }),
    },
  ];
}

function toMessages(history: readonly Message[]): Anthropic.MessageParam[] {
  const messages: { role: 'user' | 'assistant'; content: Block[] }[] = [];
  for (const message of history) {
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    const blocks = toBlocks(message);
    const last = messages.at(-1);
    if (last?.role === role) last.content.push(...blocks);
    else if (blocks.length > 0) messages.push({ role, content: [...blocks] });
  }
  // Each request ends on a cache mark, so that the next one finds everything before it cached.
  const last = messages.at(-1);
  const block = last?.content.at(-1);
  if (last?.role === 'user' && (block?.type === 'text' || block?.type === 'tool_result')) {
    last.content.splice(-1, 1, { ...block, cache_control: CACHE });
  }
  return messages;
}

export function buildRequest({
  model,
  system,
  tools,
  history,
}: ModelRequest): Anthropic.MessageCreateParamsStreaming {
  return {
    model,
    max_tokens: MAX_OUTPUT_TOKENS,
    stream: true,
    ...(!PREDATES_ADAPTIVE_THINKING.test(model) && { thinking: { type: 'adaptive', display: 'summarized' } }),
    system: [{ type: 'text', text: system, cache_control: CACHE }],
    tools: tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      input_schema: { ...inputSchema, type: 'object' },
    })),
    messages: toMessages(history),
  };
}
