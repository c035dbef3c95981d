import { squareRoot } from '../run/floats.ts';
import type { Machine } from '../run/machine.ts';
import { createSet, findEntry, getField, isSameName, putEntry } from '../run/tables.ts';
import { computeText, packText, text } from '../run/text.ts';
import { assume, count, decide, opaque, settle, unsupported } from '../run/trace.ts';
import {
  bool,
  float,
  isNullish,
  isScalar,
  list,
  lookUp,
  markShared,
  namespace,
  snapshot,
  table,
  UNDEFINED,
  type Callable,
  type Entry,
  type Scalar,
  type Value,
} from '../run/values.ts';
import { absolute, mayBeNegativeZero, toWhole } from '../solve/arithmetic.ts';
import {
  all,
  apply,
  atMost,
  between,
  constant,
  equal,
  FALSE,
  isSpecial,
  less,
  ordered,
  ZERO,
  type Term,
} from '../solve/terms.ts';
import { iterate, toKey } from './arrays.ts';
import {
  asCallback,
  ERRORS,
  fail,
  HOLE,
  isArray,
  isNotANumber,
  padArguments,
  readNumber,
  sameValueZero,
  toNumber,
  toPosition,
  toText,
  truth,
  type Methods,
} from './core.ts';
import { createObject, isObject, listEntries, setProperty } from './objects.ts';
import { raise } from './operators.ts';
import { createPattern } from './strings.ts';

type Run = (...values: Value[]) => Value;

/** Arguments beyond those that `run` declares are ignored, as the real function ignores them. */
function native(name: string, run: Run, extras: Partial<Callable> = {}): Callable {
  return { kind: 'function', name, call: (values) => run(...padArguments(values, run.length)), ...extras };
}

const natives = (runs: Record<string, Run>): Record<string, Value> =>
  Object.fromEntries(Object.entries(runs).map(([name, run]) => [name, native(name, run)]));
const numbers = (values: Record<string, number>): Record<string, Value> =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, float(value)]));
const withMembers = (members: Record<string, Value>): Partial<Callable> => ({
  member: (name) => lookUp(members, name),
});
const onNumber =
  (operate: (term: Term) => Term): Run =>
  (value) =>
    float(operate(toNumber(value)));

function findExtreme(way: 'min' | 'max', values: Value[]): Value {
  const terms = values.map(toNumber);
  if (terms.some(isNotANumber)) return float(NaN);
  const pick = (best: Term, next: Term): Term => {
    const isBetter = way === 'min' ? less(next, best) : less(best, next);
    if (isSpecial(best) || isSpecial(next)) return decide(isBetter) ? next : best;
    const magnitude = { high: Math.max(best.high, next.high), low: Math.max(best.low, next.low) };
    return apply(way, 'float', ordered(best, next), (a: number, b: number) => Math[way](a, b), magnitude);
  };
  return float(terms.reduce(pick, constant(way === 'min' ? Infinity : -Infinity)));
}

function takeLogarithm(name: 'log' | 'log2' | 'log10'): Run {
  return onNumber((term) => {
    if (decide(atMost(term, ZERO))) return constant(decide(equal(term, ZERO)) ? -Infinity : NaN);
    return opaque(name, 'float', [term], Math[name], { high: 11, low: 120 });
  });
}

function findSign(term: Term): Term {
  if (isNotANumber(term) || decide(equal(term, ZERO))) return term;
  return constant(decide(less(term, ZERO)) ? -1 : 1);
}

const MATH = namespace('Math', {
  ...numbers({ PI: Math.PI, E: Math.E, LN2: Math.LN2, LN10: Math.LN10, SQRT2: Math.SQRT2 }),
  ...natives({
    abs: onNumber(absolute),
    floor: onNumber((term) => toWhole('floor', term)),
    ceil: onNumber((term) => toWhole('ceil', term)),
    trunc: onNumber((term) => toWhole('trunc', term)),
    round: onNumber((term) => toWhole('round', term)),
    sign: onNumber(findSign),
    sqrt: onNumber((term) => (decide(less(term, ZERO)) ? constant(NaN) : squareRoot(term))),
    pow: (base, exponent) => float(raise(toNumber(base), toNumber(exponent))),
    min: (...values) => findExtreme('min', values),
    max: (...values) => findExtreme('max', values),
    log: takeLogarithm('log'),
    log2: takeLogarithm('log2'),
    log10: takeLogarithm('log10'),
  }),
});

