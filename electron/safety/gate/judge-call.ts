/** Puts a call to the policy. Nothing here asks, runs or writes, so `lathe permissions` explains with it too. */
import type { ActionProposal } from '../../contracts/tool.ts';
import { findPathRule, judgeOrdinaryWrite, judgeRead, prepareWriteCheck } from '../rules/judge-paths.ts';
import { matchesPattern } from '../rules/patterns.ts';
import { findRules, isUnder } from '../rules/policy.ts';
import { citeRule, type Circumstances, type Finding } from '../rules/ruling.ts';
import type { AdmittedCall, GateDependencies } from './types.ts';

/** The deny rules that hold before the tool has run or prepared anything. */
export function findDenials({ tool, touches, spellings, policy }: AdmittedCall): Finding[] {
  const { subject, command, reads, writes } = touches;
  const own = command ? [] : findRules(policy, tool, 'deny');
  const bySubject = own.find((rule) => matchesPattern(rule.pattern, subject ?? ''));
  const check = (rules: typeof own, files: string[]): Finding[] =>
    files.flatMap((file) => findPathRule(rules, file, policy) ?? []);
  return [
    ...(bySubject ? [citeRule(bySubject, subject ? `"${subject}"` : tool.name)] : []),
    ...check([...own, ...policy.readDenials], [...reads, ...writes, ...spellings.reads, ...spellings.writes]),
    ...check(policy.writeDenials, [...writes, ...spellings.writes]),
  ];
}

/** A call as a whole: the tool, and its subject or else its paths. */
function judgeSubject({ tool, touches, policy }: AdmittedCall, reason: string, pattern: string): Finding {
  const { subject, reads, writes } = touches;
  const paths = [...writes, ...reads];
  const rule = findRules(policy, tool, 'allow').find(
    (candidate) =>
      matchesPattern(candidate.pattern, subject ?? '') ||
      (subject === undefined && paths.length > 0 && paths.every(candidate.path().matches)),
  );
  if (rule) return citeRule(rule, subject ? `"${subject}"` : tool.name);
  return {
    verdict: 'ask',
    reason,
    suggestion: { tool: tool.twinOf ?? tool.name, pattern, behavior: 'allow' },
  };
}

export function judgeReads(admitted: AdmittedCall, paths: readonly string[]): Finding[] {
  return paths.map((file) => judgeRead(file, admitted.tool, admitted.policy));
}

export function judgeConsent(admitted: AdmittedCall): Finding[] {
  const { consent, subject = '*', caution } = admitted.touches;
  if (consent === undefined) return [];
  if (caution === undefined) return [judgeSubject(admitted, consent, subject)];
  const { policy, tool } = admitted;
  const rules = policy.rules.filter((rule) => !rule.pattern.startsWith('*'));
  const finding = judgeSubject({ ...admitted, policy: { ...policy, rules } }, caution, subject);
  const remedy = `To allow it, add the rule ${tool.name} "${subject}"`;
  return [finding.verdict === 'ask' ? { ...finding, verdict: 'insist', remedy } : finding];
}

export async function judgeWrites(
  { tool, policy }: AdmittedCall,
  paths: readonly string[],
): Promise<Finding[]> {
  if (paths.length === 0) return [];
  const check = await prepareWriteCheck(policy);
  const own = findRules(policy, tool, 'deny');
  return paths.map(
    (file) => findPathRule(own, file, policy) ?? check(file) ?? judgeOrdinaryWrite(file, tool, policy),
  );
}

export interface ActionJudgement extends Pick<Circumstances, 'changes' | 'isReviewable'> {
  findings: Finding[];
  /** For a command: where it would run. `none` means that there is no sandbox. */
  sandbox?: 'inside' | 'outside' | 'none';
}

export async function judgeAction(
  admitted: AdmittedCall,
  { title, alters = [], caution }: Pick<ActionProposal, 'title' | 'alters' | 'caution'>,
  { guard }: GateDependencies,
): Promise<ActionJudgement> {
  const { tool, touches, policy } = admitted;
  const { command } = touches;
  const writes = await judgeWrites(admitted, [...touches.writes, ...alters]);
  const findings = writes.filter(({ verdict }) => verdict === 'deny' || verdict === 'insist');
  if (caution) findings.push({ verdict: 'insist', ...caution });
  if (!command)
    return {
      findings: [...findings, judgeSubject(admitted, title, '*')],
      changes: true,
      isReviewable: false,
    };

  const [{ judgeCommand }, { kind }] = await Promise.all([
    import('../rules/judge-command.ts'),
    guard.sandbox.status(),
  ]);
  const judged = await judgeCommand(command, tool, policy, kind !== undefined);
  findings.push(...judged.findings);
  const isElsewhere =
    !judged.isReadOnly && !policy.workspace.rootOf(command.cwd) && !isUnder(policy.writable, command.cwd);
  if (isElsewhere) {
    const remedy = 'Add the folder to the workspace';
    findings.push({ verdict: 'insist', reason: `Runs outside the workspace: ${command.cwd}`, remedy });
  }
  const isOutside =
    kind !== undefined && (isElsewhere || judged.needsOutside || command.outsideSandbox === true);
  if (isOutside) findings.push({ verdict: 'insist', reason: 'Runs outside the sandbox' });
  const sandbox = isOutside ? 'outside' : kind ? 'inside' : 'none';
  return { findings, sandbox, changes: isOutside || !judged.isReadOnly, isReviewable: sandbox === 'inside' };
}
