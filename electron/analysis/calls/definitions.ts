// Functions and classes as values. Every body is read once, whether or not anything calls it.
import { isClassMethod } from '../ir/inspect.ts';
import type { ClassIr, Expression, FunctionIr, Type } from '../ir/nodes.ts';
import { addBase, createClass, declareMember, instanceOf, memberOf } from './classes.ts';
import { siteAt, type Frame } from './frame.ts';
import { overloadKey } from './invoke.ts';
import { findClass, loadInherited } from './members.ts';
import { createCell } from './solver.ts';
import { declareType, orDeclared } from './types.ts';
import type { Cell, ClassValue, Routine, Unit } from './values.ts';
import { createContainer, isOutside, type World } from './world.ts';

/** A method with a rest parameter is kept under each count of arguments up to this many more. */
const MAX_REST_ARGUMENTS = 12;

export function createRoutine(world: World, ir: FunctionIr, { rules }: Unit): Routine {
  const parameters = ir.parameters.map(({ passing }) => {
    if (passing !== 'rest' && passing !== 'keywords') return createCell();
    return world.cellOf(createContainer(passing === 'rest' ? 'list' : 'map'));
  });
  const isFirstSelf =
    rules.hasExplicitSelf && !ir.isStatic && /^(either|position)$/.test(ir.parameters[0]?.passing ?? '');
  const self = (isFirstSelf && parameters[0]) || createCell();
  const owner = ir.owner && world.classes.get(ir.owner);
  const routine = {
    ir,
    rules,
    parameters,
    self,
    owner,
    returns: createCell(),
    returnedParameters: [],
    defaults: new Map<number, Cell>(),
  };
  world.routines.set(ir, routine);
  return routine;
}

const instancesOf = (world: World, classes: Cell): Cell =>
  world.derive(classes, (value) => value.kind === 'class' && instanceOf(value, 'declared'));

/** A method that nothing is seen to call is taken to be called on its own class. */
function assumeReceiver(frame: Frame, routine: Routine): void {
  const { world } = frame;
  const { ir, self, rules } = routine;
  if (rules.isNominal) {
    if (ir.owner && frame.classes[0]) world.flow(instancesOf(world, frame.classes[0].cell), self);
    return;
  }
  world.defer('declared', () => {
    const owner = routine.owner ?? routine.asClass;
    const isSeen = self.values.some(
      (value) => value.kind === 'class' || (value.kind === 'instance' && value.form === 'exact'),
    );
    if (!owner || isSeen) return;
    const takesClass = ir.isStatic || isClassMethod(ir);
    world.add(self, takesClass ? owner : instanceOf(owner, 'declared'));
  });
}

function readParameters(outer: Frame, frame: Frame): void {
  const { world, routine } = frame;
  routine.ir.parameters.forEach(({ target, type, passing, default: fallback }, position) => {
    const cell = routine.parameters[position] as Cell;
    const collector = passing === 'rest' || passing === 'keywords' ? cell.values[0] : undefined;
    declareType(frame, collector?.kind === 'container' ? collector.unkeyed : cell, type);
    if (fallback) {
      const value = frame.evaluate(routine.rules.hasExplicitSelf ? outer : frame, fallback);
      routine.defaults.set(position, value);
      world.defer('declared', () => cell.values.length === 0 && world.flow(value, cell));
    }
    frame.assign(frame, target, cell);
  });
}

/** A constructor that calls no other first calls that of its base, where the language says so. */
function callImpliedConstructor(frame: Frame): void {
  const { world, routine } = frame;
  const [first] = routine.ir.body;
  const callee = first?.kind === 'expression' && first.value.kind === 'call' ? first.value.callee.kind : '';
  if (!routine.owner || callee === 'this' || callee === 'super') return;
  const found = createCell();
  loadInherited(
    world,
    routine.owner,
    overloadKey(routine.rules.hooks.construct ?? '', 0, routine.rules),
    found,
    routine.owner,
  );
  world.apply(found, siteAt(frame, routine.ir), []);
}

function decorate(frame: Frame, decorators: Expression[], original: Cell): Cell {
  const { world } = frame;
  const effect = frame.unit.rules.decorators;
  if (!effect || decorators.length === 0) return original;
  const decorated = decorators.reduceRight((cell, decorator) => {
    const result = createCell();
    const site = siteAt(frame, decorator);
    world.call(frame.evaluate(frame, decorator), { site, operands: [{ cell }], result, isDecoration: true });
    world.defer('settled', () => {
      if (!result.values.some(({ kind }) => kind === 'function' || kind === 'class'))
        world.flow(cell, result);
    });
    return result;
  }, original);
  if (effect === 'observe') return original;
  const named = world.union([decorated, createCell()]);
  world.defer('wrapped', () => world.flow(original, named));
  return named;
}