const isFinite = (value: Value): value is Scalar => value.kind === 'float' && !isSpecial(value.term);
const isWhole = (value: Value): Term =>
  isFinite(value) ? equal(value.term, toWhole('floor', value.term)) : FALSE;

const PARSERS = natives({
  parseFloat: (value) => float(readNumber('parseFloat', toText(value), parseFloat)),
  parseInt(value, radix) {
    const base = settle(toPosition(radix), -1, 37);
    if (base < 0 || base > 36) unsupported('this radix');
    return float(readNumber(`parseInt ${base}`, toText(value), (given) => parseInt(given, base)));
  },
});

const NUMBER_MEMBERS = {
  ...PARSERS,
  ...numbers({
    MAX_SAFE_INTEGER: 2 ** 53 - 1,
    MIN_SAFE_INTEGER: 1 - 2 ** 53,
    MAX_VALUE: Number.MAX_VALUE,
    EPSILON: Number.EPSILON,
    NaN,
  }),
  ...numbers({ POSITIVE_INFINITY: Infinity, NEGATIVE_INFINITY: -Infinity }),
  ...natives({
    isFinite: (value) => bool(isFinite(value)),
    isNaN: (value) => bool(value.kind === 'float' && isNotANumber(value.term)),
    isInteger: (value) => bool(isWhole(value)),
    isSafeInteger: (value) =>
      bool(isFinite(value) && decide(all([isWhole(value), less(absolute(value.term), constant(2 ** 53))]))),
  }),
};

function writeNumber(
  self: Scalar,
  name: 'toFixed' | 'toString',
  given: Value,
  [low, high]: [number, number],
): Value {
  const option = given.kind === 'undefined' ? undefined : settle(toPosition(given), low - 1, high + 1);
  if (option !== undefined && (option < low || option > high)) fail('RangeError');
  if (name === 'toString' && (option ?? 10) === 10) return toText(self);
  if (name === 'toString' && !decide(isWhole(self))) unsupported('a fraction in another base');
  return computeText(`${name} ${option ?? 0}`, [self.term], (value: number) => value[name](option));
}

export const NUMBER_METHODS: Methods<Scalar> = {
  toFixed: (self, digits) => writeNumber(self, 'toFixed', digits, [0, 100]),
  toString: (self: Scalar, radix: Value) => writeNumber(self, 'toString', radix, [2, 36]),
};

function createArray(...values: Value[]): Value {
  const [only] = values;
  if (only?.kind !== 'float' || values.length > 1) return list(values);
  if (!decide(all([isWhole(only), atMost(ZERO, only.term), less(only.term, constant(2 ** 32))])))
    fail('RangeError');
  return list(Array<Value>(count(toPosition(only))).fill(HOLE));
}

function arrayFrom(source: Value, change: Value): Value {
  const call = change.kind === 'undefined' ? (item: Value) => item : asCallback(change);
  if (isScalar(source) || (isObject(source) && source.entries.length !== 1)) unsupported('this `Array.from`');
  const length = isObject(source)
    ? (getField(source, 'length') ?? unsupported('this `Array.from`'))
    : undefined;
  const items = length ? Array<Value>(count(toPosition(length))).fill(UNDEFINED) : iterate(source);
  return list(Array.from(items, (item, at) => call(item, float(at))));
}

function readPairs(source: Value): Entry[] {
  return Array.from(iterate(source), (pair) => {
    const [key = UNDEFINED, value = UNDEFINED] = isArray(pair)
      ? iterate(pair)
      : unsupported('an entry that is no array');
    return { key, value };
  });
}

const readEntries = (value: Value): Entry[] => (isNullish(value) ? fail('TypeError') : listEntries(value));

export function hasOwn(object: Value, key: Value): Value {
  if (isNullish(object)) fail('TypeError');
  return isObject(object) && !object.message
    ? bool(!!findEntry(object, toText(key), isSameName))
    : unsupported('own properties of this value');
}

