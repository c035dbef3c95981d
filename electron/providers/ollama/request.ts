import type { ModelRequest } from '../../contracts/provider.ts';
import type { Quirks } from '../catalog.ts';
import { toChatTurns, toFunctionTools, type ChatTurn } from '../chat-turns.ts';

function toMessage(turn: ChatTurn, { readAttachment }: ModelRequest): object {
  const message = { role: turn.role, content: turn.text };
  if (turn.role === 'tool') return { ...message, tool_name: turn.name, tool_call_id: turn.callId };
  if (turn.role === 'user') {
    const images = turn.attachments.map(({ hash }) => readAttachment(hash).toString('base64'));
    return images.length > 0 ? { ...message, images } : message;
  }
  const calls = turn.calls.map(({ id, name, input }) => ({ id, function: { name, arguments: input } }));
  return calls.length > 0 ? { ...message, tool_calls: calls } : message;
}

export function buildRequest(request: ModelRequest, quirks: Quirks): object {
  const { model, profile, system, tools, history } = request;
  return {
    model,
    stream: true,
    options: { num_ctx: profile.contextTokens, num_predict: profile.outputTokens },
    ...quirks.body,
    ...toFunctionTools(tools, quirks),
    messages: [
      { role: 'system', content: system },
      ...toChatTurns(history, quirks).map((turn) => toMessage(turn, request)),
    ],
  };
}
