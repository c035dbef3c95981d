// What languages do with objects without its being written: turning them into text, iterating, copying.
import type { Span } from '../../ir/nodes.ts';
import { findMethods, findStatic, listDeclaredFields } from './classes.ts';
import { createCell, createObject, listFields, readField } from './heap.ts';
import { languageIn, type Machine } from './machine.ts';
import { isObject, joinAll, valueOf, type HeapObject, type Value } from './values.ts';

const MAX_COPY_DEPTH = 3;

/** Calls the first of these methods that the value's class defines. Undefined if it has none. */
export function callIfDefined(
  machine: Machine,
  value: Value,
  names: string[],
  at: Span,
  values: Value[] = [],
): Value | undefined {
  const [object] = value.atoms;
  const owner = isObject(object) ? object.class : undefined;
  const name =
    owner &&
    names.find((one) => findMethods(machine, owner, one).length > 0 || findStatic(machine, owner, one));
  return name ? machine.callMember(value, name, { values }, at) : undefined;
}

const TEXT_METHODS = ['__str__', 'toString', 'String'];

export function stringify(machine: Machine, value: Value, at: Span): Value {
  return callIfDefined(machine, value, TEXT_METHODS, at) ?? value;
}

/** A named tuple's item is its field at that position. */
export function readPosition(machine: Machine, object: HeapObject, position: number): Value | undefined {
  const name = object.class && listDeclaredFields(object.class.ir).at(position)?.name;
  return name === undefined ? undefined : readField(machine, object, name);
}

function copyObject(machine: Machine, object: HeapObject, depth: number): HeapObject {
  const copy = Object.assign(createObject(machine, object.form, object.type), {
    class: object.class,
    isResult: object.isResult,
  });
  const inner = (value: Value): Value => (depth > 0 ? copyValue(machine, value, depth - 1) : value);
  copy.fields = new Map(
    listFields(object).map(([key, value]) => [
      key,
      createCell(copy, inner(readField(machine, object, key) ?? value)),
    ]),
  );
  for (const part of ['rest', 'keys', 'length'] as const)
    copy[part] = object[part] && createCell(copy, object[part].value);
  return copy;
}

export function copyValue(machine: Machine, value: Value, depth = MAX_COPY_DEPTH): Value {
  const isCopied = (atom: Value['atoms'][number]): atom is HeapObject =>
    isObject(atom) && atom.form !== 'opaque';
  if (!value.atoms.some(isCopied)) return value;
  const { atoms } = joinAll(
    value.atoms.map((atom) => valueOf(isCopied(atom) ? copyObject(machine, atom, depth) : atom)),
  );
  return { ...value, atoms };
}

/** Go copies a struct when it is assigned or passed. One whose address has been taken may be a pointer instead. */
export function copyIfStruct(machine: Machine, value: Value): Value {
  const [object] = value.atoms;
  const isStruct = isObject(object) && object.class !== undefined && !object.isResult && !object.isPointedTo;
  return isStruct && languageIn(machine) === 'go' ? copyValue(machine, value, 0) : value;
}

export function notePointer(value: Value): Value {
  for (const atom of value.atoms) if (isObject(atom) && atom.class) atom.isPointedTo = true;
  return value;
}
