import type { Mode } from '../../../shared/modes.ts';
import type { Explanation } from '../../../shared/protocol/safety.ts';
import { conclude } from '../rules/ruling.ts';
import { admitCall } from './admit.ts';
import {
  findDenials,
  judgeAction,
  judgeConsent,
  judgeReads,
  judgeWrites,
  type ActionJudgement,
} from './judge-call.ts';
import type { AdmittedCall, GateCall, GateDependencies } from './types.ts';

async function judgeEffect(admitted: AdmittedCall, dependencies: GateDependencies): Promise<ActionJudgement> {
  const { tool, touches } = admitted;
  if ('run' in tool) return { findings: [], changes: false, isReviewable: false };
  if (touches.command || touches.writes.length === 0)
    return judgeAction(admitted, { title: `No rule allows ${tool.name}` }, dependencies);
  return { findings: await judgeWrites(admitted, touches.writes), changes: true, isReviewable: true };
}

/** What the gate would decide, as far as the arguments show. No hook runs and nothing is prepared. */
export async function explainCall(
  call: GateCall,
  mode: Mode,
  dependencies: GateDependencies,
): Promise<Explanation> {
  const admitted = await admitCall(call, mode, dependencies);
  const effect = await judgeEffect(admitted, dependencies);
  const all = [
    ...findDenials(admitted),
    ...judgeReads(admitted, admitted.touches.reads),
    ...judgeConsent(admitted),
    ...effect.findings,
  ];
  const { verdict, reason } = conclude(all, { ...effect, mode });
  const findings = new Map(
    all.map((finding) => [finding.reason, { verdict: finding.verdict, reason: finding.reason }]),
  );
  return { verdict, mode, reason: reason || 'It only reads', findings: [...findings.values()] };
}
