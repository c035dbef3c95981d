import {
  changeCase,
  charactersOf,
  concatenate,
  endsWith,
  findText,
  hasContent,
  isDigit,
  isLetter,
  isLower,
  isUpper,
  joinTexts,
  measureText,
  requireAscii,
  splitText,
  startsWith,
  text,
  toLower,
  toUpper,
  trimText,
  type CharacterTest,
} from '../run/text.ts';
import { count, decide, unsupported } from '../run/trace.ts';
import { bool, int, itemsOf, list, tuple, type Text, type Value } from '../run/values.ts';
import { add, subtract } from '../solve/arithmetic.ts';
import {
  all,
  any,
  between,
  choose,
  constant,
  equal,
  integer,
  less,
  not,
  ONE,
  ZERO,
  type Term,
} from '../solve/terms.ts';
import { iterate } from './compare.ts';
import { asInteger, asKnownInteger, asText, fail, isGiven, type Methods } from './core.ts';
import { pad } from './format.ts';

const isSpace: CharacterTest = (code) => any([between(requireAscii(code), 9, 13), between(code, 28, 32)]);
const isOneOf =
  (codes: Term[]): CharacterTest =>
  (code) =>
    any(codes.map((other) => equal(code, other)));
const reverseText = (value: Text): Text => text(charactersOf(value).toReversed());

function strip(self: Text, characters: Value | undefined, sides: 'start' | 'end' | 'both'): Text {
  return trimText(self, isGiven(characters) ? isOneOf(charactersOf(asText(characters))) : isSpace, sides);
}

function testAll(self: Text, test: CharacterTest): Value {
  const characters = charactersOf(self);
  return bool(all([constant(characters.length > 0), ...characters.map(test)]));
}

function testCase(self: Text, has: CharacterTest, lacks: CharacterTest): Value {
  const characters = charactersOf(self);
  return bool(all([any(characters.map(has)), not(any(characters.map(lacks)))]));
}

function toLimit(value: Value | undefined): number {
  const limit = value ? asKnownInteger(value, 'a limit') : -1;
  return limit < 0 ? Infinity : limit;
}

function splitAtSpaces(self: Text, limit: number): Text[] {
  const characters = charactersOf(self);
  const words: Term[][] = [];
  let isInWord = false;
  for (const [at, code] of characters.entries()) {
    const wasInWord: boolean = isInWord;
    isInWord = !decide(isSpace(code));
    if (isInWord && !wasInWord && words.length >= limit) return [...words, characters.slice(at)].map(text);
    if (isInWord && !wasInWord) words.push([]);
    if (isInWord) words.at(-1)?.push(code);
  }
  return words.map(text);
}

function split(self: Text, separator: Value | undefined, limit: number): Text[] {
  if (!isGiven(separator)) return splitAtSpaces(self, limit);
  return decide(hasContent(asText(separator)))
    ? splitText(self, asText(separator), limit)
    : fail('ValueError');
}

function splitFromEnd(self: Text, separator: Value | undefined, limit: number): Text[] {
  const reversed = isGiven(separator) ? reverseText(asText(separator)) : undefined;
  return split(reverseText(self), reversed, limit).map(reverseText).toReversed();
}

function splitAround(self: Text, needle: Value, limit: number): Text[] {
  return decide(hasContent(asText(needle)))
    ? splitText(self, asText(needle), limit)
    : unsupported('searching for empty text');
}

function splitLines(self: Text): Value {
  const characters = charactersOf(self);
  const lines: Text[] = [];
  const isCode = (at: number, code: number): boolean => decide(equal(characters[at] ?? ZERO, integer(code)));
  let from = 0;
  for (const [at, code] of characters.entries()) {
    if (at < from || !decide(any([between(requireAscii(code), 10, 13), between(code, 28, 30)]))) continue;
    lines.push(text(characters.slice(from, at)));
    from = at + (isCode(at, 13) && isCode(at + 1, 10) ? 2 : 1);
  }
  return list(from < characters.length ? [...lines, text(characters.slice(from))] : lines);
}

function testAffix(self: Text, affix: Value, test: (value: Text, affix: Text) => Term): Value {
  if (affix.kind !== 'list' || affix.form !== 'tuple') return bool(test(self, asText(affix)));
  return bool(
    any(
      itemsOf(affix).map((option) =>
        option.kind === 'text' ? test(self, option) : unsupported('an affix that is no text'),
      ),
    ),
  );
}

function find(self: Text, needle: Value, start?: Value): Term {
  if (start && decide(less(asInteger(start), ZERO))) unsupported('searching from the end');
  return findText(self, asText(needle), { from: start ? count(asInteger(start)) : 0 });
}

const requireFound = (position: Term): Value =>
  decide(less(position, ZERO)) ? fail('ValueError') : int(position);
