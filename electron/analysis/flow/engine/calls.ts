// Finds what a call leads to: the project's functions and classes, or a library.
import type { Parameter, Span } from '../../ir/nodes.ts';
import {
  createInstance,
  findField,
  findImplementations,
  findLibraryBase,
  findMethods,
  findStatic,
  initializeInstance,
  listDeclaredFields,
  listLineage,
  sampleOf,
} from './classes.ts';
import { foldTextMethod } from './constants.ts';
import { callClosure } from './functions.ts';
import {
  addToRest,
  copyEntries,
  createList,
  createObject,
  findTaints,
  keepInput,
  listItems,
  readAny,
  readField,
  writeField,
} from './heap.ts';
import { callLibrary, findProjectModel } from './library.ts';
import { languageIn, type Machine } from './machine.ts';
import { readInherited } from './members.ts';
import { findJavaClass, readModuleMember } from './names.ts';
import {
  isCallable,
  isObject,
  isReference,
  joinAll,
  listConstants,
  listValues,
  MAX_ATOMS,
  NOTHING,
  UNKNOWN,
  unknownWith,
  valueOf,
  withSelf,
  type Arguments,
  type Atom,
  type ClassRef,
  type Closure,
  type HeapObject,
  type Reference,
  type Value,
} from './values.ts';

const MAX_TARGETS = 6;

/** Untrusted data is followed into every function that a value can hold, and past that the gap is reported. */
function limitTargets(machine: Machine, targets: Reference[], given: Arguments): Reference[] {
  if (targets.length <= MAX_TARGETS) return targets;
  if (findTaints(joinAll(listValues(given))).length === 0) return targets.slice(0, MAX_TARGETS);
  if (targets.length >= MAX_ATOMS && targets.some((target) => !isObject(target) || target.class))
    machine.noteLimit(`a call may lead to more than ${MAX_ATOMS} functions`);
  return targets;
}

function fitsType({ type }: Parameter, value: Value | undefined): boolean {
  const name = type?.kind === 'named' ? type.name : '';
  const isText = value?.text !== undefined || typeof value?.atoms[0] === 'string';
  return (
    !(isText && (/^(int|long|double|boolean|Integer|Long)$/.test(name) || type?.kind === 'array')) &&
    !(typeof value?.atoms[0] === 'number' && name === 'String')
  );
}

function chooseOverloads(atoms: readonly Atom[], { values, spread }: Arguments): readonly Atom[] {
  if (atoms.length < 2 || spread) return atoms;
  const fitting = atoms.filter((atom) => {
    if (!isReference(atom) || atom.kind !== 'closure' || atom.frame.unit.ir.language !== 'java') return true;
    const { parameters } = atom.ir;
    const hasRoom =
      parameters.at(-1)?.passing === 'rest'
        ? values.length >= parameters.length - 1
        : values.length === parameters.length;
    return hasRoom && parameters.every((parameter, index) => fitsType(parameter, values[index]));
  });
  return fitting.length > 0 ? fitting : atoms;
}

/** A data class, or a class whose constructor is a library's, keeps what it is given. */
function storeArguments(machine: Machine, owner: ClassRef, instance: HeapObject, given: Arguments): void {
  const fields = listLineage(machine, owner)
    .toReversed()
    .flatMap((one) => listDeclaredFields(one.ir))
    .filter((field) => !field.isStatic);
  const isTyped = languageIn(machine) === 'javascript';
  given.values.forEach((value, index) => {
    const field = isTyped ? undefined : fields[index];
    if (field) writeField(machine, instance, field.name, value);
    else addToRest(machine, instance, unknownWith(findTaints(value)));
  });
  for (const [name, value] of given.named ?? []) {
    writeField(machine, instance, name, value);
    // A form or serialiser is given all its input as `data`, and shows it under other names.
    if (
      instance.type &&
      name === 'data' &&
      !fields.some((field) => field.name === name) &&
      !findStatic(machine, owner, name)
    )
      addToRest(machine, instance, unknownWith(findTaints(value)));
  }
  if (given.spread?.taints.length) addToRest(machine, instance, given.spread);
}

function construct(machine: Machine, owner: ClassRef, given: Arguments, at: Span): Value {
  // Go converts to a named type by calling it.
  if (owner.frame.unit.ir.language === 'go' && given.values[0]) return given.values[0];
  const instance = createInstance(machine, owner);
  const self = valueOf(instance);
  if (owner.outer && owner.outer === machine.frame.class) instance.outer = machine.frame.self;
  initializeInstance(machine, owner, instance);
  const name = owner.frame.unit.ir.language === 'python' ? '__init__' : '<constructor>';
  const constructor = readInherited(machine, owner, name, self, at);
  if (constructor?.atoms.some(isCallable)) callValue(machine, constructor, given, at);
  else storeArguments(machine, owner, instance, given);
  return self;
}

