// Reading and writing `object.name`.
import type { Span } from '../../ir/nodes.ts';
import type { Operation } from '../models/schema.ts';
import {
  findField,
  findLibraryBase,
  findMethods,
  findStatic,
  initializeClass,
  listLineage,
  sampleOf,
} from './classes.ts';
import type { LibraryCall } from './conditions.ts';
import { listTypes, nameExternal, readExternal, sanitizeStored } from './externals.ts';
import { deriveFolders, markAsHosts } from './guards.ts';
import { createCell, createObject, findLength, keepInput, readField, writeField } from './heap.ts';
import { inFrame, languageIn, type Machine } from './machine.ts';
import { findJavaClass, readModuleMember, writeModuleMember } from './names.ts';
import { checkCall } from './sinks.ts';
import { deriveTaints, NO_TAINTS, uniteTaints, type Taint } from './taint.ts';
import { conform, createUnknown, isHarmlessOnceConverted, isHarmlessType } from './types.ts';
import { readValidated, validate } from './validation.ts';
import {
  isObject,
  isReference,
  join,
  joinAll,
  NOTHING,
  open,
  UNKNOWN,
  valueOf,
  withSelf,
  withTaints,
  type ClassRef,
  type Closure,
  type HeapObject,
  type Reference,
  type Value,
} from './values.ts';

function findOperation(machine: Machine, name: string): Operation | undefined {
  return machine.frame.unit.models.rules.get(name)?.behaviours[0]?.does;
}

/** Ties the methods among the values to the object that they were read from, and runs getters. */
function bindMethods(machine: Machine, found: Value, self: Value, at: Span): Value {
  const isMethod = (atom: Reference): atom is Closure => atom.kind === 'closure' && !atom.self;
  if (!found.atoms.some((atom) => isReference(atom) && isMethod(atom))) return found;
  return joinAll(
    found.atoms.map((atom) => {
      if (!isReference(atom) || !isMethod(atom)) return valueOf(atom);
      if (atom.ir.role === 'setter') return NOTHING;
      const bound = valueOf(withSelf(atom, self));
      return atom.ir.role === 'getter' ? machine.call(bound, { values: [] }, at) : bound;
    }),
  );
}

/** A method, or a static member, of the class or those above it. */
export function readInherited(
  machine: Machine,
  owner: ClassRef,
  name: string,
  self: Value,
  at: Span,
  skip = 0,
): Value | undefined {
  const methods = findMethods(machine, owner, name, skip);
  const found =
    methods.length > 0
      ? joinAll(methods.map((method) => valueOf(method)))
      : findStatic(machine, owner, name, skip);
  return found && bindMethods(machine, found, self, at);
}

/** A field that is declared and has not been seen to be set: injected, deserialised or set elsewhere. */
function readDeclared(
  machine: Machine,
  holder: HeapObject,
  owner: ClassRef,
  name: string,
  taints: readonly Taint[],
): Value | undefined {
  const found = findField(machine, owner, name);
  const type = found?.field.type;
  if (!found || !type) return undefined;
  const isHarmless = (): boolean =>
    taints.length > 0 ? isHarmlessOnceConverted(machine, type) : isHarmlessType(machine, type);
  if (languageIn(machine) !== 'javascript' && inFrame(machine, found.owner.frame, isHarmless)) return UNKNOWN;
  const value = inFrame(machine, found.owner.frame, () => createUnknown(machine, type));
  for (const atom of value.atoms)
    if (isObject(atom)) Object.assign(atom, { born: holder.born, era: holder.era });
  if (taints.length === 0 && !holder.fields?.has(name))
    (holder.fields ??= new Map()).set(name, createCell(holder, value));
  return withTaints(value, taints);
}

/** A static field that only some other method sets still has its declared type. */
function withDeclaredType(machine: Machine, value: Value, owner: ClassRef | undefined, name: string): Value {
  if (!owner || !value.isOpen || value.atoms.some(isReference)) return value;
  const found = findField(machine, owner, name);
  const type = found?.field.type;
  return found && type ? inFrame(machine, found.owner.frame, () => conform(machine, value, type)) : value;
}

