// Calls and members as they are written, with Java's names that stand for members of `this`.
import type { Call, Expression, Member } from '../../ir/nodes.ts';
import { findField, findMethods, findStatic, isClass, sampleOf } from './classes.ts';
import { addToRest, findTaints, listFields, listItems, readAny } from './heap.ts';
import { callLibrary } from './library.ts';
import type { Machine } from './machine.ts';
import { readImportedName } from './names.ts';
import { checkPredictable, checkSecret } from './secrets.ts';
import { createArray } from './types.ts';
import {
  isObject,
  join,
  joinAll,
  NOTHING,
  UNKNOWN,
  unknownWith,
  valueOf,
  withSelf,
  type Arguments,
  type ClassRef,
  type Value,
} from './values.ts';

function evaluateArguments(machine: Machine, call: Call): Arguments {
  const given: Arguments = { values: [], named: undefined, spread: undefined, form: call.form };
  const addUnknown = (value: Value): void => void (given.spread = join(given.spread ?? NOTHING, value));
  for (const { name, value: written } of call.arguments) {
    const value = machine.evaluate(written.kind === 'spread' ? written.value : written);
    const [map] = value.atoms;
    if (name !== undefined) {
      checkSecret(machine, name, written);
      checkPredictable(machine, name, value, written);
      (given.named ??= new Map()).set(name, value);
    } else if (written.kind !== 'spread') {
      if (given.spread) addUnknown(value);
      else given.values.push(value);
    } else if (written.keywords && isObject(map) && map.form === 'map' && value.atoms.length === 1) {
      for (const [key, field] of listFields(map)) (given.named ??= new Map()).set(key, field);
      if (map.rest?.value) addUnknown(map.rest.value);
    } else {
      const items = written.keywords || given.spread ? undefined : listItems(machine, value);
      if (items) given.values.push(...items);
      else addUnknown(readAny(machine, value));
    }
  }
  return given;
}

export function findOuterSelf(
  machine: Machine,
  isWanted: (owner: ClassRef) => boolean,
  at: Expression,
): Value | undefined {
  let { self } = machine.frame;
  for (let owner = machine.frame.class; owner; owner = owner.outer) {
    const isStatic = !self || self.atoms.some(isClass);
    if (isWanted(owner)) return self ?? valueOf(owner);
    self =
      self?.atoms.find(isObject)?.outer ??
      owner.frame.self ??
      (owner.outer && !isStatic ? sampleOf(machine, owner.outer, at) : undefined);
  }
  return undefined;
}

/** The object that has a Java field or method named alone; undefined if it is imported or comes from a library. */
export function findImplicitHolder(machine: Machine, member: Member): Value | undefined {
  const { name } = member;
  const declares = (owner: ClassRef): boolean =>
    owner.methods.has(name) ||
    findMethods(machine, owner, name).length > 0 ||
    Boolean(findField(machine, owner, name) ?? findStatic(machine, owner, name));
  return findOuterSelf(machine, declares, member);
}

export function evaluateMember(machine: Machine, member: Member): Value {
  const { object, name } = member;
  if (object.kind !== 'this' || !object.implicit)
    return machine.readMember(machine.evaluate(object), name, member);
  const holder = findImplicitHolder(machine, member);
  return (
    (holder ? undefined : readImportedName(machine, name, member)) ??
    machine.readMember(holder ?? machine.frame.self ?? UNKNOWN, name, member)
  );
}

function callOtherConstructor(machine: Machine, call: Call): Value {
  const { class: owner, self = UNKNOWN } = machine.frame;
  const constructors = owner
    ? findMethods(machine, owner, '<constructor>', call.callee.kind === 'super' ? 1 : 0)
    : [];
  const given = evaluateArguments(machine, call);
  if (constructors.length > 0)
    return machine.call(joinAll(constructors.map((one) => valueOf(withSelf(one, self)))), given, call);
  for (const object of self.atoms.filter(isObject))
    addToRest(machine, object, unknownWith(findTaints(joinAll(given.values))));
  return UNKNOWN;
}

export function evaluateCall(machine: Machine, call: Call): Value {
  const { callee } = call;
  if (call.form === 'element' && callee.kind === 'literal') {
    return callLibrary(machine, {
      name: `jsx.${String(callee.value)}`,
      method: '<element>',
      given: evaluateArguments(machine, call),
      at: call,
    });
  }
  if (callee.kind === 'type') {
    const [first] = evaluateArguments(machine, call).values;
    return call.form === 'new' ? createArray(machine) : (first ?? UNKNOWN);
  }
  if ((callee.kind === 'this' && !call.form) || callee.kind === 'super')
    return callOtherConstructor(machine, call);
  if (callee.kind !== 'member' || call.form === 'new') {
    const target = machine.evaluate(callee);
    const given = evaluateArguments(machine, call);
    return machine.call(target, given, call);
  }
  const isImplicit = callee.object.kind === 'this' && callee.object.implicit;
  const holder = isImplicit ? findImplicitHolder(machine, callee) : machine.evaluate(callee.object);
  const imported = holder ? undefined : readImportedName(machine, callee.name, callee);
  const given = evaluateArguments(machine, call);
  return imported
    ? machine.call(imported, given, call)
    : machine.callMember(holder ?? machine.frame.self ?? UNKNOWN, callee.name, given, call);
}
