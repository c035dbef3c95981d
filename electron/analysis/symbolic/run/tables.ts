// Tables and sets are lists searched by equality, so that a key may depend on the input.
import { all, any, FALSE, type Term } from '../solve/terms.ts';
import { equalTexts, knownText, text } from './text.ts';
import { checkSize, decide, step } from './trace.ts';
import { changing, itemsOf, list, type Entry, type List, type Table, type Value } from './values.ts';

export type Equality = (left: Value, right: Value) => Term;

export function findEntry(owner: Table, key: Value, isSame: Equality): Entry | undefined {
  step(owner.entries.length >> 3);
  return owner.entries.find((entry) => decide(isSame(entry.key, key)));
}

export function putEntry(owner: Table, key: Value, value: Value, isSame: Equality): void {
  const entry = findEntry(changing(owner), key, isSame);
  if (entry) entry.value = value;
  else checkSize(owner.entries.push({ key, value }));
}

export function removeEntry(owner: Table, key: Value, isSame: Equality): Value | undefined {
  const entry = findEntry(changing(owner), key, isSame);
  if (entry) owner.entries.splice(owner.entries.indexOf(entry), 1);
  return entry?.value;
}

export const isSameName: Equality = (left, right) =>
  left.kind === 'text' && right.kind === 'text' ? equalTexts(left, right) : FALSE;

export const getField = (owner: Table, name: string): Value | undefined =>
  findEntry(owner, text(name), isSameName)?.value;
export const setField = (owner: Table, name: string, value: Value): void =>
  putEntry(owner, text(name), value, isSameName);

export const nameOf = ({ key }: Entry): string | undefined =>
  key.kind === 'text' ? knownText(key) : undefined;

export function includesItem(items: readonly Value[], wanted: Value, isSame: Equality): Term {
  step(items.length >> 3);
  return any(items.map((item) => isSame(item, wanted)));
}

export function createSet(items: Iterable<Value>, isSame: Equality): List {
  const kept: Value[] = [];
  for (const item of items) if (!decide(includesItem(kept, item, isSame))) kept.push(item);
  return list(kept, 'set');
}

export function equalLists(left: List, right: List, isSame: Equality): Term {
  step();
  const [first, second] = [itemsOf(left), itemsOf(right)];
  if (left.form !== right.form || first.length !== second.length) return FALSE;
  if (left.form === 'set') return all(first.map((item) => includesItem(second, item, isSame)));
  return all(first.map((item, index) => isSame(item, second[index] ?? item)));
}

/** Whatever the order of their keys. */
export function equalTables(left: Table, right: Table, isSame: Equality): Term {
  step();
  if (left.entries.length !== right.entries.length) return FALSE;
  const matches = (one: Entry, other: Entry): Term => {
    const sameKey = isSame(one.key, other.key);
    return sameKey.key === FALSE.key ? FALSE : all([sameKey, isSame(one.value, other.value)]);
  };
  return all(left.entries.map((entry) => any(right.entries.map((other) => matches(entry, other)))));
}

/** Stable. `precedes` must be a consistent order, so that the algorithm cannot matter. */
export function sortItems<Item>(
  items: readonly Item[],
  precedes: (left: Item, right: Item) => boolean,
): Item[] {
  const sorted: Item[] = [];
  for (const item of items) {
    let at = sorted.length;
    for (; at > 0 && precedes(item, sorted[at - 1] as Item); at--) step();
    sorted.splice(at, 0, item);
  }
  return sorted;
}

/** Reads by position, as both languages do, so that a loop sees what it adds or removes. */
export function* iterateItems(value: List): Generator<Value> {
  for (let index = 0; index < itemsOf(value).length; index++) {
    step();
    yield value.items[index] as Value;
  }
}
