import { listAnnotatedNames } from '../ir/inspect.ts';
import { callHook } from './access.ts';
import { callModelledFunction } from './built-ins.ts';
import { classOfRoutine, instanceOf } from './classes.ts';
import { copyFields, elementsOf, fieldOf, readKey } from './containers.ts';
import { loadFrom, storeIn } from './members.ts';
import type { CallRules } from './rules.ts';
import { createCell, OPAQUE } from './solver.ts';
import type {
  Cell,
  ClassValue,
  Container,
  FunctionValue,
  Invocation,
  Operand,
  Routine,
  Value,
} from './values.ts';
import { indexKey, type World } from './world.ts';

const MAX_CALLBACKS = 4;

/** The name under which a class keeps the method that takes this many arguments. */
export const overloadKey = (name: string, count: number, rules: CallRules): string =>
  rules.hasOverloads ? `${name}/${count}` : name;

/** The list or map in which a rest parameter collects; it is the first value of the parameter's cell. */
function findCollector(routine: Routine, passing: 'rest' | 'keywords'): Container | undefined {
  const position = routine.ir.parameters.findIndex((parameter) => parameter.passing === passing);
  return routine.parameters[position]?.values[0] as Container | undefined;
}

function pass(world: World, routine: Routine, position: number, cell: Cell, result: Cell): void {
  const parameter = routine.parameters[position] as Cell;
  if (routine.returnedParameters.includes(position)) world.flow(cell, result);
  if (routine.rules.isNominal && routine.ir.parameters[position]?.type) world.flowUntyped(cell, parameter);
  else world.flow(cell, parameter);
}

function passByName(world: World, routine: Routine, { cell, name }: Operand, result: Cell): void {
  const collector = findCollector(routine, 'keywords');
  let isTaken = false;
  routine.ir.parameters.forEach(({ target, passing }, position) => {
    if (target.kind !== 'name' || (passing !== 'either' && passing !== 'name')) return;
    if (name === target.name) isTaken = true;
    else if (name) return;
    const given = name
      ? cell
      : world.derive(cell, (map) => map.kind === 'container' && map.fields.get(target.name));
    pass(world, routine, position, given, result);
  });
  if (!collector || isTaken) return;
  if (name) world.flow(cell, fieldOf(collector, name));
  else copyFields(world, cell, collector);
}

function passArguments(
  world: World,
  { routine, skipped }: FunctionValue,
  { operands, result }: Invocation,
): void {
  const found = routine.ir.parameters.findIndex(
    ({ passing }) => passing !== 'position' && passing !== 'either',
  );
  const count = found < 0 ? routine.parameters.length : found;
  const rest = findCollector(routine, 'rest');
  let position = skipped;
  for (const operand of operands) {
    const { cell, name, spread } = operand;
    if (name || spread === 'keywords') {
      passByName(world, routine, operand, result);
    } else if (spread) {
      // A wrapper that forwards `*args` to a method was itself bound, so its list lacks the receiver.
      const first = position === 0 && routine.self === routine.parameters[0] && routine.owner ? 1 : position;
      for (let at = first; at < count; at++) {
        const item = createCell();
        world.watch(
          cell,
          (list) => list.kind === 'container' && readKey(world, list, indexKey(at - first), item),
        );
        pass(world, routine, at, item, result);
      }
      if (rest) world.flow(elementsOf(world, cell), rest.unkeyed);
    } else if (position < count) {
      pass(world, routine, position++, cell, result);
    } else if (rest) {
      world.flow(cell, fieldOf(rest, indexKey(position++ - count)));
    }
  }
  for (const [at, value] of routine.defaults) {
    const { target } = routine.ir.parameters[at] ?? {};
    if (at < position || operands.some(({ name }) => target?.kind === 'name' && name === target.name))
      continue;
    routine.defaults.delete(at);
    world.flow(value, routine.parameters[at] as Cell);
  }
}

function collectArguments(world: World, list: Container, { operands }: Invocation): void {
  operands.forEach(({ cell, spread }, position) => {
    if (spread) copyFields(world, cell, list);
    else world.flow(cell, fieldOf(list, indexKey(position)));
  });
}

