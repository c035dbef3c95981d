import type { BinaryOperator } from '../../ir/nodes.ts';
import { calculate, computePower, isFloatOperator, requireFinite } from '../run/floats.ts';
import { createSet, includesItem, putEntry } from '../run/tables.ts';
import { concatenate, repeatText } from '../run/text.ts';
import { assume, count, decide, opaque, peek, unfinished, unsupported } from '../run/trace.ts';
import {
  bool,
  editItems,
  float,
  int,
  isScalar,
  itemsOf,
  list,
  lookUp,
  table,
  type Entry,
  type List,
  type Scalar,
  type Table,
  type Value,
} from '../run/values.ts';
import { absolute, add, modulo, multiply, negate, quotient, subtract } from '../solve/arithmetic.ts';
import {
  all,
  any,
  atMost,
  constant,
  equal,
  isConstant,
  isSpecial,
  less,
  not,
  ONE,
  ordered,
  ZERO,
  type Term,
} from '../solve/terms.ts';
import {
  callSpecial,
  collectUnordered,
  contains,
  equalItems,
  equals,
  isIdentical,
  iterate,
  order,
  requireHashable,
  truth,
} from './compare.ts';
import { asFloat, asInteger, asNumber, fail, refuse } from './core.ts';
import { formatPercent } from './format.ts';

const MAX_INTEGER_BITS = 20_000n;
/** The worst error of glibc's and Windows's `pow` is well under 0.6 units in the last place. */
const POWER_TOLERANCE = 0.4;

function checkBits(term: Term): Term {
  if (term.high > 1000 && BigInt(peek(absolute(term))) >> MAX_INTEGER_BITS > 0n)
    unfinished('an integer grew too large');
  return term;
}

function nonZero(term: Term): Term {
  return decide(equal(term, ZERO)) ? fail('ZeroDivisionError') : term;
}

function raiseInteger(base: Term, exponent: Term): Term {
  let result = ONE;
  for (let left = count(exponent); left > 0; left--) result = checkBits(multiply(result, base));
  return result;
}

export function raiseFloat(base: Term, exponent: Term): Term {
  const compute = (a: number, b: number): number => {
    const root = Math.sqrt(a);
    return b === 0.5 && Number.isInteger(root) && root < 2 ** 26 && root * root === a
      ? Math.abs(root)
      : computePower(a, b, POWER_TOLERANCE);
  };
  const power = isConstant(exponent) ? Math.abs(Number(exponent.value)) : 20;
  const bits = Math.ceil((base.high + base.low) * power) + 53;
  return opaque('pow', 'float', [base, exponent], compute, { high: bits, low: bits });
}

function raise(left: Scalar, right: Scalar): Value {
  const isNegative = decide(less(asNumber(right), ZERO));
  if (isNegative) nonZero(asNumber(left));
  const isWhole = left.kind !== 'float' && right.kind !== 'float' && !isNegative;
  return isWhole
    ? int(raiseInteger(asNumber(left), asNumber(right)))
    : float(raiseFloat(asFloat(left), asFloat(right)));
}

function maskOrOpaque(operator: '&' | '|' | '^', left: Term, right: Term): Term {
  const isMask = (term: Term): boolean =>
    isConstant(term) && BigInt(term.value) >= 0n && (BigInt(term.value) & (BigInt(term.value) + 1n)) === 0n;
  if (operator === '&' && (isMask(left) || isMask(right))) {
    return isMask(right) ? modulo(left, add(right, ONE)) : modulo(right, add(left, ONE));
  }
  const compute = (a: bigint, b: bigint): bigint =>
    operator === '&' ? a & b : operator === '|' ? a | b : a ^ b;
  return opaque(operator, 'int', ordered(left, right), compute, {
    high: Math.max(left.high, right.high) + 1,
    low: 0,
  });
}

const shiftFactor = (bits: Term): Term =>
  decide(less(bits, ZERO)) ? fail('ValueError') : constant(1n << BigInt(count(bits)));

const INTEGER_OPERATIONS: Record<string, (left: Term, right: Term) => Term> = {
  '+': add,
  '-': subtract,
  '*': (left, right) => checkBits(multiply(left, right)),
  '//': (left, right) => quotient(left, nonZero(right)),
  '%': (left, right) => modulo(left, nonZero(right)),
  '<<': (left, right) => checkBits(multiply(left, shiftFactor(right))),
  '>>': (left, right) => quotient(left, shiftFactor(right)),
  '&': (left, right) => maskOrOpaque('&', left, right),
  '|': (left, right) => maskOrOpaque('|', left, right),
  '^': (left, right) => maskOrOpaque('^', left, right),
};

/** CPython's `divmod` of two floats. */
function divideFloats(left: number, right: number): [number, number] {
  let rest = left % right;
  let whole = (left - rest) / right;
  if (rest !== 0 && right < 0 !== rest < 0) [rest, whole] = [rest + right, whole - 1];
  else if (rest === 0) rest = right < 0 ? -0 : 0;
  if (whole === 0) return [left / right < 0 || Object.is(left / right, -0) ? -0 : 0, rest];
  return [Math.floor(whole) + (whole - Math.floor(whole) > 0.5 ? 1 : 0), rest];
}

function operateOnFloats(operator: string, left: Term, right: Term): Term {
  if (operator === '/' || operator === '//' || operator === '%') nonZero(right);
  if (operator === '//' || operator === '%') {
    if (isSpecial(left) || isSpecial(right)) unsupported(`\`${operator}\` of an infinity or NaN`);
    const compute = (a: number, b: number): number => divideFloats(a, b)[operator === '//' ? 0 : 1];
    return requireFinite(opaque(`float ${operator}`, 'float', [left, right], compute));
  }
  return isFloatOperator(operator) ? calculate(operator, left, right) : fail('TypeError');
}

