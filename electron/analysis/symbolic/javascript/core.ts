// What the rest of JavaScript's semantics shares: its errors, coercions and equalities.
import { requireFinite } from '../run/floats.ts';
import { computeText, equalTexts, hasContent, joinTexts, packText, text } from '../run/text.ts';
import { decide, opaque, settle, step, unsupported } from '../run/trace.ts';
import {
  defineErrors,
  float,
  isNullish,
  isScalar,
  itemsOf,
  lookUp,
  NO_KEYWORDS,
  throwBuiltIn,
  UNDEFINED,
  type Callable,
  type List,
  type Scalar,
  type Text,
  type Value,
} from '../run/values.ts';
import { add, toFloat, toInteger } from '../solve/arithmetic.ts';
import {
  choose,
  constant,
  equal,
  FALSE,
  integer,
  isSpecial,
  less,
  not,
  TRUE,
  ZERO,
  type Term,
} from '../solve/terms.ts';

export const ERRORS = defineErrors({
  Error: '',
  TypeError: 'Error',
  RangeError: 'Error',
  ReferenceError: 'Error',
  SyntaxError: 'Error',
});

export function fail(name: string): never {
  return throwBuiltIn(ERRORS.get(name));
}

/** An index of an array that holds nothing. It reads as `undefined`, but most methods skip it. */
export const HOLE: Value = { kind: 'undefined', isHole: true };

export const isPrimitive = (value: Value): boolean =>
  isScalar(value) || value.kind === 'text' || isNullish(value);
export const isArray = (value: Value): value is List => value.kind === 'list' && value.form === 'list';
export const isNotANumber = (term: Term): boolean => isSpecial(term) && Number.isNaN(term.value);
export const fromInteger = (term: Term): Scalar => float(toFloat(term));

export function truth(value: Value): Term {
  if (isScalar(value))
    return value.kind === 'bool'
      ? value.term
      : isNotANumber(value.term)
        ? FALSE
        : not(equal(value.term, ZERO));
  return value.kind === 'text' ? hasContent(value) : constant(!isNullish(value));
}

export function toText(value: Value): Text {
  step();
  if (value.kind === 'text') return value;
  if (isNullish(value)) return text(value.kind);
  if (value.kind === 'bool') return text(`${decide(value.term)}`);
  if (value.kind === 'float') return computeText('String', [value.term], (given: number) => `${given}`);
  return isArray(value) ? joinItems(value, text(',')) : unsupported('turning an object into text');
}

export const joinItems = (owner: List, separator: Text): Text =>
  joinTexts(
    itemsOf(owner).map((item) => (isNullish(item) ? text('') : toText(item))),
    separator,
  );

/** A number that is read from text, and so may be NaN. */
export function readNumber(name: string, written: Text, read: (given: string) => number): Term {
  const packed = packText(written);
  if (decide(opaque(`${name} is NaN`, 'bool', [packed], (given: string) => Number.isNaN(read(given)))))
    return constant(NaN);
  return requireFinite(opaque(name, 'float', [packed], read));
}

export function toNumber(value: Value): Term {
  if (isScalar(value))
    return value.kind === 'bool' ? choose(value.term, constant(1), constant(0)) : value.term;
  if (isNullish(value)) return constant(value.kind === 'null' ? 0 : NaN);
  return readNumber('Number', toText(value), Number);
}

/** The specification's ToIntegerOrInfinity, with a large integer for an infinity. */
export function toPosition(value: Value): Term {
  const term = toNumber(value);
  return isSpecial(term)
    ? integer(isNotANumber(term) ? 0 : Math.sign(Number(term.value)) * 2 ** 60)
    : toInteger(term);
}

/** A position for `slice` and its like, which counts from the end if negative. */
export function toRelative(value: Value, length: number, absent: number): number {
  if (value.kind === 'undefined') return absent;
  const position = toPosition(value);
  return (
    length && settle(decide(less(position, ZERO)) ? add(position, integer(length)) : position, 0, length)
  );
}

export function strictEquals(left: Value, right: Value): Term {
  if (left.kind !== right.kind) return FALSE;
  if (isScalar(left) && isScalar(right)) return equal(left.term, right.term);
  if (left.kind === 'text' && right.kind === 'text') return equalTexts(left, right);
  const isUnstable = left !== right && (left.kind === 'handle' || (left.kind === 'function' && !left.ir));
  return isUnstable ? unsupported('comparing built-in objects') : constant(isNullish(left) || left === right);
}

/** As `includes`, a Map and a Set compare. */
export function sameValueZero(left: Value, right: Value): Term {
  return isScalar(left) && isScalar(right) && isNotANumber(left.term) && isNotANumber(right.term)
    ? TRUE
    : strictEquals(left, right);
}

export function looseEquals(left: Value, right: Value): Term {
  if (isNullish(left) || isNullish(right)) return constant(isNullish(left) && isNullish(right));
  if (left.kind === right.kind || !(isPrimitive(left) || isPrimitive(right)))
    return strictEquals(left, right);
  if (isPrimitive(left) && isPrimitive(right)) return equal(toNumber(left), toNumber(right));
  return isPrimitive(left) ? looseEquals(left, toText(right)) : looseEquals(toText(left), right);
}

export function asCallback(value: Value): (...values: Value[]) => Value {
  if (value.kind !== 'function') return fail('TypeError');
  return (...values) => value.call(values, NO_KEYWORDS);
}

/** A method declares each parameter that it models, and any further argument is unsupported. */
export type Methods<Self> = Record<string, (self: Self, ...values: Value[]) => Value>;

/** Those that take any number of arguments declare none but the rest. */
const VARIADIC = new Set(['push', 'unshift', 'concat', 'splice', 'reduce', 'reduceRight', 'call']);

export const padArguments = (values: Value[], length: number): Value[] => [
  ...values,
  ...Array<Value>(Math.max(0, length - values.length)).fill(UNDEFINED),
];

export function findMethod<Self>(methods: Methods<Self>, self: Self, name: string): Callable | undefined {
  const method = lookUp(methods, name);
  if (!method) return undefined;
  const call: Callable['call'] = (values, _, receiver) => {
    if (receiver !== self) unsupported(`\`${name}\` away from its object`);
    if (values.length >= method.length && !VARIADIC.has(name))
      unsupported(`\`${name}\` with these arguments`);
    return method(self, ...padArguments(values, method.length - 1));
  };
  return { kind: 'function', name, call };
}
