import type Anthropic from '@anthropic-ai/sdk';
import {
  userTextOf,
  type AssistantMessage,
  type Attachment,
  type Message,
} from '../../../shared/transcript.ts';
import type { ModelRequest } from '../../contracts/provider.ts';

const CACHE = { type: 'ephemeral' } as const;

/** Models before 4.6 refuse adaptive thinking. */
const PREDATES_ADAPTIVE_THINKING = /^claude-(3|[a-z]+-4(-[0-5])?(-\d{8})?$)/;

type Block = Anthropic.ContentBlockParam;

function textBlocks(text: string | undefined): Block[] {
  return text?.trim() ? [{ type: 'text', text }] : [];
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

function attachmentBlocks(
  attachments: Attachment[] = [],
  { readAttachment }: ModelRequest,
): (Anthropic.ImageBlockParam | Anthropic.DocumentBlockParam)[] {
  return attachments.map(({ mediaType, hash }) => {
    const source = { type: 'base64' as const, data: readAttachment(hash).toString('base64') };
    return mediaType === 'application/pdf'
      ? { type: 'document', source: { ...source, media_type: mediaType } }
      : { type: 'image', source: { ...source, media_type: mediaType } };
  });
}

function toBlocks(message: Message, request: ModelRequest): Block[] {
  if (message.role === 'assistant') return assistantBlocks(message);
  if (message.role === 'notice') return textBlocks(userTextOf(message));
  const attachments = attachmentBlocks(message.attachments, request);
  if (message.role === 'user') return [...attachments, ...textBlocks(userTextOf(message))];
  const isError = message.status !== 'ok' && message.status !== 'planned';
  return [
    {
      type: 'tool_result',
      tool_use_id: message.callId,
      content: attachments.length > 0 ? [{ type: 'text', text: message.text }, ...attachments] : message.text,
      ...(isError && { is_error: true }),
    },
  ];
}

function toMessages(request: ModelRequest): Anthropic.MessageParam[] {
  const messages: { role: 'user' | 'assistant'; content: Block[] }[] = [];
  for (const message of request.history) {
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    const blocks = toBlocks(message, request);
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

export function buildRequest(request: ModelRequest): Anthropic.MessageCreateParamsStreaming {
  const { model, profile, system, tools } = request;
  const isAdaptive = !PREDATES_ADAPTIVE_THINKING.test(model);
  return {
    model,
    max_tokens: profile.outputTokens ?? Math.floor(profile.contextTokens / 4),
    stream: true,
    ...(isAdaptive && profile.effort && { output_config: { effort: profile.effort } }),
    ...(isAdaptive && { thinking: { type: 'adaptive', display: 'summarized' } }),
    system: [{ type: 'text', text: system, cache_control: CACHE }],
    tools:
      tools.length === 0
        ? undefined
        : tools.map(({ name, description, inputSchema }) => ({
            name,
            description,
            input_schema: { ...inputSchema, type: 'object' },
          })),
    messages: toMessages(request),
  };
}
