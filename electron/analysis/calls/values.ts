// What an expression can stand for, as far as finding callees needs to know.
import type { ClassIr, FunctionIr, ModuleIr } from '../ir/nodes.ts';
import type { Facts } from '../languages/facts.ts';
import type { ModuleRules } from '../languages/language.ts';
import type { CallRules } from './rules.ts';

/** A growing set of values. Only the solver writes to it. */
export interface Cell {
  values: Value[];
  index: Set<Value> | undefined;
  /** How many of the values have been handed to the targets and watchers. */
  passed: number;
  constants: number;
  targets: Cell[] | undefined;
  watchers: ((value: Value) => void)[] | undefined;
}

export interface SourceFile {
  /** Absolute. */
  file: string;
  ir: ModuleIr;
  facts: Facts;
  modules: ModuleRules;
}

export interface Unit extends SourceFile {
  rules: CallRules;
  /** By binding: all that is ever assigned to it. */
  variables: (Cell | undefined)[];
  freeNames: Map<string, Cell>;
}

/** One function, merged over all its calls. */
export interface Routine {
  ir: FunctionIr;
  rules: CallRules;
  parameters: Cell[];
  /** By position: default values that no call has needed yet. */
  defaults: Map<number, Cell>;
  self: Cell;
  returns: Cell;
  /** Parameters that it returns as they came. Each call gets back its own argument, and not everyone's. */
  returnedParameters: number[];
  owner?: ClassValue;
  /** What its own code throws. */
  thrown?: Cell;
  properties?: Container;
  /** JavaScript's `arguments`, if it is read. */
  arguments?: Container;
  /** The class that it is the constructor of, once it is used with `new` or its prototype is. */
  asClass?: ClassValue;
  bound?: FunctionValue;
}

export interface FunctionValue {
  kind: 'function';
  routine: Routine;
  /** How many leading parameters are already given. */
  skipped: number;
}

export interface ClassValue {
  kind: 'class';
  ir?: ClassIr;
  rules: CallRules;
  /** Static and instance members alike. */
  members: Map<string, Cell>;
  /** The members that hide those of its bases. */
  declared: Set<string>;
  bases: { position: number; base: ClassValue }[];
  hasOutsideBase: boolean;
  subclasses: ClassValue[];
  order?: ClassValue[];
  /** The class of the instance that it has as its prototype, whose fields it inherits. */
  prototypeClass?: ClassValue;
  /** Searches to repeat if its place in the hierarchy changes. */
  searches: (() => void)[];
  loads: Map<string, Cell>;
  instances: Partial<Record<Instance['form'], Instance>>;
}

/** All instances of a class are one value. A `declared` one may also be of any subclass. */
export interface Instance {
  kind: 'instance';
  form: 'exact' | 'declared' | 'prototype';
  class: ClassValue;
  fields: Map<string, Cell>;
  loads: Map<string, Cell>;
}

/** A list, map or plain object: one value for each place in the source that makes one. */
export interface Container {
  kind: 'container';
  form: 'list' | 'map' | 'object';
  fields: Map<string, Cell>;
  /** Stored under a key that is not known. */
  unkeyed: Cell;
  /** Everything in it; made on first use. */
  all?: Cell;
  /** Of a list whose items are all in `fields`. */
  length?: number;
  /** Made from a declared type, and so says nothing that the next declaration will not. */
  isDeclared?: boolean;
  /** Of a generator: what it returns at its end, and what is sent to its `yield`s. */
  generator?: { returned: Cell; sent: Cell };
  /** Told of each field, present and future. */
  mirrors?: ((key: string, cell: Cell) => void)[];
}

/** A file, a package's folder or a namespace. */
export interface ModuleValue {
  kind: 'module';
  path: string;
  /** A file of the same language, whose rules apply. */
  unit: Unit;
  scope: number;
  loads: Map<string, Cell>;
}

export type Value =
  | (FunctionValue | ClassValue | Instance | Container | ModuleValue)
  /** A string or a whole number, which may be used as a key. */
  | { kind: 'constant'; key: string }
  /** The function that fulfils or rejects a promise, by putting its argument in `into`. */
  | { kind: 'settle'; into: Cell }
  /** A promise is the same value as what it is fulfilled with, and this beside it holds what it is rejected with. */
  | { kind: 'rejection'; reasons: Cell }
  /** A function that a property's descriptor makes a getter or a setter. */
  | { kind: 'accessor'; role: 'getter' | 'setter'; function: FunctionValue }
  /** A type alias, with what a value of that type may be. */
  | { kind: 'alias'; instances: Cell }
  /** `name` is dotted, and is kept only on the way to a function that the language's rules model. */
  | { kind: 'external'; name: string };

/** A place where a call is made, written or implied. */
export interface Site {
  caller: FunctionIr;
  line: number;
  rules: CallRules;
  /** No call is written here: it is an operator, a loop, a property or the like. */
  isImplied?: true;
  /** With the confidence of each. */
  callees?: Map<FunctionIr, number>;
}

export interface Operand {
  cell: Cell;
  name?: string;
  spread?: 'items' | 'keywords';
}

export interface Invocation {
  site: Site;
  operands: Operand[];
  result: Cell;
  isNew?: boolean;
  /** Unseen code is then taken to give back what it decorates. */
  isDecoration?: boolean;
}
