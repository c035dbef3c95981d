// What both languages do with doubles. A term that depends on the input is always finite.
import {
  add,
  divide,
  mayBeNegativeZero,
  multiply,
  remainder,
  subtract,
  toFraction,
} from '../solve/arithmetic.ts';
import { constant, equal, isConstant, isSpecial, less, ZERO, type Term } from '../solve/terms.ts';
import { decide, opaque, peek, unsupported } from './trace.ts';

const OPERATIONS = { '+': add, '-': subtract, '*': multiply, '/': divide, '%': remainder };
export type FloatOperator = keyof typeof OPERATIONS;

export const isFloatOperator = (operator: string): operator is FloatOperator =>
  Object.hasOwn(OPERATIONS, operator);

export function requireFinite(term: Term): Term {
  return isConstant(term) || Number.isFinite(peek(term)) ? term : unsupported('a float that overflows');
}

/** A zero that depends on the input, as a constant with its sign. */
function settleZero(term: Term): Term {
  if (isConstant(term) || !mayBeNegativeZero(term)) return isConstant(term) ? term : constant(0);
  return constant(
    decide(opaque('is negative zero', 'bool', [term], (value: number) => Object.is(value, -0))) ? -0 : 0,
  );
}

/** Stands for every value of its sign, next to an infinity or a zero divisor. */
function represent(term: Term): Term {
  if (isConstant(term)) return term;
  if (decide(equal(term, ZERO))) return settleZero(term);
  return constant(decide(less(term, ZERO)) ? -1 : 1);
}

export function calculate(operator: FloatOperator, left: Term, right: Term): Term {
  const operate = OPERATIONS[operator];
  const finite = (term: Term): Term => (isConstant(term) ? term : constant(1));
  if ((operator === '/' || operator === '%') && decide(equal(right, ZERO))) {
    return operator === '%' || decide(equal(left, ZERO))
      ? constant(NaN)
      : operate(represent(left), settleZero(right));
  }
  if (!isSpecial(left) && !isSpecial(right)) return requireFinite(operate(left, right));
  const isNumber = ![left, right].some((term) => isConstant(term) && Number.isNaN(term.value));
  if (operator === '%' && isNumber && !isSpecial(left)) return left;
  const dependsOnSign = isNumber && (operator === '*' || operator === '/');
  return dependsOnSign ? operate(represent(left), represent(right)) : operate(finite(left), finite(right));
}

export function squareRoot(term: Term): Term {
  return opaque('square root', 'float', [term], Math.sqrt, {
    high: Math.ceil(term.high / 2) + 1,
    low: term.low + 53,
  });
}

/**
 * `base ** exponent` for a whole exponent. Libraries differ in the last digit of `pow`, so the result is given
 * only if the true one is within `tolerance` units in the last place of a double.
 */
export function computePower(base: number, exponent: number, tolerance: number): number {
  const refuse = (): never => unsupported('a power whose last digit depends on the maths library');
  if (exponent === 0) return 1;
  if (!Number.isFinite(base) || !Number.isInteger(exponent) || Math.abs(exponent) > 400) return refuse();
  if (base === 0) return exponent > 0 ? base ** exponent : refuse();
  const powers = toFraction(Math.abs(base)).map((part) => part ** BigInt(Math.abs(exponent)));
  const [numerator = 1n, denominator = 1n] = exponent > 0 ? powers : powers.toReversed();
  // Scales the quotient to 53 whole bits and 10 of fraction.
  let shift = 63 - (numerator.toString(2).length - denominator.toString(2).length);
  const scale = (): [bigint, bigint] =>
    shift >= 0 ? [numerator << BigInt(shift), denominator] : [numerator, denominator << BigInt(-shift)];
  if (scale()[0] / scale()[1] >= 2n ** 63n) shift--;
  const [top, bottom] = scale();
  const fraction = Number((top / bottom) % 1024n) / 1024;
  const isExact = fraction === 0 && top % bottom === 0n;
  if (Math.abs(shift) > 900 || !(isExact || Math.min(fraction, 1 - fraction) < tolerance)) return refuse();
  const size = Number((top / bottom + 512n) / 1024n);
  const factor = Number(1n << BigInt(Math.abs(10 - shift)));
  return (base < 0 && exponent % 2 !== 0 ? -1 : 1) * (shift > 10 ? size / factor : size * factor);
}
