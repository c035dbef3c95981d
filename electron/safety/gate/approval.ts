/** Turns findings into a ruling, asks when it must, and notes what was decided for the audit log. */
import type { ApprovalSubject, Decision } from '../../../shared/protocol/approvals.ts';
import type { AuditDecision } from '../../../shared/protocol/safety.ts';
import { conclude, type Circumstances, type Finding, type Ruling } from '../rules/ruling.ts';
import { blocked, denied, rejected } from './answers.ts';
import type { AdmittedCall, Answer, Caller, GateDependencies } from './types.ts';

const AS_PROPOSED: Decision = { verdict: 'apply', files: [], comments: [] };

export interface Passage {
  caller: Caller;
  dependencies: GateDependencies;
}

export function note(calls: readonly AdmittedCall[], decision: AuditDecision, reason: string): void {
  for (const { trace } of calls) {
    // A later step that needed no question does not hide that an earlier one did.
    if (decision !== 'allowed' || trace.decision !== 'approved') Object.assign(trace, { decision, reason });
  }
}

export function rule(
  findings: readonly Finding[],
  { changes, isReviewable }: Pick<Circumstances, 'changes' | 'isReviewable'>,
  { mode, clientConfirms }: Caller,
): Ruling {
  return conclude(findings, { changes, isReviewable, mode: mode(), clientConfirms });
}

/** The decision when there is one, from the user or because none was needed. `refusal` when it must not go ahead. */
export async function seekApproval(
  calls: readonly AdmittedCall[],
  ruling: Ruling,
  subject: ApprovalSubject,
  { caller, dependencies }: Passage,
): Promise<{ decision: Decision; refusal?: undefined } | { decision?: Decision; refusal: Answer }> {
  const { verdict, reason, cautions, suggestions } = ruling;
  if (verdict === 'deny') {
    note(calls, 'denied', reason);
    return { refusal: denied(reason) };
  }
  if (verdict === 'allow') {
    note(calls, 'allowed', reason);
    return { decision: AS_PROPOSED };
  }
  note(calls, 'unanswered', reason);
  const request = { sessionId: caller.sessionId, subject, cautions, suggestions };
  const decision = caller.clientConfirms ? undefined : await caller.approve(request, caller.signal);
  if (!decision) return { refusal: blocked(ruling, caller.clientConfirms) };
  if (decision.verdict === 'reject') {
    note(calls, 'rejected', decision.reason || reason);
    return { decision, refusal: rejected(decision.reason) };
  }
  const saved = decision.alwaysAllow ? suggestions : [];
  if (saved.length > 0) dependencies.guard.saveRules(saved);
  note(
    calls,
    'approved',
    [reason, ...saved.map(({ tool, pattern }) => `always allow ${tool} "${pattern}"`)].join('; '),
  );
  return { decision };
}
