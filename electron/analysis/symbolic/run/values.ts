import type { ClassIr, FunctionIr } from '../../ir/nodes.ts';
import { constant, integer, type Term } from '../solve/terms.ts';
import { checkSize, count, here, step, unsupported, type Place } from './trace.ts';

/** Every JavaScript number is a `float`. */
export interface Scalar {
  kind: 'int' | 'float' | 'bool';
  term: Term;
}

/** A stretch of text whose length depends on the input. */
export interface Stretch {
  key: string;
  length: Term;
  at(this: void, index: number): Term;
  isAscii: boolean;
  /** The text as one term, where it is the result of an opaque operation. */
  whole?: Term;
}

/** Known text, the code of one character, or a stretch. */
export type TextPart = string | Term | Stretch;

export interface Text {
  kind: 'text';
  parts: readonly TextPart[];
}

interface Mutable {
  /** It outlives the call, as a module's constant does, so a change to it would be state. */
  isShared?: boolean;
}

export interface List extends Mutable {
  kind: 'list';
  form: 'list' | 'tuple' | 'set';
  /** Read through `itemsOf`. */
  items: Value[];
  /** JavaScript's result of a match, which has further properties. */
  isMatch?: boolean;
  /** An input whose length has not been decided yet. */
  pending?: { key: string; length: Term; make(this: void, index: number): Value };
}

export interface Entry {
  key: Value;
  value: Value;
}

/** A Python dict, a JavaScript Map, or an object of either language. */
export interface Table extends Mutable {
  kind: 'table';
  form: 'dict' | 'map' | 'object';
  entries: Entry[];
  class?: Class;
  /** What an error was made with; `hidden` for the language's own errors, whose wording varies by version. */
  message?: Value[] | 'hidden';
  /** The name of a Python enum's member. */
  member?: string;
}

export type Keywords = ReadonlyMap<string, Value>;

export interface Callable {
  kind: 'function';
  name: string;
  call(this: void, values: Value[], keywords: Keywords, receiver?: Value): Value;
  /** JavaScript's `new`, for a built-in. */
  construct?(this: void, values: Value[]): Value;
  member?(this: void, name: string): Value | undefined;
  /** Only of a function written in the project. */
  ir?: FunctionIr;
}

export interface Class {
  kind: 'class';
  name: string;
  base?: Class;
  /** Lazy, so that an attribute that is not modelled matters only when it is used. */
  members: Map<string, () => Value>;
  /** Only of a class written in the project. */
  ir?: ClassIr;
  file?: string;
  /** Of a dataclass, with their defaults; of a JavaScript class, with their initial values. */
  fields?: { name: string; initial?(this: void, instance: Value): Value }[];
  isFrozen?: boolean;
  /** The members of a Python enum. */
  choices?: Table[];
}

/** A module, a regular expression, an iterator and the like: known only by what can be done with it. */
export interface Handle {
  kind: 'handle';
  name: string;
  member?(this: void, name: string): Value | undefined;
  iterate?(this: void): Iterable<Value>;
  length?(this: void): Term;
  contains?(this: void, value: Value): Term;
  index?(this: void, key: Value): Value;
  pattern?: RegExp;
  /** What a Python `defaultdict` or `Counter` holds. */
  dict?: Table;
}

export type Value =
  | Scalar
  | Text
  | List
  | Table
  | Callable
  | Class
  | Handle
  | { kind: 'null' | 'undefined'; isHole?: boolean };

export const NULL: Value = { kind: 'null' };
export const UNDEFINED: Value = { kind: 'undefined' };
export const NO_KEYWORDS: Keywords = new Map();

export const int = (term: Term | number): Scalar => ({
  kind: 'int',
  term: typeof term === 'number' ? integer(term) : term,
});
export const float = (term: Term | number): Scalar => ({
  kind: 'float',
  term: typeof term === 'number' ? constant(term) : term,
});
export const bool = (term: Term | boolean): Scalar => ({
  kind: 'bool',
  term: typeof term === 'boolean' ? constant(term) : term,
});

