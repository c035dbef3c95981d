// Text is a row of character codes, each a term. Its length is decided only when its content is read.
import { add, subtract } from '../solve/arithmetic.ts';
import {
  all,
  any,
  atMost,
  between,
  choose,
  constant,
  equal,
  FALSE,
  integer,
  isConstant,
  less,
  not,
  TRUE,
  ZERO,
  type Term,
} from '../solve/terms.ts';
import { assume, checkSize, count, decide, grow, opaque, peek, step, unsupported } from './trace.ts';
import type { Stretch, Text, TextPart } from './values.ts';

const PACKED_LENGTH = 40;
const SURROGATE = /[\ud800-\udfff]/;

const isStretch = (part: TextPart | undefined): part is Stretch => typeof part === 'object' && 'at' in part;
const keyOf = (part: TextPart): string => (typeof part === 'string' ? JSON.stringify(part) : part.key);
const codesOf = (known: string): Term[] => known.split('').map((unit) => integer(unit.charCodeAt(0)));

export function text(content: string | readonly TextPart[]): Text {
  const parts: TextPart[] = [];
  for (const given of typeof content === 'string' ? [content] : content) {
    const isKnown = typeof given !== 'string' && !isStretch(given) && isConstant(given);
    const part = isKnown ? String.fromCharCode(Number(given.value)) : given;
    const last = parts.at(-1);
    if (typeof part === 'string' && typeof last === 'string') parts[parts.length - 1] = last + part;
    else if (part !== '') parts.push(part);
  }
  checkSize(parts.reduce((size, part) => size + (typeof part === 'string' ? part.length / 20 : 1), 0));
  step(parts.length >> 3);
  return { kind: 'text', parts };
}

export const concatenate = (texts: readonly Text[]): Text => text(texts.flatMap(({ parts }) => parts));

export const joinTexts = (texts: readonly Text[], separator: Text): Text =>
  concatenate(texts.flatMap((item, index) => (index > 0 ? [separator, item] : [item])));

export const repeatText = (value: Text, times: Term): Text =>
  concatenate(Array<Text>(count(times)).fill(value));

/** The text, if it does not depend on the input. */
export function knownText({ parts }: Text): string | undefined {
  const [first = ''] = parts;
  return parts.length <= 1 && typeof first === 'string' ? first : undefined;
}

export const requireKnown = (value: Text, what: string): string =>
  knownText(value) ?? unsupported(`${what} that depends on the input`);

/** Python counts such a character once and JavaScript twice. */
function checkUnits(known: string): string {
  return SURROGATE.test(known) ? unsupported('counting characters beyond U+FFFF') : known;
}

function expand(part: TextPart): Term[] {
  if (typeof part === 'string') return codesOf(part);
  return isStretch(part) ? Array.from({ length: count(part.length) }, (_, index) => part.at(index)) : [part];
}

export function charactersOf({ parts }: Text): Term[] {
  const characters = parts.flatMap((part) => expand(typeof part === 'string' ? checkUnits(part) : part));
  step(characters.length >> 3);
  return characters;
}

export function measureText({ parts }: Text): Term {
  const lengths = parts.map((part) =>
    isStretch(part) ? part.length : integer(typeof part === 'string' ? checkUnits(part).length : 1),
  );
  return lengths.reduce(add, ZERO);
}

export function hasContent(value: Text): Term {
  return value.parts.every(isStretch) ? less(ZERO, measureText(value)) : TRUE;
}

/** The text on this run. */
export function peekText({ parts }: Text): string {
  const spell = (term: Term): string => String.fromCharCode(Number(peek(term)));
  const spellPart = (part: TextPart): string => {
    if (typeof part === 'string') return part;
    if (!isStretch(part)) return spell(part);
    if (part.whole) return String(peek(part.whole));
    const length = Number(peek(part.length));
    checkSize(length);
    return Array.from({ length }, (_, index) => spell(part.at(index))).join('');
  };
  return parts.map(spellPart).join('');
}

