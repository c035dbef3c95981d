// The interpreter's parts call each other through a `Machine`, and a language's meanings through its `Semantics`.
import type {
  BinaryOperator,
  ClassIr,
  Expression,
  FunctionIr,
  ModuleIr,
  Pattern,
  Span,
  Statement,
} from '../../ir/nodes.ts';
import type { Facts } from '../../languages/facts.ts';
import type { Term } from '../solve/terms.ts';
import type { Callable, Class, Entry, Keywords, Text, Thrown, Value } from './values.ts';

export type Origin =
  | { kind: 'binding'; source: Source; binding: number }
  | { kind: 'module' }
  | { kind: 'external'; name: string };

export interface Source {
  /** As results name it. */
  file: string;
  text: string;
  module: ModuleIr;
  facts: Facts;
  /** What the imported name or the member of a module at this offset stands for, if that is certain. */
  resolve(this: void, offset: number): Origin | undefined;
}

/** One round of a JavaScript loop, which has variables of its own. */
export interface Round {
  hasEnded: boolean;
}

export interface Frame {
  machine: Machine;
  source: Source;
  /** Holds the scopes whose variables live here. */
  span: Span;
  parent?: Frame;
  variables: Map<number, Value>;
  /** Of a Python class body: its attributes, which are worked out when first read. */
  lookUp?(this: void, name: string): Value | undefined;
  /** Bindings declared with `const`. */
  constants?: Set<number>;
  /** It outlives the call. */
  isShared: boolean;
  /** JavaScript's `this`, or the first argument of a Python method. */
  receiver?: Value;
  /** The class of which the running function is a method. */
  owner?: Class;
  handling?: Thrown;
  round?: Round;
  yielded?: Value[];
}

export type Completion =
  | { kind: 'break' | 'continue'; target: number }
  | { kind: 'return'; value: Value; line: number }
  | undefined;

/** One way that a condition in the source went. */
export interface Branch {
  source: Source;
  test: Span;
  taken: boolean;
  /** An `operand` is one side of `and`, `or` or `??`; `each` is whether a loop has another item. */
  kind: 'test' | 'case' | 'each' | 'operand' | 'handler';
}

/** A call that only writes to a log or the terminal. */
export interface Effect {
  name: string;
  values: Value[];
}

export interface Machine {
  semantics: Semantics;
  evaluate(this: void, expression: Expression, frame: Frame): Value;
  execute(this: void, statements: readonly Statement[], frame: Frame): Completion;
  bind(this: void, pattern: Pattern, value: Value, frame: Frame, isDeclaration?: boolean): void;
  /** The frame of each module's top level, with the constants that have been needed so far. */
  modules: Map<Source, Frame>;
  /** Above zero while a constant is being worked out. */
  loading: number;
  stack: FunctionIr[];
  branches: Branch[];
  effects: Effect[];
  /** The line of the latest `return`. */
  returnedAt?: number;
  /** A generator is run to its end only where all of it is sure to be read. */
  draining?: FunctionIr;
}

/** What each operation means in one language. Whatever it cannot say exactly, it reports as unsupported. */
export interface Semantics {
  language: 'python' | 'javascript';
  /** What a function gives when it returns nothing. */
  nothing: Value;
  truth(this: void, value: Value): Term;
  binary(this: void, operator: BinaryOperator, left: Value, right: Value, isInPlace?: boolean): Value;
  unary(this: void, operator: string, operand: Value): Value;
  getMember(this: void, object: Value, name: string): Value;
  setMember(this: void, object: Value, name: string, value: Value): void;
  getIndex(this: void, object: Value, key: Value): Value;
  setIndex(this: void, object: Value, key: Value, value: Value): void;
  deleteIndex(this: void, object: Value, key: Value): Value;
  slice?(this: void, object: Value, bounds: Value[]): Value;
  iterate(this: void, value: Value): Iterable<Value>;
  /** What spreading it into a dict or an object adds. */
  listEntries(this: void, value: Value): Entry[];
  createRecord(this: void, entries: Entry[]): Value;
  createSet?(this: void, items: Iterable<Value>): Value;
  createPattern?(this: void, literal: string): Value;
  format(this: void, value: Value, conversion?: string, specification?: Text): Text;
  call(this: void, callee: Value, values: Value[], keywords: Keywords, receiver?: Value): Value;
  construct(this: void, callee: Value, values: Value[], keywords: Keywords): Value;
  /** `super` in a method of `frame.owner`. */
  findSuper(this: void, frame: Frame): Value;
  defineClass(this: void, ir: ClassIr, frame: Frame, define: DefineFunction): Class;
  /** A built-in, or the dotted name of something imported. */
  findGlobal(this: void, name: string, machine: Machine): Value | undefined;
  isInstance(this: void, value: Value, type: Value): boolean;
  /** Throws one of the language's own errors. */
  fail(this: void, name: string): never;
  /** The exception that `throw value` makes. */
  toException(this: void, value: Value): Value;
}

export type DefineFunction = (ir: FunctionIr, frame: Frame, owner?: Class) => Callable;

export function createFrame(parent: Frame, span: Span): Frame {
  const { machine, source, receiver, owner } = parent;
  return {
    machine,
    source,
    span,
    parent,
    variables: new Map(),
    isShared: machine.loading > 0,
    receiver,
    owner,
  };
}
