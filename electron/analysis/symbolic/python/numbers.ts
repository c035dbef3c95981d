// The built-ins and the `math` functions that work on numbers.
import { requireFinite, squareRoot } from '../run/floats.ts';
import { packText } from '../run/text.ts';
import { count, decide, opaque, peek, unsupported } from '../run/trace.ts';
import { bool, float, int, itemsOf, tuple, type List, type Value } from '../run/values.ts';
import { absolute, add, modulo, multiply, subtract, toInteger, toWhole } from '../solve/arithmetic.ts';
import {
  all,
  choose,
  constant,
  equal,
  integer,
  isSpecial,
  less,
  ONE,
  ZERO,
  type Term,
} from '../solve/terms.ts';
import { collectUnordered, iterate } from './compare.ts';
import { asFloat, asInteger, asKnownInteger, asNumber, fail, isGiven, type Functions } from './core.ts';
import { readFloat, readInteger, roundFloat, roundHalfEven } from './number-text.ts';
import { binary, raiseFloat } from './operators.ts';

function requireNumber(term: Term): Term {
  if (!isSpecial(term)) return term;
  return fail(Number.isNaN(term.value) ? 'ValueError' : 'OverflowError');
}

function makeWhole(way: 'floor' | 'ceil' | 'trunc', value: Value): Value {
  return int(value.kind === 'float' ? toInteger(toWhole(way, requireNumber(value.term))) : asNumber(value));
}

function parse(
  value: Value & { kind: 'text' },
  sort: 'int' | 'float',
  read: (written: string) => number | bigint | undefined,
): Term {
  const written = packText(value);
  if (!decide(opaque(`is ${sort}`, 'bool', [written], (given: string) => read(given) !== undefined)))
    fail('ValueError');
  return opaque(`read ${sort}`, sort, [written], (given: string) => read(given) ?? 0);
}

function round(value: Value, places?: Value): Value {
  const term = asNumber(value);
  if (isGiven(places)) {
    const digits = asKnownInteger(places, 'a number of digits');
    if (value.kind !== 'float' && digits >= 0) return int(term);
    if (Math.abs(digits) > 20 || (value.kind === 'float' && digits < 0))
      unsupported('rounding to so many digits');
    if (value.kind === 'float') {
      const magnitude = { high: term.high + 1, low: 120 };
      return float(
        opaque(`round ${digits}`, 'float', [term], (given: number) => roundFloat(given, digits), magnitude),
      );
    }
    const unit = 10n ** BigInt(-digits);
    const compute = (given: bigint): bigint =>
      (given < 0n ? -roundHalfEven(-given, unit) : roundHalfEven(given, unit)) * unit;
    return int(opaque(`round ${digits}`, 'int', [term], compute));
  }
  if (value.kind !== 'float') return int(term);
  const up = toWhole('round', requireNumber(term));
  const isOddHalf = all([
    equal(subtract(up, term), constant(0.5)),
    equal(modulo(toInteger(up), integer(2)), ONE),
  ]);
  return int(choose(isOddHalf, subtract(toInteger(up), ONE), toInteger(up)));
}

/** Since 3.12, `sum` makes up for the rounding errors of floats. The result is known where both ways agree. */
function checkCompensated(values: number[], plain: Term): void {
  let [total, lost] = [0, 0];
  for (const value of values) {
    const next = total + value;
    lost += Math.abs(total) >= Math.abs(value) ? total - next + value : value - next + total;
    total = next;
  }
  if (Number.isFinite(total) && total + lost !== peek(plain))
    unsupported('a `sum` of floats that differs between versions of Python');
}

function sum(items: Value, start: Value = int(0)): Value {
  const isSet =
    items.kind === 'list' && items.form === 'set' && itemsOf(items).every(({ kind }) => kind === 'int');
  if (start.kind === 'text') fail('TypeError');
  const values: Value[] = [start];
  let total: Value = start;
  for (const item of isSet ? collectUnordered(items) : iterate(items)) {
    values.push(item);
    total = binary('+', total, item);
  }
  if (total.kind === 'float')
    checkCompensated(
      values.map((value) => Number(peek(asNumber(value)))),
      total.term,
    );
  return total;
}

export const NUMBER_FUNCTIONS: Functions = {
  'abs(x)': (value) => (value.kind === 'float' ? float : int)(absolute(asNumber(value))),
  'int(x?)': (value = int(0)) =>
    value.kind === 'text' ? int(parse(value, 'int', readInteger)) : makeWhole('trunc', value),
  'float(x?)': (value = int(0)) =>
    float(value.kind === 'text' ? requireFinite(parse(value, 'float', readFloat)) : asFloat(value)),
  'round(=number, =ndigits?)': round,
  'divmod(a, b)': (left, right) => tuple([binary('//', left, right), binary('%', left, right)]),
  'pow(base, exp)': (base, exponent) => binary('**', base, exponent),
  'sum(iterable, =start?)': sum,
};

const nonNegative = (term: Term): Term => (decide(less(term, ZERO)) ? fail('ValueError') : term);
const findDivisor = (a: bigint, b: bigint): bigint => (b === 0n ? (a < 0n ? -a : a) : findDivisor(b, a % b));

function findIntegerRoot(value: bigint): bigint {
  let root = value;
  for (let next = (value + 1n) / 2n; next < root; next = (root + value / root) / 2n) root = next;
  return root;
}

function testSpecial(value: Value, test: (given: number) => boolean): Value {
  const term = asFloat(value);
  return bool(test(isSpecial(term) ? Number(term.value) : 0));
}

export const MATH_FUNCTIONS: Functions = {
  'floor(x)': (value) => makeWhole('floor', value),
  'ceil(x)': (value) => makeWhole('ceil', value),
  'trunc(x)': (value) => makeWhole('trunc', value),
  'fabs(x)': (value) => float(absolute(asFloat(value))),
  'sqrt(x)': (value) => float(squareRoot(nonNegative(asFloat(value)))),
  'isqrt(n)': (value) => int(opaque('isqrt', 'int', [nonNegative(asInteger(value))], findIntegerRoot)),
  'pow(x, y)': (base, exponent) => float(raiseFloat(asFloat(base), asFloat(exponent))),
  'isnan(x)': (value) => testSpecial(value, Number.isNaN),
  'isinf(x)': (value) => testSpecial(value, (given) => Math.abs(given) === Infinity),
  'isfinite(x)': (value) => testSpecial(value, Number.isFinite),
  'gcd(...)': (values) =>
    int(
      itemsOf(values as List)
        .map(asInteger)
        .reduce((left, right) => opaque('gcd', 'int', [left, right], findDivisor), ZERO),
    ),
  'prod(iterable, *start?)': (items, start = int(1)) =>
    [...iterate(items)].reduce((total, item) => binary('*', total, item), start),
  'factorial(n)'(value) {
    const term =
      value.kind === 'float' ? unsupported('`factorial` of a float') : nonNegative(asInteger(value));
    return int(Array.from({ length: count(term) }, (_, at) => add(integer(at), ONE)).reduce(multiply, ONE));
  },
};
