import { callsOf, type Message, type ToolCall, type ToolMessage } from '../../shared/transcript.ts';
import type { CallOutcome } from '../safety/gate/types.ts';
import type { Store } from '../store/store.ts';
import { storeAttached } from './attachments.ts';

export function toToolMessage(
  { call, status, text, row, changeId, shows, attachments }: CallOutcome,
  store: Store,
): ToolMessage {
  return {
    role: 'tool',
    callId: call.id,
    name: call.name,
    status,
    text,
    row,
    changeId,
    ...shows,
    attachments: storeAttached(store, attachments),
  };
}

function answerUnknown(call: ToolCall): ToolMessage {
  return {
    role: 'tool',
    callId: call.id,
    name: call.name,
    status: 'cancelled',
    text: 'Outcome unknown: Lathe stopped before this call was answered. It may or may not have taken effect, so check before repeating it.',
    row: { verb: call.name, subject: '', outcome: 'outcome unknown' },
  };
}

/** Results for the calls of the last reply that a crash left unanswered. */
export function answerOrphans(messages: readonly Message[]): ToolMessage[] {
  const index = messages.findLastIndex((message) => message.role === 'assistant');
  const reply = messages[index];
  if (reply?.role !== 'assistant') return [];
  const answered = new Set(messages.slice(index).map((message) => message.role === 'tool' && message.callId));
  return callsOf(reply)
    .filter((call) => !answered.has(call.id))
    .map(answerUnknown);
}

/**
 * A transcript in the order that every provider needs: each reply is followed at once by one result for each of
 * its calls, in the order of the calls. What was said while they ran comes after.
 */
export function arrangeHistory(messages: readonly Message[]): Message[] {
  const arranged: Message[] = [];
  let calls: ToolCall[] = [];
  let results: ToolMessage[] = [];
  let said: Message[] = [];

  function closeStep(): void {
    for (const call of calls) {
      const index = results.findIndex((result) => result.callId === call.id);
      arranged.push((index < 0 ? undefined : results.splice(index, 1)[0]) ?? answerUnknown(call));
    }
    arranged.push(...said);
  }

  for (const message of messages) {
    if (message.role === 'assistant') {
      closeStep();
      arranged.push(message);
      [calls, results, said] = [callsOf(message), [], []];
    } else if (message.role === 'tool') {
      results.push(message);
    } else if (message.role === 'user' || message.forModel) {
      said.push(message);
    }
  }
  closeStep();
  return arranged;
}
