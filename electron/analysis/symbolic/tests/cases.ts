// Chooses the inputs that become tests.
import { listParts, type Datum } from '../data.ts';
import { keepDistinct, keyOfPath, type Path, type PathAnalysis } from '../paths.ts';
import { listConditions, orderPaths } from '../report.ts';
import { writeCall, type Example, type Subject } from '../subject.ts';
import { rateInput, toCallOutcome } from '../wording.ts';

const MAX_PATH_CASES = 24;
const MAX_BOUNDARY_CASES = 20;
const RICH_CASES = 3;
const MAX_WRITTEN_LENGTH = 400;

export interface TestCase extends Example {
  kind: 'path' | 'boundary' | 'example';
  conditions: string[];
  /** The arguments that this or any other input changes, as they are after the call. */
  checked: Example['changes'];
}

export interface Suite {
  subject: Subject;
  cases: TestCase[];
}

const isWritable = (datum: Datum): boolean =>
  listParts(datum).every((part) => part.type !== 'instance' || part.call);
const holdsNaN = (datum: Datum): boolean =>
  listParts(datum).some((part) => part !== datum && part.type === 'plain' && Number.isNaN(part.value));

/** An instance is checked field by field, and so may stand only at the top of a result. */
function isCheckable(datum: Datum, { language }: Subject): boolean {
  if (datum.type === 'instance' && !datum.call)
    return datum.fields.every(([, value]) => isWritable(value) && !holdsNaN(value));
  return isWritable(datum) && !(language === 'python' && holdsNaN(datum));
}

export function canBeTested({ outcome, given }: Example, subject: Subject): boolean {
  if (outcome.kind === 'unknown' || !given.every(({ value }) => isWritable(value))) return false;
  return !outcome.value || isCheckable(outcome.value, subject);
}

/** `others` are the inputs that show which arguments the function may change. */
export function toTestCase(
  path: Path,
  kind: TestCase['kind'],
  subject: Subject,
  others: readonly Example[],
): TestCase {
  const changing = new Set(others.flatMap(({ given, changes }) => changes.map(({ at }) => given[at]?.name)));
  const finals = path.finals.map((value, at) => ({ at, value }));
  const checked = finals.filter(
    ({ at, value }) =>
      changing.has(path.given[at]?.name) && value.type !== 'plain' && isCheckable(value, subject),
  );
  return { ...path, kind, conditions: listConditions(path), checked };
}

/** Where there are many paths, those that reach something new come first. */
function pickCovering(paths: readonly Path[]): Path[] {
  const covered = new Set<string>();
  const isNew = (path: Path): boolean => {
    const before = covered.size;
    for (const feature of keyOfPath(path, true).split('\n')) covered.add(feature);
    return covered.size > before;
  };
  const covering = paths.filter(isNew);
  const rest = paths.filter((path) => !covering.includes(path));
  return [...covering, ...rest.slice(0, Math.max(0, MAX_PATH_CASES - covering.length))];
}

/** The smallest inputs often give 0 or nothing whatever the code does, so a few fuller ones are added. */
function pickRich(paths: readonly Path[], subject: Subject): Path[] {
  const resultOf = (path: Path): string => toCallOutcome(path, subject).text;
  const modest = paths.filter(
    (path) =>
      path.outcome.kind === 'returns' &&
      rateInput(path.given) <= 24 * path.given.length &&
      resultOf(path).length <= 60,
  );
  const richness = (path: Path): number =>
    keyOfPath(path, true).length * 100 + new Set(resultOf(path) + writeCall(subject, path.given)).size;
  const ranked = modest.toSorted((a, b) => richness(b) - richness(a));
  const perEnding = keepDistinct(ranked, (path) => keyOfPath({ ...path, branches: [] })).slice(
    0,
    2 * RICH_CASES,
  );
  return [...perEnding, ...keepDistinct(ranked, resultOf).slice(0, RICH_CASES)];
}

