/** The jobs that describe a whole folder, or one file's place in it. */
import path from 'node:path';
import { describeError, LatheError } from '../../../shared/errors.ts';
import type { FunctionMetrics, HealthScore } from '../../../shared/health.ts';
import type { ImportGraph } from '../../../shared/protocol/analysis.ts';
import { matchGlobs } from '../../files/globs.ts';
import { isInside } from '../../files/workspace.ts';
import type { JobContext } from '../jobs/job.ts';
import { languageOf } from '../languages/index.ts';
import { describeCoverage } from '../metrics/health.ts';
import { measureProject } from '../metrics/measure-project.ts';
import { complexityOfFile, toPublic } from '../metrics/measure.ts';
import { buildImportGraph } from './import-graph.ts';
import { resolverOf } from './resolver.ts';
import { describeImport, type ImportInfo } from './structure.ts';
import { requireSource } from './symbols.ts';

type Coverage = Pick<HealthScore, 'skipped' | 'syntax_errors'>;

export interface SurveyedFile {
  file: string;
  language: string;
  lines: number;
  complexity: number;
  isEntryPoint: boolean;
  functions: FunctionMetrics[];
  classes: { name: string; line: number }[];
  /** The modules as they are spelt. */
  imports: string[];
}

export interface SurveyInput {
  folder: string;
  /** Without imports, no file's names are read, which is quicker. */
  withImports: boolean;
  /** These choose among the files by their paths within the folder. */
  globs?: string[];
  regex?: string;
}

export interface Survey extends Coverage, Pick<ImportGraph, 'edges' | 'cycles'> {
  files: SurveyedFile[];
  /** Every file of any type, by its path within the folder. */
  listing: string[];
}

function compile(regex = ''): RegExp {
  try {
    return new RegExp(regex);
  } catch (error) {
    throw new LatheError(`${describeError(error)}. For a glob, set pattern_type to "glob".`);
  }
}

export function surveyProject(
  { folder, withImports, globs = [], regex }: SurveyInput,
  { project }: JobContext,
): Survey {
  const within = (file: string): string => path.relative(folder, file).split(path.sep).join('/');
  const [fitsGlobs, pattern] = [matchGlobs(globs), compile(regex)];
  const sources = project
    .filesUnder(folder)
    .filter((file) => fitsGlobs(within(file)) && pattern.test(within(file)));
  const measured = measureProject(project, folder, sources);
  const { edges, cycles } = buildImportGraph(
    project,
    withImports ? measured.files.map((each) => each.path) : [],
  );
  const files = measured.files.map(({ path: file, file: label, metrics }) => ({
    file: label,
    language: languageOf(file)?.name ?? '',
    lines: metrics.lines,
    complexity: complexityOfFile(metrics),
    isEntryPoint: metrics.isEntryPoint,
    functions: metrics.functions.map(toPublic),
    classes: metrics.classes,
    imports: withImports ? [...new Set(project.facts(file)?.imports.map(({ module }) => module))] : [],
  }));
  const listing = project
    .allFiles()
    .filter((file) => isInside(folder, file))
    .map(within);
  return { files, listing, edges, cycles, ...describeCoverage(measured) };
}

export interface FileDependencies extends Coverage {
  file: string;
  /** `files` is empty for an import from outside the project. */
  imports: (ImportInfo & { files: string[] })[];
  /** With those of its own package, which it needs no import for. */
  depends_on: string[];
  imported_by: { file: string; line: number }[];
  cycles: string[][];
}

export function describeDependencies(
  { path: file }: { path: string },
  { project }: JobContext,
): FileDependencies {
  const facts = requireSource(project, file, project.facts(file));
  const [label, family] = [project.label(file), languageOf(file)?.family];
  const { edges, skipped, cycles } = buildImportGraph(
    project,
    project.files().filter((each) => languageOf(each)?.family === family),
    file,
  );
  return {
    file: label,
    imports: facts.imports.map((each, index) => ({
      ...describeImport(facts, each),
      files: resolverOf(project).importedFiles(file, index).map(project.label),
    })),
    depends_on: edges.filter(({ from }) => from === label).map(({ to }) => to),
    imported_by: edges.filter(({ to }) => to === label).map(({ from, line }) => ({ file: from, line })),
    cycles,
    skipped,
    syntax_errors: facts.errorLines.slice(0, 1).map((line) => ({ file: label, line })),
  };
}
