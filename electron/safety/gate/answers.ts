/** How the gate words what became of a call. */
import { describeError } from '../../../shared/errors.ts';
import { takeEnd, takeStart } from '../../../shared/text.ts';
import type { ToolResult } from '../../contracts/tool.ts';
import type { Ruling } from '../rules/ruling.ts';
import type { Answer } from './types.ts';

/** Tools bound their own text; this is the backstop. */
const MAX_TEXT_LENGTH = 60_000;

export function fromResult({ text, data, outcome, failed, cached, shows, attachments }: ToolResult): Answer {
  return { status: failed ? 'error' : 'ok', text, data, outcome, shows, cached, attachments };
}

/** Carries the gate's answer out through a tool that asked for consent on its way. */
export class Refusal extends Error {
  readonly answer: Answer;

  constructor(answer: Answer) {
    super(answer.text);
    this.answer = answer;
  }
}

export function fromError(error: unknown, signal: AbortSignal): Answer {
  if (error instanceof Refusal) return error.answer;
  if (signal.aborted)
    return { status: 'cancelled', text: 'The user stopped the turn before this call finished.' };
  return { status: 'error', text: describeError(error) };
}

export function planned(description: string): Answer {
  const text = `Plan mode: nothing was changed. This would:\n${description}`;
  return { status: 'planned', text, data: { planned: description } };
}

export function rejected(reason?: string): Answer {
  const advice = reason?.trim()
    ? `Their reason: ${reason}`
    : 'Do not try it again another way; ask what they would like.';
  return { status: 'rejected', text: `The user rejected this, and nothing was changed. ${advice}` };
}

export function denied(reason: string): Answer {
  return {
    status: 'denied',
    text: `${reason.replace(/\.$/, '')}. Nothing was done. Do not try it another way.`,
  };
}

export function blocked({ verdict, reason, cautions, remedies }: Ruling, clientConfirms = false): Answer {
  const problem = clientConfirms
    ? "This needs Lathe's own approval, which a client cannot give"
    : 'This needs approval, and there is no terminal to ask in';
  const isOutside = clientConfirms && remedies.some((remedy) => remedy.startsWith('Add the folder'));
  const ways = [
    ...remedies,
    ...(isOutside ? ['Or start `lathe mcp` with --allow FOLDER'] : []),
    ...(verdict === 'ask' ? ['Run it in a terminal, or pass --yolo'] : []),
  ];
  const advice = ways.length > 0 ? ways : ['Run it in Lathe, in the window or a terminal'];
  const text = [problem, ...(cautions.length > 0 ? cautions : [reason]), ...advice].join('. ');
  return { status: 'denied', blocked: true, text: `${text}.` };
}

export function boundText(text: string): string {
  if (text.length <= MAX_TEXT_LENGTH) return text.toWellFormed();
  const start = takeStart(text, MAX_TEXT_LENGTH * 0.75);
  const end = takeEnd(text, MAX_TEXT_LENGTH * 0.25);
  const cut = text.length - start.length - end.length;
  return `${start}\n[${cut} characters cut. Narrow the request to see them.]\n${end}`.toWellFormed();
}
