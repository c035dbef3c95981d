// Runs two versions of a function on the same symbolic inputs, and looks for one on which they part.
import {
  phraseDifference,
  type Difference,
  type FunctionBehaviour,
  type UnknownPlace,
} from '../../../shared/protocol/behaviour.ts';
import { explore, type Exploration, type Run } from './explore.ts';
import { makeArguments } from './inputs/build.ts';
import type { Input } from './inputs/shapes.ts';
import { keyOfPath, runTelling, type Path } from './paths.ts';
import { knownText } from './run/text.ts';
import { createTrace, Stop, withTrace } from './run/trace.ts';
import { isScalar, type Value } from './run/values.ts';
import { compareCalls, type Sameness } from './sameness.ts';
import { setOut, type Setting } from './setting.ts';
import { simplify } from './solve/search.ts';
import { isConstant } from './solve/terms.ts';
import type { Target } from './sources.ts';
import {
  callSubject,
  createSubject,
  inferInputs,
  listTooSmall,
  readExample,
  toStop,
  writeCall,
  type Subject,
} from './subject.ts';
import {
  dropRepeats,
  isSmallInput,
  listBounds,
  listGaps,
  listUntaken,
  quoteSource,
  rateInput,
  toCallOutcome,
  toInputJson,
} from './wording.ts';

const MAX_DIFFERENCES = 3;
/** Once one difference is known, others are worth only this many more inputs. */
const RUNS_AFTER_DIFFERENCE = 60;

interface Both {
  before: Path;
  after: Path;
  sameness: Sameness | Stop;
}

export interface Comparison {
  behaviour: FunctionBehaviour;
  subject: Subject;
  /** One for each of the differences. */
  witnesses: Both[];
}

type Subjects = readonly [Subject, Subject];

function runBoth(subjects: Subjects, inputs: readonly Input[], isWide: boolean): Both {
  const [old, now] = [callSubject(subjects[0], inputs, isWide), callSubject(subjects[1], inputs, isWide)];
  let sameness: Both['sameness'];
  try {
    for (const { ending } of [now, old]) if (ending.kind === 'stops') throw ending.stop;
    sameness = compareCalls(old, now);
  } catch (error) {
    sameness = toStop(error);
  }
  const before = {
    ...readExample(subjects[0], inputs, isWide, old),
    branches: old.branches,
    tooSmall: listTooSmall(old),
  };
  const after = {
    ...readExample(subjects[1], inputs, isWide, now),
    branches: now.branches,
    tooSmall: listTooSmall(now),
  };
  const unread = [after.outcome, before.outcome].find((outcome) => outcome.kind === 'unknown');
  if (unread && isDifferent({ sameness })) sameness = new Stop(unread.cause, unread.reason, unread.place);
  return { before, after, sameness };
}

const isDifferent = ({ sameness }: Pick<Both, 'sameness'>): boolean =>
  sameness === 'plain' || sameness === 'subtle';

/** The most readable input for each way of differing, plain differences before subtle ones. */
function pickWitnesses(runs: readonly Run<Both>[], rerun: () => Both): Both[] {
  const differing = runs.filter(({ result }) => isDifferent(result));
  const hasPlain = differing.some(({ result }) => result.sameness === 'plain');
  const groups = new Map<string, Run<Both>>();
  for (const run of differing.toSorted(
    (a, b) => rateInput(a.result.before.given) - rateInput(b.result.before.given),
  )) {
    const key = [run.result.before, run.result.after]
      .map((path) => keyOfPath(path).split('\n').at(-1))
      .join();
    if (!groups.has(key) && (run.result.sameness === 'plain') === hasPlain) groups.set(key, run);
  }
  return [...groups.values()].slice(0, MAX_DIFFERENCES).map(({ trace, result }) => {
    const model = simplify(
      trace.decisions.map(({ condition }) => condition),
      trace.model,
    );
    const better = runTelling({ model, kept: [] }, rerun, ({ before, after }) =>
      trace.size > 0 ? [] : [...before.tooSmall, ...after.tooSmall],
    );
    return better.sameness === result.sameness ? better : result;
  });
}

function describeStop({ trace, result }: Run<Both>, size: number, subject: Subject): UnknownPlace[] {
  const { sameness, before } = result;
  if (sameness === 'logs')
    return [
      { file: subject.source.file, line: subject.ir.line, reason: 'what it prints or logs may differ' },
    ];
  if (!(sameness instanceof Stop) || sameness.kind === 'outside') return [];
  if (sameness.kind === 'unsupported') return [{ ...sameness.place, reason: sameness.reason }];
  const neitherEnds = [before, result.after].every(({ outcome }) => outcome.kind === 'unknown');
  if (trace.size > size && (neitherEnds || !isSmallInput(before.given))) return [];
  return [
    { ...sameness.place, reason: `${writeCall(subject, before.given)} was stopped: ${sameness.reason}` },
  ];
}

function isFixed(value: Value): boolean {
  if (isScalar(value)) return isConstant(value.term);
  if (value.kind === 'list') return !value.pending && value.items.every(isFixed);
  return value.kind === 'table'
    ? value.entries.every((entry) => isFixed(entry.value))
    : value.kind !== 'text' || knownText(value) !== undefined;
}

