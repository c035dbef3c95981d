// The jobs behind `symbolic_execute` and `generate_unit_tests`.
import path from 'node:path';
import { LatheError } from '../../../shared/errors.ts';
import type { CallOutcome, UnknownPlace } from '../../../shared/protocol/behaviour.ts';
import type { ProjectView } from '../index/project-view.ts';
import { chooseLanguage, cleanText, type CodeInput } from '../index/snippet.ts';
import type { JobContext } from '../jobs/job.ts';
import type { Budget } from './explore.ts';
import { analysePaths, type PathAnalysis } from './paths.ts';
import { reportPaths, type FunctionReport } from './report.ts';
import type { Source } from './run/machine.ts';
import { createSetting } from './setting.ts';
import { findTarget, listTargets, requireSource, type Target } from './sources.ts';
import { chooseCases, describeCase, type TestCase } from './tests/cases.ts';
import {
  chooseFramework,
  isImportable,
  keepWritable,
  suggestTestFile,
  writeTests,
  type Framework,
} from './tests/write.ts';
import { toCallOutcome, toInputJson } from './wording.ts';

/** Over all the functions of a file. */
const MAX_FILE_SECONDS = 60;

interface FunctionsInput {
  source: CodeInput;
  /** Every function of the file, if absent. */
  name?: string;
  budget?: Partial<Budget>;
}

/** Code that is given as text has no name, and tests need one to import it by. */
const UNNAMED = 'module_under_test';

function openInput(project: ProjectView, input: CodeInput): { project: ProjectView; source: Source } {
  if ('path' in input) return { project, source: requireSource(project, input.path) };
  const [extension] = chooseLanguage(project, [input.code], input.language).extensions;
  const file = path.join(project.roots[0] ?? '', UNNAMED + extension);
  const view = project.withFiles(new Map([[file, cleanText(input.code)]]));
  return { project: view, source: requireSource(view, file) };
}

function selectTargets(source: Source, name?: string): Target[] {
  const targets = name ? [findTarget(source, name)] : listTargets(source);
  if (targets.length === 0) throw new LatheError(`${source.file} defines no function to analyse.`);
  return targets;
}

/** Functions that the time for the file does not reach are listed as unknown. */
async function analyseEach(
  targets: readonly Target[],
  input: FunctionsInput,
  job: JobContext,
  options: Parameters<typeof analysePaths>[2],
): Promise<{ analyses: PathAnalysis[]; skipped: UnknownPlace[] }> {
  const setting = await createSetting(job, input.budget);
  const deadline = performance.now() + MAX_FILE_SECONDS * 1000;
  const analyses: PathAnalysis[] = [];
  const skipped: UnknownPlace[] = [];
  for (const [done, target] of targets.entries()) {
    job.progress(`Exploring ${target.name}`, done, targets.length);
    if (performance.now() < deadline) analyses.push(analysePaths(target, setting, options));
    else
      skipped.push({
        file: target.source.file,
        line: target.ir.line,
        reason: `${target.name} was not reached in ${MAX_FILE_SECONDS} s`,
      });
  }
  return { analyses, skipped };
}

export async function executeSymbolically(
  input: FunctionsInput & { maxPaths: number },
  job: JobContext,
): Promise<{ functions: FunctionReport[]; skipped: UnknownPlace[] }> {
  const targets = selectTargets(openInput(job.project, input.source).source, input.name);
  const { analyses, skipped } = await analyseEach(targets, input, job, { maxPaths: input.maxPaths });
  return { functions: analyses.map((analysis) => reportPaths(analysis, input.maxPaths)), skipped };
}

/** These field names are public. */
export interface TestReport {
  framework: Framework;
  /** The file that the tests import. */
  source_file: string;
  test_file: string;
  test_code: string;
  pytest_code?: string;
  unittest_code?: string;
  test_count: number;
  test_cases: {
    path_id: number;
    function: string;
    kind: TestCase['kind'];
    inputs: Record<string, unknown>;
    expected: CallOutcome;
    description: string;
    path_conditions: string[];
  }[];
  unknown: UnknownPlace[];
}

export async function generateTests(
  input: FunctionsInput & { framework?: Framework; isTable: boolean; testFile?: string },
  job: JobContext,
): Promise<TestReport> {
  const { project, source } = openInput(job.project, input.source);
  const framework = chooseFramework(project, source, input.framework);
  const targets = selectTargets(source, input.name);
  const hidden = targets.filter((target) => !isImportable(target));
  const { analyses, skipped } = await analyseEach(targets.filter(isImportable), input, job, {
    withBoundaries: true,
  });
  const unknown = [
    ...hidden.map(({ name, ir }) => ({
      file: source.file,
      line: ir.line,
      reason: `${name} is not exported, so no test can import it`,
    })),
    ...analyses.flatMap((analysis) => analysis.unknown),
    ...skipped,
  ];
  const suites = analyses
    .map((analysis) => keepWritable(chooseCases(analysis)))
    .filter(({ cases }) => cases.length > 0);
  if (suites.length === 0) {
    const reasons = unknown.slice(0, 5).map(({ reason, line }) => `${reason} (line ${line})`);
    throw new LatheError(
      `No test could be written: ${reasons.join('; ') || 'no result can be spelt in a test'}.`,
      { code: 'unknown' },
    );
  }
  const testFile = input.testFile ?? suggestTestFile(project, source, framework);
  const write = (chosen: Framework): string =>
    writeTests(project, source, suites, { framework: chosen, isTable: input.isTable, testFile });
  const cases = suites.flatMap(({ subject, cases: own }) => own.map((test) => ({ subject, test })));
  return {
    framework,
    source_file: source.file,
    test_file: testFile,
    test_code: write(framework),
    ...(source.module.language === 'python' && {
      pytest_code: write('pytest'),
      unittest_code: write('unittest'),
    }),
    test_count: cases.length,
    test_cases: cases.map(({ subject, test }, at) => ({
      path_id: at,
      function: subject.name,
      kind: test.kind,
      inputs: toInputJson(test.given, subject.language),
      expected: toCallOutcome(test, subject),
      description: describeCase(test, subject),
      path_conditions: test.conditions,
    })),
    unknown,
  };
}
