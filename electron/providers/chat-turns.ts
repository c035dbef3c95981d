/** A history as the turns of a chat format: OpenAI's and Ollama's differ only in how they spell these. */
import {
  callsOf,
  textOf,
  userTextOf,
  type AssistantMessage,
  type Attachment,
  type Message,
  type ToolCall,
} from '../../shared/transcript.ts';
import type { ToolSchema } from '../contracts/provider.ts';
import type { Quirks } from './catalog.ts';

export type ChatTurn =
  | { role: 'user'; text: string; attachments: Attachment[] }
  | { role: 'assistant'; text: string; calls: ToolCall[]; source?: AssistantMessage }
  | { role: 'tool'; text: string; callId: string; name: string };

const joinTexts = (first: string, second: string): string => [first, second].filter(Boolean).join('\n\n');

/** Many chat templates insist that roles alternate, so neighbours of one role become one turn. */
function addTurn(turns: ChatTurn[], turn: ChatTurn, quirks: Quirks): void {
  const last = turns.at(-1);
  if (last?.role === 'user' && turn.role === 'user') {
    last.text = joinTexts(last.text, turn.text);
    last.attachments = [...last.attachments, ...turn.attachments];
  } else if (last?.role === 'assistant' && turn.role === 'assistant') {
    Object.assign(last, turn, { text: joinTexts(last.text, turn.text) });
  } else {
    if (last?.role === 'tool' && turn.role === 'user' && quirks.bridgesResults)
      turns.push({ role: 'assistant', text: 'I have the results.', calls: [] });
    turns.push(turn);
  }
}

function toTurn(message: Message): ChatTurn | undefined {
  if (message.role === 'tool')
    return { role: 'tool', text: message.text, callId: message.callId, name: message.name };
  if (message.role === 'assistant') {
    const [text, calls] = [textOf(message), callsOf(message)];
    return text.trim() || calls.length > 0 ? { role: 'assistant', text, calls, source: message } : undefined;
  }
  const text = userTextOf(message);
  return text
    ? { role: 'user', text, attachments: (message.role === 'user' && message.attachments) || [] }
    : undefined;
}

export function toChatTurns(history: readonly Message[], quirks: Quirks): ChatTurn[] {
  const turns: ChatTurn[] = [];
  // A tool message holds only text, so what the results attach follows them as the user's.
  let attachments: Attachment[] = [];
  for (const [index, message] of history.entries()) {
    const turn = toTurn(message);
    if (turn) addTurn(turns, turn, quirks);
    if (message.role === 'tool') attachments.push(...(message.attachments ?? []));
    if (attachments.length === 0 || history[index + 1]?.role === 'tool') continue;
    addTurn(turns, { role: 'user', text: 'Attached by the tool results above:', attachments }, quirks);
    attachments = [];
  }
  // Only Anthropic can pick up a reply that it paused.
  if (turns.at(-1)?.role === 'assistant') turns.push({ role: 'user', text: 'Go on.', attachments: [] });
  return turns;
}

export function toFunctionTools(tools: readonly ToolSchema[], quirks: Quirks): object {
  if (tools.length === 0) return {};
  const functions = tools.map(({ name, description, inputSchema }) => ({
    type: 'function',
    function: { name, description, parameters: inputSchema },
  }));
  return { tools: functions, ...quirks.bodyWithTools };
}
