import type { Severity } from '../../../shared/security.ts';

const IMPACTS = { H: 0.56, L: 0.22, N: 0 };
const WEIGHTS: Record<string, Record<string, number>> = {
  AV: { N: 0.85, A: 0.62, L: 0.55, P: 0.2 },
  AC: { L: 0.77, H: 0.44 },
  PR: { N: 0.85, L: 0.62, H: 0.27 },
  UI: { N: 0.85, R: 0.62 },
  C: IMPACTS,
  I: IMPACTS,
  A: IMPACTS,
};
const PRIVILEGES_ACROSS_SCOPE: Record<string, number> = { N: 0.85, L: 0.68, H: 0.5 };

/** The base score of a CVSS 3 vector, by the formula of FIRST's specification. Undefined for any other text. */
export function scoreVector(vector: string): number | undefined {
  const metrics = new Map(vector.split('/').map((part) => part.split(':') as [string, string]));
  const weigh = (name: string): number => WEIGHTS[name]?.[metrics.get(name) ?? ''] ?? NaN;
  const isAcrossScope = metrics.get('S') === 'C';
  const harm = 1 - (1 - weigh('C')) * (1 - weigh('I')) * (1 - weigh('A'));
  const impact = isAcrossScope ? 7.52 * (harm - 0.029) - 3.25 * (harm - 0.02) ** 15 : 6.42 * harm;
  const privileges = isAcrossScope ? (PRIVILEGES_ACROSS_SCOPE[metrics.get('PR') ?? ''] ?? NaN) : weigh('PR');
  const total =
    (isAcrossScope ? 1.08 : 1) * (impact + 8.22 * weigh('AV') * weigh('AC') * privileges * weigh('UI'));
  if (!vector.startsWith('CVSS:3') || Number.isNaN(total)) return undefined;
  return impact <= 0 ? 0 : Math.ceil(Math.round(Math.min(total, 10) * 100_000) / 10_000) / 10;
}

export function rateScore(score: number): Severity {
  return score >= 9 ? 'critical' : score >= 7 ? 'high' : score >= 4 ? 'medium' : 'low';
}