function callFunction(world: World, callee: FunctionValue, invocation: Invocation): void {
  const { routine } = callee;
  world.connect(invocation.site, routine.ir);
  passArguments(world, callee, invocation);
  if (routine.arguments) collectArguments(world, routine.arguments, invocation);
  world.flow(routine.returns, invocation.result);
  if (invocation.isNew && routine.rules.hasPrototypes) {
    const instance = instanceOf(
      routine.ir.role === 'constructor' && routine.owner ? routine.owner : classOfRoutine(world, routine),
      'exact',
    );
    world.add(routine.self, instance);
    world.add(invocation.result, instance);
  }
}

function callMember(world: World, object: Value, name: string, invocation: Invocation): void {
  const members = createCell();
  loadFrom(world, object, name, invocation.site.rules, members);
  world.watch(members, (member) => {
    if (member.kind === 'function') callFunction(world, member, invocation);
    else if (member === OPAQUE) assumeCallbacks(world, invocation);
  });
}

function construct(world: World, of: ClassValue, invocation: Invocation): void {
  const { rules } = of;
  const { operands, result } = invocation;
  const instance = instanceOf(of, of.ir?.form === 'interface' ? 'declared' : 'exact');
  world.add(result, instance);
  const inner = { site: invocation.site, operands, result: createCell() };
  const { construct: name, allocate, constructed } = rules.hooks;
  if (name) callMember(world, instance, overloadKey(name, operands.length, rules), inner);
  // With no constructors, this is a conversion.
  else if (operands[0]) world.flowUntyped(operands[0].cell, result);
  for (const hook of [allocate, constructed]) {
    if (hook && world.methods.has(hook)) callMember(world, instance, hook, { ...inner, operands: [] });
  }
  if (!rules.hasExplicitSelf || of.declared.has(name ?? '') || of.ir?.decorators.length === 0) return;
  // A decorated class with no constructor is taken to get one that stores its arguments, as a dataclass does.
  const fields = of.ir && listAnnotatedNames(of.ir);
  operands.forEach(({ cell, name: keyword, spread }, position) => {
    const field = keyword ?? fields?.[position]?.name;
    if (field && !spread) storeIn(world, instance, field, cell);
  });
}

/** Code that cannot be seen probably calls the functions that it is handed. */
export function assumeCallbacks(world: World, { site, operands }: Invocation): void {
  for (const { cell } of operands) {
    if (cell === world.opaque) continue;
    world.defer('callback', () => {
      const functions = cell.values.filter((value) => value.kind === 'function');
      // A value that can be so many things has been merged from unrelated calls, and is more likely data.
      if (functions.length > MAX_CALLBACKS || cell.values.length - functions.length > MAX_CALLBACKS) return;
      for (const { routine } of functions) world.connect(site, routine.ir);
    });
  }
}

function callOutside(world: World, name: string, invocation: Invocation): void {
  const model = invocation.site.rules.functions.get(name);
  if (invocation.isDecoration)
    return world.flow(invocation.operands[0]?.cell ?? world.opaque, invocation.result);
  const subject = invocation.operands[0]?.cell;
  const hooked = subject && callHook(world, subject, `${name}()`, invocation.site);
  if (hooked) world.flow(hooked, invocation.result);
  if (model) return callModelledFunction(world, model, invocation);
  world.add(invocation.result, OPAQUE);
  assumeCallbacks(world, invocation);
}

export function invoke(world: World, callee: Cell, invocation: Invocation): void {
  world.watch(callee, (value) => {
    if (value.kind === 'function') callFunction(world, value, invocation);
    else if (value.kind === 'class') construct(world, value, invocation);
    else if (value.kind === 'settle') world.flow(invocation.operands[0]?.cell ?? world.opaque, value.into);
    else if (value.kind === 'external') callOutside(world, value.name, invocation);
    else if (value.kind === 'instance' && value.class.rules.hooks.call) {
      callMember(world, value, value.class.rules.hooks.call, invocation);
    }
  });
}
