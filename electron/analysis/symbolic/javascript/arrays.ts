// Arrays, Sets and Maps.
import { findEntry, includesItem, iterateItems, putEntry, removeEntry, sortItems } from '../run/tables.ts';
import { charactersOf, precedes, text } from '../run/text.ts';
import { decide, settle, step, unsupported } from '../run/trace.ts';
import {
  bool,
  changing,
  editItems,
  float,
  itemsOf,
  iterator,
  list,
  UNDEFINED,
  type Entry,
  type List,
  type Table,
  type Value,
} from '../run/values.ts';
import { add, mayBeNegativeZero } from '../solve/arithmetic.ts';
import { choose, constant, integer, less, ZERO } from '../solve/terms.ts';
import {
  asCallback,
  fail,
  HOLE,
  isArray,
  isNotANumber,
  joinItems,
  sameValueZero,
  strictEquals,
  toNumber,
  toPosition,
  toRelative,
  toText,
  truth,
  type Methods,
} from './core.ts';

export const readItem = (item: Value | undefined): Value => (!item || item === HOLE ? UNDEFINED : item);

/** A Set or a Map that changes while it is read would need tombstones. */
function* iterateUnchanged<Item>(read: () => readonly Item[], pick: (item: Item) => Value): Generator<Value> {
  const items = [...read()];
  for (const item of items) {
    yield pick(item);
    if (read().length !== items.length || read().at(-1) !== items.at(-1))
      unsupported('changing a Set or a Map during a loop over it');
  }
}

const iterateMap = (owner: Table, pick: (entry: Entry) => Value): Iterable<Value> =>
  iterateUnchanged(() => owner.entries, pick);
const toPair = ({ key, value }: Entry): Value => list([key, value]);

function* iterateArray(owner: List, pick: (item: Value, at: number) => Value): Generator<Value> {
  let at = 0;
  for (const item of iterateItems(owner)) yield pick(readItem(item), at++);
}

export function iterate(value: Value): Iterable<Value> {
  if (value.kind === 'text') return charactersOf(value).map((code) => text([code]));
  if (value.kind === 'list')
    return isArray(value) ? iterateArray(value, readItem) : iterateUnchanged(() => itemsOf(value), readItem);
  if (value.kind === 'table' && value.form === 'map') return iterateMap(value, toPair);
  if (value.kind === 'handle' && value.iterate) return value.iterate();
  return value.kind === 'handle' || (value.kind === 'table' && value.class)
    ? unsupported('a loop over this object')
    : fail('TypeError');
}

/** Each item with the callback's answer for it. */
function* visit(
  owner: List,
  callback: Value,
  isBackwards = false,
): Generator<{ item: Value; at: number; answer: Value }> {
  const call = asCallback(callback);
  const { length } = itemsOf(owner);
  for (let round = 0; round < length; round++) {
    const at = isBackwards ? length - 1 - round : round;
    const item = owner.items[at] ?? unsupported('shortening an array from its own callback');
    yield { item, at, answer: call(item, float(at), owner) };
  }
}

function findFirst(
  owner: List,
  callback: Value,
  { isBackwards = false, wanted = true } = {},
): { item: Value; at: number } {
  for (const found of visit(owner, callback, isBackwards))
    if (decide(truth(found.answer)) === wanted) return found;
  return { item: UNDEFINED, at: -1 };
}

function reduce(owner: List, [callback = UNDEFINED, start]: Value[], isBackwards: boolean): Value {
  const call = asCallback(callback);
  let total = start;
  const combine: Value = {
    kind: 'function',
    name: 'reduce',
    call: (values) => (total = total ? call(total, ...values) : values[0]) ?? UNDEFINED,
  };
  for (const _ of visit(owner, combine, isBackwards)) step();
  return total ?? fail('TypeError');
}

const flatten = (items: readonly Value[], depth: number): Value[] =>
  items.flatMap(
    (item) => (
      step(),
      isArray(item) && depth > 0
        ? flatten(
            itemsOf(item).filter((inner) => inner !== HOLE),
            depth - 1,
          )
        : [item]
    ),
  );

function sort(items: readonly Value[], comparator: Value): Value[] {
  const call = comparator.kind === 'undefined' ? undefined : asCallback(comparator);
  const sign = (left: Value, right: Value): number => {
    const result = toNumber(call?.(left, right) ?? UNDEFINED);
    if (isNotANumber(result)) unsupported('a comparator that gives NaN');
    return decide(less(result, ZERO)) ? -1 : Number(decide(less(ZERO, result)));
  };
  const isBefore = (left: Value, right: Value): boolean => {
    if (!call) return decide(precedes(toText(left), toText(right)));
    const forwards = sign(left, right);
    // With a comparator that contradicts itself, the order is the engine's own business.
    return forwards + sign(right, left) === 0
      ? forwards < 0
      : unsupported('a comparator that is not a consistent order');
  };
  const present = items.filter(({ kind }) => kind !== 'undefined');
  return [...sortItems(present, isBefore), ...items.filter(({ kind }) => kind === 'undefined')];
}

function splice(owner: List, [from, amount, ...added]: Value[]): Value {
  const items = editItems(owner);
  const start = from ? toRelative(from, items.length, 0) : items.length;
  const removed = amount ? settle(toPosition(amount), 0, items.length - start) : items.length - start;
  return list(items.splice(start, removed, ...added));
}

function replaceItems(owner: List, items: Value[]): List {
  editItems(owner);
  owner.items = items;
  return owner;
}