export function defineFunction(outer: Frame, ir: FunctionIr): Cell {
  const { world, unit } = outer;
  const routine = createRoutine(world, ir, unit);
  const value = world.cellOf({ kind: 'function', routine, skipped: 0 });
  const hasOwnSelf = unit.rules.hasExplicitSelf ? ir.owner !== undefined : ir.role !== 'lambda';
  const self = hasOwnSelf ? routine.self : outer.self;
  const frame: Frame = {
    ...outer,
    caller: ir,
    routine,
    self,
    latest: new Map(),
    defining: undefined,
    stored: undefined,
  };
  frame.yields = ir.isGenerator
    ? { ...createContainer('list'), generator: { returned: createCell(), sent: createCell() } }
    : undefined;
  if (frame.yields) world.add(routine.returns, frame.yields);
  if (hasOwnSelf) assumeReceiver(frame, routine);
  if (ir.receiver) frame.assign(frame, ir.receiver, self);
  if (ir.ownName) frame.assign(frame, ir.ownName, value);
  readParameters(outer, frame);
  if (ir.role === 'constructor' && unit.rules.hasOverloads) callImpliedConstructor(frame);
  frame.run(frame, ir.body);
  if (unit.rules.isNominal) declareType(frame, routine.returns, ir.returnType);
  else if (ir.returnType) world.flow(orDeclared(frame, routine.returns, ir.returnType), routine.returns);
  return decorate(outer, ir.decorators, value);
}

function listMethodKeys({ name, role, parameters }: FunctionIr, { rules }: Unit): string[] {
  const key = role === 'constructor' ? (rules.hooks.construct ?? name) : name;
  if (!rules.hasOverloads) return [key];
  const hasRest = parameters.at(-1)?.passing === 'rest';
  const counts = Array.from(
    { length: hasRest ? MAX_REST_ARGUMENTS : 1 },
    (_, more) => parameters.length - Number(hasRest) + more,
  );
  return [key, ...counts.map((count) => overloadKey(key, count, rules))];
}

const pathsOf = (types: (Type | undefined)[]): Expression[] =>
  types.flatMap((type) => (type?.kind === 'named' ? [type.path] : []));

function readBases(frame: Frame, ir: ClassIr, targets: Cell): void {
  const { world } = frame;
  const embedded = ir.fields.filter(({ isEmbedded }) => isEmbedded).map(({ type }) => type);
  [...ir.bases, ...pathsOf([...embedded, ...ir.interfaces])].forEach((expression, position) => {
    const bases = frame.evaluate(frame, expression);
    world.watch(targets, (target) => {
      if (target.kind !== 'class') return;
      world.watch(bases, (value) => {
        const base = findClass(world, value);
        if (base) addBase(world, target, base, position);
        else if (isOutside(value) && position < ir.bases.length + embedded.length)
          target.hasOutsideBase = true;
      });
    });
  });
}

function readMembers(frame: Frame, ir: ClassIr, value: ClassValue): void {
  const { world, unit } = frame;
  for (const { function: method, key } of ir.methods) {
    const cell = defineFunction(frame, method);
    for (const name of listMethodKeys(method, unit)) declareMember(world, value, name, cell);
    if (key)
      world.watch(
        frame.evaluate(frame, key),
        (each) => each.kind === 'constant' && declareMember(world, value, each.key, cell),
      );
  }
  // Initialisers run as part of the constructor, if one is written.
  const caller =
    ir.methods.find((method) => method.function.role === 'constructor')?.function ?? frame.caller;
  const inInstance: Frame = { ...frame, caller, latest: new Map() };
  const inClass: Frame = { ...frame, self: unit.rules.isNominal ? frame.self : world.cellOf(value) };
  for (const field of ir.fields) {
    const cell = createCell();
    declareType(frame, cell, field.type);
    if (field.value) world.flow(frame.evaluate(field.isStatic ? inClass : inInstance, field.value), cell);
    declareMember(world, value, field.name, decorate(frame, field.decorators, cell));
  }
  frame.run(inInstance, ir.initializer);
  frame.run({ ...inClass, defining: value }, ir.body);
}

export function defineClass(outer: Frame, ir: ClassIr): Cell {
  const { world, unit } = outer;
  const value = createClass(unit.rules, ir);
  world.classes.set(ir, value);
  const [extended] = ir.form === 'extension' ? pathsOf([ir.target]) : [];
  // Methods added to a type from outside the project still call each other.
  const cell = extended
    ? world.derive(outer.evaluate(outer, extended), (target) => (target.kind === 'class' ? target : value))
    : world.cellOf(value);
  const frame: Frame = {
    ...outer,
    classes: [{ cell, value }, ...outer.classes],
    self: instancesOf(world, cell),
  };
  readBases(outer, ir, cell);
  readMembers(frame, ir, value);
  if (extended) {
    world.watch(cell, (target) => {
      if (target.kind !== 'class') return;
      for (const name of value.declared) declareMember(world, target, name, memberOf(value, name));
    });
  }
  return decorate(outer, ir.decorators, cell);
}
