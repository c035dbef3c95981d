// A call of a library as the models see it: the places in it, and the conditions on them.
import type { Span } from '../../ir/nodes.ts';
import { BIT } from '../models/kinds.ts';
import type { Condition, Place } from '../models/schema.ts';
import { findTruth } from './constants.ts';
import { findTaints, hasFlag, readKey } from './heap.ts';
import type { Machine } from './machine.ts';
import { findSafety } from './taint.ts';
import { isObject, isReference, joinAll, type Arguments, type Value } from './values.ts';

/** A call of code that the models stand in for. An assignment is a call of `member=`, or of `[]=` with the key. */
export interface LibraryCall {
  /** In full, when the receiver's type is known. */
  name?: string;
  method?: string;
  receiver?: Value;
  given: Arguments;
  at: Span;
  /** For a source that puts its data in an argument. */
  result?: Value;
}

function readPath(machine: Machine, from: Value, path: string[]): Value | undefined {
  let value = from;
  for (const key of path) {
    const inner = value.atoms
      .filter(isObject)
      .flatMap((object) => readKey(machine, object, /^\d+$/.test(key) ? Number(key) : key) ?? []);
    if (inner.length === 0) return undefined;
    value = joinAll(inner);
  }
  return value;
}

function selectRoots(
  { receiver, given, result }: LibraryCall,
  { root, position, andLater }: Place,
): (Value | undefined)[] {
  if (root === 'this') return [receiver];
  if (root === 'result') return [result];
  if (root === '*') return [...given.values, ...(given.named?.values() ?? []), given.spread];
  if (position === undefined) return [given.named?.get(root)];
  return andLater
    ? [...given.values.slice(position), given.spread]
    : [given.values.at(position) ?? given.spread];
}

export function select(machine: Machine, call: LibraryCall, places: Place[]): Value[] {
  return places.flatMap((place) =>
    selectRoots(call, place).flatMap((root) => (root && readPath(machine, root, place.path)) ?? []),
  );
}

function listSpellings(value: Value): string[] {
  const spellings = value.atoms.flatMap((atom) =>
    isObject(atom) ? [atom.type ?? [], atom.spelling ?? []].flat() : isReference(atom) ? [] : String(atom),
  );
  return value.text ? [...spellings, `${value.text.head}…${value.text.tail}`] : spellings;
}

function holdsFor(value: Value, { matches, flag, is }: Condition): boolean {
  if (flag !== undefined && !value.atoms.some((atom) => isObject(atom) && hasFlag(atom, flag))) return false;
  if (matches && !listSpellings(value).some((spelling) => matches.test(spelling))) return false;
  if (is === 'untrusted') return findTaints(value).length > 0;
  if (is === 'remote') return findTaints(value).some(({ origin }) => origin.kind === 'remote');
  if (is === 'verified') return value.taints.some((taint) => findSafety(taint) & BIT.verified);
  if (is === 'unknown')
    return (
      findTruth(value) === undefined &&
      !value.atoms.some((atom) => isObject(atom) && atom.form !== 'opaque' && !atom.rest)
    );
  const isLiteral =
    value.atoms.length > 0 && value.atoms.every((atom) => typeof atom === 'string' && atom !== '');
  return is !== 'constant' || (isLiteral && value.taints.length === 0);
}

export function applies(
  machine: Machine,
  call: LibraryCall,
  rule: { when?: Condition[]; unless?: Condition[] },
): boolean {
  const holds = (condition: Condition): boolean =>
    select(machine, call, condition.at).some((value) => holdsFor(value, condition));
  return (rule.when?.every(holds) ?? true) && !rule.unless?.some(holds);
}

/** Undefined leaves the call to the general rule. */
export type Operate = (machine: Machine, operands: Value[], call: LibraryCall) => Value | undefined;