/** Leaves the length of short text open, so that an opaque test of it is one decision and not one for each length. */
function packStretch(stretch: Stretch): Term[] {
  if (!decide(atMost(stretch.length, integer(PACKED_LENGTH)))) {
    grow(PACKED_LENGTH + 1);
    return expand(stretch);
  }
  const codes = Array.from({ length: PACKED_LENGTH }, (_, index) => stretch.at(index));
  const compute = (length: bigint, ...units: bigint[]): string =>
    String.fromCharCode(...units.slice(0, Number(length)).map(Number));
  return [opaque('pack stretch', 'text', [stretch.length, ...codes], compute)];
}

/** The text as one term, to be an operand of an opaque operation. */
export function packText(value: Text): Term {
  const known = knownText(value);
  if (known !== undefined) return constant(known);
  const operands = value.parts.flatMap((part) => {
    if (typeof part === 'string') return [constant(part)];
    return isStretch(part) ? (part.whole ? [part.whole] : packStretch(part)) : [part];
  });
  if (operands.length === 1 && operands[0]?.sort === 'text') return operands[0];
  return opaque('pack', 'text', operands, (...units: (string | bigint)[]) =>
    units.map((unit) => (typeof unit === 'string' ? unit : String.fromCharCode(Number(unit)))).join(''),
  );
}

function unpackText(whole: Term): Text {
  if (isConstant(whole)) return text(String(whole.value));
  const small = { high: 16, low: 0 };
  const length = opaque('length', 'int', [whole], (value: string) => BigInt(checkUnits(value).length), small);
  const read = (value: string, index: bigint): bigint => BigInt(value.charCodeAt(Number(index)) || 0);
  const at = (index: number): Term => opaque('character', 'int', [whole, integer(index)], read, small);
  return text([{ key: whole.key, length, at, isAscii: false, whole }]);
}

/** The result of an opaque operation that gives text. */
export function computeText(name: string, operands: Term[], compute: (...values: never[]) => string): Text {
  return unpackText(opaque(name, 'text', operands, compute));
}

function matchesAt(characters: readonly Term[], needle: readonly Term[], start: number): Term {
  if (start < 0 || start + needle.length > characters.length) return FALSE;
  step(needle.length >> 3);
  return all(needle.map((code, index) => equal(characters[start + index] ?? ZERO, code)));
}

const startOf = (stretch: Stretch, codes: Term[]): Term =>
  all(codes.map((code, at) => equal(stretch.at(at), code)));

export function equalTexts(left: Text, right: Text): Term {
  const [knownLeft, knownRight] = [knownText(left), knownText(right)];
  if (knownLeft !== undefined && knownRight !== undefined) return constant(knownLeft === knownRight);
  const [first, second] = [[...left.parts], [...right.parts]];
  for (const end of [0, -1]) {
    while (
      first.length > 0 &&
      second.length > 0 &&
      keyOf(first.at(end) ?? '') === keyOf(second.at(end) ?? '')
    ) {
      first.splice(end, 1);
      second.splice(end, 1);
    }
  }
  const [one, other] = [first[0], second[0]];
  if (
    first.length === 1 &&
    second.length === 1 &&
    isStretch(one) &&
    isStretch(other) &&
    one.whole &&
    other.whole
  ) {
    return equal(one.whole, other.whole);
  }
  const [lone, rest] = first.length === 1 && isStretch(one) ? [first, second] : [second, first];
  const codes = rest.flatMap(expand);
  const [stretch] = lone;
  if (lone.length === 1 && isStretch(stretch)) {
    return all([equal(stretch.length, integer(codes.length)), startOf(stretch, codes)]);
  }
  const characters = lone.flatMap(expand);
  return characters.length === codes.length ? matchesAt(characters, codes, 0) : FALSE;
}

export function precedes(left: Text, right: Text): Term {
  const [first, second] = [charactersOf(left), charactersOf(right)];
  return first.slice(0, second.length).reduceRight(
    (rest, code, index) => {
      const other = second[index] ?? ZERO;
      return any([less(code, other), all([equal(code, other), rest])]);
    },
    constant(first.length < second.length),
  );
}

/** For `<`, `<=`, `>` and `>=`. */
export function orderTexts(operator: string, left: Text, right: Text): Term {
  const isBefore = operator === '<' || operator === '>=' ? precedes(left, right) : precedes(right, left);
  return operator.endsWith('=') ? not(isBefore) : isBefore;
}

