/** Lines up two shapes. Every token of each ends up equal to its partner, in a link, or in a difference. */
import type { Shape } from '../languages/shapes.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import {
  findOutOfOrder,
  measureLikeness,
  pairInOrder,
  takeByKey,
  takeByScore,
  type Pair,
} from './sequences.ts';

/** The smallest piece of text that can be put back by itself: a statement, or part of a statement's heading. */
export interface Slot {
  before?: Shape;
  after?: Shape;
  /** For a statement: the old and new lists that hold it. */
  lists?: Pair<Shape>;
  /** For a removed statement: the new one that it would follow. */
  follows?: Shape;
  outer?: Slot;
}

/** Two names, paths or module spellings that stand in the same place. */
export interface Link {
  before: Shape;
  after: Shape;
  slot: Slot;
}

export interface Difference {
  before?: Shape;
  after?: Shape;
  slot: Slot;
}

export interface Alignment {
  links: Link[];
  differences: Difference[];
  /** Members that changed places, where that cannot matter. */
  reordered: Pair<Shape>[];
  /** Equal tokens that are spelt differently. */
  respelt: Pair<Shape>[];
}

type MayReorder = (node: SyntaxNode) => boolean;

export const nameOf = ({ node }: Shape): string | undefined =>
  (node.childForFieldName('definition') ?? node).childForFieldName('name')?.text;

function pairStatements(before: Shape, after: Shape, mayReorder: MayReorder): Pair<Shape>[] {
  const [old, current] = [before, after].map(
    ({ children }) => new Set(children.filter(({ node }) => mayReorder(node))),
  ) as Pair<Set<Shape>>;
  const fixed = pairInOrder(
    before.children.filter((child) => !old.has(child)),
    after.children.filter((child) => !current.has(child)),
  );
  return [
    ...fixed,
    ...takeByKey(old, current, ({ exactHash }) => exactHash),
    ...takeByKey(old, current, (shape) => nameOf(shape) && `${nameOf(shape)} ${shape.hash}`),
    ...takeByScore(
      old,
      current,
      0.4,
      (first, second) =>
        measureLikeness(first, second) + (nameOf(first) && nameOf(first) === nameOf(second) ? 1 : 0),
    ),
  ].sort(([a], [b]) => a.start - b.start);
}

export function align(before: Shape, after: Shape, slot: Slot, mayReorder: MayReorder): Alignment {
  const result: Alignment = { links: [], differences: [], reordered: [], respelt: [] };

  function compareLists(old: Shape, current: Shape, outer: Slot): void {
    const lists: Pair<Shape> = [old, current];
    const pairs = pairStatements(old, current, mayReorder);
    const partners = new Map(pairs);
    const taken = new Set(partners.values());
    let follows: Shape | undefined;
    for (const statement of old.children) {
      const partner = partners.get(statement);
      if (partner) compare(statement, partner, { before: statement, after: partner, lists, outer });
      else result.differences.push({ before: statement, slot: { before: statement, lists, follows, outer } });
      follows = partner ?? follows;
    }
    for (const statement of current.children.filter((child) => !taken.has(child))) {
      result.differences.push({ after: statement, slot: { after: statement, lists, outer } });
    }
    result.reordered.push(...findOutOfOrder(pairs, ([, partner]) => partner.start));
  }

  function comparePart(holder: Shape, old: Shape, current: Shape, outer: Slot): void {
    const isHeading =
      holder.holdsList && !old.holdsList && !current.holdsList && old.exactHash !== current.exactHash;
    compare(old, current, isHeading && old.role !== 'token' ? { before: old, after: current, outer } : outer);
  }

  function compareParts(old: Shape, current: Shape, outer: Slot): void {
    if (old.children.length === current.children.length && old.hash === current.hash) {
      for (let at = 0; at < old.children.length; at++)
        comparePart(old, old.children[at] as Shape, current.children[at] as Shape, outer);
      return;
    }
    const pairs = pairInOrder(old.children, current.children);
    for (const [first, second] of pairs) comparePart(old, first, second, outer);
    const paired = new Set(pairs.flat());
    for (const child of old.children)
      if (!paired.has(child)) result.differences.push({ before: child, slot: outer });
    for (const child of current.children)
      if (!paired.has(child)) result.differences.push({ after: child, slot: outer });
  }

  function compare(old: Shape, current: Shape, at: Slot): void {
    if (old.role === current.role && (old.role === 'path' || old.role === 'module')) {
      result.links.push({ before: old, after: current, slot: at });
    } else if (old.role !== current.role || old.text !== current.text) {
      result.differences.push({ before: old, after: current, slot: at });
    } else if (old.role === 'token') {
      if (old.node.children.length > 0 && old.node.text !== current.node.text)
        result.respelt.push([old, current]);
    } else if (old.role === 'list' && old.exactHash !== current.exactHash) compareLists(old, current, at);
    else compareParts(old, current, at);
  }

  compare(before, after, slot);
  return result;
}