function callFunction(machine: Machine, closure: Closure, given: Arguments, at: Span, self?: Value): Value {
  const modelled = findProjectModel(machine, closure);
  if (modelled) return callLibrary(machine, { name: modelled, receiver: closure.self, given, at });
  if (given.form !== 'new' || closure.ir.role !== 'function') {
    const lacksSelf = self && !closure.self && closure.frame.unit.ir.language === 'javascript';
    return callClosure(machine, lacksSelf ? withSelf(closure, self) : closure, given, at);
  }
  const instance = createObject(machine, 'instance');
  if (closure.prototype) copyEntries(machine, instance, valueOf(closure.prototype));
  const result = callClosure(machine, withSelf(closure, valueOf(instance)), given, at);
  return result.atoms.some(isReference) ? result : valueOf(instance);
}

function callReference(
  machine: Machine,
  atom: Reference,
  callee: Value,
  given: Arguments,
  at: Span,
  self?: Value,
): Value {
  switch (atom.kind) {
    case 'closure':
      return callFunction(machine, atom, given, at, self);
    case 'native':
      return atom.call(given);
    case 'class':
      return construct(machine, atom, given, at);
    case 'module': {
      const main = readModuleMember(machine, atom.path, 'default', at)?.atoms.filter(
        (one) => isReference(one) && one.kind !== 'module',
      );
      return callValue(machine, { ...UNKNOWN, atoms: main ?? [] }, given, at);
    }
    case 'object': {
      if (atom.class && findStatic(machine, atom.class, '__call__'))
        return callMember(machine, valueOf(atom), '__call__', given, at);
      const name = atom.isResult ? atom.type && `${atom.type}.()` : atom.spelling;
      const method = atom.maker && atom.spelling?.slice(atom.spelling.lastIndexOf('.') + 1);
      return callLibrary(machine, {
        name: name?.startsWith('*') ? undefined : name,
        method,
        receiver: atom.maker && !atom.isResult ? valueOf(atom.maker, callee.taints) : callee,
        given,
        at,
      });
    }
    default:
      return UNKNOWN;
  }
}

export function callValue(machine: Machine, callee: Value, given: Arguments, at: Span, self?: Value): Value {
  const targets = limitTargets(machine, chooseOverloads(callee.atoms, given).filter(isReference), given);
  const [only] = targets;
  if (!only) return callLibrary(machine, { receiver: callee, given, at });
  if (targets.length === 1) return callReference(machine, only, callee, given, at, self);
  return machine.store.fork(
    targets.map((atom) => () => callReference(machine, atom, callee, given, at, self)),
  );
}

/** Java calls a function through the one method of its interface; JavaScript has `call`, `apply` and `bind`. */
function callThroughFunction(
  machine: Machine,
  callee: Value,
  name: string,
  given: Arguments,
  at: Span,
): Value {
  if (languageIn(machine) === 'python')
    return callLibrary(machine, { method: name, receiver: callee, given, at });
  if (languageIn(machine) !== 'javascript') return callValue(machine, callee, given, at);
  const [self, ...values] = given.values;
  const rebound = joinAll(
    callee.atoms.map((atom) =>
      valueOf(
        isReference(atom) && atom.kind === 'closure' && self?.atoms.some(isObject)
          ? withSelf(atom, self)
          : atom,
      ),
    ),
  );
  if (name === 'call') return callValue(machine, rebound, { ...given, values }, at);
  if (name === 'bind')
    return valueOf({
      kind: 'native',
      call: (later) => callValue(machine, rebound, { ...later, values: [...values, ...later.values] }, at),
    });
  if (name !== 'apply') return callLibrary(machine, { method: name, given, at });
  const items = listItems(machine, values[0] ?? UNKNOWN);
  return callValue(
    machine,
    rebound,
    items ? { values: items } : { values: [], spread: readAny(machine, values[0] ?? UNKNOWN) },
    at,
  );
}

/** Records and Lombok give a class accessors that its source does not show. */
function callAccessor(
  machine: Machine,
  owner: ClassRef,
  receiver: Value,
  name: string,
  given: Arguments,
  at: Span,
): Value | undefined {
  const field = name.replace(/^(?:get|set|is)([A-Z])/, (_, first: string) => first.toLowerCase());
  if (languageIn(machine) !== 'java') return undefined;
  if (!findField(machine, owner, field)) return name === 'build' ? receiver : undefined;
  const [value] = given.values;
  if (!value) return machine.readMember(receiver, field, at);
  keepInput(machine, receiver, field, at);
  for (const object of receiver.atoms.filter(isObject)) writeField(machine, object, field, value);
  return receiver;
}

