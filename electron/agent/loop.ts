/** The agent loop. It knows nothing of files, storage or screens. */
import type { TurnOutcome } from '../../shared/protocol/sessions.ts';
import { plural } from '../../shared/text.ts';
import {
  callsOf,
  type AssistantMessage,
  type Message,
  type NoticeMessage,
  type ToolCall,
} from '../../shared/transcript.ts';
import type { ModelReply } from '../contracts/provider.ts';

/** A model that keeps stumbling would otherwise loop until the step limit. */
const MAX_STUMBLES = 3;

/** A reply that went wrong in a way that the model can put right once it is told. */
interface Stumble {
  text: string;
  forModel: string;
  givingUp: string;
}

const CUT_OFF: Stumble = {
  text: 'The reply hit the output limit; asking for the rest.',
  forModel: 'Your reply hit the output limit. Go on from where it stopped.',
  givingUp: `The model hit its output limit ${MAX_STUMBLES} times in a row. Ask for a smaller piece of the work.`,
};
const LOST_CALL: Stumble = {
  text: 'The model wrote a tool call that could not be read; asking again.',
  forModel:
    'Your tool call could not be read, so nothing was done. Call one of your tools by its exact name, with valid JSON arguments.',
  givingUp: `The model wrote no readable tool call in ${MAX_STUMBLES} tries. Choose a more capable model.`,
};

function findStumble({ stop }: AssistantMessage, calls: readonly ToolCall[]): Stumble | undefined {
  if (stop === 'length' || stop === 'overflow') return CUT_OFF;
  return stop === 'calls' && calls.length === 0 ? LOST_CALL : undefined;
}

export interface LoopHooks {
  maxSteps: number;
  signal: AbortSignal;
  /** Appends the messages that the user has typed since it was last called. */
  steer(this: void): Promise<void>;
  hasSteering(this: void): boolean;
  /** Why no further request may be made, if none may. */
  findSpentBudget(this: void): string | undefined;
  /** Asks the model, given all that has been appended. */
  reply(this: void): Promise<ModelReply>;
  /** Appends a result for every call. `blocked`: one needed an approval that nobody can give. */
  runCalls(this: void, calls: ToolCall[]): Promise<{ blocked: boolean }>;
  append(this: void, message: Message): void;
}

export async function runLoop(hooks: LoopHooks): Promise<TurnOutcome> {
  const { maxSteps, signal, append } = hooks;
  function end(outcome: TurnOutcome, level: NoticeMessage['level'], text: string): TurnOutcome {
    append({ role: 'notice', level, text });
    return outcome;
  }

  let stumbles = 0;
  for (let step = 0; step < maxSteps; step++) {
    await hooks.steer();
    if (signal.aborted) return 'stopped';
    const spent = hooks.findSpentBudget();
    if (spent) return end('limit', 'warning', spent);
    const { message, failure } = await hooks.reply();
    if (message.blocks.length > 0 || message.native) append(message);
    if (failure) return end('error', 'error', failure);

    const calls = callsOf(message);
    const { blocked } = await hooks.runCalls(calls);
    if (signal.aborted) return 'stopped';
    if (blocked) return 'blocked';
    if (message.stop === 'refusal')
      return end('error', 'error', 'The model declined to go on with this request.');

    const stumble = findStumble(message, calls);
    stumbles = stumble ? stumbles + 1 : 0;
    if (stumble && stumbles === MAX_STUMBLES) return end('error', 'error', stumble.givingUp);
    if (calls.length > 0 || message.stop === 'paused' || hooks.hasSteering()) continue;
    if (!stumble)
      return message.blocks.length > 0 ? 'done' : end('done', 'info', 'The model had nothing to add.');
    append({ role: 'notice', level: 'info', text: stumble.text, forModel: stumble.forModel });
  }
  return end(
    'limit',
    'warning',
    `Paused after ${plural(maxSteps, 'step')} (maxIterationsPerTurn). Send a message to go on.`,
  );
}
