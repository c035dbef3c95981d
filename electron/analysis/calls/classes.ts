import type { ClassIr } from '../ir/nodes.ts';
import type { CallRules } from './rules.ts';
import { createCell } from './solver.ts';
import type { Cell, ClassValue, Instance, Routine } from './values.ts';
import { obtain, type World } from './world.ts';

export function createClass(rules: CallRules, ir?: ClassIr): ClassValue {
  return {
    kind: 'class',
    ir,
    rules,
    members: new Map(),
    declared: new Set(),
    bases: [],
    hasOutsideBase: false,
    subclasses: [],
    searches: [],
    loads: new Map(),
    instances: {},
  };
}

export function instanceOf(of: ClassValue, form: Instance['form']): Instance {
  return (of.instances[form] ??= { kind: 'instance', form, class: of, fields: new Map(), loads: new Map() });
}

export const memberOf = (of: ClassValue, name: string): Cell => obtain(of.members, name, createCell);

export function declareMember(world: World, of: ClassValue, name: string, value: Cell): void {
  world.flow(value, memberOf(of, name));
  of.declared.add(name);
}

/** The class whose constructor is a plain function. */
export function classOfRoutine(world: World, routine: Routine): ClassValue {
  if (!routine.asClass) {
    routine.asClass = createClass(routine.rules);
    const value = world.cellOf({ kind: 'function', routine, skipped: 0 });
    declareMember(world, routine.asClass, routine.rules.hooks.construct ?? '', value);
  }
  return routine.asClass;
}

/** Itself and every class below it. */
export function listDescendants(of: ClassValue): ClassValue[] {
  const found = new Set([of]);
  for (const each of found) for (const subclass of each.subclasses) found.add(subclass);
  return [...found];
}

/** C3 linearisation. Where the bases allow none, the leftmost comes first. */
export function listAncestors(of: ClassValue): ClassValue[] {
  if (of.order) return of.order;
  // Also what a class that is, through a mixin, its own base will find.
  of.order = [of];
  const bases = of.bases.toSorted((a, b) => a.position - b.position).map(({ base }) => base);
  if (bases.length === 1)
    return (of.order = [of, ...bases.flatMap(listAncestors).filter((each) => each !== of)]);
  const order = new Set([of]);
  let lists = [...bases.map(listAncestors), bases];
  for (;;) {
    lists = lists.map((list) => list.filter((each) => !order.has(each))).filter((list) => list.length > 0);
    const heads = lists.map((list) => list[0] as ClassValue);
    const next = heads.find((head) => lists.every((list) => list.indexOf(head) <= 0)) ?? heads[0];
    if (!next) return (of.order = [...order]);
    order.add(next);
  }
}

const MAX_BASES = 32;

export function addBase(world: World, to: ClassValue, base: ClassValue, position = to.bases.length): void {
  if (to === base || to.bases.length >= MAX_BASES || to.bases.some((known) => known.base === base)) return;
  to.bases.push({ position, base });
  base.subclasses.push(to);
  const below = listDescendants(to);
  for (const each of below) each.order = undefined;
  for (const each of [...below, ...listAncestors(base)]) {
    for (const task of each.searches.splice(0)) search(world, each, task);
  }
}

/** Runs `task` once the hierarchy has settled, and again whenever it changes around the class. */
export function search(world: World, around: ClassValue, task: () => void): void {
  world.defer('lookup', () => {
    around.searches.push(task);
    task();
  });
}

/** The member cells to read for `name`: those of each class in turn, up to the first that declares it. */
export function findMembers(order: ClassValue[], name: string): { cells: Cell[]; isDeclared: boolean } {
  const cells: Cell[] = [];
  let isDeclared = false;
  for (const each of order) {
    cells.push(memberOf(each, name));
    if (!each.declared.has(name)) continue;
    isDeclared = true;
    // One interface's abstract method does not hide another's default.
    if (each.ir?.form !== 'interface' || each === order[0]) break;
  }
  return { cells, isDeclared };
}

/** Makes each type a subclass of the interfaces whose methods it has. */
export function linkStructuralInterfaces(world: World): void {
  const classes = [...world.classes.values()].filter(
    ({ rules, ir }) => rules.hasStructuralInterfaces && ir?.form !== 'extension',
  );
  const namesOf = new Map(
    classes.map((of) => [of, new Set(listAncestors(of).flatMap((each) => [...each.declared]))]),
  );
  const having = new Map<string, ClassValue[]>();
  for (const [of, names] of namesOf) {
    if (of.ir?.form !== 'interface') for (const name of names) obtain(having, name, () => []).push(of);
  }
  for (const [of, names] of namesOf) {
    const wanted = of.ir?.form === 'interface' ? [...names] : [];
    for (const candidate of having.get(wanted[0] ?? '') ?? []) {
      // Nothing is inherited this way, so the interface does not become a base.
      if (wanted.every((name) => namesOf.get(candidate)?.has(name))) of.subclasses.push(candidate);
    }
  }
}