function callOnInstance(
  machine: Machine,
  object: HeapObject,
  owner: ClassRef,
  receiver: Value,
  name: string,
  given: Arguments,
  at: Span,
): Value | undefined {
  const inherited = readInherited(machine, owner, name, receiver, at);
  if (inherited) return callValue(machine, inherited, given, at);
  const isDeclared = listLineage(machine, owner).some((one) => one.methods.has(name));
  const implementations = isDeclared ? findImplementations(machine, owner, name) : [];
  if (implementations.length === 0)
    return object.fields?.has(name) && languageIn(machine) !== 'java'
      ? undefined
      : callAccessor(machine, owner, receiver, name, given, at);
  return machine.store.fork(
    implementations.map((one) => () => {
      const self = sampleOf(machine, one, at);
      return callValue(
        machine,
        joinAll(findMethods(machine, one, name).map((method) => valueOf(withSelf(method, self)))),
        given,
        at,
      );
    }),
  );
}

function callOnObject(
  machine: Machine,
  object: HeapObject,
  receiver: Value,
  name: string,
  given: Arguments,
  at: Span,
): Value {
  const language = languageIn(machine);
  const hasFunctionFields = language === 'javascript' || (language !== 'java' && object.form !== 'map');
  const field = hasFunctionFields ? readField(machine, object, name) : undefined;
  if (field?.atoms.some(isReference)) return callValue(machine, field, given, at, receiver);
  const own = object.class && callOnInstance(machine, object, object.class, receiver, name, given, at);
  if (own) return own;
  const isLibraryFunction =
    !object.isResult && object.maker && language === 'javascript' && /^(call|apply|bind)$/.test(name);
  if (isLibraryFunction) return callThroughFunction(machine, receiver, name, given, at);
  const inPackage = object.type !== undefined && findJavaClass(machine, object.type, name, at);
  if (inPackage) return callValue(machine, inPackage, given, at);
  return callLibrary(machine, {
    name: object.type && `${object.type}.${name}`,
    method: name,
    receiver,
    given,
    at,
  });
}

function callOnReference(
  machine: Machine,
  atom: Reference,
  receiver: Value,
  name: string,
  given: Arguments,
  at: Span,
): Value {
  if (atom.kind === 'object') return callOnObject(machine, atom, receiver, name, given, at);
  if (atom.kind === 'closure' || atom.kind === 'native')
    return callThroughFunction(machine, receiver, name, given, at);
  if (atom.kind === 'module')
    return callValue(machine, readModuleMember(machine, atom.path, name, at) ?? UNKNOWN, given, at);
  const [owner, self] = atom.kind === 'class' ? [atom, receiver] : [atom.class, atom.self];
  const found = readInherited(machine, owner, name, self, at, atom.kind === 'super' ? 1 : 0);
  if (found) return callValue(machine, found, given, at);
  // Lombok's builder has a setter for each field, so the instance can stand for it.
  if (name === 'builder' && languageIn(machine) === 'java') return valueOf(createInstance(machine, owner));
  if (name === '__init__') {
    for (const object of self.atoms.filter(isObject))
      addToRest(machine, object, unknownWith(findTaints(joinAll(listValues(given)))));
  }
  const base = findLibraryBase(machine, owner);
  const isEnumLookup = owner.ir.form === 'enum';
  return isEnumLookup
    ? UNKNOWN
    : callLibrary(machine, { name: base && `${base}.${name}`, method: name, receiver: self, given, at });
}

function foldMethod(machine: Machine, receiver: Value, name: string, given: Arguments): Value | undefined {
  const texts = listConstants(receiver);
  if (!texts || given.named || given.spread) return undefined;
  const results = texts.map((text) =>
    typeof text === 'string' ? foldTextMethod(text, name, given.values) : undefined,
  );
  if (results.includes(undefined)) return undefined;
  return joinAll(
    results.map((result) =>
      valueOf(
        Array.isArray(result)
          ? createList(
              machine,
              result.map((part) => valueOf(part)),
            )
          : result,
      ),
    ),
  );
}

export function callMember(
  machine: Machine,
  receiver: Value,
  name: string,
  given: Arguments,
  at: Span,
): Value {
  const references = receiver.atoms.filter(isReference);
  if (references.length === 0)
    return (
      foldMethod(machine, receiver, name, given) ??
      callLibrary(machine, { method: name, receiver, given, at })
    );
  const { known } = machine.frame.unit.models;
  const isPlain = (atom: Reference): boolean =>
    isObject(atom) && atom.form === 'opaque' && !known.has(atom.type ?? '') && !atom.fields?.has(name);
  // Objects of which nothing is known all behave alike, so one call does for them all.
  if (references.every(isPlain))
    return callOnReference(machine, references[0] as Reference, receiver, name, given, at);
  const targets = limitTargets(
    machine,
    references.filter((atom) => !isPlain(atom)),
    given,
  );
  const arms = targets.map((atom) => () => {
    const alone = receiver.atoms.length === 1 ? receiver : valueOf(atom, receiver.taints);
    return callOnReference(machine, atom, alone, name, given, at);
  });
  const result = machine.store.fork(arms);
  return result === NOTHING ? UNKNOWN : result;
}
