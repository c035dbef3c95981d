import picomatch from 'picomatch';
import { BASELINE, PROJECT_MODELS, type Gap, type ScanReport } from '../../../shared/security.ts';
import type { ProjectView } from '../index/project-view.ts';
import { languageOf } from '../languages/index.ts';
import { Interpreter } from './engine/interpreter.ts';
import type { Machine } from './engine/machine.ts';
import { listFindings, type Located } from './findings.ts';
import { listSyntaxGaps } from './gaps.ts';
import { loadModels, type ModelSet } from './models/load.ts';
import { isSuppressedByComment, parseBaseline, settingsPath } from './suppressions.ts';

const DEFAULT_THRESHOLD = 0.7;
const DEFAULT_DEPTH = 12;
/** At this confidence, any parameter of a function that nothing calls counts as input. */
const PARAMETER_CONFIDENCE = 0.5;

export interface ScanOptions {
  threshold?: number;
  maxDepth?: number;
  observe?: Machine['options']['observe'];
  isOutOfTime?(this: void): boolean;
  progress?(this: void, message: string, done: number, total: number): void;
}

export interface Flows {
  located: Located[];
  analyzed: number;
  skipped: Gap[];
  limits: Gap[];
}

export function loadProjectModels(project: ProjectView): ModelSet {
  return loadModels(project.text(settingsPath(project, PROJECT_MODELS)));
}

/** Leaves out what the project's settings exclude. */
export function listIncluded(project: ProjectView, files: readonly string[], models: ModelSet): string[] {
  const patterns = models.exclude.flatMap((glob) => [glob, `${glob.replace(/\/$/, '')}/**`]);
  const isExcluded = picomatch(patterns, { dot: true });
  return files.filter((file) => languageOf(file) && !isExcluded(project.label(file)));
}

/** Starts from every function of these files, and follows calls into any other. */
export function followData(
  project: ProjectView,
  files: readonly string[],
  models: ModelSet,
  options: ScanOptions = {},
): Flows {
  const { threshold = DEFAULT_THRESHOLD, maxDepth = DEFAULT_DEPTH } = options;
  const interpreter = new Interpreter(project, models, {
    maxDepth,
    distrustsParameters: threshold <= PARAMETER_CONFIDENCE,
    observe: options.observe,
  });
  const skipped: Gap[] = [];
  const limits: Gap[] = [];
  let analyzed = 0;
  for (const [index, file] of files.entries()) {
    const skip = (reason: string): number => skipped.push({ file: project.label(file), reason });
    options.progress?.('Following data', index, files.length);
    if (/\.(d\.[cm]?ts|pyi)$/.test(file)) continue;
    if (languageOf(file)?.family === 'rust') skip('data is not followed through Rust');
    else if (options.isOutOfTime?.()) skip('the time ran out');
    else if (!interpreter.scanFile(file)) skip(project.whySkipped(file) ?? 'it could not be read');
    else {
      analyzed++;
      limits.push(...listSyntaxGaps(project, file));
    }
  }
  interpreter.finish();
  const located = listFindings(project, [...interpreter.hits.values()], threshold);
  return { located, analyzed, skipped, limits: [...limits, ...interpreter.limits.values()] };
}

/** Sets apart the findings that a comment or the baseline suppresses. */
export function toReport(project: ProjectView, { located, analyzed, skipped, limits }: Flows): ScanReport {
  const accepted = parseBaseline(project.text(settingsPath(project, BASELINE)));
  const report: ScanReport = {
    vulnerabilities: [],
    suppressed: [],
    files_analyzed: analyzed,
    skipped,
    limits,
  };
  for (const one of located) {
    const index = accepted.indexOf(one.finding.fingerprint);
    if (isSuppressedByComment(project, one))
      report.suppressed.push({ ...one.finding, suppressed_by: 'comment' });
    else if (index < 0) report.vulnerabilities.push(one.finding);
    else {
      accepted.splice(index, 1);
      report.suppressed.push({ ...one.finding, suppressed_by: 'baseline' });
    }
  }
  return report;
}

export function scanFiles(project: ProjectView, files: readonly string[], options?: ScanOptions): ScanReport {
  const models = loadProjectModels(project);
  const included = listIncluded(project, files, models);
  return toReport(
    project,
    project.readAhead(included, () => followData(project, included, models, options)),
  );
}
