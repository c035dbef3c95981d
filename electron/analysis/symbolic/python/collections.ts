// Indexing, slicing, and the methods of lists, sets and dicts.
import { includesItem, putEntry, removeEntry, sortItems } from '../run/tables.ts';
import { characterAt, charactersOf, measureText, text } from '../run/text.ts';
import { decide, settle, unsupported } from '../run/trace.ts';
import {
  bool,
  changing,
  countItems,
  editItems,
  int,
  isScalar,
  itemsOf,
  list,
  NO_KEYWORDS,
  NULL,
  table,
  tuple,
  type Entry,
  type Handle,
  type List,
  type Table,
  type Value,
} from '../run/values.ts';
import { add, negate } from '../solve/arithmetic.ts';
import { all, atMost, choose, integer, isSpecial, less, not, ONE, ZERO, type Term } from '../solve/terms.ts';
import {
  callSpecial,
  collectUnordered,
  contains,
  equalItems,
  findKey,
  iterate,
  iterateEntries,
  mapItems,
  order,
  requireHashable,
  truth,
} from './compare.ts';
import { asInteger, asKnownInteger, fail, isGiven, refuse, type Methods } from './core.ts';
import { combineSets } from './operators.ts';

export const isDict = (value: Value): value is Table => value.kind === 'table' && value.form === 'dict';

export function measure(value: Value): Term {
  if (value.kind === 'text') return measureText(value);
  if (value.kind === 'list') return countItems(value);
  if (isDict(value)) return integer(value.entries.length);
  return value.kind === 'handle' && value.length ? value.length() : refuse(value);
}

/** Counts from the end if negative, and fails if it is then out of range. */
function normaliseIndex(key: Value, length: Term): Term {
  const index = asInteger(key);
  if (!decide(all([less(index, length), atMost(negate(length), index)]))) fail('IndexError');
  return choose(less(index, ZERO), add(index, length), index);
}

function findPosition(owner: List, key: Value): number {
  if (owner.form === 'set') fail('TypeError');
  const { length } = itemsOf(owner);
  return settle(normaliseIndex(key, integer(length)), 0, length - 1);
}

export function getIndex(object: Value, key: Value): Value {
  if (object.kind === 'text') return characterAt(object, normaliseIndex(key, measureText(object)));
  if (object.kind === 'list') return itemsOf(object)[findPosition(object, key)] ?? NULL;
  if (isDict(object)) return findKey(object, key)?.value ?? fail('KeyError');
  if (object.kind === 'handle' && object.index) return object.index(key);
  return callSpecial(object, '__getitem__', key) ?? refuse(object);
}

export function setIndex(object: Value, key: Value, value: Value): void {
  if (object.kind === 'handle' && object.dict) setIndex(object.dict, key, value);
  else if (isDict(object)) putEntry(object, requireHashable(key), value, equalItems);
  else if (object.kind === 'list' && object.form === 'list')
    editItems(object)[findPosition(object, key)] = value;
  else refuse(object);
}

export function deleteIndex(object: Value, key: Value): Value {
  if (isDict(object)) return removeEntry(object, requireHashable(key), equalItems) ?? fail('KeyError');
  if (object.kind !== 'list' || object.form !== 'list') return refuse(object);
  return editItems(object).splice(findPosition(object, key), 1)[0] ?? NULL;
}

function clampBound(bound: Value, length: number, low = 0, high = length): number {
  const index = asInteger(bound);
  return length === 0 && low === high
    ? low
    : settle(decide(less(index, ZERO)) ? add(index, integer(length)) : index, low, high);
}

function sliceItems<Item>(items: readonly Item[], [lower, upper, stride]: Value[]): Item[] {
  const by = isGiven(stride) ? asKnownInteger(stride, 'a step') : 1;
  if (by === 0) fail('ValueError');
  const [low, high] = by > 0 ? [0, items.length] : [-1, items.length - 1];
  const start = isGiven(lower) ? clampBound(lower, items.length, low, high) : by > 0 ? low : high;
  const end = isGiven(upper) ? clampBound(upper, items.length, low, high) : by > 0 ? high : low;
  return Array.from(
    { length: Math.max(0, Math.ceil((end - start) / by)) },
    (_, at) => items[start + at * by] as Item,
  );
}

export function slice(object: Value, bounds: Value[]): Value {
  if (object.kind === 'text') return text(sliceItems(charactersOf(object), bounds));
  if (object.kind === 'list' && object.form !== 'set')
    return list(sliceItems(itemsOf(object), bounds), object.form);
  return isDict(object) ? unsupported('a slice of a dict') : refuse(object);
}

export function callValue(callee: Value, values: Value[]): Value {
  return callee.kind === 'function' ? callee.call(values, NO_KEYWORDS) : refuse(callee);
}

/** Keys of one kind are totally ordered, so that it cannot matter which pairs a sort compares. */
function describeOrder(key: Value): string {
  if (isScalar(key) && !(isSpecial(key.term) && Number.isNaN(key.term.value))) return 'number';
  if (key.kind === 'list' && key.form !== 'set')
    return `${key.form}(${itemsOf(key).map(describeOrder).join()})`;
  return key.kind === 'text' ? 'text' : unsupported('sorting such values');
}

