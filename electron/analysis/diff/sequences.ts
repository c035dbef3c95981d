/** Pairs up the items of two sequences. Pairing only suggests what to compare, so a poor one hides nothing. */
import { diffArrays } from 'diff';
import { visitLeaves, type Shape } from '../languages/shapes.ts';

/** Past these, the rest is left unpaired and so shown as removed and added. */
const MAX_EDIT_LENGTH = 2000;
const MAX_COMPARISONS = 40_000;

export type Pair<Item> = [before: Item, after: Item];

interface Bag {
  counts: Map<number, number>;
  total: number;
}

const bags = new WeakMap<Shape, Bag>();

function bagOf(shape: Shape): Bag {
  const known = bags.get(shape);
  if (known) return known;
  const bag: Bag = { counts: new Map(), total: 0 };
  visitLeaves(shape, ({ text, exactHash }) => {
    if (text.length === 1 && '(){}[],:.'.includes(text)) return;
    bag.counts.set(exactHash, (bag.counts.get(exactHash) ?? 0) + 1);
    bag.total++;
  });
  bags.set(shape, bag);
  return bag;
}

/** The share of their tokens that two shapes have in common, from 0 to 1. */
export function measureLikeness(before: Shape, after: Shape): number {
  if (before.text !== after.text) return 0;
  const [first, second] = [bagOf(before), bagOf(after)];
  let shared = 0;
  for (const [token, count] of first.counts) shared += Math.min(count, second.counts.get(token) ?? 0);
  const likeness = first.total + second.total === 0 ? 1 : (2 * shared) / (first.total + second.total);
  return before.hash === after.hash ? 0.4 + likeness * 0.6 : likeness;
}

type Matcher = (before: Shape[], after: Shape[]) => Pair<number>[];

const matchByKey =
  (keyOf: (shape: Shape) => number): Matcher =>
  (before, after) => {
    const pairs: Pair<number>[] = [];
    let [from, to] = [0, 0];
    const parts = diffArrays(before.map(keyOf), after.map(keyOf), { maxEditLength: MAX_EDIT_LENGTH }) ?? [];
    for (const { added, removed, count } of parts) {
      for (let at = 0; at < count && !added && !removed; at++) pairs.push([from + at, to + at]);
      if (!added) from += count;
      if (!removed) to += count;
    }
    return pairs;
  };

const matchByLikeness: Matcher = (before, after) => {
  if (before.length * after.length > MAX_COMPARISONS) return [];
  if (before.length === 1 && after.length === 1) return [[0, 0]];
  const pairs: Pair<number>[] = [];
  let next = 0;
  before.forEach((shape, from) => {
    const scores = after.map((other, to) => (to < next ? 0 : measureLikeness(shape, other)));
    const best = Math.max(...scores);
    if (best < 0.5) return;
    next = scores.indexOf(best) + 1;
    pairs.push([from, next - 1]);
  });
  return pairs;
};

const matchSameShapes: Matcher = (before, after) =>
  before.length === after.length && before.every(({ hash }, at) => hash === after[at]?.hash)
    ? before.map((_, at) => [at, at])
    : [];

const MATCHERS = [
  matchByKey(({ exactHash }) => exactHash),
  matchSameShapes,
  matchByLikeness,
  matchByKey(({ hash }) => hash),
];

/** Keeps the order. Each way of matching is tried on the gaps that the one before it leaves. */
export function pairInOrder(before: Shape[], after: Shape[], depth = 0): Pair<Shape>[] {
  const match = MATCHERS[depth];
  if (!match || before.length === 0 || after.length === 0) return [];
  const pairs: Pair<Shape>[] = [];
  let [from, to] = [0, 0];
  for (const [first, second] of [...match(before, after), [before.length, after.length] as const]) {
    for (const pair of pairInOrder(before.slice(from, first), after.slice(to, second), depth + 1))
      pairs.push(pair);
    const [old, current] = [before[first], after[second]];
    if (old && current) pairs.push([old, current]);
    [from, to] = [first + 1, second + 1];
  }
  return pairs;
}

/** Pairs items that have the same key, first with first, and takes them out of the sets. */
export function takeByKey<Item>(
  before: Set<Item>,
  after: Set<Item>,
  keyOf: (item: Item) => string | number | undefined,
  accept: (old: Item, current: Item) => boolean = () => true,
): Pair<Item>[] {
  const waiting = new Map<string | number | undefined, Item[]>();
  for (const item of after) {
    const key = keyOf(item);
    if (key !== undefined && !waiting.get(key)?.push(item)) waiting.set(key, [item]);
  }
  const pairs: Pair<Item>[] = [];
  for (const old of before) {
    const candidates = waiting.get(keyOf(old)) ?? [];
    const at = candidates.findIndex((item) => accept(old, item));
    const [current] = at < 0 ? [] : candidates.splice(at, 1);
    if (current === undefined) continue;
    before.delete(old);
    after.delete(current);
    pairs.push([old, current]);
  }
  return pairs;
}

/** Pairs the items that score at least `least`, best first, and takes them out of the sets. */
export function takeByScore<Item>(
  before: Set<Item>,
  after: Set<Item>,
  least: number,
  score: (old: Item, current: Item) => number,
): Pair<Item>[] {
  if (before.size * after.size > MAX_COMPARISONS * 5) return [];
  const candidates = [...before].flatMap((old) =>
    [...after].flatMap((current) => {
      const value = score(old, current);
      return value >= least ? { old, current, value } : [];
    }),
  );
  return candidates
    .sort((a, b) => b.value - a.value)
    .flatMap(({ old, current }): Pair<Item>[] =>
      before.has(old) && after.delete(current) && before.delete(old) ? [[old, current]] : [],
    );
}

/** The fewest items that have to be lifted out for the rest to be in rising order. */
export function findOutOfOrder<Item>(items: readonly Item[], positionOf: (item: Item) => number): Set<Item> {
  const positions = items.map(positionOf);
  const tails: number[] = [];
  const previous: number[] = [];
  positions.forEach((position, at) => {
    let [low, high] = [0, tails.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((positions[tails[middle] ?? 0] ?? 0) <= position) low = middle + 1;
      else high = middle;
    }
    previous[at] = tails[low - 1] ?? -1;
    tails[low] = at;
  });
  const lifted = new Set(items);
  for (let at = tails.at(-1) ?? -1; at >= 0; at = previous[at] ?? -1) lifted.delete(items[at] as Item);
  return lifted;
}
