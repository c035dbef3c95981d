import {
  hasMatch,
  listMatches,
  listTextsBetween,
  replaceMatches,
  type Match,
  type Matcher,
} from '../run/regular-expressions.ts';
import {
  changeCase,
  characterAt,
  charactersOf,
  concatenate,
  containsText,
  endsWith,
  findText,
  hasContent,
  joinTexts,
  knownText,
  measureText,
  repeatText,
  splitText,
  startsWith,
  text,
  trimText,
  type CharacterTest,
} from '../run/text.ts';
import { count, decide, settle, unsupported } from '../run/trace.ts';
import { bool, float, list, NULL, UNDEFINED, type Handle, type Text, type Value } from '../run/values.ts';
import { subtract } from '../solve/arithmetic.ts';
import { all, any, atMost, between, integer, less, ZERO, type Term } from '../solve/terms.ts';
import { findPosition } from './arrays.ts';
import {
  asCallback,
  fail,
  findMethod,
  fromInteger,
  toPosition,
  toRelative,
  toText,
  type Methods,
} from './core.ts';

const SPACES = [
  [9, 13],
  [32, 32],
  [0xa0, 0xa0],
  [0x1680, 0x1680],
  [0x2000, 0x200a],
  [0x2028, 0x2029],
  [0x202f, 0x202f],
  [0x205f, 0x205f],
  [0x3000, 0x3000],
  [0xfeff, 0xfeff],
] as const;
const isSpace: CharacterTest = (code) =>
  any(SPACES.filter(([low]) => low < 2 ** code.high).map(([low, high]) => between(code, low, high)));

/** The character at a position, if there is one. */
export function findCharacter(self: Text, position: Term): Text | undefined {
  return decide(all([atMost(ZERO, position), less(position, measureText(self))]))
    ? characterAt(self, position)
    : undefined;
}

function cut(self: Text, bounds: (length: number) => [number, number]): Text {
  const characters = charactersOf(self);
  return text(characters.slice(...bounds(characters.length)));
}

const clamp = (value: Value, length: number, absent: number): number =>
  value.kind === 'undefined' ? absent : settle(toPosition(value), 0, length);

function pad(self: Text, width: Value, fill: Value): Text {
  const filler = charactersOf(fill.kind === 'undefined' ? text(' ') : toText(fill));
  const gap = filler.length > 0 ? count(subtract(toPosition(width), measureText(self))) : 0;
  return text(Array.from({ length: gap }, (_, at) => filler[at % filler.length] ?? ZERO));
}

const matcherOf = (value: Value): Matcher | undefined =>
  value.kind === 'handle' && value.pattern ? { pattern: value.pattern } : undefined;
const listGroups = (found: Match): Value[] =>
  Array.from({ length: found.groupCount + 1 }, (_, at) => found.group(at) ?? UNDEFINED);

