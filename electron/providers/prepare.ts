/** Fits a provider-neutral request to a provider's quirks. The same history always gives the same result. */
import { createHash } from 'node:crypto';
import { plural } from '../../shared/text.ts';
import {
  addAttachedText,
  type AssistantMessage,
  type Message,
  type ToolMessage,
  type UserMessage,
} from '../../shared/transcript.ts';
import type { ModelRequest, ToolSchema } from '../contracts/provider.ts';
import type { Quirks } from './catalog.ts';

const MADE_ID_LENGTH = 9;

/** A model can invent any name, and a provider would then refuse the history for ever. */
function toWireName(name: string): string {
  return name.replace(/[^\w-]/g, '_').slice(0, 64) || 'unnamed';
}

/** Gives every call an id that the provider takes and no other call has, and its result the same one. */
function renameCalls(history: readonly Message[], pattern: RegExp): Message[] {
  const taken = new Set<string>();
  let awaited: string[] = [];
  function claim(given: string): string {
    let id = given;
    for (let round = 0; !pattern.test(id) || taken.has(id); round++) {
      const digest = createHash('sha256').update(`${taken.size} ${round} ${given}`).digest('base64');
      id = digest.replace(/\W/g, '').slice(0, MADE_ID_LENGTH);
    }
    taken.add(id);
    return id;
  }

  function renameReply(reply: AssistantMessage): AssistantMessage {
    let isChanged = false;
    awaited = [];
    const blocks = reply.blocks.map((block) => {
      if (block.type !== 'call') return block;
      const [id, name] = [claim(block.id), toWireName(block.name)];
      awaited.push(id);
      isChanged ||= id !== block.id || name !== block.name;
      return { ...block, id, name };
    });
    return isChanged ? { ...reply, blocks, native: undefined } : reply;
  }

  return history.map((message) => {
    if (message.role === 'assistant') return renameReply(message);
    if (message.role !== 'tool') return message;
    const text = message.text.trim() ? message.text : '(no output)';
    return { ...message, text, callId: awaited.shift() ?? message.callId, name: toWireName(message.name) };
  });
}

function dropUnreadable<Said extends UserMessage | ToolMessage>(
  message: Said,
  vision: boolean,
  quirks: Quirks,
): Said {
  const { attachments = [] } = message;
  const kept = attachments.filter(
    ({ mediaType, isTextOnly }) =>
      vision && !isTextOnly && (mediaType !== 'application/pdf' || quirks.takesPdf),
  );
  if (kept.length === attachments.length) return message;
  const dropped = attachments.filter((attachment) => !kept.includes(attachment));
  const lost = dropped.filter(({ text }) => !text).length;
  const note =
    lost > 0 ? `\n[${plural(lost, 'attachment')} left out: this model cannot read that kind.]` : '';
  return { ...message, text: addAttachedText(message.text + note, dropped), attachments: kept };
}

/** Arguments are still validated against the whole schema when a call is run. */
function keepKeywords(schema: unknown, keywords: readonly string[]): unknown {
  if (Array.isArray(schema)) return schema.map((inner) => keepKeywords(inner, keywords));
  if (typeof schema !== 'object' || schema === null) return schema;
  const kept = Object.entries(schema)
    .filter(([keyword]) => keywords.includes(keyword))
    .map(([keyword, value]: [string, object]): [string, unknown] => {
      if (keyword === 'items' || keyword === 'anyOf') return [keyword, keepKeywords(value, keywords)];
      if (keyword !== 'properties') return [keyword, value];
      return [
        keyword,
        Object.fromEntries(
          Object.entries(value).map(([name, inner]) => [name, keepKeywords(inner, keywords)]),
        ),
      ];
    });
  const isObject = 'type' in schema && schema.type === 'object';
  return { ...(isObject && { properties: {} }), ...Object.fromEntries(kept) };
}

function fitTools(tools: readonly ToolSchema[], { maxTools, schemaKeywords }: Quirks): readonly ToolSchema[] {
  const sent = tools.slice(0, maxTools);
  if (!schemaKeywords) return sent;
  return sent.map((tool) => ({
    ...tool,
    inputSchema: keepKeywords(tool.inputSchema, schemaKeywords) as ToolSchema['inputSchema'],
  }));
}

export function prepareRequest(
  request: ModelRequest,
  quirks: Quirks,
): { request: ModelRequest; warnings: string[] } {
  const { model, profile } = request;
  const warnings: string[] = [];
  const tools = fitTools(request.tools, quirks);
  if (tools.length < request.tools.length)
    warnings.push(
      `This provider takes ${tools.length} tools, so the last ${request.tools.length - tools.length} were left out of the request.`,
    );

  const readable = request.history.map((message) =>
    message.role === 'user' || message.role === 'tool'
      ? dropUnreadable(message, profile.vision, quirks)
      : message,
  );
  const firstNew = readable.findLastIndex((message) => message.role === 'assistant');
  const isLost = (message: Message, index: number): boolean =>
    index > firstNew &&
    message !== readable[index] &&
    'attachments' in message &&
    (message.attachments ?? []).some(
      ({ mediaType, text }) => !text && (!profile.vision || mediaType === 'application/pdf'),
    );
  if (request.history.some(isLost))
    warnings.push(
      `${model} cannot read ${profile.vision ? 'PDFs' : 'images or PDFs'}, so they were left out.`,
    );
  // An imported history can begin anywhere.
  if (readable[0]?.role === 'assistant')
    readable.unshift({ role: 'user', text: '(The session was already under way.)' });
  return { request: { ...request, tools, history: renameCalls(readable, quirks.callId) }, warnings };
}
