// Which sinks a text is safe for, given the characters that it cannot hold.
import { BIT, FLOW_KINDS } from '../models/kinds.ts';
import type { Catalog } from '../models/schema.ts';

export interface Regex {
  source: string;
  flags: string;
}

function findSafetyWithout(catalog: Catalog, isExcluded: (character: string) => boolean): number {
  let bits = isExcluded("'") ? BIT.quoteless : 0;
  for (const kind of FLOW_KINDS) {
    if (catalog.kinds[kind].needs.some((characters) => characters.split('').every(isExcluded)))
      bits |= BIT[kind];
  }
  return bits;
}

/** For a text that is harmless once `part` is taken out of it. */
export function findSafetyBesideText(catalog: Catalog, part: string): number {
  return findSafetyWithout(catalog, (character) => !part.includes(character));
}

/** For a text that is known not to contain `part`. */
export function findSafetyWithoutText(catalog: Catalog, part: string): number {
  if (/^[/\\]?\.\.[/\\]?$/.test(part)) return BIT.path;
  if (part === '__proto__') return BIT.prototype;
  return part.length === 1 ? findSafetyWithout(catalog, (character) => character === part) : 0;
}

const TOKEN =
  /\(\?(?:[:=!]|<[=!]|P?<\w+>|[a-z]+\))|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|\\[pP]\{\w+\}|\\x..|\\u....|\\.|\{[\d,]+\}|[^]/g;
const STRUCTURE = /^(\(.*|[)|*+?^$]|\{[\d,]+\}|\\[AbBZz])$/;

const elements = new Map<string, RegExp>();

/** Whether one element of a regular expression, such as a class, matches the character. Undefined if unclear. */
function matchesCharacter(token: string, character: string): boolean | undefined {
  const portable = token.replace(
    /\\p\{(L\w?|N\w?|Alpha|Alnum|Digit)\}|\[:(alpha|alnum|digit|word):\]/g,
    '\\w',
  );
  if (/\\[pP]|\[:|&&/.test(portable)) return undefined;
  try {
    const element = elements.get(portable) ?? new RegExp(portable, 's');
    elements.set(portable, element);
    return element.test(character);
  } catch {
    return undefined;
  }
}

function splitAlternatives(tokens: string[]): string[][] {
  const alternatives: string[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    if (token.startsWith('(') && !token.endsWith(')')) depth++;
    else if (token === ')') depth--;
    if (token === '|' && depth === 0) alternatives.push([]);
    else if (!/^\(\?[a-z]+\)$/.test(token)) alternatives.at(-1)?.push(token);
  }
  return alternatives;
}

const listTokens = (regex: Regex): string[] => regex.source.match(TOKEN) ?? [];

/** For a text that the expression matches. `anchors` are those that the matching function supplies. */
export function findSafetyOfMatch(
  catalog: Catalog,
  regex: Regex,
  anchors: 'none' | 'start' | 'both',
): number {
  const tokens = listTokens(regex);
  const isAnchored = splitAlternatives(tokens).every(
    (option) =>
      (anchors !== 'none' || /^(\^|\\A)$/.test(option[0] ?? '')) &&
      (anchors === 'both' || /^(\$|\\[Zz])$/.test(option.at(-1) ?? '')),
  );
  if (!isAnchored || regex.flags.includes('m')) return 0;
  const parts = tokens.filter((token) => !STRUCTURE.test(token));
  const bits = findSafetyWithout(catalog, (character) =>
    parts.every((token) => matchesCharacter(token, character) === false),
  );
  // Without quotes, spaces or operators it is one word, which is as much as a check can ask.
  const isWord = (bits & BIT.command) !== 0 && (bits & BIT.path) !== 0;
  return isWord ? bits | BIT.trust : bits;
}

/** For a text in which the expression matches nowhere, or from which every match has been taken out. */
export function findSafetyOfNoMatch(catalog: Catalog, regex: Regex): number {
  const options = splitAlternatives(listTokens(regex)).map((option) =>
    option.filter((token) => !/^(\((\?:)?|[)+])$/.test(token)),
  );
  const singles = options.flatMap((option) => (option.length === 1 ? option : []));
  const hasDots = options.some((option) => option.join('') === '\\.\\.');
  const bits = findSafetyWithout(catalog, (character) =>
    singles.some((token) => matchesCharacter(token, character)),
  );
  return hasDots ? bits | BIT.path : bits;
}
