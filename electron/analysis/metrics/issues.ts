/** From measurements to issues, and from issues to a score. */
import type { Grade, Issue, IssueKind, Severity } from '../../../shared/health.ts';
import { isTestFile } from '../../../shared/test-files.ts';
import type { FileMetrics, MeasuredFunction } from './measure.ts';

/** Each is the most that is allowed. */
export interface Limits {
  functionLines: number;
  parameters: number;
  complexity: number;
  fileLines: number;
}

export const DEFAULT_LIMITS: Limits = { functionLines: 30, parameters: 5, complexity: 10, fileLines: 400 };
const FIXED_LIMITS = { locals: 8, classes: 4, functions: 10, cognitive: 15 };

type Check = [
  kind: IssueKind,
  value: number,
  limit: number,
  severity: Severity | 'high if double',
  unit: string,
];

const ADVICE: Partial<Record<IssueKind, string>> = {
  'long-function': 'Move each of its steps into a function of its own.',
  'complex-function': 'Return early for the special cases, and move the largest branches into functions.',
  'many-parameters': 'Pass the parameters that travel together as one object.',
  'many-locals': 'Move the statements that share a few variables into a function.',
  'hard-to-follow': 'Flatten the nesting: return early, or move the innermost block into a function.',
  'long-file': 'Move a group of definitions that use each other into a new file.',
  'many-classes': 'Give the largest classes files of their own.',
  'many-functions': 'Group related functions into modules.',
};

function runChecks(
  checks: Check[],
  subject: string,
  place: Pick<Issue, 'file' | 'line' | 'function'>,
): Issue[] {
  return checks
    .filter(([, value, limit]) => value > limit)
    .map(([kind, value, limit, severity, unit]) => ({
      kind,
      severity: severity === 'high if double' ? (value > 2 * limit ? 'high' : 'medium') : severity,
      ...place,
      message: `${subject} has ${unit.replace('#', String(value))} (limit ${limit})`,
      value,
      limit,
      advice: ADVICE[kind] ?? '',
    }));
}

export function findFunctionIssues(file: string, measured: MeasuredFunction, limits: Limits): Issue[] {
  // Most functions are within every limit, and building their checks would be most of a cached review.
  if (
    measured.lines <= limits.functionLines &&
    measured.complexity <= limits.complexity &&
    measured.parameters <= limits.parameters &&
    measured.locals <= FIXED_LIMITS.locals &&
    measured.cognitive <= FIXED_LIMITS.cognitive
  )
    return [];
  const checks: Check[] = [
    ['long-function', measured.lines, limits.functionLines, 'high if double', '# lines'],
    ['complex-function', measured.complexity, limits.complexity, 'high if double', 'complexity #'],
    ['many-parameters', measured.parameters, limits.parameters, 'medium', '# parameters'],
    ['many-locals', measured.locals, FIXED_LIMITS.locals, 'medium', '# local variables'],
    ['hard-to-follow', measured.cognitive, FIXED_LIMITS.cognitive, 'note', 'cognitive complexity #'],
  ];
  return runChecks(checks, measured.name, { file, line: measured.line, function: measured.name });
}

export function findIssues(file: string, metrics: FileMetrics, limits: Limits): Issue[] {
  const topLevel = metrics.functions.filter(({ isTopLevel }) => isTopLevel);
  const checks: Check[] = [
    ['long-file', metrics.lines, limits.fileLines, 'medium', '# lines'],
    ['many-classes', metrics.classes.length, FIXED_LIMITS.classes, 'medium', '# classes'],
    ['many-functions', topLevel.length, FIXED_LIMITS.functions, 'low', '# functions outside classes'],
  ];
  const issues = runChecks(checks, 'The file', { file, line: 1 });
  if (metrics.errorLine !== undefined) {
    const message = 'The file has a syntax error, so some of its code may be missing from this review';
    issues.push({
      kind: 'syntax-error',
      severity: 'medium',
      file,
      line: metrics.errorLine,
      message,
      advice: 'Mend the error.',
    });
  }
  return issues.concat(metrics.functions.flatMap((measured) => findFunctionIssues(file, measured, limits)));
}

const SEVERITIES: Severity[] = ['high', 'medium', 'low', 'note'];

/**
 * By severity, with tests last, then by how far past its limit each is. A syntax error hides other issues, so it
 * leads its rank.
 */
export function rankIssues(issues: Issue[]): Issue[] {
  const excess = ({ kind, value = 2, limit = 1 }: Issue): number =>
    kind === 'syntax-error' ? 1e9 : value / Math.max(limit, 1);
  return issues.sort(
    (a, b) =>
      SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
      Number(isTestFile(a.file)) - Number(isTestFile(b.file)) ||
      excess(b) - excess(a),
  );
}

export function countSeverities(issues: Issue[]): Record<'high' | 'medium' | 'low', number> {
  const count = (wanted: Severity): number => issues.filter(({ severity }) => severity === wanted).length;
  return { high: count('high'), medium: count('medium'), low: count('low') };
}

/** A half goes to the even neighbour, as in the Python tools whose scores these must equal. */
function roundHalfToEven(value: number): number {
  return Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
}

export function computeScore(issues: Issue[], functions: number): number {
  const { high, medium, low } = countSeverities(issues);
  return Math.max(0, roundHalfToEven(100 - (10 * (8 * high + 3 * (medium + low))) / Math.max(1, functions)));
}

export function gradeOf(score: number): Grade {
  if (score >= 80) return 'A';
  if (score >= 60) return 'B';
  return score >= 40 ? 'C' : 'D';
}
