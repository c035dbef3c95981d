import type { Machine } from '../run/machine.ts';
import { charactersOf, computeText, text } from '../run/text.ts';
import { assume, decide, grow, step, unsupported } from '../run/trace.ts';
import {
  bool,
  float,
  int,
  itemsOf,
  iterator,
  list,
  listAncestors,
  lookUp,
  NULL,
  snapshot,
  table,
  tuple,
  type Callable,
  type Class,
  type Handle,
  type List,
  type Value,
} from '../run/values.ts';
import { add, modulo, multiply, quotient, subtract } from '../solve/arithmetic.ts';
import {
  all,
  atMost,
  between,
  choose,
  equal,
  integer,
  isConstant,
  less,
  ZERO,
  type Term,
} from '../solve/terms.ts';
import { callValue, measure, sortValues, toEntries } from './collections.ts';
import { collectUnordered, iterate, mapItems, order, truth } from './compare.ts';
import {
  asInteger,
  asText,
  defineFunctions,
  ERRORS,
  fail,
  isGiven,
  isPlain,
  refuse,
  typeNameOf,
  type Functions,
} from './core.ts';
import { COLLECTIONS_FUNCTIONS, createFrozenSet } from './counters.ts';
import { format, represent, toText } from './format.ts';
import { MATH_FUNCTIONS, NUMBER_FUNCTIONS } from './numbers.ts';
import { toDict, toSet } from './operators.ts';
import { IGNORE_CASE, RE_FUNCTIONS } from './regular-expressions.ts';

function range(first: Value, second?: Value, third?: Value): Handle {
  const [start, stop] = second ? [asInteger(first), asInteger(second)] : [ZERO, asInteger(first)];
  const by = third ? asInteger(third) : integer(1);
  if (decide(equal(by, ZERO))) fail('ValueError');
  const isRising = decide(less(ZERO, by));
  const isBeforeStop = (value: Term): Term => (isRising ? less(value, stop) : less(stop, value));
  return {
    kind: 'handle',
    name: 'range',
    *iterate() {
      for (let round = 0; ; round++) {
        step();
        const value = add(start, multiply(by, integer(round)));
        if (!decide(isBeforeStop(value))) return;
        if (!isConstant(isBeforeStop(value))) grow(round + 1);
        yield int(value);
      }
    },
    length: () => choose(isBeforeStop(start), subtract(ZERO, quotient(subtract(start, stop), by)), ZERO),
    contains(item) {
      const value =
        item.kind === 'int' ? item.term : unsupported(`looking for ${typeNameOf(item)} in a range`);
      const isAfterStart = isRising ? atMost(start, value) : atMost(value, start);
      return all([isAfterStart, isBeforeStop(value), equal(modulo(subtract(value, start), by), ZERO)]);
    },
  };
}

/** The order of a set cannot matter where its items are all of one kind and stand for themselves. */
function collectForOrder(source: Value, key?: Value): Iterable<Value> {
  const isUniform = source.kind === 'list' && new Set(itemsOf(source).map(({ kind }) => kind)).size <= 1;
  return isUniform && !isGiven(key) ? collectUnordered(source) : iterate(source);
}

function findExtreme(operator: '<' | '>', given: Value, key?: Value, fallback?: Value): Value {
  const [only = fail('TypeError'), another] = itemsOf(given as List);
  if (another && fallback) fail('TypeError');
  let best: { item: Value; rank: Value } | undefined;
  for (const item of another ? iterate(given) : collectForOrder(only, key)) {
    const rank = isGiven(key) ? callValue(key, [item]) : item;
    if (!best || decide(order(operator, rank, best.rank))) best = { item, rank };
  }
  return best?.item ?? fallback ?? fail('ValueError');
}

function findFirst(items: Value, wanted: boolean): boolean {
  for (const item of iterate(items)) if (decide(truth(item)) === wanted) return true;
  return false;
}

function zip(sources: Value): Generator<Value[]> {
  const readers = itemsOf(sources as List).map((source) => iterate(source)[Symbol.iterator]());
  return (function* () {
    while (readers.length > 0) {
      const row: Value[] = [];
      for (const reader of readers) {
        const next = reader.next();
        if (next.done) return;
        row.push(next.value);
      }
      yield row;
    }
  })();
}

