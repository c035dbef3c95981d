// Regular expressions run in the host's engine, on text that is known on each run. The solver cannot see into them.
import { add } from '../solve/arithmetic.ts';
import { atMost, integer, less, ZERO, type Term } from '../solve/terms.ts';
import { computeText, packText } from './text.ts';
import { count, decide, opaque, unsupported } from './trace.ts';
import type { Text } from './values.ts';

const MAX_TEXT_LENGTH = 200;
const MAX_NESTED_TEXT_LENGTH = 22;

export interface Match {
  /** The whole match is group 0. Absent if the group took no part. */
  group(this: void, index: number): Text | undefined;
  groupCount: number;
  start: Term;
  end: Term;
}

export interface Matcher {
  pattern: RegExp;
  /** Fails if the two languages' engines might disagree on this text. */
  check?(this: void, subject: string): void;
}

function runAll({ pattern, check }: Matcher, subject: string): RegExpExecArray[] {
  // Repeats within repeats can take exponential time, which nothing could interrupt.
  const isNested = /\)[*+{]/.test(pattern.source);
  if (subject.length > (isNested ? MAX_NESTED_TEXT_LENGTH : MAX_TEXT_LENGTH))
    unsupported('a regular expression on long text');
  check?.(subject);
  if (pattern.global) return [...subject.matchAll(pattern)];
  const only = pattern.exec(subject);
  return only ? [only] : [];
}

const nameOf = ({ pattern }: Matcher): string => `${pattern}`;

function countMatches(matcher: Matcher, subject: Term): Term {
  const compute = (given: string): bigint => BigInt(runAll(matcher, given).length);
  return opaque(`count ${nameOf(matcher)}`, 'int', [subject], compute, { high: 8, low: 0 });
}

export const hasMatch = (matcher: Matcher, subject: Text): Term =>
  less(ZERO, countMatches(matcher, packText(subject)));

export const countGroups = ({ source, flags }: RegExp): number =>
  (new RegExp(`${source}|`, flags).exec('')?.length ?? 1) - 1;

function describeMatch(matcher: Matcher, subject: Term, position: number): Match {
  const name = `match ${position} ${nameOf(matcher)}`;
  const find = (given: string): RegExpExecArray | undefined => runAll(matcher, given)[position];
  const measure = (part: string, read: (found: RegExpExecArray) => number): Term =>
    opaque(
      `${part} of ${name}`,
      'int',
      [subject],
      (given: string) => {
        const found = find(given);
        return BigInt(found ? read(found) : 0);
      },
      { high: 8, low: 0 },
    );
  const start = measure('start', (found) => found.index);
  return {
    groupCount: countGroups(matcher.pattern),
    start,
    end: add(
      start,
      measure('length', (found) => found[0].length),
    ),
    group(index) {
      const isAbsent =
        index > 0 &&
        decide(
          atMost(
            measure(`has ${index}`, (found) => Number(found[index] !== undefined)),
            integer(0),
          ),
        );
      return isAbsent
        ? undefined
        : computeText(`group ${index} of ${name}`, [subject], (given: string) => find(given)?.[index] ?? '');
    },
  };
}

/** All of them if the pattern is global, and otherwise at most one. */
export function listMatches(matcher: Matcher, subject: Text): Match[] {
  const packed = packText(subject);
  const total = countMatches(matcher, packed);
  const length = matcher.pattern.global ? count(total) : Number(decide(less(ZERO, total)));
  return Array.from({ length }, (_, position) => describeMatch(matcher, packed, position));
}

/** `replacement` is in JavaScript's notation. */
export function replaceMatches(matcher: Matcher, subject: Text, replacement: Text): Text {
  return computeText(
    `replace ${nameOf(matcher)}`,
    [packText(subject), packText(replacement)],
    (given: string, by: string) => {
      runAll(matcher, given);
      return given.replace(matcher.pattern, by);
    },
  );
}

/** The text before each match and after the last. */
export function listTextsBetween(matcher: Matcher, subject: Text, matches: readonly Match[]): Text[] {
  const packed = packText(subject);
  return [...matches.keys(), matches.length].map((position) =>
    computeText(`gap ${position} ${nameOf(matcher)}`, [packed], (given: string) => {
      const found = runAll(matcher, given);
      const before = found[position - 1];
      return given.slice(before ? before.index + before[0].length : 0, found[position]?.index);
    }),
  );
}
