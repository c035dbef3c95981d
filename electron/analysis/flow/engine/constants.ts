// Folds operators and the methods of texts. Where languages might disagree, the answer is "unknown".
import type { BinaryOperator } from '../../ir/nodes.ts';
import type { LanguageFamily } from '../../languages/language.ts';
import { isReference, joinAll, listConstants, valueOf, type Primitive, type Value } from './values.ts';

const MAX_TEXT = 2000;
const MAX_COMBINATIONS = 12;

/** Undefined when the value can be either. */
export function findTruth(value: Value): boolean | undefined {
  if (value.text?.head || value.implies?.isError) return true;
  if (value.isOpen || value.atoms.length === 0) return undefined;
  let truth: boolean | undefined;
  for (const atom of value.atoms) {
    if (isReference(atom) && atom.kind === 'object') return undefined;
    if (truth === !atom) return undefined;
    truth = Boolean(atom);
  }
  return truth;
}

function foldNumbers(
  operator: BinaryOperator,
  a: number,
  b: number,
  language: LanguageFamily,
): number | undefined {
  const areWhole = Number.isInteger(a) && Number.isInteger(b);
  switch (operator) {
    case '+':
      return a + b;
    case '-':
      return a - b;
    case '*':
      return a * b;
    case '/':
      return areWhole && (language === 'java' || language === 'go') ? Math.trunc(a / b) : a / b;
    case '//':
      return Math.floor(a / b);
    case '%':
      return a >= 0 && b > 0 ? a % b : undefined;
    case '**':
      return a ** b;
    case '&':
      return a & b;
    case '|':
      return a | b;
    case '^':
      return a ^ b;
    default:
      return undefined;
  }
}

function foldEquality(a: Primitive, b: Primitive, isStrict: boolean): boolean | undefined {
  if (typeof a === typeof b) return a === b;
  const [isLeftNull, isRightNull] = [a, b].map((side) => side === null || side === undefined);
  if (isLeftNull || isRightNull) return !isStrict && isLeftNull === isRightNull;
  return isStrict ? false : undefined;
}

export function foldComparison(operator: BinaryOperator, a: Primitive, b: Primitive): boolean | undefined {
  if (operator === '==' || operator === '===' || operator === 'is')
    return foldEquality(a, b, operator !== '==');
  if (operator === '!=' || operator === '!==' || operator === 'is not') {
    const equal = foldEquality(a, b, operator !== '!=');
    return equal === undefined ? undefined : !equal;
  }
  if (typeof a !== 'number' || typeof b !== 'number') return undefined;
  const answers: Partial<Record<BinaryOperator, boolean>> = {
    '<': a < b,
    '<=': a <= b,
    '>': a > b,
    '>=': a >= b,
  };
  return answers[operator];
}

function foldPair(operator: BinaryOperator, a: Primitive, b: Primitive, language: LanguageFamily): Primitive {
  const compared = foldComparison(operator, a, b);
  if (compared !== undefined) return compared;
  if (typeof a === 'number' && typeof b === 'number') {
    const result = foldNumbers(operator, a, b, language);
    // Beyond this, Java's and Go's integers may wrap.
    return result !== undefined && Math.abs(result) < 2 ** 31 ? result : undefined;
  }
  const isShortText = typeof a === 'string' && typeof b === 'string' && a.length + b.length <= MAX_TEXT;
  return operator === '+' && isShortText ? a + b : undefined;
}

export function foldBinary(
  operator: BinaryOperator,
  left: Value,
  right: Value,
  language: LanguageFamily,
): Value | undefined {
  const lefts = listConstants(left);
  const rights = lefts && listConstants(right);
  if (!lefts || !rights || lefts.length * rights.length > MAX_COMBINATIONS) return undefined;
  const results = lefts.flatMap((a) => rights.map((b) => foldPair(operator, a, b, language)));
  return results.includes(undefined) ? undefined : joinAll(results.map((result) => valueOf(result)));
}

type TextMethod = (text: string, first: Primitive, second: Primitive) => Primitive | string[];

const withText =
  (fold: (text: string, other: string) => Primitive | string[]): TextMethod =>
  (text, first, second) =>
    typeof first === 'string' && second === undefined ? fold(text, first) : undefined;
const alone =
  (fold: (text: string) => Primitive): TextMethod =>
  (text, first) =>
    first === undefined ? fold(text) : undefined;

const TEXT_METHODS = new Map(
  (
    [
      ['lower toLowerCase', alone((text) => text.toLowerCase())],
      ['upper toUpperCase', alone((text) => text.toUpperCase())],
      ['strip trim', alone((text) => text.trim())],
      ['toString intern', alone((text) => text)],
      ['length', alone((text) => text.length)],
      ['isEmpty', alone((text) => text === '')],
      ['equals', withText((text, other) => text === other)],
      ['equalsIgnoreCase', withText((text, other) => text.toLowerCase() === other.toLowerCase())],
      ['contains includes', withText((text, other) => text.includes(other))],
      ['startswith startsWith', withText((text, other) => text.startsWith(other))],
      ['endswith endsWith', withText((text, other) => text.endsWith(other))],
      ['find indexOf', withText((text, other) => text.indexOf(other))],
      ['concat', withText((text, other) => text + other)],
      // Java reads the separator as a regular expression, and drops empty texts at the end.
      [
        'split',
        withText((text, by) =>
          /^[\w ,/:;=&-]+$/.test(by) && !text.endsWith(by) ? text.split(by) : undefined,
        ),
      ],
      ['charAt', (text, index) => (typeof index === 'number' ? text[index] : undefined)],
      [
        'substring',
        (text, from, to) =>
          typeof from === 'number' ? text.substring(from, Number(to ?? text.length)) : undefined,
      ],
    ] satisfies [string, TextMethod][]
  ).flatMap(([names, fold]) => names.split(' ').map((name): [string, TextMethod] => [name, fold])),
);

export function foldTextMethod(text: string, method: string, given: Value[]): Primitive | string[] {
  const constants = given.map(listConstants);
  if (given.length > 2 || constants.some((options) => options?.length !== 1)) return undefined;
  return TEXT_METHODS.get(method)?.(text, constants[0]?.[0], constants[1]?.[0]);
}
