// Reading and writing `object.name`, for every kind of value.
import { isClassMethod } from '../ir/inspect.ts';
import type { FunctionIr } from '../ir/nodes.ts';
import {
  addBase,
  classOfRoutine,
  findMembers,
  instanceOf,
  listAncestors,
  listDescendants,
  memberOf,
  search,
} from './classes.ts';
import { fieldOf, mirrorFields } from './containers.ts';
import type { CallRules } from './rules.ts';
import { createCell, OPAQUE } from './solver.ts';
import type { Cell, ClassValue, Container, Instance, ModuleValue, Routine, Unit, Value } from './values.ts';
import { createContainer, isOutside, obtain, type World } from './world.ts';

/** Past this many receivers, a method's `self` is simply any instance of its class. */
const MAX_RECEIVERS = 12;

export function variableOf(unit: Unit, binding: number): Cell {
  return (unit.variables[binding] ??= createCell());
}

export function moduleOf(world: World, unit: Unit, file: string, scope = 0): Cell {
  return world.intern(`module ${unit.ir.language} ${scope} ${file}`, () =>
    world.cellOf({ kind: 'module', path: file, unit, scope, loads: new Map() }),
  );
}

/** All that a file imports every name of. */
export const starsOf = (world: World, unit: Unit): Cell => world.intern(`stars ${unit.file}`, createCell);

/** Overloads are kept under `name/count`, which only classes know of. */
const withoutCount = (name: string): string => name.replace(/\/\d+$/, '');

function findVariables(world: World, module: ModuleValue, name: string): Cell[] {
  const isFile = world.units.has(module.path);
  const names = world.host.remember(
    `call variables ${module.unit.ir.language} ${module.scope} ${module.path}`,
    () => {
      const table = new Map<string, { file: string; binding: number }[]>();
      for (const file of isFile ? [module.path] : (world.host.filesIn(module.path) ?? [])) {
        const unit = world.units.get(file);
        if (unit?.rules !== module.unit.rules) continue;
        unit.facts.bindings.forEach((each, binding) => {
          if (each.scope !== module.scope || (!isFile && each.kind === 'import')) return;
          obtain(table, each.name, () => []).push({ file, binding });
        });
      }
      return table;
    },
  );
  return (names.get(name) ?? []).map(({ file, binding }) =>
    variableOf(world.units.get(file) as Unit, binding),
  );
}

function loadFromModule(world: World, module: ModuleValue, name: string, into: Cell): void {
  const variables = findVariables(world, module, name);
  for (const variable of variables) world.flow(variable, into);
  const submodule = module.unit.modules.submodule?.(module.path, name, world.host);
  if (submodule) world.flow(moduleOf(world, module.unit, submodule), into);
  const unit = world.units.get(module.path);
  if (variables.length > 0 || !unit) return;
  world.watch(starsOf(world, unit), (star) => {
    if (!isOutside(star)) loadFrom(world, star, name, unit.rules, into);
  });
}

function giveReceiver(world: World, routine: Routine, receiver: Value): void {
  if (routine.rules.isNominal) return;
  const isCrowded = routine.self.values.length >= MAX_RECEIVERS;
  if (!isCrowded) world.add(routine.self, receiver);
  else if (routine.owner && receiver.kind === 'instance')
    world.add(routine.self, instanceOf(routine.owner, 'declared'));
}

/** What a class's member is when it is reached through `receiver`. */
function bind(world: World, member: Value, receiver: ClassValue | Instance): Value {
  if (member.kind !== 'function') return member;
  const { routine } = member;
  if (!routine.rules.hasExplicitSelf) {
    giveReceiver(world, routine, receiver);
    return member;
  }
  const takesClass = isClassMethod(routine.ir);
  if (member.skipped > 0 || routine.ir.isStatic || (receiver.kind === 'class' && !takesClass)) return member;
  giveReceiver(world, routine, takesClass && receiver.kind === 'instance' ? receiver.class : receiver);
  return (routine.bound ??= { kind: 'function', routine, skipped: 1 });
}