function replaceByPattern(self: Text, matcher: Matcher, replacement: Value): Text {
  if (replacement.kind !== 'function') return replaceMatches(matcher, self, toText(replacement));
  if (/\(\?<[^=!]/.test(matcher.pattern.source)) unsupported('a named group');
  const matches = listMatches(matcher, self);
  const replace = (found: Match): Text =>
    toText(asCallback(replacement)(...listGroups(found), fromInteger(found.start), self));
  return concatenate(
    listTextsBetween(matcher, self, matches).flatMap((gap, at) =>
      matches[at] ? [gap, replace(matches[at])] : [gap],
    ),
  );
}

function replace(self: Text, sought: Value, replacement: Value, limit: number): Text {
  const matcher = matcherOf(sought);
  if (matcher)
    return limit > 1 && !matcher.pattern.global
      ? fail('TypeError')
      : replaceByPattern(self, matcher, replacement);
  const by = toText(replacement);
  if (!decide(hasContent(toText(sought))) || decide(containsText(by, text('$'))))
    unsupported('replacing empty text, or by text with `$`');
  return joinTexts(splitText(self, toText(sought), limit), by);
}

function split(self: Text, separator: Value): Value[] {
  if (separator.kind === 'undefined') return [self];
  const pattern = matcherOf(separator)?.pattern;
  if (!pattern)
    return decide(hasContent(toText(separator)))
      ? splitText(self, toText(separator))
      : charactersOf(self).map((code) => text([code]));
  const matcher = { pattern: new RegExp(pattern, `${pattern.flags.replace('g', '')}g`) };
  const matches = listMatches(matcher, self);
  if (matches.some(({ start, end }) => !decide(less(start, end)))) unsupported('splitting at an empty match');
  return listTextsBetween(matcher, self, matches).flatMap((gap, at) => [
    gap,
    ...(matches[at] ? listGroups(matches[at]).slice(1) : []),
  ]);
}

function match(self: Text, matcher: Matcher | undefined): Value {
  const matches = listMatches(matcher ?? unsupported('`match` without a regular expression'), self);
  const [first] = matches;
  if (!first) return NULL;
  return matcher?.pattern.global
    ? list(matches.map((found) => found.group(0) ?? UNDEFINED))
    : { ...list(listGroups(first)), isMatch: true };
}

export const TEXT_METHODS: Methods<Text> = {
  toString: (self: Text) => self,
  toLowerCase: (self) => changeCase(self, 'lower'),
  toUpperCase: (self) => changeCase(self, 'upper'),
  trim: (self) => trimText(self, isSpace, 'both'),
  trimStart: (self) => trimText(self, isSpace, 'start'),
  trimEnd: (self) => trimText(self, isSpace, 'end'),
  includes: (self, needle) => bool(containsText(self, toText(needle))),
  startsWith: (self, prefix) => bool(startsWith(self, toText(prefix))),
  endsWith: (self, suffix) => bool(endsWith(self, toText(suffix))),
  indexOf: (self, needle, from) =>
    fromInteger(findText(self, toText(needle), { from: clamp(from, charactersOf(self).length, 0) })),
  lastIndexOf: (self, needle) => fromInteger(findText(self, toText(needle), { isLast: true })),
  charAt: (self, index) => findCharacter(self, toPosition(index)) ?? text(''),
  charCodeAt(self, index) {
    const [code] = charactersOf(findCharacter(self, toPosition(index)) ?? text(''));
    return code ? fromInteger(code) : float(NaN);
  },
  at: (self, index) =>
    findCharacter(self, integer(findPosition(index, charactersOf(self).length))) ?? UNDEFINED,
  slice: (self, from, to) =>
    cut(self, (length) => [toRelative(from, length, 0), toRelative(to, length, length)]),
  substring: (self, from, to) =>
    cut(self, (length) => {
      const ends = [clamp(from, length, 0), clamp(to, length, length)];
      return [Math.min(...ends), Math.max(...ends)];
    }),
  substr: (self, from, amount) =>
    cut(self, (length) => {
      const start = toRelative(from, length, 0);
      return [start, start + clamp(amount, length, length)];
    }),
  concat: (self, ...others) => concatenate([self, ...others.map(toText)]),
  repeat: (self, times) =>
    decide(less(toPosition(times), ZERO)) ? fail('RangeError') : repeatText(self, toPosition(times)),
  padStart: (self, width, fill) => concatenate([pad(self, width, fill), self]),
  padEnd: (self, width, fill) => concatenate([self, pad(self, width, fill)]),
  split: (self, separator) => list(split(self, separator)),
  replace: (self, sought, replacement) => replace(self, sought, replacement, 1),
  replaceAll: (self, sought, replacement) => replace(self, sought, replacement, Infinity),
  match: (self, pattern) => match(self, matcherOf(pattern)),
};

function readOnce({ pattern }: Handle): Matcher {
  return pattern && !pattern.global
    ? { pattern }
    : unsupported('a regular expression that keeps its position');
}

const PATTERN_METHODS: Methods<Handle> = {
  test: (self, subject) => bool(hasMatch(readOnce(self), toText(subject))),
  exec: (self, subject) => match(toText(subject), readOnce(self)),
};

export function createPattern(source: Value, flags: Value): Handle {
  const [written, modes] = [source, flags].map((value) =>
    value.kind === 'undefined' ? '' : knownText(toText(value)),
  );
  if (written === undefined || modes === undefined || /[ydv]/.test(modes))
    return unsupported('this regular expression');
  const created: Handle = {
    kind: 'handle',
    name: 'a regular expression',
    member: (name) => findMethod(PATTERN_METHODS, created, name),
  };
  try {
    created.pattern = new RegExp(written, modes);
  } catch {
    unsupported('this regular expression');
  }
  return created;
}
