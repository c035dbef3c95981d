/** Each part of a call is judged on its own, and the strictest finding decides. */
import { MODE_LABELS, type Mode } from '../../../shared/modes.ts';
import type { PermissionRule, Verdict } from '../../../shared/protocol/safety.ts';
import { limitRows } from '../../../shared/text.ts';
import type { Rule } from './policy.ts';

export interface Finding {
  verdict: Exclude<Verdict, 'plan'>;
  reason: string;
  /** How the user can allow it for good. */
  remedy?: string;
  /** It leaves the workspace or weakens a check, so it is shown as a caution, and no client can confirm it. */
  isOutside?: boolean;
  /** The rule that "Always allow" would save. */
  suggestion?: PermissionRule;
}

export interface Circumstances {
  mode: Mode;
  /** Plan mode only describes it. */
  changes: boolean;
  /** It can be taken back, so "Review after" lets it go ahead. */
  isReviewable: boolean;
  clientConfirms?: boolean;
}

export interface Ruling {
  verdict: Verdict;
  reason: string;
  cautions: string[];
  remedies: string[];
  /** The rules that would let it go ahead unasked. Empty when none would. */
  suggestions: PermissionRule[];
}

const MAX_REASONS = 8;

export function citeRule(rule: Rule, subject: string): Finding {
  const verb = rule.behavior === 'deny' ? 'denied' : 'allowed';
  const file = rule.source === 'project' ? rule.file.split(/[\\/]/).slice(-2).join('/') : rule.file;
  const origin = rule.source === 'saved' ? 'from "Always allow"' : `${file}:${rule.line}`;
  const reason = `${subject} is ${verb} by the rule ${rule.tool} "${rule.pattern}" (${origin})`;
  return { verdict: rule.behavior, reason };
}

function listReasons(findings: readonly Finding[]): string[] {
  return limitRows([...new Set(findings.map((finding) => finding.reason))], MAX_REASONS);
}

function listSuggestions(open: readonly Finding[]): PermissionRule[] {
  const rules = open.flatMap((finding) => finding.suggestion ?? []);
  if (rules.length < open.length) return [];
  return [...new Map(rules.map((rule) => [`${rule.tool} ${rule.pattern}`, rule])).values()];
}

export function conclude(findings: readonly Finding[], circumstances: Circumstances): Ruling {
  const { mode, changes, isReviewable, clientConfirms } = circumstances;
  const having = (verdict: Verdict): Finding[] => findings.filter((finding) => finding.verdict === verdict);
  const open = [...having('insist'), ...having('ask')];
  const rule = (verdict: Verdict, reasons: string[]): Ruling => ({
    verdict,
    reason: reasons.join('; '),
    cautions: listReasons(open.filter((finding) => finding.verdict === 'insist' || finding.isOutside)),
    remedies: [...new Set(open.flatMap((finding) => finding.remedy ?? []))],
    suggestions: listSuggestions(open),
  });

  if (having('deny').length > 0) return rule('deny', listReasons(having('deny')));
  if (mode === 'plan' && changes) return rule('plan', ['Plan mode']);
  const firm = open.filter(
    (finding) => finding.verdict === 'insist' || (clientConfirms && finding.isOutside),
  );
  if (firm.length > 0) return rule('insist', listReasons(firm));
  if (open.length === 0) return rule('allow', listReasons(findings));
  if (clientConfirms) return rule('allow', ['Confirmation is left to the client']);
  const goesAhead =
    mode === 'yolo' || (mode === 'review' && isReviewable && !open.some((finding) => finding.isOutside));
  return goesAhead ? rule('allow', [`${MODE_LABELS[mode].name} mode`]) : rule('ask', listReasons(open));
}