export function list(items: Value[], form: List['form'] = 'list'): List {
  checkSize(items.length);
  return { kind: 'list', form, items };
}

export const tuple = (items: Value[]): List => list(items, 'tuple');
export const table = (form: Table['form'], entries: Entry[] = []): Table => ({
  kind: 'table',
  form,
  entries,
});

export const isScalar = (value: Value): value is Scalar => 'term' in value;
export const isNullish = (value: Value): boolean => value.kind === 'null' || value.kind === 'undefined';

export function itemsOf(value: List): Value[] {
  if (value.pending) {
    const { length, make } = value.pending;
    value.items = Array.from({ length: count(length) }, (_, index) => make(index));
    value.pending = undefined;
  }
  return value.items;
}

export const countItems = (value: List): Term => value.pending?.length ?? integer(value.items.length);

export function changing<Changed extends List | Table>(value: Changed): Changed {
  if (value.isShared) unsupported('a change to state that outlives the call');
  return value;
}

/** The items of a list that is about to change. */
export function editItems(value: List): Value[] {
  checkSize(value.items.length);
  return itemsOf(changing(value));
}

export function markShared(value: Value): Value {
  if (value.kind === 'handle' && (value.dict ?? (value.iterate && !value.length)))
    unsupported(`${value.name} that outlives the call`);
  if ((value.kind !== 'list' && value.kind !== 'table') || value.isShared) return value;
  value.isShared = true;
  for (const inner of value.kind === 'list' ? value.items : value.entries.map((entry) => entry.value))
    markShared(inner);
  return value;
}

/** A copy that later changes do not reach. */
export function snapshot(value: Value): Value {
  step();
  if (value.kind === 'list') return { ...value, items: value.items.map(snapshot) };
  if (value.kind !== 'table') return value;
  return {
    ...value,
    entries: value.entries.map(({ key, value: inner }) => ({ key, value: snapshot(inner) })),
  };
}

/** Looks up a name that comes from the user's code, which may well be `constructor`. */
export function lookUp<Item>(items: Record<string, Item>, name: string): Item | undefined {
  return Object.hasOwn(items, name) ? items[name] : undefined;
}

export function namespace(name: string, members: Record<string, Value>): Handle {
  return { kind: 'handle', name, member: (member) => lookUp(members, member) };
}

/** An iterator that can be read once, and that a loop leaves open when it ends early. */
export function iterator(name: string, items: Iterable<Value>): Handle {
  const source = items[Symbol.iterator]();
  return {
    kind: 'handle',
    name,
    iterate: () => ({ [Symbol.iterator]: () => ({ next: () => source.next() }) }),
  };
}

export function listAncestors(start: Class | undefined): Class[] {
  return start ? [start, ...listAncestors(start.base)] : [];
}

export function findClassMember(start: Class | undefined, name: string): Value | undefined {
  return listAncestors(start)
    .find(({ members }) => members.has(name))
    ?.members.get(name)?.();
}

/** An exception of the analysed program. */
export class Thrown {
  readonly value: Value;
  /** The code asked for it, with `raise`, `throw` or `assert`. Otherwise it is a crash. */
  readonly isDeliberate: boolean;
  readonly place: Place = here();

  constructor(value: Value, isDeliberate = false) {
    this.value = value;
    this.isDeliberate = isDeliberate;
  }
}

/** Makes the built-in classes named by the keys, each with the base named by its value. Bases come first. */
export function defineErrors(bases: Record<string, string>): Map<string, Class> {
  const classes = new Map<string, Class>();
  for (const [name, base] of Object.entries(bases)) {
    classes.set(name, { kind: 'class', name, base: classes.get(base), members: new Map() });
  }
  return classes;
}

export function throwBuiltIn(errorClass: Class | undefined): never {
  throw new Thrown({ ...table('object'), class: errorClass, message: 'hidden' });
}
