// `re`, for the patterns and the text on which JavaScript's engine means the same.
import {
  countGroups,
  listMatches,
  listTextsBetween,
  replaceMatches,
  type Match,
  type Matcher,
} from '../run/regular-expressions.ts';
import { requireKnown, text } from '../run/text.ts';
import { unsupported } from '../run/trace.ts';
import { int, list, NULL, tuple, type Handle, type Text, type Value } from '../run/values.ts';
import { asKnownInteger, asText, fail, findMethod, type Functions, type Methods } from './core.ts';

export const IGNORE_CASE = 2;
const TOKEN = /\\[^]|\[\^?(?:\\[^]|[^\]\\])+\]|\(\?(?:[:=!]|P<\w+>|<[=!])?|\{\d+(?:,\d*)?\}|[^]/g;
const SHARED_ESCAPE = /^\\([dDwWsSbntr]|[^a-zA-Z0-9])$/;

function translateToken(token: string): string {
  if (token === '$') return '(?=\\n?$)';
  if (token === '\\A' || token === '\\Z') return token === '\\A' ? '^' : '$';
  if (token.startsWith('(?P<')) return token.replace('P', '');
  const escapes = token.match(/\\[^]?/g) ?? [];
  const isAmbiguous =
    token === '(?' || token === '[' || token === '{' || token === '[^]' || /[^ -~]/.test(token);
  return isAmbiguous || !escapes.every((escape) => SHARED_ESCAPE.test(escape))
    ? unsupported(`\`${token}\` in a regular expression`)
    : token;
}

interface Pattern {
  source: string;
  flags: string;
}

function translate(written: Value, flags?: Value): Pattern {
  if (written.kind === 'handle' && written.pattern && !flags) return written.pattern;
  const known = requireKnown(asText(written), 'a regular expression');
  const bits = (flags ? asKnownInteger(flags, 'a flag') : 0) | (known.startsWith('(?i)') ? IGNORE_CASE : 0);
  if (bits !== 0 && bits !== IGNORE_CASE) unsupported('this flag of a regular expression');
  return {
    source: known.replace(/^\(\?i\)/, '').replace(TOKEN, translateToken),
    flags: bits ? 'i' : '',
  };
}

function toMatcher({ source, flags }: Pattern, wrap = '%', extra = ''): Matcher {
  let pattern: RegExp;
  try {
    pattern = new RegExp(wrap.split('%').join(source), flags + extra);
  } catch {
    return unsupported('this regular expression');
  }
  const check = (subject: string): void => {
    if (/[^ -~\t\n]/.test(subject)) unsupported('a regular expression on unusual characters');
    // After an empty match, Python tries the same position again and JavaScript does not.
    const isEmpty =
      extra === 'g' &&
      /\||[*?}]\?/.test(source) &&
      [...subject.matchAll(pattern)].some(([found]) => found === '');
    if (isEmpty) unsupported('a regular expression that matches empty text');
  };
  return { pattern, check };
}

/** A repeated group forgets its earlier rounds in JavaScript only. */
function readGroup(found: Match, index: number, { source }: Pattern): Text | undefined {
  if (index > 0 && /\)[*+{]|[*?]\)\?/.test(source)) unsupported('a group that repeats');
  return index >= 0 && index <= found.groupCount ? found.group(index) : fail('IndexError');
}

const listGroups = (found: Match, pattern: Pattern, absent: Value): Value[] =>
  Array.from({ length: found.groupCount }, (_, at) => readGroup(found, at + 1, pattern) ?? absent);

function findFirst(pattern: Pattern, subject: Value, wrap: string): Value {
  const [found] = listMatches(toMatcher(pattern, wrap), asText(subject));
  if (!found) return NULL;
  const group = (index: Value = int(0)): Value =>
    index.kind === 'text'
      ? unsupported('a group by name')
      : (readGroup(found, asKnownInteger(index, 'a group'), pattern) ?? NULL);
  const methods: Methods<Match> = {
    'group(index?)': (_, index) => group(index),
    'groups()': () => tuple(listGroups(found, pattern, NULL)),
    'start()': () => int(found.start),
    'end()': () => int(found.end),
  };
  return {
    kind: 'handle',
    name: 'a match',
    member: (name) => findMethod(methods, found, name),
    index: group,
  };
}

function translateReplacement(replacement: Value): Text {
  const written =
    replacement.kind === 'text'
      ? requireKnown(replacement, 'a replacement')
      : unsupported('replacing by a function');
  return text(
    written.replace(/\$|\\[^]?\d?/g, (token) =>
      token === '$'
        ? '$$'
        : /^\\[1-9]$/.test(token)
          ? `$0${token[1]}`
          : unsupported(`\`${token}\` in a replacement`),
    ),
  );
}

const PATTERN_METHODS: Methods<Pattern> = {
  'search(string)': (self, subject) => findFirst(self, subject, '%'),
  'match(string)': (self, subject) => findFirst(self, subject, '^(?:%)'),
  'fullmatch(string)': (self, subject) => findFirst(self, subject, '^(?:%)$'),
  'sub(repl, string)'(self, replacement, subject) {
    const matcher = toMatcher(self, '%', 'g');
    const by = translateReplacement(replacement);
    const used = [...requireKnown(by, 'a replacement').matchAll(/\$0(\d)/g)].map(([, index]) =>
      Number(index),
    );
    if (used.some((index) => index > countGroups(matcher.pattern) || /\)[*+{]/.test(self.source)))
      unsupported('this replacement');
    return replaceMatches(matcher, asText(subject), by);
  },
  'findall(string)': (self, subject) =>
    list(
      listMatches(toMatcher(self, '%', 'g'), asText(subject)).map((found) => {
        const groups = listGroups(found, self, text(''));
        return groups.length > 1 ? tuple(groups) : (groups[0] ?? found.group(0) ?? NULL);
      }),
    ),
  'split(string)'(self, subject) {
    const matcher = toMatcher(self, '%', 'g');
    const matches = listMatches(matcher, asText(subject));
    return list(
      listTextsBetween(matcher, asText(subject), matches).flatMap((gap, at) => [
        gap,
        ...(matches[at] ? listGroups(matches[at], self, NULL) : []),
      ]),
    );
  },
};

function compile(written: Value, flags?: Value): Handle {
  const pattern = translate(written, flags);
  return {
    kind: 'handle',
    name: 'a pattern',
    pattern: toMatcher(pattern).pattern,
    member: (name) => findMethod(PATTERN_METHODS, pattern, name),
  };
}

const onSubject =
  (name: string): Functions[string] =>
  (pattern, subject, flags) =>
    PATTERN_METHODS[`${name}(string)`]?.(translate(pattern, flags), subject) ?? NULL;

export const RE_FUNCTIONS: Functions = {
  'compile(pattern, =flags?)': compile,
  'search(pattern, string, =flags?)': onSubject('search'),
  'match(pattern, string, =flags?)': onSubject('match'),
  'fullmatch(pattern, string, =flags?)': onSubject('fullmatch'),
  'findall(pattern, string, =flags?)': onSubject('findall'),
  'split(pattern, string, *flags?)': onSubject('split'),
  'sub(pattern, repl, string, *flags?)': (pattern, replacement, subject, flags) =>
    PATTERN_METHODS['sub(repl, string)']?.(translate(pattern, flags), replacement, subject) ?? NULL,
};
