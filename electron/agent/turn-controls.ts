/** What tools can ask of the turn that calls them, and the skills that the user invokes by name. */
import type { NoticeMessage } from '../../shared/transcript.ts';
import type { TurnControls } from '../contracts/tool.ts';
import type { Extensions } from '../extensions/extensions.ts';
import { runCalls } from '../safety/gate/gate.ts';
import type { Caller, CallOutcome, GateDependencies } from '../safety/gate/types.ts';

/** They change nothing, and a narrowed agent still has to find its tools and speak to the user. */
const ALWAYS_ALLOWED = ['search_tools', 'use_skill', 'todo_write', 'ask_user'];
const INVOCATION = /^\/([\p{L}\p{N}_.:-]+)(?:\s+(.*))?$/su;

export interface Narrowing extends Pick<TurnControls, 'narrowTools'> {
  allowedTools(this: void): readonly (readonly string[])[];
}

/** Lists are only ever added, so that a second skill cannot undo the limits of the first. */
export function createNarrowing(inherited?: Narrowing): Narrowing {
  const lists: string[][] = [];
  return {
    narrowTools: (names) => void lists.push([...new Set([...names, ...ALWAYS_ALLOWED])]),
    allowedTools: () => [...(inherited?.allowedTools() ?? []), ...lists],
  };
}

/** A question travels as an approval, so that any face can answer it and a reloaded window finds it again. */
export async function askQuestion(
  { approve, sessionId, signal }: Caller,
  title: string,
  options: string[],
): Promise<string | undefined> {
  const detail = options.map((option, index) => `${index + 1}. ${option}`).join('\n');
  const subject = { kind: 'question', title, detail, options } as const;
  const decision = await approve({ sessionId, subject, cautions: [] }, signal);
  return decision && (decision.answer ?? decision.reason ?? '').trim();
}

/** Loads the skill that a message such as `/name arguments` names, through the gate. Undefined when it names none. */
export async function invokeSkill(
  text: string,
  caller: Caller,
  { gate, extensions }: { gate: GateDependencies; extensions(this: void): Promise<Extensions> },
): Promise<CallOutcome | undefined> {
  const [, name, given] = INVOCATION.exec(text) ?? [];
  if (!name) return undefined;
  const { findDefinition } = await import('../extensions/definitions.ts');
  if (!findDefinition((await (await extensions()).skills()).items, name)) return undefined;
  const call = { id: name, name: 'use_skill', input: { name, arguments: given } };
  const turn = caller.turn && { ...caller.turn, isUser: true };
  return (await runCalls([call], { ...caller, name: 'user', turn }, gate))[0];
}

export function announceSkill({ status, text, call, row }: CallOutcome): NoticeMessage {
  if (status !== 'ok')
    return { role: 'notice', level: 'warning', text, forModel: `/${call.id} was not loaded. ${text}` };
  return {
    role: 'notice',
    level: 'info',
    text: `Using the skill ${call.id}${row.outcome ? `, which ${row.outcome}` : ''}.`,
    forModel: `The user invoked this skill. Follow it.\n${text}`,
  };
}