function isSameValue(left: Value, right: Value): Term {
  if (left.kind !== 'float' || right.kind !== 'float' || ![left.term, right.term].some(mayBeNegativeZero))
    return sameValueZero(left, right);
  return isSpecial(left.term) || isSpecial(right.term)
    ? sameValueZero(left, right)
    : opaque('Object.is', 'bool', [left.term, right.term], Object.is);
}

const HAS_OWN: Callable = {
  kind: 'function',
  name: 'hasOwnProperty',
  call: ([key = UNDEFINED], _, receiver = UNDEFINED) => hasOwn(receiver, key),
};

const OBJECT_MEMBERS = {
  ...natives({
    keys: (value) => list(readEntries(value).map(({ key }) => key)),
    values: (value) => list(readEntries(value).map((entry) => entry.value)),
    entries: (value) => list(readEntries(value).map((entry) => list([entry.key, entry.value]))),
    fromEntries: (pairs) => createObject(readPairs(pairs)),
    freeze: markShared,
    hasOwn,
    is: (left, right) => bool(isSameValue(left, right)),
    assign(target, ...sources) {
      if (!isObject(target)) return unsupported('this `Object.assign`');
      for (const source of sources)
        for (const { key, value } of listEntries(source)) setProperty(target, toText(key), value);
      return target;
    },
  }),
  prototype: namespace('Object.prototype', { [HAS_OWN.name]: HAS_OWN }),
};

function fromCharCode(...values: Value[]): Value {
  const codes = values.map(toPosition);
  for (const code of codes)
    assume(between(code, 0, 0xd7ff), 'characters below U+D800', 'a character beyond U+D7FF');
  return text(codes);
}

function createMap([pairs = UNDEFINED]: Value[]): Value {
  const created = table('map');
  for (const { key, value } of isNullish(pairs) ? [] : readPairs(pairs))
    putEntry(created, toKey(key), value, sameValueZero);
  return created;
}

const needsNew = (): never => fail('TypeError');

const GLOBALS: Record<string, Value> = {
  ...Object.fromEntries(ERRORS),
  ...PARSERS,
  ...numbers({ NaN, Infinity }),
  ...natives({
    Boolean: (value) => bool(truth(value)),
    isNaN: (value) => bool(isNotANumber(toNumber(value))),
    isFinite: (value) => bool(!isSpecial(toNumber(value))),
    encodeURIComponent: (value) =>
      computeText('encodeURIComponent', [packText(toText(value))], (given: string) =>
        /[\ud800-\udfff]/.test(given) ? unsupported('a surrogate') : encodeURIComponent(given),
      ),
  }),
  undefined: UNDEFINED,
  Math: MATH,
  Number: native('Number', (value = float(0)) => float(toNumber(value)), withMembers(NUMBER_MEMBERS)),
  String: native('String', (value = text('')) => toText(value), withMembers(natives({ fromCharCode }))),
  Object: native('Object', () => unsupported('`Object(…)`'), withMembers(OBJECT_MEMBERS)),
  RegExp: native('RegExp', createPattern, {
    construct: ([source = UNDEFINED, flags = UNDEFINED]) => createPattern(source, flags),
  }),
  Map: native('Map', needsNew, { construct: createMap }),
  Set: native('Set', needsNew, {
    construct: ([items = UNDEFINED]) =>
      createSet(isNullish(items) ? [] : Array.from(iterate(items), toKey), sameValueZero),
  }),
  Array: native('Array', createArray, {
    construct: (values) => createArray(...values),
    ...withMembers(
      natives({ isArray: (value) => bool(isArray(value)), from: arrayFrom, of: (...items) => list(items) }),
    ),
  }),
};

export function findGlobal(name: string, machine: Machine): Value | undefined {
  if (name !== 'console') return lookUp(GLOBALS, name);
  const log = (level: string): Callable =>
    native(
      level,
      (...values) => (
        machine.effects.push({ name: `console.${level}`, values: values.map(snapshot) }),
        UNDEFINED
      ),
    );
  return {
    kind: 'handle',
    name,
    member: (level) => (/^(log|info|warn|error|debug)$/.test(level) ? log(level) : undefined),
  };
}