export function sortValues(items: Value[], key?: Value, reverse?: Value): Value[] {
  const isReversed = !!reverse && decide(truth(reverse));
  const pairs = items.map((item) => ({ item, key: isGiven(key) ? callValue(key, [item]) : item }));
  if (pairs.length > 1 && new Set(pairs.map((pair) => describeOrder(pair.key))).size > 1)
    unsupported('sorting mixed values');
  const sorted = sortItems(pairs, (left, right) =>
    decide(isReversed ? order('<', right.key, left.key) : order('<', left.key, right.key)),
  );
  return sorted.map(({ item }) => item);
}

const findItem = (owner: List, wanted: Value): number =>
  itemsOf(owner).findIndex((item) => decide(equalItems(item, wanted)));

function removeItem(owner: List, wanted: Value, error?: string): Value {
  const at = findItem(changing(owner), wanted);
  if (at >= 0) owner.items.splice(at, 1);
  return at < 0 && error ? fail(error) : NULL;
}

function replaceItems(owner: List, items: Value[]): Value {
  editItems(owner);
  owner.items = items;
  return NULL;
}

export const TUPLE_METHODS: Methods<List> = {
  'count(x)': (self, wanted) =>
    int(
      itemsOf(self)
        .map((item) => choose(equalItems(item, wanted), ONE, ZERO))
        .reduce(add, ZERO),
    ),
  'index(x)'(self, wanted) {
    const at = findItem(self, wanted);
    return at < 0 ? fail('ValueError') : int(at);
  },
};

export const LIST_METHODS: Methods<List> = {
  ...TUPLE_METHODS,
  'append(x)': (self, item) => (editItems(self).push(item), NULL),
  'extend(x)': (self, items) => replaceItems(self, [...itemsOf(self), ...iterate(items)]),
  'insert(i, x)': (self, at, item) => (
    editItems(self).splice(clampBound(at, self.items.length), 0, item),
    NULL
  ),
  'pop(i?)': (self, at = int(-1)) => deleteIndex(self, at),
  'remove(x)': (self, item) => removeItem(self, item, 'ValueError'),
  'clear()': (self) => replaceItems(self, []),
  'copy()': (self) => list([...itemsOf(self)]),
  'reverse()': (self) => replaceItems(self, itemsOf(self).toReversed()),
  'sort(*key?, *reverse?)': (self, key, reverse) =>
    replaceItems(self, sortValues(itemsOf(self), key, reverse)),
};

export const SET_METHODS: Methods<List> = {
  'add(x)': (self, item) => (decide(contains(changing(self), item)) || editItems(self).push(item), NULL),
  'discard(x)': (self, item) => removeItem(self, requireHashable(item)),
  'remove(x)': (self, item) => removeItem(self, requireHashable(item), 'KeyError'),
  'update(x)': (self, other) => replaceItems(self, combineSets('|', self, other).items),
  'copy()': (self) => list([...itemsOf(self)], 'set'),
  'union(x)': (self, other) => combineSets('|', self, other),
  'intersection(x)': (self, other) => combineSets('&', self, other),
  'difference(x)': (self, other) => combineSets('-', self, other),
  'issubset(x)': (self, other) => bool(combineSets('-', self, other).items.length === 0),
  'issuperset(x)': (self, other) => bool(all(collectUnordered(other).map((item) => contains(self, item)))),
  'isdisjoint(x)': (self, other) =>
    bool(all(collectUnordered(other).map((item) => not(contains(self, item))))),
};

/** The entries of a dict, or of pairs. */
export function toEntries(source: Value): Entry[] {
  if (source.kind === 'handle' && source.dict) return toEntries(source.dict);
  if (isDict(source)) return source.entries.map((entry) => ({ ...entry }));
  return [...iterate(source)].map((pair) => {
    const [key, value, extra] = iterate(pair);
    return key && value && !extra ? { key, value } : fail('ValueError');
  });
}

function view(owner: Table, name: string, pick: (entry: Entry) => Value): Handle {
  return {
    kind: 'handle',
    name,
    iterate: () => mapItems(iterateEntries(owner), pick),
    length: () => integer(owner.entries.length),
    contains: (item) =>
      includesItem(
        owner.entries.map(pick),
        name === 'dict_values' ? item : requireHashable(item),
        equalItems,
      ),
  };
}

export const DICT_METHODS: Methods<Table> = {
  'get(key, default?)': (self, key, fallback = NULL) => findKey(self, key)?.value ?? fallback,
  'keys()': (self) => view(self, 'dict_keys', ({ key }) => key),
  'values()': (self) => view(self, 'dict_values', ({ value }) => value),
  'items()': (self) => view(self, 'dict_items', ({ key, value }) => tuple([key, value])),
  'copy()': (self) => table('dict', toEntries(self)),
  'clear()': (self) => (changing(self).entries.splice(0), NULL),
  'pop(key, default?)': (self, key, fallback?: Value) =>
    removeEntry(self, requireHashable(key), equalItems) ?? fallback ?? fail('KeyError'),
  'setdefault(key, default?)': (self, key, value = NULL) =>
    findKey(self, key)?.value ?? (setIndex(self, key, value), value),
  'update(other)'(self, other) {
    for (const { key, value } of toEntries(other)) setIndex(self, key, value);
    return NULL;
  },
};
