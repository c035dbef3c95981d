/** The gate's last steps, for every call however it ended: mask, hooks, truncate, audit. */
import { describeError } from '../../../shared/errors.ts';
import { abbreviate } from '../../../shared/text.ts';
import { addAttachedText } from '../../../shared/transcript.ts';
import { maskData } from '../secrets/mask.ts';
import { boundText } from './answers.ts';
import type { Passage } from './approval.ts';
import { runToolHooks } from './tool-hooks.ts';
import type { AdmittedCall, Answer, CallOutcome } from './types.ts';

const MAX_AUDITED_LENGTH = 2000;

/** A call that never got as far as being judged. */
export type UnadmittedCall = Pick<AdmittedCall, 'call' | 'row' | 'warnings' | 'trace'>;

async function addHookContext(
  admitted: AdmittedCall,
  answer: Answer,
  passage: Passage,
  mask: (text: string) => string,
): Promise<Answer> {
  const hasRun =
    ['allowed', 'approved'].includes(admitted.trace.decision) && ['ok', 'error'].includes(answer.status);
  if (!hasRun) return answer;
  const result = {
    ok: answer.status === 'ok',
    ...(answer.status === 'error' && { error: answer.text }),
    ...answer.data,
  };
  const results = await runToolHooks('PostToolUse', admitted, passage, result);
  const context = mask(results.flatMap((hook) => hook.context ?? []).join('\n'));
  if (context === '') return answer;
  return {
    ...answer,
    text: `${answer.text}\nFrom the user's hooks: ${context}`,
    data: { ...answer.data, hook_context: context },
  };
}

/** A PDF whose text held a secret still holds it, so only the masked text goes on. */
function withholdUnmasked(masked: Answer, given: Answer): Answer {
  if (masked.attachments === given.attachments) return masked;
  const withheld = masked.attachments?.filter((one, index) => one.text !== given.attachments?.[index]?.text);
  const attachments = masked.attachments?.filter((one) => !withheld?.includes(one));
  return { ...masked, text: addAttachedText(masked.text, withheld), attachments };
}

function audit(
  entry: UnadmittedCall | AdmittedCall,
  answer: Answer,
  { caller, dependencies }: Passage,
  mask: (text: string) => string,
): void {
  const { call, row, trace } = entry;
  const shorten = (text: string): string => abbreviate(mask(text), MAX_AUDITED_LENGTH);
  dependencies.guard.audit({
    sessionId: caller.sessionId ?? null,
    caller: caller.name ?? (caller.sessionId ? 'agent' : 'user'),
    tool: shorten(call.name),
    subject: shorten(trace.subject),
    decision: trace.decision,
    reason: shorten(trace.decision === 'failed' ? answer.text : trace.reason),
    mode: trace.mode,
    confinement: row.confinement ?? null,
    outcome: shorten(answer.outcome ?? answer.status),
  });
}

export async function finishCall(
  entry: UnadmittedCall | AdmittedCall,
  given: Answer,
  passage: Passage,
): Promise<CallOutcome> {
  const touched = 'touches' in entry ? [...entry.touches.reads, ...entry.touches.writes] : [];
  const mask = await passage.dependencies.guard.getMask(touched);
  let answer = withholdUnmasked(maskData(given, mask), given);
  try {
    if ('touches' in entry) answer = await addHookContext(entry, answer, passage, mask);
  } catch (error) {
    entry.warnings.push(`The PostToolUse hooks did not run. ${describeError(error)}`);
  }
  try {
    audit(entry, answer, passage, mask);
  } catch (error) {
    entry.warnings.push(`This call is missing from the audit log. ${describeError(error)}`);
  }
  const { outcome, ...rest } = answer;
  const warnings = entry.warnings.map(mask);
  const text = boundText([answer.text, ...warnings.map((warning) => `Warning: ${warning}`)].join('\n'));
  return {
    ...rest,
    call: entry.call,
    text,
    warnings,
    row: { ...entry.row, subject: mask(entry.row.subject), outcome },
  };
}
