/** The jobs that review a folder. */
import type {
  FileHealth,
  FunctionMetrics,
  HealthReport,
  HealthScore,
  Hotspot,
  Issue,
  Reorganisation,
} from '../../../shared/health.ts';
import { isTestFile } from '../index/spelling.ts';
import type { JobContext } from '../jobs/job.ts';
import { languageOf } from '../languages/index.ts';
import {
  computeScore,
  countSeverities,
  DEFAULT_LIMITS,
  findIssues,
  gradeOf,
  rankIssues,
  type Limits,
} from './issues.ts';
import { sumComplexity, toPublic } from './measure.ts';
import { measureProject, type MeasuredFile, type MeasuredProject } from './measure-project.ts';
import { suggestReorganisation } from './reorganise.ts';

const MAX_HOTSPOTS = 20;

/** Without a folder, every root is reviewed. */
interface Scope {
  folder?: string;
}

type Coverage = Pick<HealthScore, 'skipped' | 'syntax_errors'>;

export function describeCoverage({ files, skipped }: MeasuredProject): Coverage {
  return {
    skipped,
    syntax_errors: files.flatMap(({ file, metrics }) =>
      metrics.errorLine === undefined ? [] : { file, line: metrics.errorLine },
    ),
  };
}

function summarise(measured: MeasuredProject, issues: Issue[]): HealthScore {
  const { files } = measured;
  const functions = files.reduce((sum, { metrics }) => sum + metrics.functions.length, 0);
  const score = files.length > 0 ? computeScore(issues, functions) : null;
  return {
    score,
    grade: score === null ? null : gradeOf(score),
    files: files.length,
    functions,
    lines: files.reduce((sum, { metrics }) => sum + metrics.lines, 0),
    ...countSeverities(issues),
    ...describeCoverage(measured),
  };
}

export function scoreProject(
  { folder }: Scope,
  { project }: JobContext,
): { health: HealthScore; cached: boolean } {
  const measured = measureProject(project, folder);
  const issues = measured.files.flatMap(({ file, metrics }) => findIssues(file, metrics, DEFAULT_LIMITS));
  return { health: summarise(measured, issues), cached: measured.cached };
}

export function rankFunctions(
  { folder, by, least }: Scope & { by: 'lines' | 'complexity'; least: number },
  { project }: JobContext,
): Coverage & { functions: (FunctionMetrics & { file: string })[] } {
  const measured = measureProject(project, folder);
  const functions = measured.files
    .flatMap(({ file, metrics }) =>
      metrics.functions.filter((each) => each[by] >= least).map((each) => ({ file, ...toPublic(each) })),
    )
    .sort((a, b) => b[by] - a[by]);
  return { functions, ...describeCoverage(measured) };
}

/** The longest files first. Tests are left where their runner finds them. */
function listReorganisation(files: MeasuredFile[]): Reorganisation[] {
  return files
    .filter(({ file }) => !isTestFile(file))
    .sort((a, b) => b.metrics.lines - a.metrics.lines)
    .flatMap(({ file, metrics }) => suggestReorganisation(file, metrics));
}

export function reorganiseProject(
  { folder }: Scope,
  { project }: JobContext,
): Coverage & { suggestions: Reorganisation[] } {
  const measured = measureProject(project, folder);
  return { suggestions: listReorganisation(measured.files), ...describeCoverage(measured) };
}

function findDuplicates(files: MeasuredFile[]): HealthReport['duplicates'] {
  const all = files.flatMap(({ file, metrics }) => metrics.functions.map((each) => ({ file, ...each })));
  const groups = new Map<string, typeof all>();
  for (const each of all) {
    if (each.fingerprint && !groups.get(each.fingerprint)?.push(each)) groups.set(each.fingerprint, [each]);
  }
  const repeated = [...groups.values()].filter((group) => group.length > 1);
  const names = new Set(repeated.flat().map(({ file, name }) => `${file} ${name}`));
  return (
    repeated
      // What is inside two duplicates is not news.
      .filter(
        (group) =>
          !group.every(
            ({ file, name }) => name.includes('.') && names.has(`${file} ${name.replace(/\.[^.]*$/, '')}`),
          ),
      )
      .map((group) => ({
        lines: group[0]?.lines ?? 0,
        functions: group.map(({ file, name, line }) => ({ file, name, line })),
      }))
      .sort((a, b) => b.lines * (b.functions.length - 1) - a.lines * (a.functions.length - 1))
  );
}

function describeDuplicate({
  lines,
  functions: [first, ...others],
}: HealthReport['duplicates'][number]): Issue[] {
  if (!first) return [];
  const named = others.slice(0, 3).map(({ name, file, line }) => `${name} (${file}:${line})`);
  const more = others.length > named.length ? ` and ${others.length - named.length} more` : '';
  const message = `${first.name} has the same ${lines} lines as ${named.join(', ')}${more}`;
  const place = { file: first.file, line: first.line, function: first.name };
  return [
    {
      kind: 'duplicate',
      severity: 'note',
      ...place,
      message,
      advice: 'Keep one, and call it from the other places.',
    },
  ];
}

function findHotspots(files: MeasuredFile[], churn: ReadonlyMap<string, number>): Hotspot[] {
  return files
    .map(({ path, file, metrics }) => ({
      file,
      commits: churn.get(path) ?? 0,
      complexity: sumComplexity(metrics),
    }))
    .map((spot) => ({ ...spot, weight: spot.commits * spot.complexity }))
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MAX_HOTSPOTS);
}

function describeFile({ file, metrics }: MeasuredFile, issues: Issue[]): FileHealth {
  return {
    file,
    language: languageOf(file)?.name ?? '',
    lines: metrics.lines,
    functions: metrics.functions.length,
    complexity: sumComplexity(metrics),
    max_complexity: metrics.functions.reduce((most, { complexity }) => Math.max(most, complexity), 0),
    issues: issues.filter(({ severity }) => severity !== 'note').length,
    score: computeScore(issues, metrics.functions.length),
  };
}

export interface ReviewInput extends Scope {
  limits?: Limits;
  /** How many commits have changed each file. */
  churn: ReadonlyMap<string, number>;
}

export async function reviewProject(
  { folder, limits = DEFAULT_LIMITS, churn }: ReviewInput,
  job: JobContext,
): Promise<HealthReport> {
  const { project } = job;
  // A score alone needs neither the resolver nor the advice, and is quicker without loading them.
  const [{ buildImportGraph, describeCycles }, { addExtractions }] = await Promise.all([
    import('../index/import-graph.ts'),
    import('./review-file.ts'),
  ]);
  const measured = measureProject(project, folder);
  const { files } = measured;
  const byFile = files.map(({ file, metrics }) => findIssues(file, metrics, limits));
  const graph = buildImportGraph(
    project,
    files.map(({ path }) => path),
  );
  const duplicates = findDuplicates(files);
  const issues = rankIssues([
    ...byFile.flat(),
    ...describeCycles(graph),
    ...duplicates.flatMap(describeDuplicate),
  ]);
  job.progress('Working out advice');
  addExtractions(project, files, issues);
  return {
    ...summarise(measured, issues),
    issues,
    file_details: files.map((file, index) => describeFile(file, byFile[index] ?? [])),
    duplicates,
    cycles: graph.cycles,
    hotspots: findHotspots(files, churn),
    reorganisation: listReorganisation(files),
  };
}