function readOfInstance(
  machine: Machine,
  object: HeapObject,
  owner: ClassRef,
  self: Value,
  name: string,
  taints: readonly Taint[],
  at: Span,
): Value | undefined {
  if (taints.length > 0 && findOperation(machine, `*.${name}`) === 'validated')
    return readValidated(machine, owner, taints);
  const inherited = readInherited(machine, owner, name, self, at);
  // A reference to the method of an interface is resolved when it is called.
  if (
    !inherited &&
    languageIn(machine) === 'java' &&
    owner.methods.has(name) &&
    !findField(machine, owner, name)
  )
    return valueOf({ kind: 'native', call: (given) => machine.callMember(self, name, given, at) });
  // The default of a data class does not hide what was deserialised into it.
  const isDefault =
    inherited && taints.length > 0 && !inherited.atoms.some((atom) => isReference(atom) && !isObject(atom));
  const found = (isDefault ? undefined : inherited) ?? readDeclared(machine, object, owner, name, taints);
  if (found) return found;
  const [sample] = object.isResult ? sampleOf(machine, owner, at).atoms : [];
  const built = isObject(sample) ? readField(machine, sample, name) : undefined;
  return built && withTaints(built, uniteTaints(built.taints, taints));
}

function readOfObject(machine: Machine, object: HeapObject, holder: Value, name: string, at: Span): Value {
  const self = holder.atoms.length === 1 ? holder : valueOf(object, holder.taints);
  const field = readField(machine, object, name);
  if (field) {
    const hasGetter = field.atoms.some(
      (atom) => isReference(atom) && atom.kind === 'closure' && atom.ir.role === 'getter',
    );
    return hasGetter
      ? bindMethods(machine, field, self, at)
      : withDeclaredType(machine, field, object.class, name);
  }
  if (object.form === 'list' && name === 'length') {
    const length = findLength(machine, object);
    return length === undefined ? UNKNOWN : valueOf(length);
  }
  const rest = object.rest?.value;
  const taints = deriveTaints(
    uniteTaints(holder.taints, object.form === 'list' ? NO_TAINTS : (rest?.taints ?? NO_TAINTS)),
    name,
  );
  const found = object.class && readOfInstance(machine, object, object.class, self, name, taints, at);
  if (found) return found;
  if (object.form === 'map' && rest) return open(rest);
  const inPackage =
    object.type !== undefined && !object.isResult && findJavaClass(machine, object.type, name, at);
  return (
    inPackage ||
    join(readExternal(machine, object, name, at, taints), machine.readRequestState(object, name) ?? NOTHING)
  );
}

function readOfClass(machine: Machine, owner: ClassRef, name: string, at: Span): Value {
  const found = readInherited(machine, owner, name, valueOf(owner), at);
  if (found) return withDeclaredType(machine, found, owner, name);
  const declared = readDeclared(machine, owner.statics, owner, name, NO_TAINTS);
  if (declared) return declared;
  owner.statics.type ??= findLibraryBase(machine, owner);
  return readExternal(machine, owner.statics, name, at, NO_TAINTS);
}

function readOfReference(machine: Machine, atom: Reference, holder: Value, name: string, at: Span): Value {
  switch (atom.kind) {
    case 'object':
      return readOfObject(machine, atom, holder, name, at);
    case 'class':
      return readOfClass(machine, atom, name, at);
    case 'module':
      return readModuleMember(machine, atom.path, name, at) ?? UNKNOWN;
    case 'super': {
      const base = findLibraryBase(machine, atom.class);
      return (
        readInherited(machine, atom.class, name, atom.self, at, 1) ??
        (base ? nameExternal(machine, `${base}.${name}`) : UNKNOWN)
      );
    }
    case 'closure':
      return name === 'prototype' ? valueOf(prototypeOf(machine, atom)) : UNKNOWN;
    default:
      return UNKNOWN;
  }
}

