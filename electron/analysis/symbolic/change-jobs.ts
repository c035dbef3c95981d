// The jobs that say what an edit does to behaviour.
import { LatheError } from '../../../shared/errors.ts';
import type {
  BehaviourVerdict,
  EditedFunction,
  FunctionBehaviour,
  FunctionPair,
  GeneratedTests,
  UnknownPlace,
} from '../../../shared/protocol/behaviour.ts';
import type { ProjectView } from '../index/project-view.ts';
import { cleanText } from '../index/snippet.ts';
import type { JobContext } from '../jobs/job.ts';
import { listAffected, listOtherChanges } from './affected.ts';
import { compareTargets, type Comparison } from './compare.ts';
import type { Source } from './run/machine.ts';
import { createSetting } from './setting.ts';
import { findTarget, isModelled, listTargets, openSource, requireSource } from './sources.ts';
import { canBeTested, toTestCase } from './tests/cases.ts';
import { chooseFramework, keepWritable, suggestTestFile, writeTests } from './tests/write.ts';

const MAX_CHANGE_SECONDS = 60;
interface Versions {
  path: string;
  before: string | null;
  after: string | null;
}

export function openVersions(
  project: ProjectView,
  files: readonly Versions[],
): Record<'before' | 'after', ProjectView> {
  const open = (side: 'before' | 'after'): ProjectView =>
    project.withFiles(new Map(files.map((file) => [file.path, file[side] && cleanText(file[side])])));
  return { before: open('before'), after: open('after') };
}

function openSound(project: ProjectView, file: string): Source | undefined {
  const source = openSource(project, file);
  return source?.facts.errorLines.length === 0 ? source : undefined;
}

/** The function that can be called by name and that holds this line. */
function findAround(
  project: ProjectView,
  { path, line }: EditedFunction['after'],
): FunctionPair['after'] | undefined {
  const source = openSound(project, path);
  const target = source && listTargets(source).find(({ ir }) => ir.line <= line && line <= ir.endLine);
  return target && { path, name: target.name };
}

export function findChangedFunctions(
  { files, edits, logic }: { files: Versions[]; edits: EditedFunction[]; logic: string[] },
  job: JobContext,
): FunctionPair[] {
  const views = openVersions(job.project, files);
  const direct = edits.flatMap((edit): FunctionPair[] => {
    const [before, after] = [findAround(views.before, edit.before), findAround(views.after, edit.after)];
    return before && after ? [{ before, after }] : [];
  });
  const indirect = logic.filter(isModelled).flatMap((path): FunctionPair[] => {
    const [before, after] = [openSound(views.before, path), openSound(views.after, path)];
    const pairs = before && after ? listAffected(before, after).filter(({ isIndirect }) => isIndirect) : [];
    return pairs.map(({ after: { name } }) => ({ before: { path, name }, after: { path, name } }));
  });
  return [...new Map([...direct, ...indirect].map((pair) => [JSON.stringify(pair.after), pair])).values()];
}

function writeWitnessTests(
  project: ProjectView,
  { subject, witnesses }: Comparison,
  side: 'before' | 'after',
): GeneratedTests | undefined {
  const { source } = subject;
  const examples = witnesses.map((both) => both[side]).filter((example) => canBeTested(example, subject));
  const suite = keepWritable({
    subject,
    cases: examples.map((example) =>
      toTestCase(
        example,
        'example',
        subject,
        witnesses.flatMap(({ before, after }) => [before, after]),
      ),
    ),
  });
  if (suite.cases.length === 0) return undefined;
  const framework = chooseFramework(project, source);
  const file = suggestTestFile(project, source, framework, subject.name);
  try {
    return {
      file,
      code: writeTests(project, source, [suite], { framework, isTable: false, testFile: file }),
    };
  } catch (error) {
    if (error instanceof LatheError) return undefined;
    throw error;
  }
}

export async function compareBehaviour(
  { files, before, after }: FunctionPair & { files: Versions[] },
  job: JobContext,
): Promise<FunctionBehaviour> {
  const views = openVersions(job.project, files);
  const old = findTarget(requireSource(views.before, before.path), before.name);
  const now = findTarget(requireSource(views.after, after.path), after.name);
  const comparison = compareTargets(old, now, await createSetting(job));
  const tests = {
    before: writeWitnessTests(views.after, comparison, 'before'),
    after: writeWitnessTests(views.after, comparison, 'after'),
  };
  return { ...comparison.behaviour, tests };
}

export interface Behaviour {
  verdict: BehaviourVerdict;
  functions: FunctionBehaviour[];
  /** Changes that comparing the functions does not cover. */
  unknown: UnknownPlace[];
}

/** Of a whole file. `renamed` pairs functions whose names differ. */
export async function compareFile(
  before: Source,
  after: Source,
  job: JobContext,
  renamed: readonly [string, string][] = [],
): Promise<Behaviour> {
  const setting = await createSetting(job);
  const deadline = performance.now() + MAX_CHANGE_SECONDS * 1000;
  const named = (source: Source, name: string): ReturnType<typeof listTargets> =>
    listTargets(source).filter((target) => target.name === name);
  const pairs = [
    ...listAffected(before, after),
    ...renamed.flatMap(([old, now]) =>
      named(before, old).flatMap((twin) =>
        named(after, now).map((target) => ({ before: twin, after: target })),
      ),
    ),
  ];
  const unknown = listOtherChanges(before, after);
  const functions: FunctionBehaviour[] = [];
  for (const [done, pair] of pairs.entries()) {
    job.progress(`Comparing ${pair.after.name}`, done, pairs.length);
    if (performance.now() < deadline)
      functions.push(compareTargets(pair.before, pair.after, setting).behaviour);
    else
      unknown.push({
        file: after.file,
        line: pair.after.ir.line,
        reason: `${pair.after.name} was not reached in ${MAX_CHANGE_SECONDS} s`,
      });
  }
  const has = (verdict: BehaviourVerdict): boolean => functions.some((each) => each.verdict === verdict);
  return {
    verdict: has('differs') ? 'differs' : has('unknown') || unknown.length > 0 ? 'unknown' : 'equivalent',
    functions,
    unknown,
  };
}
