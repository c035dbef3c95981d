// What the engine knows of a value at one point of one path through the program.
import type { Call, ClassIr, FunctionIr, ModuleIr, Type } from '../../ir/nodes.ts';
import type { Facts, Import } from '../../languages/facts.ts';
import type { Models } from '../models/load.ts';
import { alterTaint, findSafety, NO_TAINTS, uniteTaints, type Datum, type Taint } from './taint.ts';

/** What holds cells. An era is one run of an entry point, or the loading of one module or class. */
export interface Owner {
  born: number;
  era: number;
  /** A frame that has returned, and that no closure holds. */
  isDead?: boolean;
}

/** A variable or field. */
export interface Cell {
  value: Value | undefined;
  /** The era of the last write. What an earlier era wrote may have changed since. */
  era: number;
  owner: Owner;
}

export interface HeapObject extends Owner {
  kind: 'object';
  /** An `opaque` object was made by code that is not seen, and may be a text or a number as well. */
  form: 'list' | 'map' | 'instance' | 'opaque';
  /** The name by which the models know it. */
  type?: string;
  /** The name by which it was reached, which is the name of the function if it is called. */
  spelling?: string;
  class?: ClassRef;
  fields?: Map<string, Cell>;
  /** What is stored under keys that are not known, and those keys. */
  rest?: Cell;
  keys?: Cell;
  length?: Cell;
  /** Members of an opaque object that have been read. */
  members?: Map<string, HeapObject>;
  /** The object that made it, whose flags it shares. */
  maker?: HeapObject;
  /** Returned by a call, so `type` is not the name of a function. */
  isResult?: boolean;
  /** Its address has been taken. */
  isPointedTo?: boolean;
  /** What a missing key gives, as in Python's `defaultdict`. */
  factory?: Value;
  /** The instance around an instance of a Java inner class. */
  outer?: Value;
  /** Untrusted keys by which it was reached: it may be a prototype. */
  reachedBy?: readonly Taint[];
  regex?: { source: string; flags: string };
  /** It is a name for a type, which was written in that frame. */
  alias?: { type: Type; frame: Frame };
}

export interface Closure {
  kind: 'closure';
  ir: FunctionIr;
  frame: Frame;
  class?: ClassRef;
  self?: Value;
  /** JavaScript's `prototype`, once it is used. */
  prototype?: HeapObject;
  /** What the project's own decorators made of it. */
  wrapper?: Value;
}

export interface ClassRef {
  kind: 'class';
  ir: ClassIr;
  frame: Frame;
  outer?: ClassRef;
  statics: HeapObject;
  methods: Map<string, Closure[]>;
  bases?: Value[];
  lineage?: ClassRef[];
  isInitialized?: boolean;
  /** The instance on which its methods run when they are entry points. */
  sample?: Value;
}

export interface Arguments {
  values: Value[];
  named?: Map<string, Value>;
  /** Spread from a collection of unknown length: it may reach any parameter that is left. */
  spread?: Value;
  form?: Call['form'];
}

export type Primitive = string | number | boolean | null | undefined;

export type Reference =
  | (HeapObject | Closure | ClassRef)
  | { kind: 'module'; path: string }
  | { kind: 'super'; class: ClassRef; self: Value }
  | { kind: 'native'; call(given: Arguments): Value };

export type Atom = Primitive | Reference;

export type Checks = ReadonlyMap<Datum, number>;

/** What is learnt about untrusted data from a value's being true, or false. */
export interface Implication {
  whenTrue?: Checks;
  whenFalse?: Checks;
  /** The value is a position, and -1 counts as false. */
  isPosition?: boolean;
  /** The value is an error that Go code has made or named, so it is not nil. */
  isError?: boolean;
}

export interface Value {
  atoms: readonly Atom[];
  /** It may also be something that is not among the atoms. */
  isOpen: boolean;
  taints: readonly Taint[];
  /** For a text that is only partly known: how it starts and ends. */
  text?: { head: string; tail: string };
  implies?: Implication;
}

export interface Unit {
  file: string;
  ir: ModuleIr;
  facts: Facts;
  models: Models;
  imports: Map<number, Import[]>;
  /** The bindings of the top level, by name. */
  globals: Map<string, number>;
  /** The bindings that are assigned inside a function that does not own them. */
  volatile: Set<number>;
  /** The names of members that are assigned anywhere in the file. */
  assignedMembers: Set<string>;
  /** The files or folders that each module's spelling means here. */
  located: Map<string, string[]>;
  /** JavaScript's `module`. */
  module: HeapObject;
  frame?: Frame;
  /** The classes that its top level defines, and Go's methods. */
  classes: ClassRef[];
  extensions: ClassRef[];
}

export interface Frame extends Owner {
  unit: Unit;
  ir: FunctionIr;
  /** The span whose scopes it holds: that of its function, or of a Python class. */
  span: { start: number; end: number };
  parent?: Frame;
  variables: Map<number, Cell>;
  self?: Value;
  class?: ClassRef;
  isCaptured?: boolean;
  yielded?: HeapObject;
  /** For JavaScript's `arguments`. */
  given?: Arguments;
}

export const MAX_ATOMS = 12;
const NO_ATOMS: readonly Atom[] = [];