/** Python divides integers exactly and rounds once, which converting them first does only if they are small. */
function assumeExact(term: Term): void {
  if (term.high <= 53) return;
  assume(
    atMost(absolute(term), constant(2n ** 53n)),
    'integers up to 2**53 on either side of `/`',
    '`/` of integers beyond 2**53',
  );
}

function operateOnNumbers(operator: string, left: Scalar, right: Scalar): Value {
  if (operator === '**') return raise(left, right);
  if (left.kind === 'bool' && right.kind === 'bool' && /^[&|^]$/.test(operator)) {
    const terms = [left.term, right.term];
    return bool(
      operator === '&' ? all(terms) : operator === '|' ? any(terms) : not(equal(left.term, right.term)),
    );
  }
  if (left.kind !== 'float' && right.kind !== 'float') {
    const [first, second] = [asNumber(left), asNumber(right)];
    if (operator !== '/')
      return int(lookUp(INTEGER_OPERATIONS, operator)?.(first, second) ?? fail('TypeError'));
    [nonZero(second), first].forEach(assumeExact);
  }
  return float(operateOnFloats(operator, asFloat(left), asFloat(right)));
}

export const toSet = (items: Iterable<Value>): List => createSet([...items].map(requireHashable), equalItems);

export function toDict(entries: readonly Entry[]): Table {
  const created = table('dict');
  for (const { key, value } of entries) putEntry(created, requireHashable(key), value, equalItems);
  return created;
}

export function combineSets(operator: string, left: List, other: Value): List {
  const [first, second] = [itemsOf(left), itemsOf(toSet(collectUnordered(other)))];
  const select = (from: Value[], among: Value[], isIn: boolean): Value[] =>
    from.filter((item) => decide(includesItem(among, item, equalItems)) === isIn);
  if (new Set([...first, ...second].filter(isScalar).map(({ kind }) => kind)).size > 1)
    unsupported('a set of mixed numbers');
  if (operator === '|') return list([...first, ...select(second, first, false)], 'set');
  if (operator === '^')
    return list([...select(first, second, false), ...select(second, first, false)], 'set');
  return operator === '&' || operator === '-'
    ? list(select(first, second, operator === '&'), 'set')
    : fail('TypeError');
}

function repeat(value: Value, times: Scalar): Value {
  if (value.kind === 'text') return repeatText(value, asInteger(times));
  if (value.kind !== 'list' || value.form === 'set') return refuse(value);
  return list(
    Array<Value[]>(count(asInteger(times)))
      .fill(itemsOf(value))
      .flat(),
    value.form,
  );
}

function operateOnContainers(operator: string, left: Value, right: Value): Value {
  if (operator === '*' && (isScalar(left) || isScalar(right)))
    return isScalar(left) ? repeat(right, left) : repeat(left, right as Scalar);
  if (left.kind === 'text' && operator === '%') return formatPercent(left, right);
  if (left.kind === 'text' && right.kind === 'text' && operator === '+') return concatenate([left, right]);
  if (left.kind === 'list' && right.kind === 'list' && left.form === right.form) {
    if (left.form === 'set') return combineSets(operator, left, right);
    if (operator === '+') return list([...itemsOf(left), ...itemsOf(right)], left.form);
  }
  const dicts = [left, right].filter(
    (value): value is Table => value.kind === 'table' && value.form === 'dict',
  );
  return operator === '|' && dicts.length === 2
    ? toDict(dicts.flatMap(({ entries }) => entries))
    : refuse(left, right);
}

function operateInPlace(operator: string, left: List | Table, right: Value): Value {
  if (left.kind === 'table') return unsupported(`\`${operator}=\` on a dict or an object`);
  const isExtending = operator === '+' && left.form === 'list';
  const result = isExtending
    ? list([...itemsOf(left), ...iterate(right)])
    : operateOnContainers(operator, left, right);
  const items = editItems(left);
  items.splice(0, items.length, ...itemsOf(result as List));
  return left;
}

const COMPARISONS: Record<string, (left: Value, right: Value) => Term> = {
  '==': equals,
  '!=': (left, right) => not(equals(left, right)),
  is: isIdentical,
  'is not': (left, right) => not(isIdentical(left, right)),
  in: (left, right) => contains(right, left),
  'not in': (left, right) => not(contains(right, left)),
};
const SPECIAL_METHODS: Record<string, string> = { '+': '__add__', '-': '__sub__', '*': '__mul__' };

export function binary(operator: BinaryOperator, left: Value, right: Value, isInPlace = false): Value {
  const comparison = lookUp(COMPARISONS, operator);
  if (comparison) return bool(comparison(left, right));
  if (/^[<>]=?$/.test(operator)) return bool(order(operator, left, right));
  if (isScalar(left) && isScalar(right)) return operateOnNumbers(operator, left, right);
  if (isInPlace && (left.kind === 'table' || (left.kind === 'list' && left.form !== 'tuple')))
    return operateInPlace(operator, left, right);
  return (
    callSpecial(left, lookUp(SPECIAL_METHODS, operator) ?? '', right) ??
    operateOnContainers(operator, left, right)
  );
}

export function unary(operator: string, operand: Value): Value {
  if (operator === 'not') return bool(not(truth(operand)));
  if (operator === '~') return int(subtract(negate(asInteger(operand)), ONE));
  const term = operator === '-' ? negate(asNumber(operand)) : asNumber(operand);
  return operand.kind === 'float' ? float(term) : int(term);
}
