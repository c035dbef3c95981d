import type { Expression, FunctionIr, Name, Pattern, Span, Statement } from '../ir/nodes.ts';
import { findFunctionScope, NONE, type Facts } from '../languages/facts.ts';
import { variableOf } from './members.ts';
import { readFreeName } from './modules.ts';
import type { Cell, ClassValue, Container, Routine, Site, Unit } from './values.ts';
import { createContainer, obtain, type World } from './world.ts';

/** The readers of the three kinds of node, which need each other. */
interface Readers {
  evaluate(this: void, frame: Frame, expression: Expression): Cell;
  run(this: void, frame: Frame, statements: Statement[]): void;
  assign(this: void, frame: Frame, pattern: Pattern, value: Cell): void;
}

/** The code being read, and what is known at this point of it. */
export interface Frame extends Readers {
  world: World;
  unit: Unit;
  /** To which calls are put down. */
  caller: FunctionIr;
  routine: Routine;
  self: Cell;
  /** The classes around the code, innermost first. An extension holds the types that it extends. */
  classes: { cell: Cell; value: ClassValue }[];
  /** The class whose body this is, outside its methods. */
  defining?: ClassValue;
  yields?: Container;
  /** Where each variable that is assigned more than once is assigned; none for one that other functions assign. */
  writes: Map<number, number[]>;
  /** The last value of such variables, where only one assignment can be the last. */
  latest: Map<number, Cell>;
  /** The members or items just stored, by path, until anything else could have changed them. */
  stored?: Map<string, Cell>;
  /** The values of the `break`s that leave each labelled expression. */
  exits: Map<number, Cell>;
}

export function findRepeatedWrites(facts: Facts): Map<number, number[]> {
  const { references, bindings } = facts;
  const writes = new Map<number, number[]>();
  const shared = new Set<number>();
  for (const { binding, use, offset, scope, form } of references) {
    if (binding === NONE || (use !== 'declare' && use !== 'write')) continue;
    obtain(writes, binding, () => []).push(offset);
    const declared = bindings[binding];
    const isLocal =
      form === 'name' &&
      declared?.kind !== 'import' &&
      findFunctionScope(facts, scope) === findFunctionScope(facts, declared?.scope ?? 0);
    if (!isLocal) shared.add(binding);
  }
  for (const [binding, offsets] of writes) {
    if (offsets.length === 1) writes.delete(binding);
    else if (shared.has(binding)) writes.set(binding, []);
  }
  return writes;
}

export const siteAt = (frame: Frame, { line }: Span): Site => ({
  caller: frame.caller,
  line,
  rules: frame.unit.rules,
});

export function readName(frame: Frame, { name, binding }: Name): Cell {
  if (name === frame.unit.rules.ownTypeName && frame.classes[0]) return frame.classes[0].cell;
  if (name === 'arguments' && binding === NONE && frame.unit.rules.hasPrototypes) {
    // An arrow function has none of its own.
    let { ir } = frame.routine;
    while (ir.role === 'lambda' && ir.parent) ir = ir.parent;
    const routine = frame.world.routines.get(ir) ?? frame.routine;
    return frame.world.cellOf((routine.arguments ??= createContainer('list')));
  }
  if (binding === NONE) return readFreeName(frame.world, frame.unit, name);
  return frame.latest.get(binding) ?? variableOf(frame.unit, binding);
}

/** Gives up the last values of the variables that are assigned within `span`, where control forks or loops. */
export function forget(frame: Frame, { start, end }: Span): void {
  frame.stored = undefined;
  for (const binding of frame.latest.keys()) {
    if (frame.writes.get(binding)?.some((offset) => offset >= start && offset < end))
      frame.latest.delete(binding);
  }
}

/** Reads code that may or may not run. The caller forgets what it assigns. */
export function branch<Result>(frame: Frame, read: () => Result): Result {
  const before = frame.latest;
  frame.latest = new Map(before);
  const result = read();
  frame.latest = before;
  frame.stored = undefined;
  return result;
}

/** Spells `a.b[0]` so that two mentions of it compare equal; nothing for a path with a computed step. */
export function spellAccess(node: Expression | Pattern): string | undefined {
  if (node.kind === 'name') return `${node.binding}:${node.name}`;
  if (node.kind !== 'member' && node.kind !== 'index') return undefined;
  const object = spellAccess(node.object);
  if (node.kind === 'member') return object && `${object}.${node.name}`;
  return object && node.index.kind === 'literal'
    ? `${object}${node.index.type === 'string' ? '.' : '#'}${node.index.value}`
    : undefined;
}