/** Finds `name` in the receiver's class and its bases; with `after`, only in those that follow that one. */
export function loadInherited(
  world: World,
  receiver: ClassValue | Instance,
  name: string,
  into: Cell,
  after?: ClassValue,
): void {
  const of = receiver.kind === 'class' ? receiver : receiver.class;
  const seen = new Set<Cell>();
  search(world, of, () => {
    const whole = listAncestors(after && !listAncestors(of).includes(after) ? after : of);
    const order = after ? whole.slice(whole.indexOf(after) + 1) : whole;
    const { cells, isDeclared } = findMembers(order, name);
    if (!isDeclared && whole.some((each) => each.hasOutsideBase)) world.add(into, OPAQUE);
    for (const cell of cells) {
      if (!seen.has(cell)) world.watch(cell, (member) => world.add(into, bind(world, member, receiver)));
      seen.add(cell);
    }
    if (receiver.kind === 'class' || after) return;
    for (const each of order) {
      world.flow(obtain(instanceOf(each, 'declared').fields, name, createCell), into);
      if (each.prototypeClass)
        world.flow(obtain(instanceOf(each.prototypeClass, 'exact').fields, name, createCell), into);
    }
  });
}

function loadFromSubclasses(world: World, of: ClassValue, name: string, into: Cell): void {
  const seen = new Set([of]);
  search(world, of, () => {
    if (of.subclasses.length === 0) return;
    world.defer('override', () => {
      const isInherited = listAncestors(of).some(
        (each) => each.declared.has(name) && each.ir?.form !== 'interface',
      );
      for (const subclass of listDescendants(of)) {
        const mayDiffer =
          subclass.declared.has(name) ||
          (!isInherited &&
            (subclass.bases.length > 1 ||
              of.rules.hasStructuralInterfaces ||
              subclass.instances.exact?.fields.has(name) ||
              subclass.instances.declared?.fields.has(name)));
        if (seen.has(subclass) || !mayDiffer) continue;
        seen.add(subclass);
        loadFrom(world, instanceOf(subclass, 'exact'), name, of.rules, into);
      }
    });
  });
}

function loadFromInstance(world: World, instance: Instance, name: string, into: Cell): void {
  const field = obtain(instanceOf(instance.class, 'exact').fields, name, createCell);
  world.flow(field, into);
  if (instance.class.rules.hasPrototypes)
    world.watch(
      field,
      (member) => member.kind === 'function' && giveReceiver(world, member.routine, instance),
    );
  loadInherited(world, instance, name, into);
  if (instance.form === 'declared') loadFromSubclasses(world, instance.class, name, into);
}

function loadFromObject(world: World, object: Container, name: string, rules: CallRules, into: Cell): void {
  if (object.form !== 'object') return world.add(into, OPAQUE);
  const field = fieldOf(object, name);
  world.flow(field, into);
  if (!rules.hasPrototypes) return;
  world.watch(field, (member) => {
    if (member.kind === 'function') giveReceiver(world, member.routine, object);
  });
}

function loadExternal(world: World, parent: string, name: string, rules: CallRules): Cell {
  const full = `${parent}.${withoutCount(name)}`;
  return parent && rules.functions.has(full) ? world.external(full) : world.opaque;
}

/** Searches once for each value and name, however many places read it. */
function share(
  world: World,
  loads: Map<string, Cell>,
  name: string,
  into: Cell,
  fill: (cell: Cell) => void,
): void {
  const known = loads.get(name);
  const cell = known ?? createCell();
  if (!known) {
    loads.set(name, cell);
    fill(cell);
  }
  world.flow(cell, into);
}

