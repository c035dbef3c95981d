/** Reviews as text, for the model and the terminal. */
import type {
  FunctionChange,
  FunctionMetrics,
  HealthReport,
  HealthScore,
  Issue,
  Reorganisation,
} from '../../../shared/health.ts';
import { abbreviate, plural } from '../../../shared/text.ts';
import { listRows } from '../intel/inputs.ts';

const SHOWN = { issues: 25, others: 5 };
const MAX_ROW_LENGTH = 300;

export function describeScore({
  score,
  grade,
  files,
  functions,
  lines,
  high,
  medium,
  low,
}: HealthScore): string {
  if (score === null)
    return 'No score: there is no Python, JavaScript, TypeScript, Java, Go or Rust file to review here.';
  const size = `${plural(files, 'file')}, ${plural(functions, 'function')}, ${plural(lines, 'line')}`;
  return `Health ${score}/100 (${grade}). ${size}. Issues: ${high} high, ${medium} medium, ${low} low.`;
}

export function describeMetrics({
  lines,
  complexity,
  cognitive,
  parameters,
  locals,
}: FunctionMetrics): string {
  return `${plural(lines, 'line')}, complexity ${complexity}, cognitive ${cognitive}, ${plural(parameters, 'parameter')}, ${plural(locals, 'local')}`;
}

/** The issues of one function become one, with the severity and advice of the worst. */
export function mergeIssues(issues: Issue[]): Issue[] {
  const groups = new Map<string, Issue[]>();
  for (const issue of issues) {
    const key = `${issue.file}:${issue.line} ${issue.kind === 'duplicate' ? '' : (issue.function ?? issue.kind)}`;
    if (!groups.get(key)?.push(issue)) groups.set(key, [issue]);
  }
  return [...groups.values()].flatMap(([first, ...rest]) => {
    if (!first) return [];
    const messages = [
      first.message,
      ...rest.map(({ message }) => message.replace(`${first.function} has `, '')),
    ];
    return { ...first, message: messages.join(', ') };
  });
}

export const describeIssues = (issues: Issue[]): string[] =>
  mergeIssues(issues).map(
    ({ file, line, severity, message, advice }) => `${file}:${line} [${severity}] ${message}\n  ${advice}`,
  );

export const describeMove = ({ file, target, symbols, reason }: Reorganisation): string =>
  `${file}: move ${abbreviate(symbols.join(', '), MAX_ROW_LENGTH)} to ${target} (${reason})`;

export function describeReport(report: HealthReport): string {
  const { issues, hotspots, reorganisation } = report;
  const ofKind = (wanted: Issue['kind']): string[] =>
    issues
      .filter(({ kind }) => kind === wanted)
      .map(({ file, line, message }) => abbreviate(`${file}:${line} ${message}`, MAX_ROW_LENGTH));
  const spots = hotspots.map(
    ({ file, commits, complexity }) => `${file}: ${plural(commits, 'commit')}, complexity ${complexity}`,
  );
  return [
    describeScore(report),
    ...listRows(
      '\nWorst first:',
      describeIssues(issues.filter(({ kind }) => kind !== 'duplicate' && kind !== 'import-cycle')),
      SHOWN.issues,
    ),
    ...listRows('\nHotspots (complex and often changed):', spots, SHOWN.others),
    ...listRows('\nDuplicates:', ofKind('duplicate'), SHOWN.others),
    ...listRows('\nImport cycles:', ofKind('import-cycle'), SHOWN.others),
    ...listRows('\nReorganisation:', reorganisation.map(describeMove), SHOWN.others),
  ].join('\n');
}

export function describeChange({ name, change, before, after }: FunctionChange): string {
  const either = after ?? before;
  if (!before || !after) return `${change} ${name}: ${either && describeMetrics(either)}`;
  const moved = (['lines', 'complexity', 'cognitive', 'parameters', 'locals'] as const)
    .filter((metric) => before[metric] !== after[metric])
    .map((metric) => `${metric} ${before[metric]} → ${after[metric]}`);
  return `changed ${name}: ${moved.join(', ') || 'its code differs, and its metrics do not'}`;
}
