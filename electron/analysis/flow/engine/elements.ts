// Reading and writing by index or key, and iterating.
import type { Span } from '../../ir/nodes.ts';
import { BIT, HARMLESS } from '../models/kinds.ts';
import { isClass, listLineage } from './classes.ts';
import { createOpaque, readExternal } from './externals.ts';
import { checksOn } from './guards.ts';
import {
  addToRest,
  findOwnTaints,
  findTaints,
  listFields,
  readAny,
  readKey,
  writeField,
  writeKey,
} from './heap.ts';
import { callIfDefined, readPosition } from './implicit.ts';
import { languageIn, type Machine } from './machine.ts';
import { checkAssignment, readMember } from './members.ts';
import { reportTaints } from './sinks.ts';
import { deriveTaints, findSafety, NO_TAINTS } from './taint.ts';
import {
  isCallable,
  isObject,
  join,
  joinAll,
  listConstants,
  NOTHING,
  UNKNOWN,
  unknownWith,
  valueOf,
  withImplication,
  withTaints,
  type Atom,
  type HeapObject,
  type Value,
} from './values.ts';

function checkPollution(machine: Machine, holder: Value, key: Value, at: Span): void {
  for (const atom of holder.atoms) {
    if (isObject(atom) && atom.reachedBy && key.taints.length > 0) {
      reportTaints(
        machine,
        'prototype',
        atom.reachedBy,
        'a property of an object that the input chose',
        at,
        0.85,
      );
    }
  }
}

function readKeyOfAtom(machine: Machine, atom: Atom, key: string | number, at: Span): Value {
  if (typeof atom === 'string') {
    const character = typeof key === 'number' && languageIn(machine) !== 'go' ? atom.at(key) : undefined;
    return character === undefined ? UNKNOWN : valueOf(character);
  }
  if (!isObject(atom)) return NOTHING;
  if (atom.factory && !atom.fields?.has(String(key)))
    writeField(
      machine,
      atom,
      String(key),
      join(machine.call(atom.factory, { values: [] }, at), atom.rest?.value ?? NOTHING),
    );
  const found =
    readKey(machine, atom, key) ??
    (typeof key === 'number' ? readPosition(machine, atom, key) : machine.readRequestState(atom, key));
  if (!found) return atom.form === 'opaque' ? readExternal(machine, atom, '[]', at, NO_TAINTS) : UNKNOWN;
  return atom.fields?.has(String(key)) ? found : withTaints(found, deriveTaints(found.taints, String(key)));
}

function readConstantKey(machine: Machine, holder: Value, key: string | number, at: Span): Value {
  if (typeof key === 'string' && languageIn(machine) === 'javascript')
    return readMember(machine, holder, key, at);
  const held = joinAll(holder.atoms.map((atom) => readKeyOfAtom(machine, atom, key, at)));
  const [only] = holder.atoms;
  // What was stored under the key replaces what the input had there.
  if (holder.atoms.length === 1 && isObject(only) && only.fields?.has(String(key)) && !held.isOpen)
    return held;
  const isKnown = !holder.isOpen && holder.taints.length === 0 && held !== NOTHING;
  return isKnown ? held : join(unknownWith(deriveTaints(holder.taints, String(key))), held);
}

/** The methods that a name which is only partly known may choose, as in `getattr(self, 'do_' + action)`. */
export function readAnyMethod(machine: Machine, holder: Value, key: Value, at: Span): Value {
  const { head = '', tail = '' } = key.text ?? {};
  const owners = holder.atoms.flatMap((atom) =>
    isClass(atom) ? atom : (isObject(atom) && atom.class) || [],
  );
  const names = owners
    .flatMap((owner) => listLineage(machine, owner))
    .flatMap(({ methods, statics }) => [
      ...methods.keys(),
      ...listFields(statics).flatMap(([name, value]) => (value.atoms.some(isCallable) ? [name] : [])),
    ])
    .filter((name) => name.startsWith(head) && name.endsWith(tail) && !/^(__|<|#)/.test(name));
  return joinAll([...new Set(names)].map((name) => readMember(machine, holder, name, at)));
}

export function readIndex(machine: Machine, holder: Value, key: Value, at: Span): Value {
  const [first] = holder.atoms;
  const own = callIfDefined(machine, holder, ['__getitem__'], at, [key]);
  if (own) return own;
  const keys = listConstants(key);
  if (keys)
    return joinAll(
      keys.map((one) => readConstantKey(machine, holder, typeof one === 'number' ? one : String(one), at)),
    );
  if (isObject(first) && first.factory && !first.rest?.value)
    addToRest(machine, first, machine.call(first.factory, { values: [] }, at));
  let result = readAny(machine, holder);
  if (isObject(first) && first.form === 'opaque')
    result = join(result, readExternal(machine, first, '[]', at, NO_TAINTS));
  if (key.taints.length === 0) return result;
  if (languageIn(machine) === 'javascript') result = join(result, readAnyMethod(machine, holder, key, at));
  if (findTaints(holder).length === 0)
    result = withImplication(result, { whenTrue: checksOn(key.taints, HARMLESS) });
  return noteKey(machine, holder, key, result);
}

/** In JavaScript, a key of the input's choosing may lead to a prototype. */
function noteKey(machine: Machine, holder: Value, key: Value, result: Value): Value {
  const [first] = holder.atoms;
  const unchecked = key.taints.filter((taint) => !(findSafety(taint) & BIT.prototype));
  if (languageIn(machine) !== 'javascript' || unchecked.length === 0 || holder.taints.length > 0)
    return result;
  if (isObject(first) && first.maker?.type === 'Object') return result;
  const reached = createOpaque(machine);
  for (const atom of reached.atoms) if (isObject(atom)) atom.reachedBy = unchecked;
  return withImplication(join(result, reached), result.implies);
}

export function writeIndex(machine: Machine, holder: Value, key: Value, value: Value, at: Span): void {
  if (callIfDefined(machine, holder, ['__setitem__'], at, [key, value])) return;
  checkAssignment(machine, holder, '[]=', [key, value], at);
  checkPollution(machine, holder, key, at);
  writeKey(machine, holder, key, value);
}

function readItem(machine: Machine, iterable: Value): Value {
  const item = readAny(machine, iterable);
  if (languageIn(machine) !== 'python') return item;
  // Python iterates over the keys of a dictionary, and to check those says nothing of its values.
  for (const { datum, safe } of item.taints)
    if (!(safe & BIT.text) || datum.parent?.isRequestPart) datum.isElement = false;
  return item;
}

/** One element of what is iterated over. */
export function readElement(machine: Machine, iterable: Value): Value {
  const maps =
    languageIn(machine) === 'python'
      ? iterable.atoms.filter((atom) => isObject(atom) && atom.form === 'map')
      : [];
  if (maps.length === 0 || maps.length < iterable.atoms.length) return readItem(machine, iterable);
  return joinAll([
    unknownWith(deriveTaints(findOwnTaints(iterable))),
    ...maps.map((map) => (map as HeapObject).keys?.value ?? NOTHING),
  ]);
}