export function chooseCases({ subject, tried, boundaries }: PathAnalysis): Suite {
  const isUsable = (path: Path): boolean =>
    canBeTested(path, subject) &&
    (writeCall(subject, path.given) + toCallOutcome(path, subject).text).length <= MAX_WRITTEN_LENGTH;
  const usable = tried.filter(isUsable);
  const chosen = new Map<string, TestCase>();
  const add = (paths: readonly Path[], kind: TestCase['kind']): void => {
    for (const path of paths) {
      const call = writeCall(subject, path.given);
      if (!chosen.has(call)) chosen.set(call, toTestCase(path, kind, subject, usable));
    }
  };
  add(orderPaths(pickCovering(keepDistinct(usable, (path) => keyOfPath(path, true)))), 'path');
  add(
    boundaries
      .filter((path) => isUsable(path) && !chosen.has(writeCall(subject, path.given)))
      .slice(0, MAX_BOUNDARY_CASES),
    'boundary',
  );
  add(pickRich(usable, subject), 'example');
  return { subject, cases: [...chosen.values()] };
}

export function describeCase(example: Example, subject: Subject): string {
  const { kind, text } = toCallOutcome(example, subject);
  return `${writeCall(subject, example.given)} ${kind === 'raises' && subject.language === 'javascript' ? 'throws' : kind} ${text}`;
}

/** Every value that a case spells out. */
export function listData(example: TestCase): Datum[] {
  const { given, outcome } = example;
  const results = [
    ...(outcome.kind !== 'unknown' && outcome.value ? [outcome.value] : []),
    ...example.checked.map(({ value }) => value),
  ];
  const checked = results.flatMap((datum) =>
    datum.type === 'instance' && !datum.call ? datum.fields.map(([, value]) => value) : [datum],
  );
  return [...given.map(({ value }) => value), ...checked].flatMap(listParts);
}

/** A row of a table holds only arguments by position and one plain result. */
export const fitsTable = (example: TestCase, subject: Subject): boolean =>
  example.checked.length === 0 &&
  example.outcome.kind === 'returns' &&
  !subject.hasReceiver &&
  subject.ir.role !== 'getter' &&
  example.given.every(({ isNamed }) => !isNamed) &&
  !(example.outcome.value.type === 'instance' && !example.outcome.value.call) &&
  !(example.outcome.value.type === 'plain' && Number.isNaN(example.outcome.value.value));

export interface Steps {
  /** Variables for the arguments that the call changes. */
  variables: [string, Datum][];
  call: string;
  /** Each is an expression, given how the result is spelt, and what it must equal. */
  listChecks(this: void, result?: string): [string, Datum][];
}

export function planSteps(example: TestCase, subject: Subject, writeArgument: (at: number) => string): Steps {
  const { given, outcome, checked: changes } = example;
  const nameOf = (at: number): string =>
    at === 0 && subject.hasReceiver ? 'instance' : `argument${at + Number(!subject.hasReceiver)}`;
  const written = given.map(({ name, isNamed }, at) =>
    changes.some((change) => change.at === at)
      ? `${isNamed ? `${name}=` : ''}${nameOf(at)}`
      : writeArgument(at),
  );
  const check = (expression: string, datum: Datum): [string, Datum][] =>
    datum.type === 'instance' && !datum.call
      ? datum.fields
          .filter(([name]) => /^(?!__)[A-Za-z_]\w*$/.test(name))
          .map(([name, value]) => [`${expression}.${name}`, value])
      : [[expression, datum]];
  return {
    variables: changes.flatMap(({ at }): [string, Datum][] =>
      given[at] ? [[nameOf(at), given[at].value]] : [],
    ),
    call: writeCall(subject, given, written),
    listChecks: (result = 'result') => [
      ...(outcome.kind === 'returns' ? check(result, outcome.value) : []),
      ...changes.flatMap(({ at, value }) => check(nameOf(at), value)),
    ],
  };
}