/** Values and closures are written out in full, never spread, so that V8 gives them all one layout. */
function createValue(atoms: readonly Atom[], isOpen: boolean, taints: readonly Taint[]): Value {
  return { atoms, isOpen, taints, text: undefined, implies: undefined };
}

export const UNKNOWN = createValue(NO_ATOMS, true, NO_TAINTS);
/** The value of what never happens. Joined with another, it gives the other. */
export const NOTHING = createValue(NO_ATOMS, false, NO_TAINTS);

export function valueOf(atom: Atom, taints = NO_TAINTS): Value {
  return createValue([atom], false, taints);
}

export function unknownWith(taints: readonly Taint[]): Value {
  return taints.length === 0 ? UNKNOWN : createValue(NO_ATOMS, true, taints);
}

export function withTaints(value: Value, taints: readonly Taint[]): Value {
  if (taints === value.taints) return value;
  return { atoms: value.atoms, isOpen: value.isOpen, taints, text: value.text, implies: value.implies };
}

export function withImplication(value: Value, implies: Implication | undefined): Value {
  return { atoms: value.atoms, isOpen: value.isOpen, taints: value.taints, text: value.text, implies };
}

/** A text that is only partly known. */
export function textWith(taints: readonly Taint[], text: Value['text']): Value {
  return { atoms: NO_ATOMS, isOpen: true, taints, text, implies: undefined };
}

export function createClosure(ir: FunctionIr, frame: Frame, owner: ClassRef | undefined): Closure {
  return {
    kind: 'closure',
    ir,
    frame,
    class: owner,
    self: undefined,
    prototype: undefined,
    wrapper: undefined,
  };
}

export function withSelf(
  { ir, frame, class: owner, prototype, wrapper }: Closure,
  self: Value | undefined,
): Closure {
  return { kind: 'closure', ir, frame, class: owner, self, prototype, wrapper };
}

export function open(value: Value): Value {
  if (value.isOpen) return value;
  return { atoms: value.atoms, isOpen: true, taints: value.taints, text: value.text, implies: value.implies };
}

export function isReference(atom: Atom): atom is Reference {
  return typeof atom === 'object' && atom !== null;
}

export function isObject(atom: Atom): atom is HeapObject {
  return isReference(atom) && atom.kind === 'object';
}

export function isCallable(atom: Atom): boolean {
  return isReference(atom) && (atom.kind === 'closure' || atom.kind === 'native');
}

/** Every constant that the value can be, if it can be nothing else. */
export function listConstants(value: Value): readonly Primitive[] | undefined {
  const isConstant = !value.isOpen && value.atoms.length > 0 && !value.atoms.some(isReference);
  return isConstant ? (value.atoms as readonly Primitive[]) : undefined;
}

/** The one text or number that the value is. */
export function findConstant(value: Value | undefined): string | number | undefined {
  if (!value || value.isOpen || value.atoms.length !== 1) return undefined;
  const [atom] = value.atoms;
  return typeof atom === 'string' || typeof atom === 'number' ? atom : undefined;
}

/** The text that the value is, even if other code might have changed it. */
export function findLikelyText(value: Value | undefined): string | undefined {
  const atom = value?.atoms[0];
  return value?.atoms.length === 1 && value.taints.length === 0 && typeof atom === 'string'
    ? atom
    : undefined;
}

function joinTexts(left: Value, right: Value): Value['text'] {
  if (!left.text && !right.text) return undefined;
  const [a, b] = [left, right].map((side) => {
    const constant = findLikelyText(side);
    return side.text ?? (constant === undefined ? undefined : { head: constant, tail: constant });
  });
  if (!a || !b) return undefined;
  let shared = 0;
  while (shared < a.head.length && a.head[shared] === b.head[shared]) shared++;
  return { head: a.head.slice(0, shared), tail: a.tail === b.tail ? a.tail : '' };
}

export function join(left: Value, right: Value): Value {
  if (left === right || right === NOTHING) return left;
  if (left === NOTHING) return right;
  let { atoms } = left;
  let isOpen = left.isOpen || right.isOpen;
  for (const atom of right.atoms) {
    if (atoms.includes(atom)) continue;
    if (atoms.length < MAX_ATOMS) atoms = [...atoms, atom];
    else isOpen = true;
  }
  const taints = uniteTaints(left.taints, right.taints);
  const text = joinTexts(left, right);
  const isSame = atoms === left.atoms && isOpen === left.isOpen && taints === left.taints;
  return isSame && !left.text && !left.implies && !text
    ? left
    : { atoms, isOpen, taints, text, implies: undefined };
}

export function joinAll(values: Iterable<Value>): Value {
  let joined = NOTHING;
  for (const value of values) joined = join(joined, value);
  return joined;
}

/** Writes what checks have established into the value, which can then leave the path on which they hold. */
export function settle(value: Value, path?: Checks): Value {
  if (value.taints.length === 0 || value.taints.every((taint) => findSafety(taint, path) === taint.safe))
    return value;
  return withTaints(
    value,
    value.taints.map((taint) => alterTaint(taint, { safe: findSafety(taint, path) })),
  );
}

export const listValues = ({ values, named, spread }: Arguments): Value[] => [
  ...values,
  ...(named?.values() ?? []),
  ...(spread ? [spread] : []),
];