export function findPosition(index: Value, length: number): number {
  const position = toPosition(index);
  return settle(choose(less(position, ZERO), add(position, integer(length)), position), -1, length);
}

export const ARRAY_METHODS: Methods<List> = {
  push: (self, ...items) => float(editItems(self).push(...items)),
  unshift: (self, ...items) => float(editItems(self).unshift(...items)),
  pop: (self) => readItem(editItems(self).pop()),
  shift: (self) => readItem(editItems(self).shift()),
  splice: (self, ...values) => splice(self, values),
  at: (self, index) => readItem(itemsOf(self)[findPosition(index, self.items.length)]),
  slice: (self, from, to) =>
    list(
      itemsOf(self).slice(
        toRelative(from, self.items.length, 0),
        toRelative(to, self.items.length, self.items.length),
      ),
    ),
  concat: (self, ...others) =>
    list([self, ...others].flatMap((other) => (isArray(other) ? itemsOf(other) : [other]))),
  fill: (self, item) =>
    replaceItems(
      self,
      itemsOf(self).map(() => item),
    ),
  reverse: (self) => replaceItems(self, itemsOf(self).toReversed()),
  toReversed: (self) => list(itemsOf(self).toReversed()),
  sort: (self, comparator) => replaceItems(self, sort(itemsOf(self), comparator)),
  toSorted: (self, comparator) => list(sort(itemsOf(self), comparator)),
  join: (self, separator) => joinItems(self, separator.kind === 'undefined' ? text(',') : toText(separator)),
  includes: (self, wanted) => bool(includesItem(itemsOf(self), wanted, sameValueZero)),
  indexOf: (self, wanted) =>
    float(
      itemsOf(self).reduceRight(
        (rest, item, at) => choose(strictEquals(item, wanted), constant(at), rest),
        constant(-1),
      ),
    ),
  lastIndexOf: (self, wanted) =>
    float(
      itemsOf(self).reduce(
        (rest, item, at) => choose(strictEquals(item, wanted), constant(at), rest),
        constant(-1),
      ),
    ),
  map: (self, callback) => list([...visit(self, callback)].map(({ answer }) => answer)),
  flatMap: (self, callback) =>
    list(Array.from(visit(self, callback), ({ answer }) => flatten([answer], 1)).flat()),
  flat: (self, depth) =>
    list(flatten(itemsOf(self), depth.kind === 'undefined' ? 1 : settle(toPosition(depth), 0, 8))),
  forEach: (self, callback) => (Array.from(visit(self, callback)), UNDEFINED),
  filter: (self, callback) =>
    list(
      Array.from(visit(self, callback), ({ item, answer }) => (decide(truth(answer)) ? [item] : [])).flat(),
    ),
  some: (self, callback) => bool(findFirst(self, callback).at >= 0),
  every: (self, callback) => bool(findFirst(self, callback, { wanted: false }).at < 0),
  find: (self, callback) => findFirst(self, callback).item,
  findIndex: (self, callback) => float(findFirst(self, callback).at),
  findLast: (self, callback) => findFirst(self, callback, { isBackwards: true }).item,
  findLastIndex: (self, callback) => float(findFirst(self, callback, { isBackwards: true }).at),
  reduce: (self, ...values) => reduce(self, values, false),
  reduceRight: (self, ...values) => reduce(self, values, true),
  keys: (self) =>
    iterator(
      'an iterator',
      iterateArray(self, (_, at) => float(at)),
    ),
  values: (self) => iterator('an iterator', iterate(self)),
  entries: (self) =>
    iterator(
      'an iterator',
      iterateArray(self, (item, at) => list([float(at), item])),
    ),
};

/** Sets and Maps store -0 as 0. */
export const toKey = (value: Value): Value =>
  value.kind === 'float' && mayBeNegativeZero(value.term) ? float(add(value.term, constant(0))) : value;

export const SET_METHODS: Methods<List> = {
  has: (self, item) => bool(includesItem(itemsOf(self), item, sameValueZero)),
  add: (self, item) => (
    decide(includesItem(editItems(self), item, sameValueZero)) || self.items.push(toKey(item)),
    self
  ),
  delete(self, wanted) {
    const at = editItems(self).findIndex((item) => decide(sameValueZero(item, wanted)));
    return bool(at >= 0 && self.items.splice(at, 1).length > 0);
  },
  values: (self) => iterator('an iterator', iterate(self)),
  forEach: (self, callback) => (
    Array.from(iterate(self), (item) => asCallback(callback)(item, item, self)),
    UNDEFINED
  ),
};

export const MAP_METHODS: Methods<Table> = {
  has: (self, key) => bool(!!findEntry(self, key, sameValueZero)),
  get: (self, key) => findEntry(self, key, sameValueZero)?.value ?? UNDEFINED,
  set: (self, key, value) => (putEntry(self, toKey(key), value, sameValueZero), self),
  delete: (self, key) => bool(!!removeEntry(self, key, sameValueZero)),
  clear: (self) => (changing(self).entries.splice(0), UNDEFINED),
  keys: (self) =>
    iterator(
      'an iterator',
      iterateMap(self, ({ key }) => key),
    ),
  values: (self) =>
    iterator(
      'an iterator',
      iterateMap(self, ({ value }) => value),
    ),
  entries: (self) => iterator('an iterator', iterate(self)),
  forEach: (self, callback) => (
    Array.from(iterateMap(self, ({ key, value }) => asCallback(callback)(value, key, self))),
    UNDEFINED
  ),
};