export function startsWith(value: Text, prefix: Text): Term {
  const needle = charactersOf(prefix);
  const [only] = value.parts;
  if (value.parts.length > 1 || !isStretch(only)) return matchesAt(charactersOf(value), needle, 0);
  return all([atMost(integer(needle.length), only.length), startOf(only, needle)]);
}

export function endsWith(value: Text, suffix: Text): Term {
  const [characters, needle] = [charactersOf(value), charactersOf(suffix)];
  return matchesAt(characters, needle, characters.length - needle.length);
}

/** Whether the needle stands at each position, the one past the end included. */
function listMatches(value: Text, wanted: Text): Term[] {
  const [characters, needle] = [charactersOf(value), charactersOf(wanted)];
  return [...characters, ZERO].map((_, start) => matchesAt(characters, needle, start));
}

export const containsText = (value: Text, needle: Text): Term => any(listMatches(value, needle));

/** The position of the first match from `from` on, or of the last, or -1. */
export function findText(value: Text, needle: Text, { from = 0, isLast = false } = {}): Term {
  const matches = [...listMatches(value, needle).entries()].slice(from);
  return (isLast ? matches : matches.toReversed()).reduce(
    (rest, [start, match]) => choose(match, integer(start), rest),
    integer(-1),
  );
}

/** The needle is not empty. */
export function splitText(value: Text, separator: Text, limit = Infinity): Text[] {
  const [characters, needle] = [charactersOf(value), charactersOf(separator)];
  const pieces: Text[] = [];
  let from = 0;
  for (let at = 0; at < characters.length && pieces.length < limit; at++) {
    if (!decide(matchesAt(characters, needle, at))) continue;
    pieces.push(text(characters.slice(from, at)));
    from = at + needle.length;
    at = from - 1;
  }
  return [...pieces, text(characters.slice(from))];
}

export type CharacterTest = (code: Term) => Term;

export function trimText(value: Text, isTrimmed: CharacterTest, sides: 'start' | 'end' | 'both'): Text {
  const characters = charactersOf(value);
  let [start, end] = [0, characters.length];
  while (sides !== 'end' && start < end && decide(isTrimmed(characters[start] ?? ZERO))) start++;
  while (sides !== 'start' && start < end && decide(isTrimmed(characters[end - 1] ?? ZERO))) end--;
  return text(characters.slice(start, end));
}

/** Case and the classes of characters vary with the version of Unicode beyond ASCII. */
export function requireAscii(code: Term): Term {
  if (code.high > 7) {
    assume(
      less(code, integer(128)),
      'ASCII text where case or class matters',
      'the case or class of a character beyond ASCII',
    );
  }
  return code;
}

export const isUpper: CharacterTest = (code) => between(requireAscii(code), 65, 90);
export const isLower: CharacterTest = (code) => between(requireAscii(code), 97, 122);
export const isDigit: CharacterTest = (code) => between(requireAscii(code), 48, 57);
export const isLetter: CharacterTest = (code) => any([isLower(code), isUpper(code)]);

/** The sum is as small as the code, which spares later tests of it a decision. */
const keepAscii = (term: Term): Term => Object.assign(term, { high: Math.min(term.high, 7) });
export const toUpper = (code: Term): Term =>
  keepAscii(choose(isLower(code), subtract(code, integer(32)), code));
export const toLower = (code: Term): Term => keepAscii(choose(isUpper(code), add(code, integer(32)), code));

export function changeCase(value: Text, to: 'upper' | 'lower'): Text {
  const change = to === 'upper' ? toUpper : toLower;
  return text(
    value.parts.flatMap((part): TextPart[] =>
      isStretch(part) && part.isAscii
        ? [{ ...part, key: `${to}(${part.key})`, at: (index) => change(part.at(index)), whole: undefined }]
        : expand(part).map(change),
    ),
  );
}

/** The index is within the text. */
export function characterAt(value: Text, index: Term): Text {
  const [only] = value.parts;
  if (isConstant(index) && value.parts.length === 1 && isStretch(only))
    return text([only.at(Number(index.value))]);
  const characters = charactersOf(value);
  if (isConstant(index)) return text([characters[Number(index.value)] ?? ZERO]);
  return text([characters.reduce((rest, code, at) => choose(equal(index, integer(at)), code, rest))]);
}