function prototypeOf(machine: Machine, closure: Closure): HeapObject {
  return (closure.prototype ??= Object.assign(createObject(machine, 'map'), {
    born: closure.frame.born,
    era: closure.frame.era,
  }));
}

/** The few operations that the models can give to a property, which is read and not called. */
function applyMemberModel(machine: Machine, holder: Value, name: string, result: Value): Value {
  const does = findOperation(machine, `*.${name}`);

  // In `query.host` or `body.length`, the name is only a key that the sender chose.
  if (!does || holder.taints.some(({ datum }) => datum.isRequestPart)) return result;
  if (does === 'host') markAsHosts(result.taints);
  if (does === 'folder') return withTaints(result, deriveFolders(holder.taints));
  return does === 'length' ? withTaints(result, NO_TAINTS) : result;
}

export function readMember(machine: Machine, holder: Value, name: string, at: Span): Value {
  let result = NOTHING;
  let hasObject = false;
  for (const atom of holder.atoms) {
    if (isReference(atom)) {
      hasObject = true;
      result = join(result, readOfReference(machine, atom, holder, name, at));
    } else if (typeof atom === 'string')
      result = join(result, name === 'length' ? valueOf(atom.length) : UNKNOWN);
  }
  if (holder.isOpen || result === NOTHING) result = open(result === NOTHING ? UNKNOWN : result);
  const schema = machine.task.entry?.schema;
  if (schema && listTypes(holder).some((type) => findOperation(machine, `${type}.${name}`) === 'validated'))
    return validate(machine, schema, result, at);
  if (holder.taints.length === 0) return result;
  if (!hasObject) result = withTaints(result, deriveTaints(holder.taints, name));
  return applyMemberModel(machine, holder, name, result);
}

export function checkAssignment(
  machine: Machine,
  holder: Value,
  method: string,
  values: Value[],
  at: Span,
): void {
  const { models } = machine.frame.unit;
  if (method !== '[]=' && values[0]?.taints.length === 0 && !machine.options.listsSinks) return;
  const types = holder.atoms.flatMap((atom) => (isObject(atom) && atom.type ? [atom.type] : []));
  for (const type of types.length > 0 ? types : [undefined]) {
    const call: LibraryCall = {
      name: type && `${type}.${method}`,
      method,
      receiver: holder,
      given: { values },
      at,
    };
    const rules = call.name && (models.rules.get(call.name) ?? models.rules.get(`${type}.*=`));
    const found = rules || models.rules.get(`*.${method}`);
    if (found) checkCall(machine, rules ? call : { ...call, name: undefined }, found);
  }
}

export function writeMember(machine: Machine, holder: Value, name: string, value: Value, at: Span): void {
  checkAssignment(machine, holder, `${name}=`, [value], at);
  keepInput(machine, holder, name, at);
  const references = holder.atoms.filter(isReference);
  for (const atom of references) {
    if (atom.kind === 'module') writeModuleMember(machine, atom.path, name, value);
    const owner = atom.kind === 'class' ? atom : atom.kind === 'object' ? atom.class : undefined;
    const field = owner && findField(machine, owner, name);
    const lineage = owner ? listLineage(machine, owner) : [];
    const methods = lineage.flatMap(
      (one) => one.methods.get(name) ?? one.statics.fields?.get(name)?.value?.atoms ?? [],
    );
    const setter = methods.find(
      (method): method is Closure =>
        isReference(method) && method.kind === 'closure' && method.ir.role === 'setter',
    );
    const isStatic = atom.kind === 'class' || (field?.field.isStatic && languageIn(machine) === 'java');
    if (setter) machine.call(valueOf(withSelf(setter, holder)), { values: [value] }, at);
    else if (owner && isStatic) {
      initializeClass(machine, field?.owner ?? owner);
      writeField(machine, (field?.owner ?? owner).statics, name, value);
    } else if (atom.kind === 'object')
      writeField(machine, atom, name, sanitizeStored(machine, atom, name, value), references.length > 1);
  }
}