/** Whether a lambda could be the one method of an interface, where that method has this key. */
function answersTo(world: World, { ir, rules }: Routine, key: string): boolean {
  const [name = '', count] = key.split('/');
  if (
    rules.commonMethods.has(name) ||
    (count && ir.role === 'lambda' && Number(count) !== ir.parameters.length)
  )
    return false;
  const isOfInterface = (method: FunctionIr): boolean =>
    method.isAbstract && method.owner?.form === 'interface';
  return (
    /^(run|call|apply|accept|get|test|compare)$/.test(name) ||
    (world.methods.get(name)?.some(isOfInterface) ?? true)
  );
}

export function loadFrom(world: World, value: Value, name: string, rules: CallRules, into: Cell): void {
  switch (value.kind) {
    case 'module':
      return share(world, value.loads, name, into, (cell) =>
        loadFromModule(world, value, withoutCount(name), cell),
      );
    case 'instance':
      if (name === '__class__') return world.add(into, value.class);
      return share(world, value.loads, name, into, (cell) => loadFromInstance(world, value, name, cell));
    case 'class':
      if (name === 'prototype' && rules.hasPrototypes) return world.add(into, instanceOf(value, 'prototype'));
      return share(world, value.loads, name, into, (cell) => loadInherited(world, value, name, cell));
    case 'container':
      return loadFromObject(world, value, name, rules, into);
    case 'function':
      if (rules.hasOverloads)
        return answersTo(world, value.routine, name) ? world.add(into, value) : undefined;
      if (name === 'prototype')
        return world.add(into, instanceOf(classOfRoutine(world, value.routine), 'prototype'));
      return loadFromObject(
        world,
        (value.routine.properties ??= createContainer('object')),
        name,
        rules,
        into,
      );
    case 'alias':
      return world.watch(
        value.instances,
        (each) => each.kind === 'instance' && loadFrom(world, each.class, name, rules, into),
      );
    default:
      return world.flow(loadExternal(world, value.kind === 'external' ? value.name : '', name, rules), into);
  }
}

export function load(world: World, object: Cell, name: string, rules: CallRules): Cell {
  if (object === world.opaque) return object;
  const result = createCell();
  world.watch(object, (value) => loadFrom(world, value, name, rules, result));
  return result;
}

/** The class that a value stands for in `extends`, or on either side of a change of prototype. */
export function findClass(world: World, value: Value): ClassValue | undefined {
  if (value.kind === 'function' && value.routine.rules.hasPrototypes)
    return classOfRoutine(world, value.routine);
  return value.kind === 'class' ? value : value.kind === 'instance' ? value.class : undefined;
}

function storeMethod(world: World, of: ClassValue, name: string, cell: Cell): void {
  world.flow(cell, memberOf(of, name));
  world.watch(cell, (member) => {
    if (member.kind !== 'function') return;
    of.declared.add(name);
    member.routine.owner ??= of;
  });
}

function setPrototype(world: World, of: ClassValue, prototype: Cell): void {
  world.watch(prototype, (value) => {
    if (value.kind === 'instance' && value.form === 'exact') of.prototypeClass ??= value.class;
    if (value.kind === 'instance') addBase(world, of, value.class);
    else if (value.kind === 'container')
      mirrorFields(value, (key, cell) => storeMethod(world, of, key, cell));
  });
}

export function storeIn(world: World, object: Value, name: string, value: Cell): void {
  if (object.kind === 'container') {
    if (object.form === 'object') world.flow(value, fieldOf(object, name));
  } else if (object.kind === 'class') {
    world.flow(value, memberOf(object, name));
  } else if (object.kind === 'module') {
    for (const variable of findVariables(world, object, name)) world.flow(value, variable);
  } else if (object.kind === 'function') {
    if (name === 'prototype') setPrototype(world, classOfRoutine(world, object.routine), value);
    else storeIn(world, (object.routine.properties ??= createContainer('object')), name, value);
  } else if (object.kind === 'instance') {
    if (object.form === 'prototype') storeMethod(world, object.class, name, value);
    else if (object.class.rules.isNominal) world.flowUntyped(value, obtain(object.fields, name, createCell));
    else world.flow(value, obtain(object.fields, name, createCell));
  }
}
