import type { BinaryOperator } from '../../ir/nodes.ts';
import { calculate, computePower, isFloatOperator, requireFinite } from '../run/floats.ts';
import { findEntry, isSameName } from '../run/tables.ts';
import { concatenate, orderTexts, text } from '../run/text.ts';
import { opaque, unsupported } from '../run/trace.ts';
import { bool, float, listAncestors, lookUp, UNDEFINED, type Value } from '../run/values.ts';
import { add, modulo, negate, quotient, subtract, toInteger } from '../solve/arithmetic.ts';
import {
  compare,
  constant,
  FALSE,
  integer,
  isConstant,
  isSpecial,
  not,
  ONE,
  TRUE,
  ZERO,
  type Term,
} from '../solve/terms.ts';
import {
  fail,
  fromInteger,
  isArray,
  isPrimitive,
  looseEquals,
  strictEquals,
  toNumber,
  toText,
  truth,
} from './core.ts';
import { assumeNotInherited, isObject } from './objects.ts';

const toPrimitive = (value: Value): Value => (isPrimitive(value) ? value : toText(value));

export function raise(base: Term, exponent: Term): Term {
  if (isConstant(exponent) && exponent.value === 2) return calculate('*', base, base);
  if (isSpecial(base) || isSpecial(exponent)) unsupported('a power of an infinity or NaN');
  return requireFinite(
    opaque('pow', 'float', [base, exponent], (a: number, b: number) => computePower(a, b, 0), {
      high: 960,
      low: 960,
    }),
  );
}

const toUnsigned = (term: Term): Term => (isSpecial(term) ? ZERO : modulo(toInteger(term), integer(2 ** 32)));
const toSigned = (term: Term): Term =>
  subtract(modulo(add(term, integer(2 ** 31)), integer(2 ** 32)), integer(2 ** 31));

const BIT_OPERATIONS: Record<string, (left: number, right: number) => number> = {
  '&': (left, right) => left & right,
  '|': (left, right) => left | right,
  '^': (left, right) => left ^ right,
  '<<': (left, right) => left << right,
  '>>': (left, right) => left >> right,
  '>>>': (left, right) => left >>> right,
};

/** The common idioms are spelt out for the solver. */
function operateOnBits(operator: string, left: Term, right: Term): Term {
  const [first, second] = [toUnsigned(left), toUnsigned(right)];
  const known = isConstant(second) ? Number(second.value) : -1;
  if (known === 0 && operator === '|') return toSigned(first);
  if (known >= 0 && operator.startsWith('>>'))
    return quotient(operator === '>>' ? toSigned(first) : first, integer(2 ** (known & 31)));
  if (known >= 0 && known < 2 ** 31 && operator === '&' && (known & (known + 1)) === 0)
    return modulo(first, add(second, ONE));
  const operate = lookUp(BIT_OPERATIONS, operator) ?? unsupported(`\`${operator}\``);
  return opaque(
    operator,
    'int',
    [first, second],
    (a: bigint, b: bigint) => BigInt(operate(Number(a), Number(b))),
    { high: 32, low: 0 },
  );
}

function order(operator: string, left: Value, right: Value): Term {
  if (left.kind !== 'text' || right.kind !== 'text')
    return compare(operator, toNumber(left), toNumber(right));
  return orderTexts(operator, left, right);
}

export function isInstance(value: Value, type: Value): boolean {
  if (type.kind === 'class') return value.kind === 'table' && listAncestors(value.class).includes(type);
  const name = type.kind === 'function' && !type.ir ? type.name : '';
  if (name === 'Array' || name === 'Set')
    return value.kind === 'list' && isArray(value) === (name === 'Array');
  return name === 'Map' ? value.kind === 'table' && value.form === 'map' : unsupported('this `instanceof`');
}

function hasProperty(key: Value, object: Value): Term {
  if (isPrimitive(object)) fail('TypeError');
  if (!isObject(object) || object.class) return unsupported('`in` on anything but a plain object');
  if (findEntry(object, toText(key), isSameName)) return TRUE;
  assumeNotInherited(toText(key));
  return FALSE;
}

const COMPARISONS: Record<string, (left: Value, right: Value) => Term> = {
  '===': strictEquals,
  '!==': (left, right) => not(strictEquals(left, right)),
  '==': looseEquals,
  '!=': (left, right) => not(looseEquals(left, right)),
  in: hasProperty,
  instanceof: (left, right) => constant(isInstance(left, right)),
};

export function binary(operator: BinaryOperator, leftOperand: Value, rightOperand: Value): Value {
  const comparison = lookUp(COMPARISONS, operator);
  if (comparison) return bool(comparison(leftOperand, rightOperand));
  const [left, right] = [toPrimitive(leftOperand), toPrimitive(rightOperand)];
  if (/^[<>]=?$/.test(operator)) return bool(order(operator, left, right));
  if (operator === '+' && (left.kind === 'text' || right.kind === 'text'))
    return concatenate([toText(left), toText(right)]);
  const [first, second] = [toNumber(left), toNumber(right)];
  if (isFloatOperator(operator)) return float(calculate(operator, first, second));
  return operator === '**'
    ? float(raise(first, second))
    : fromInteger(operateOnBits(operator, first, second));
}

const TYPE_NAMES: Record<string, string> = {
  float: 'number',
  bool: 'boolean',
  text: 'string',
  undefined: 'undefined',
  function: 'function',
  class: 'function',
};

export function unary(operator: string, operand: Value): Value {
  if (operator === 'not') return bool(not(truth(operand)));
  if (operator === 'typeof') return text(TYPE_NAMES[operand.kind] ?? 'object');
  if (operator === 'void') return UNDEFINED;
  const term = toNumber(operand);
  if (operator === '~') return fromInteger(subtract(negate(toSigned(toUnsigned(term))), ONE));
  return float(operator === '-' ? negate(term) : term);
}