/** A constructor may set fields that only later calls fill, and a method could differ once they are filled. */
function hasUnreachedState(subject: Subject, inputs: readonly Input[]): boolean {
  const maker = { ...subject, isWide: false, made: new Map() };
  try {
    withTrace(createTrace(new Map()), () => makeArguments(inputs, maker));
  } catch {
    return true;
  }
  return [...(maker.made as Map<Value, unknown>).keys()].some(
    (instance) => instance.kind === 'table' && instance.entries.some(({ value }) => isFixed(value)),
  );
}

/** Reasons not to call it equivalent although no difference was found. */
function listDoubts(
  subjects: Subjects,
  inputs: readonly Input[],
  exploration: Exploration<Both>,
): UnknownPlace[] {
  const [, subject] = subjects;
  const { runs, size } = exploration;
  const whole = (reason: string): UnknownPlace[] => [
    { file: subject.source.file, line: subject.ir.line, reason },
  ];
  const stops = [
    ...runs.flatMap((run) => describeStop(run, size, subject)),
    ...listGaps(exploration, subject),
  ];
  if (stops.length > 0) return dropRepeats(stops);
  if (!runs.some(({ result }) => result.sameness === 'same'))
    return whole('no input within the bounds runs to an end');
  if (hasUnreachedState(subjects[0], inputs))
    return whole('only newly made instances were compared, and other states may differ');
  if (size === Infinity) return [];
  const untaken = (['before', 'after'] as const).flatMap((side, at) =>
    listUntaken(
      subjects[at] ?? subject,
      runs.flatMap(({ result }) => result[side].branches),
    ),
  );
  return dropRepeats(
    untaken.map((branch) => ({
      file: branch.source.file,
      line: branch.test.line,
      reason: `\`${quoteSource(branch)}\` is never ${branch.taken} within the bounds`,
    })),
  );
}

function toDifference({ before, after }: Both, subjects: Subjects): Difference {
  return {
    call: writeCall(subjects[1], before.given),
    input: toInputJson(before.given, subjects[1].language),
    before: toCallOutcome(before, subjects[0]),
    after: toCallOutcome(after, subjects[1]),
  };
}

function summarise({
  verdict,
  differences,
  unknown,
  bounds,
  ...named
}: Omit<FunctionBehaviour, 'summary'>): string {
  if (verdict === 'differs')
    return differences.map((difference) => `${phraseDifference(difference).join('')}.`).join('\n');
  if (verdict === 'equivalent')
    return `${named.function} behaves as before${bounds.length > 0 ? ` for ${bounds.join('; ')}` : ''}.`;
  return `Unknown whether ${named.function} behaves as before: ${unknown[0]?.reason} (line ${unknown[0]?.line}).`;
}

function findMismatch([old, now]: Subjects): string | undefined {
  if (old.language !== now.language) return 'it is now in another language';
  if (old.ir.isGenerator !== now.ir.isGenerator) return 'only one version is a generator';
  const isCalledAlike =
    old.hasReceiver === now.hasReceiver && (old.ir.role === 'getter') === (now.ir.role === 'getter');
  return isCalledAlike ? undefined : 'it is now called in another way';
}

const listKeywords = ({ ir }: Subject): string[] =>
  ir.parameters.flatMap(({ target, passing }) =>
    passing === 'either' && target.kind === 'name' ? [target.name] : [],
  );

export function compareTargets(before: Target, after: Target, setting: Setting): Comparison {
  const subjects = [createSubject(before), createSubject(after)] as const;
  const [, subject] = subjects;
  const finish = (
    found: Pick<FunctionBehaviour, 'verdict'> & Partial<FunctionBehaviour>,
    witnesses: Both[] = [],
  ): Comparison => {
    const behaviour = {
      function: after.name,
      file: after.source.file,
      line: after.ir.line,
      differences: [],
      bounds: [],
      unknown: [],
      ...found,
    };
    return { behaviour: { ...behaviour, summary: summarise(behaviour) }, subject, witnesses };
  };
  const mismatch = findMismatch(subjects);
  if (mismatch)
    return finish({
      verdict: 'unknown',
      unknown: [{ file: after.source.file, line: after.ir.line, reason: mismatch }],
    });

  const [inputs = []] = inferInputs(subjects);
  const plan = setOut(subjects, inputs, setting);
  const run = (): Both => runBoth(subjects, inputs, plan.isWide);
  let firstDifference = -1;
  const isEnough = (runs: readonly Run<Both>[]): boolean => {
    if (firstDifference < 0) firstDifference = runs.findIndex(({ result }) => result.sameness === 'plain');
    return firstDifference >= 0 && runs.length > firstDifference + RUNS_AFTER_DIFFERENCE;
  };
  const exploration = explore({ ...plan, run, isEnough });
  const witnesses = pickWitnesses(exploration.runs, run);
  if (witnesses.length > 0)
    return finish(
      { verdict: 'differs', differences: witnesses.map((both) => toDifference(both, subjects)) },
      witnesses,
    );

  const unknown = listDoubts(subjects, inputs, exploration);
  const bounds = listBounds(inputs, subject.language, exploration, plan.isWide);
  if (listKeywords(subjects[0]).some((name, at) => name !== listKeywords(subject)[at]))
    bounds.push('arguments passed by position, since their names changed');
  return finish({ verdict: unknown.length > 0 ? 'unknown' : 'equivalent', unknown, bounds });
}