function* filter(test: Value, items: Iterable<Value>): Generator<Value> {
  for (const item of items) if (decide(truth(isGiven(test) ? callValue(test, [item]) : item))) yield item;
}

function* readBackwards(owner: List): Generator<Value> {
  for (let at = itemsOf(owner).length - 1; at >= 0 && at < owner.items.length; at--)
    yield owner.items[at] ?? NULL;
}

function reversed(source: Value): Value {
  if (source.kind === 'list')
    return source.form === 'set' ? fail('TypeError') : iterator('an iterator', readBackwards(source));
  return source.kind === 'handle' && (!source.length || source.name === 'frozenset')
    ? fail('TypeError')
    : iterator('an iterator', [...iterate(source)].toReversed());
}

const OBJECT: Class = { kind: 'class', name: 'object', members: new Map() };
const TYPE_NAMES = new Set(['int', 'float', 'bool', 'str', 'list', 'tuple', 'set', 'dict']);

export function isInstance(value: Value, type: Value): boolean {
  if (type.kind === 'list' && type.form === 'tuple')
    return itemsOf(type).some((option) => isInstance(value, option));
  if (type.kind === 'class') return value.kind === 'table' && listAncestors(value.class).includes(type);
  if (type.kind === 'handle' && type.name === 'bytes') return false;
  if (type.kind !== 'function' || type.ir || !TYPE_NAMES.has(type.name))
    return unsupported('a test for this type');
  const known = value.kind === 'handle' ? (value.dict ?? value) : value;
  return (
    isPlain(known) && (typeNameOf(known) === type.name || (value.kind === 'bool' && type.name === 'int'))
  );
}

function writeInBase(value: Value, radix: number, prefix: string): Value {
  return computeText(
    prefix,
    [asInteger(value)],
    (given: bigint) => `${given < 0n ? '-' : ''}${prefix}${(given < 0n ? -given : given).toString(radix)}`,
  );
}

const FUNCTIONS: Functions = {
  ...NUMBER_FUNCTIONS,
  'len(x)': (value) => int(measure(value)),
  'bool(x?)': (value = NULL) => bool(truth(value)),
  'str(x?)': (value = text('')) => toText(value),
  'repr(x)': represent,
  'format(x, spec?)': (value, specification = text('')) => format(value, undefined, asText(specification)),
  'list(x?)': (items = tuple([])) => list([...iterate(items)]),
  'tuple(x?)': (items = tuple([])) => tuple([...iterate(items)]),
  'set(x?)': (items = tuple([])) => toSet(collectUnordered(items)),
  'frozenset(x)': createFrozenSet,
  'object()': () => ({ ...table('object'), class: OBJECT, isShared: true }),
  'range(start, stop?, step?)': range,
  'min(..., *key?, *default?)': (values, key, fallback) => findExtreme('<', values, key, fallback),
  'max(..., *key?, *default?)': (values, key, fallback) => findExtreme('>', values, key, fallback),
  'any(x)': (items) => bool(findFirst(items, true)),
  'all(x)': (items) => bool(!findFirst(items, false)),
  'sorted(x, *key?, *reverse?)': (items, key, reverse) =>
    list(sortValues([...collectForOrder(items, key)], key, reverse)),
  'reversed(x)': reversed,
  'enumerate(x, =start?)'(items, start = int(0)) {
    const first = asInteger(start);
    let at = 0;
    return iterator(
      'an iterator',
      mapItems(iterate(items), (item) => tuple([int(add(first, integer(at++))), item])),
    );
  },
  'zip(...)': (sources) => iterator('an iterator', mapItems(zip(sources), tuple)),
  'map(f, ...)': (change, sources) =>
    iterator(
      'an iterator',
      mapItems(zip(sources), (row) => callValue(change, row)),
    ),
  'filter(f, x)': (test, items) => iterator('an iterator', filter(test, iterate(items))),
  'iter(x)': (items) => iterator('an iterator', iterate(items)),
  'next(x, default?)'(source, fallback?: Value) {
    if (source.kind !== 'handle' || source.length) return refuse(source);
    const [first] = iterate(source);
    // Inside a generator, StopIteration would become another error.
    return first ?? fallback ?? unsupported('`next` at the end of an iterator');
  },
  'isinstance(x, type)': (value, type) => bool(isInstance(value, type)),
  'callable(x)': (value) =>
    value.kind === 'function' || isPlain(value) ? bool(value.kind === 'function') : refuse(value),
  'type(x)': (value) =>
    (value.kind === 'table' && value.class !== OBJECT && value.class) ||
    (isPlain(value) && lookUp(GLOBALS, typeNameOf(value))) ||
    unsupported('this `type`'),
  'ord(c)'(value) {
    const [only, another] = charactersOf(asText(value));
    return only && !another ? int(only) : fail('TypeError');
  },
  'chr(i)'(value) {
    if (decide(less(asInteger(value), ZERO))) unsupported('`chr` of a negative number');
    assume(between(asInteger(value), 0, 0xd7ff), 'characters below U+D800', 'a character beyond U+D7FF');
    return text([asInteger(value)]);
  },
  'bin(x)': (value) => writeInBase(value, 2, '0b'),
  'oct(x)': (value) => writeInBase(value, 8, '0o'),
  'hex(x)': (value) => writeInBase(value, 16, '0x'),
};

