import type { Attachment } from '../../../shared/transcript.ts';
import type { ModelRequest } from '../../contracts/provider.ts';
import type { Quirks } from '../catalog.ts';
import { toChatTurns, toFunctionTools, type ChatTurn } from '../chat-turns.ts';
import { toJson } from '../http.ts';

/** The provider's own fields of a reply, and of each of its calls, which it wants back unchanged. */
export interface NativeFields {
  message?: object;
  calls?: (object | null)[];
}

function toPart({ mediaType, hash, name }: Attachment, request: ModelRequest): object {
  const url = `data:${mediaType};base64,${request.readAttachment(hash).toString('base64')}`;
  return mediaType === 'application/pdf'
    ? { type: 'file', file: { filename: name ?? 'document.pdf', file_data: url } }
    : { type: 'image_url', image_url: { url } };
}

function toMessage(turn: ChatTurn, request: ModelRequest, provider: string): object {
  const { role, text } = turn;
  if (turn.role === 'tool') return { role, tool_call_id: turn.callId, content: text };
  if (turn.role === 'user') {
    const parts = turn.attachments.map((attachment) => toPart(attachment, request));
    return { role, content: parts.length > 0 ? [{ type: 'text', text }, ...parts] : text };
  }
  const isOwn = turn.source?.provider === provider && turn.source.model === request.model;
  const native = isOwn ? (turn.source?.native as NativeFields | undefined) : undefined;
  const calls = turn.calls.map(({ id, name, input }, index) => ({
    id,
    type: 'function',
    function: { name, arguments: toJson(input) },
    ...native?.calls?.[index],
  }));
  return { role, content: text || null, ...(calls.length > 0 && { tool_calls: calls }), ...native?.message };
}

export function buildRequest(request: ModelRequest, quirks: Quirks, provider: string): object {
  const { model, profile, system, tools, history } = request;
  return {
    model,
    stream: true,
    [quirks.outputField]: profile.outputTokens,
    ...quirks.body,
    ...toFunctionTools(tools, quirks),
    messages: [
      { role: 'system', content: system },
      ...toChatTurns(history, quirks).map((turn) => toMessage(turn, request, provider)),
    ],
  };
}
