// Operations on integers and doubles, as terms. The caller rules out a zero divisor first.
import { apply, choose, isConstant, less, ordered, ZERO, type Magnitude, type Term } from './terms.ts';

const ofSum = (left: Term, right: Term): Magnitude => ({
  high: Math.max(left.high, right.high) + 1,
  low: Math.max(left.low, right.low),
});
const ofProduct = (left: Term, right: Term): Magnitude => ({
  high: left.high + right.high,
  low: left.low + right.low,
});
const isIntegerZero = (term: Term): boolean => isConstant(term) && term.value === 0n;

// JavaScript's own `+`, `-` and `*` are exact on two bigints and IEEE 754 on two numbers.
export function add(left: Term, right: Term): Term {
  if (isIntegerZero(left) || isIntegerZero(right)) return isIntegerZero(left) ? right : left;
  return apply('+', left.sort, ordered(left, right), (a: number, b: number) => a + b, ofSum(left, right));
}

export function subtract(left: Term, right: Term): Term {
  if (isIntegerZero(right)) return left;
  return apply('-', left.sort, [left, right], (a: number, b: number) => a - b, ofSum(left, right));
}

export function multiply(left: Term, right: Term): Term {
  return apply('*', left.sort, ordered(left, right), (a: number, b: number) => a * b, ofProduct(left, right));
}

const magnitudeOf = ({ high, low }: Term): Magnitude => ({ high, low });

export function negate(term: Term): Term {
  return apply('negate', term.sort, [term], (value: number) => -value, magnitudeOf(term));
}

export function absolute(term: Term): Term {
  if (term.sort === 'int') return choose(less(term, ZERO), negate(term), term);
  return apply('absolute', 'float', [term], Math.abs, magnitudeOf(term));
}

export function divide(left: Term, right: Term): Term {
  const magnitude = { high: left.high + right.low, low: left.low + right.high + 53 };
  return apply('/', 'float', [left, right], (a: number, b: number) => a / b, magnitude);
}

const floorQuotient = (a: bigint, b: bigint): bigint => a / b - (a % b !== 0n && a < 0n !== b < 0n ? 1n : 0n);

/** Of integers, rounding down. */
export function quotient(left: Term, right: Term): Term {
  return apply('quotient', 'int', [left, right], floorQuotient, magnitudeOf(left));
}

/** Of integers, with the sign of the divisor. */
export function modulo(left: Term, right: Term): Term {
  const compute = (a: bigint, b: bigint): bigint => a - b * floorQuotient(a, b);
  return apply('modulo', 'int', [left, right], compute, magnitudeOf(right));
}

/** Of doubles, with the sign of the dividend. It is always exact. */
export function remainder(left: Term, right: Term): Term {
  const magnitude = { high: right.high, low: Math.max(left.low, right.low) };
  return apply('remainder', 'float', [left, right], (a: number, b: number) => a % b, magnitude);
}

export function toFloat(term: Term): Term {
  if (term.sort === 'float') return term;
  return apply('float', 'float', [term], (value: bigint) => Number(value), magnitudeOf(term));
}

/** Of a finite double, towards zero. */
export function toInteger(term: Term): Term {
  if (term.sort === 'int') return term;
  if (term.operator === 'float' && term.high <= 53 && term.operands[0]) return term.operands[0];
  const compute = (value: number): bigint => BigInt(Math.trunc(value));
  return apply('integer', 'int', [term], compute, { high: term.high, low: 0 });
}

/** A double without its fraction; `round` takes halves up, as JavaScript does. */
export function toWhole(way: 'floor' | 'ceil' | 'trunc' | 'round', term: Term): Term {
  if (term.low === 0) return term;
  return apply(way, 'float', [term], Math[way], { high: term.high + 1, low: 0 });
}

/** The solver sees real numbers, which have one zero. This says when that cannot matter. */
export function mayBeNegativeZero(term: Term): boolean {
  const [first, second] = term.operands;
  if (isConstant(term)) return Object.is(term.value, -0);
  if (term.variable || term.operator === 'float' || term.operator === 'absolute') return false;
  if (term.operator === '-' && first) return mayBeNegativeZero(first);
  if (term.operator === '+' && first && second) return mayBeNegativeZero(first) && mayBeNegativeZero(second);
  return true;
}

/** A finite double as an exact fraction whose denominator is a power of two. */
export function toFraction(value: number): [bigint, bigint] {
  let denominator = 1n;
  let scaled = value;
  for (; !Number.isInteger(scaled); scaled *= 2) denominator *= 2n;
  return [BigInt(scaled), denominator];
}