function reduce(combine: Value, items: Value, start?: Value): Value {
  let total = start;
  for (const item of iterate(items)) total = total ? callValue(combine, [total, item]) : item;
  return total ?? fail('TypeError');
}

const toKeywordEntries = (keywords: ReadonlyMap<string, Value>): { key: Value; value: Value }[] =>
  [...keywords].map(([key, value]) => ({ key: text(key), value }));

const LOWERCASE = 'abcdefghijklmnopqrstuvwxyz';

const GLOBALS: Record<string, Value> = {
  ...Object.fromEntries(ERRORS),
  ...defineFunctions(FUNCTIONS),
  ...defineFunctions(MATH_FUNCTIONS, 'math.'),
  ...defineFunctions(RE_FUNCTIONS, 're.'),
  ...defineFunctions(COLLECTIONS_FUNCTIONS, 'collections.'),
  ...defineFunctions({ 'reduce(f, x, start?)': reduce }, 'functools.'),
  dict: {
    kind: 'function',
    name: 'dict',
    call: ([source, extra], keywords) =>
      extra
        ? fail('TypeError')
        : toDict([...(source ? toEntries(source) : []), ...toKeywordEntries(keywords)]),
  },
  'types.SimpleNamespace': {
    kind: 'function',
    name: 'SimpleNamespace',
    call: (values, keywords) =>
      values.length > 0 ? unsupported('this `SimpleNamespace`') : table('object', toKeywordEntries(keywords)),
  },
  bytes: { kind: 'handle', name: 'bytes' },
  __name__: { kind: 'handle', name: '`__name__`' },
  'enum.Enum': { kind: 'handle', name: 'enum.Enum' },
  'math.pi': float(Math.PI),
  'math.e': float(Math.E),
  'math.inf': float(Infinity),
  'math.nan': float(NaN),
  're.I': int(IGNORE_CASE),
  're.IGNORECASE': int(IGNORE_CASE),
  'string.ascii_lowercase': text(LOWERCASE),
  'string.ascii_uppercase': text(LOWERCASE.toUpperCase()),
  'string.ascii_letters': text(LOWERCASE + LOWERCASE.toUpperCase()),
  'string.digits': text('0123456789'),
  'string.punctuation': text('!"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~'),
};

const MODULES = new Set(['math', 're', 'string', 'functools', 'collections', 'enum', 'types', 'logging']);
const LOG_LEVELS = /^(debug|info|warning|error|exception|critical)$/;

function logTo(name: string, machine: Machine): Callable {
  const call: Callable['call'] = (values, keywords) => {
    machine.effects.push({
      name,
      values: [...values, table('dict', toKeywordEntries(keywords))].map(snapshot),
    });
    return NULL;
  };
  return { kind: 'function', name, call };
}

export function findGlobal(name: string, machine: Machine): Value | undefined {
  if (MODULES.has(name))
    return { kind: 'handle', name, member: (member) => findGlobal(`${name}.${member}`, machine) };
  if (name === 'print' || (name.startsWith('logging.') && LOG_LEVELS.test(name.slice(8))))
    return logTo(name, machine);
  if (name !== 'logging.getLogger') return lookUp(GLOBALS, name);
  const logger: Handle = {
    kind: 'handle',
    name: 'a logger',
    member: (level) => (LOG_LEVELS.test(level) ? logTo(`logger.${level}`, machine) : undefined),
  };
  return { kind: 'function', name, call: () => logger };
}