const asFill = (fill: Value = text(' ')): Text =>
  decide(equal(measureText(asText(fill)), ONE)) ? asText(fill) : fail('TypeError');

function fillWithZeros(self: Text, width: Value): Text {
  const [first, ...rest] = charactersOf(self);
  if (!first || !decide(isOneOf([integer(43), integer(45)])(first)))
    return pad(self, asInteger(width), text('0'), '>');
  return concatenate([text([first]), pad(text(rest), subtract(asInteger(width), ONE), text('0'), '>')]);
}

function center(self: Text, width: Value, fill?: Value): Text {
  const filler = asFill(fill);
  const gap = count(subtract(asInteger(width), measureText(self)));
  const length = charactersOf(self).length;
  const before = (gap >> 1) + (gap & (gap + length) & 1);
  return pad(
    pad(self, add(integer(before), integer(length)), filler, '>'),
    integer(gap + length),
    filler,
    '<',
  );
}

function removeAffix(self: Text, affix: Value, isPrefix: boolean): Text {
  if (!decide((isPrefix ? startsWith : endsWith)(self, asText(affix)))) return self;
  const [characters, { length }] = [charactersOf(self), charactersOf(asText(affix))];
  return text(isPrefix ? characters.slice(length) : characters.slice(0, characters.length - length));
}

export const TEXT_METHODS: Methods<Text> = {
  'lower()': (self) => changeCase(self, 'lower'),
  'casefold()': (self) => changeCase(self, 'lower'),
  'upper()': (self) => changeCase(self, 'upper'),
  'capitalize()': (self) =>
    text(charactersOf(self).map((code, at) => (at === 0 ? toUpper(code) : toLower(code)))),
  'swapcase()': (self) =>
    text(charactersOf(self).map((code) => choose(isUpper(code), toLower(code), toUpper(code)))),
  'title()': (self) =>
    text(
      charactersOf(self).map((code, at, codes) =>
        choose(isLetter(codes[at - 1] ?? ZERO), toLower(code), toUpper(code)),
      ),
    ),
  'strip(chars?)': (self, characters) => strip(self, characters, 'both'),
  'lstrip(chars?)': (self, characters) => strip(self, characters, 'start'),
  'rstrip(chars?)': (self, characters) => strip(self, characters, 'end'),
  'isdigit()': (self) => testAll(self, isDigit),
  'isdecimal()': (self) => testAll(self, isDigit),
  'isnumeric()': (self) => testAll(self, isDigit),
  'isalpha()': (self) => testAll(self, isLetter),
  'isalnum()': (self) => testAll(self, (code) => any([isLetter(code), isDigit(code)])),
  'isspace()': (self) => testAll(self, isSpace),
  'isupper()': (self) => testCase(self, isUpper, isLower),
  'islower()': (self) => testCase(self, isLower, isUpper),
  'startswith(prefix)': (self, prefix) => testAffix(self, prefix, startsWith),
  'endswith(suffix)': (self, suffix) => testAffix(self, suffix, endsWith),
  'removeprefix(prefix)': (self, prefix) => removeAffix(self, prefix, true),
  'removesuffix(suffix)': (self, suffix) => removeAffix(self, suffix, false),
  'find(sub, start?)': (self, needle, start) => int(find(self, needle, start)),
  'index(sub, start?)': (self, needle, start) => requireFound(find(self, needle, start)),
  'rfind(sub)': (self, needle) => int(findText(self, asText(needle), { isLast: true })),
  'rindex(sub)': (self, needle) => requireFound(findText(self, asText(needle), { isLast: true })),
  'count(sub)': (self, needle) => int(splitAround(self, needle, Infinity).length - 1),
  'replace(old, new, count?)'(self, old, replacement, limit) {
    const glue = asText(replacement);
    return joinTexts(splitAround(self, old, toLimit(limit)), glue);
  },
  'split(=sep?, =maxsplit?)': (self, separator, limit) => list(split(self, separator, toLimit(limit))),
  'rsplit(=sep?, =maxsplit?)': (self, separator, limit) =>
    list(splitFromEnd(self, separator, toLimit(limit))),
  'splitlines()': splitLines,
  'partition(sep)'(self, separator) {
    const [before = self, after] = split(self, asText(separator), 1);
    return tuple(after ? [before, separator, after] : [before, text(''), text('')]);
  },
  'rpartition(sep)'(self, separator) {
    const [before = self, after] = splitFromEnd(self, asText(separator), 1);
    return tuple(after ? [before, separator, after] : [text(''), text(''), before]);
  },
  'join(iterable)': (self, items) => joinTexts([...iterate(items)].map(asText), self),
  'zfill(width)': fillWithZeros,
  'center(width, fill?)': center,
  'ljust(width, fill?)': (self, width, fill) => pad(self, asInteger(width), asFill(fill), '<'),
  'rjust(width, fill?)': (self, width, fill) => pad(self, asInteger(width), asFill(fill), '>'),
};
