// Words what was found, for the analyses of one function and of two versions alike.
import type { CallOutcome, UnknownPlace } from '../../../shared/protocol/behaviour.ts';
import type { Span } from '../ir/nodes.ts';
import { walk } from '../ir/walk.ts';
import { toJson, writeDatum, type Given, type Language } from './data.ts';
import type { Exploration } from './explore.ts';
import { describeShape, type Input } from './inputs/shapes.ts';
import { keyOfBranch } from './run/branches.ts';
import type { Branch } from './run/machine.ts';
import { WHOLE_LIMIT } from './solve/encode.ts';
import type { Example, Subject } from './subject.ts';

/** On inputs no larger than this, running out of steps suggests an endless loop rather than a long one. */
const SMALL_NUMBER = 12;

export const quoteSource = ({ source, test }: Pick<Branch, 'source' | 'test'>): string =>
  source.text.slice(test.start, test.end).replace(/\s*\n\s*/g, ' ');

/** The sides of the function's own conditions that no run took. Constant conditions are meant to be one-sided. */
export function listUntaken({ ir, source }: Subject, taken: Iterable<Branch>): Branch[] {
  const seen = new Set(Array.from(taken, keyOfBranch));
  const tests: [Span, Branch['kind'], boolean[]][] = [];
  walk(ir.body, (node) => {
    if ((node.kind === 'if' || node.kind === 'conditional') && node.test.kind !== 'literal')
      tests.push([node.test, 'test', [true, false]]);
    if (node.kind === 'loop' && node.test && node.test.kind !== 'literal')
      tests.push([node.test, 'test', [true]]);
    for (const { pattern } of node.kind === 'switch' ? node.cases : []) {
      if (pattern) tests.push([pattern.kind === 'equals' ? pattern.value : pattern, 'case', [true]]);
    }
  });
  const sides = tests.flatMap(([test, kind, ways]) =>
    ways.map((way): Branch => ({ source, test, kind, taken: way })),
  );
  const isReached = (side: Branch): boolean => seen.has(keyOfBranch({ ...side, taken: !side.taken }));
  return sides.filter((side) => !seen.has(keyOfBranch(side)) && isReached(side));
}

export function listBounds(
  inputs: readonly Input[],
  language: Language,
  exploration: Exploration<unknown>,
  isWide: boolean,
): string[] {
  const isPython = language === 'python';
  const types = inputs.map(({ name, shape }) => `${name}: ${describeShape(shape, isPython)}`);
  const mentions = (pattern: RegExp): boolean =>
    types.some((type) => pattern.test(type.slice(type.indexOf(':'))));
  const { size, isForWholeNumbers, assumptions } = exploration;
  const floats = isForWholeNumbers
    ? `whole values up to ${WHOLE_LIMIT.toLocaleString('en')} in size; fractions were only sampled`
    : 'finite numbers from 1e-18 to 1e18 in size, and 0';
  return [
    ...(types.length > 0 ? [types.join(', ')] : []),
    ...(mentions(/\bint\b/) ? ['integers of up to 30 digits'] : []),
    ...(mentions(/\b(float|number)\b/) ? [floats] : []),
    ...(mentions(/\b(str|string)\b/) ? [isWide ? 'characters below U+D800' : 'ASCII text'] : []),
    ...(size < Infinity && size >= 0 ? [`up to ${size} items, characters or rounds of a loop`] : []),

    ...assumptions,
  ];
}

export function isSmallInput(given: readonly Given[]): boolean {
  const written = given.map(({ value }) => writeDatum(value, 'javascript')).join();
  return (
    written.length < 60 &&
    (written.match(/[\d.]+(e\+\d+)?/g) ?? []).every((number) => Number(number) <= SMALL_NUMBER)
  );
}

/** Where the exploration itself fell short. */
export function listGaps(
  { undecided, stoppedBy }: Exploration<unknown>,
  { source, ir }: Subject,
): UnknownPlace[] {
  return [
    ...undecided.map((place) => ({ ...place, reason: 'the solver could not decide a condition' })),
    ...(stoppedBy
      ? [{ file: source.file, line: ir.line, reason: `the paths were not all explored: ${stoppedBy}` }]
      : []),
  ];
}

export const dropRepeats = (places: readonly UnknownPlace[]): UnknownPlace[] =>
  [
    ...new Map(
      places
        .toReversed()
        .map((place) => [`${place.file}:${place.line} ${place.reason.replace(/^\w.*\) /, '')}`, place]),
    ).values(),
  ].toReversed();

export const toInputJson = (given: readonly Given[], language: Language): Record<string, unknown> =>
  Object.fromEntries(
    given.map(({ name }) => {
      const values = given.filter((other) => other.name === name).map(({ value }) => toJson(value, language));
      return [name, values.length > 1 ? values : values[0]];
    }),
  );

export function toCallOutcome(
  { outcome, given, changes }: Example,
  { language, source }: Subject,
): CallOutcome {
  if (outcome.kind === 'unknown') return { kind: 'unknown', text: outcome.reason, ...outcome.place };
  const changed = changes.map(
    ({ at, value }) => [given[at]?.name ?? '', writeDatum(value, language)] as const,
  );
  const effects = changed.length > 0 ? { changes: Object.fromEntries(changed) } : {};
  if (outcome.kind === 'returns') {
    const { value, line } = outcome;
    return {
      kind: 'returns',
      value: toJson(value, language),
      text: writeDatum(value, language),
      ...effects,
      file: source.file,
      line,
    };
  }
  const { message, value, place } = outcome;
  const exception = outcome.class?.name;
  const shown = message
    ? `${exception}(${writeDatum({ type: 'plain', value: message }, language)})`
    : exception;
  return {
    kind: 'raises',
    exception,
    message,
    text: shown ?? (value ? writeDatum(value, language) : ''),
    ...effects,
    ...place,
  };
}

/** Lower for an input that is easier to read. */
export function rateInput(given: readonly Given[]): number {
  const written = given.map(({ value }) => writeDatum(value, 'javascript')).join();
  return written.replaceAll('-', '---').length + 8 * (written.match(/\\|[^ -~]/g)?.length ?? 0);
}
