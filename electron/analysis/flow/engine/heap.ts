// Objects, lists and maps, with a cell for each constant key.
import type { Span } from '../../ir/nodes.ts';
import type { Machine } from './machine.ts';
import { deriveTaints, NO_TAINTS, uniteTaints, type Taint } from './taint.ts';
import {
  findConstant,
  isObject,
  join,
  joinAll,
  listConstants,
  NOTHING,
  open,
  settle,
  UNKNOWN,
  unknownWith,
  valueOf,
  withTaints,
  type Atom,
  type Cell,
  type HeapObject,
  type Owner,
  type Value,
} from './values.ts';

/** Longer literals keep no positions or keys. */
const MAX_FIELDS = 64;
const MAX_OBJECTS_SEARCHED = 48;
const FLAG = '\0';

export function createObject(machine: Machine, form: HeapObject['form'], type?: string): HeapObject {
  return {
    kind: 'object',
    form,
    born: machine.store.tick(),
    era: machine.store.era,
    type: type ?? (form === 'list' || form === 'map' ? `$${form}` : undefined),
    spelling: undefined,
    class: undefined,
    fields: undefined,
    rest: undefined,
    keys: undefined,
    length: undefined,
    members: undefined,
    maker: undefined,
    isResult: false,
    reachedBy: undefined,
    regex: undefined,
  };
}

export function createCell(owner: Owner, value?: Value): Cell {
  return { value, era: owner.era, owner };
}

export function createList(machine: Machine, items: readonly Value[], rest?: Value): HeapObject {
  const list = createObject(machine, 'list');
  const isCounted = !rest && items.length <= MAX_FIELDS;
  list.length = createCell(list, isCounted ? valueOf(items.length) : UNKNOWN);
  const placed = items.length <= MAX_FIELDS ? items : [];
  if (placed.length > 0)
    list.fields = new Map(placed.map((item, index) => [String(index), createCell(list, settle(item))]));
  if (!isCounted)
    list.rest = createCell(list, settle(join(rest ?? NOTHING, placed === items ? NOTHING : joinAll(items))));
  return list;
}

/** A list of unknown length. */
export function listOf(machine: Machine, element: Value): Value {
  return valueOf(createList(machine, [], element));
}

function readCell(machine: Machine, cell: Cell | undefined): Value | undefined {
  if (!cell?.value || cell.era === machine.store.era) return cell?.value;
  machine.noteSharedRead(cell.owner);
  return open(cell.value);
}

export function readField(machine: Machine, object: HeapObject, key: string): Value | undefined {
  if (object.era !== machine.store.era) machine.noteSharedRead(object);
  return readCell(machine, object.fields?.get(key));
}

export function noteWrite(machine: Machine, owner: Owner, value: Value): void {
  if (owner.era !== machine.store.era && findTaints(value).length > 0) machine.task.hasTaintedGlobals = true;
}

/** A write is `weak` when it may have gone to another object or key instead. */
export function writeField(
  machine: Machine,
  object: HeapObject,
  key: string,
  value: Value,
  isWeak = false,
): void {
  let cell = object.fields?.get(key);
  if (!cell) {
    if (object.form === 'map' && (object.fields?.size ?? 0) >= MAX_FIELDS)
      return addToRest(machine, object, value);
    cell = createCell(object, object.rest?.value);
    (object.fields ??= new Map()).set(key, cell);
  }
  noteWrite(machine, object, value);
  if (object.form === 'opaque' && machine.frame.unit.models.requestState.has(object.type ?? ''))
    (machine.task.requestObjects ??= new Set()).add(object);
  machine.store.write(cell, isWeak ? join(cell.value ?? UNKNOWN, settle(value)) : settle(value));
}

/**
 * A field of untrusted data has no cell until it is written. Call this first, to give it one that holds the input,
 * which a path that skips the write then still finds: `if (!body.format) body.format = 'png'` cleans nothing.
 * With `at`, the field is a member, of which models and declared types may know more.
 */
export function keepInput(machine: Machine, holder: Value, name: string, at?: Span): void {
  for (const object of holder.atoms) {
    if (!isObject(object) || object.form === 'list') continue;
    if (object.era !== machine.store.era || object.fields?.has(name)) continue;
    const rest = object.rest?.value ?? NOTHING;
    const taints = uniteTaints(holder.taints, rest.taints);
    const isSource = (): boolean =>
      Boolean(machine.frame.unit.models.rules.get(`${object.type}.${name}`)?.sources.length);
    if (taints.length === 0 && !(at && object.form === 'opaque' && isSource())) continue;
    // A cell would hide a property's getter.
    if (object.class?.methods.get(name)?.some(({ ir }) => ir.role === 'getter')) continue;
    const input = at
      ? machine.readMember(valueOf(object, holder.taints), name, at)
      : withTaints(open(rest), deriveTaints(taints, name));
    if (input.taints.length > 0) (object.fields ??= new Map()).set(name, createCell(object, input));
  }
}

export function addToRest(machine: Machine, object: HeapObject, value: Value): void {
  noteWrite(machine, object, value);
  machine.store.add((object.rest ??= createCell(object)), settle(value));
}

export function setFlag(machine: Machine, object: HeapObject, flag: string): void {
  writeField(machine, object, FLAG + flag, valueOf(true));
}

export function hasFlag(object: HeapObject | undefined, flag: string): boolean {
  return (
    object !== undefined &&
    (object.fields?.get(FLAG + flag)?.value !== undefined || hasFlag(object.maker, flag))
  );
}

export function listFields(object: HeapObject): [string, Value][] {
  const fields: [string, Value][] = [];
  for (const [key, cell] of object.fields ?? []) {
    if (cell.value && cell.value !== NOTHING && !key.startsWith(FLAG)) fields.push([key, cell.value]);
  }
  return fields;
}

export function findLength(machine: Machine, object: HeapObject): number | undefined {
  const length = findConstant(readCell(machine, object.length));
  return typeof length === 'number' ? length : undefined;
}

/** The items of a value that is surely one list of known length. */
export function listItems(machine: Machine, value: Value): Value[] | undefined {
  const [list] = value.atoms;
  if (value.atoms.length !== 1 || value.taints.length > 0 || !isObject(list)) return undefined;
  const length = findLength(machine, list);
  if (length === undefined) return undefined;
  return Array.from({ length }, (_, index) => readField(machine, list, String(index)) ?? UNKNOWN);
}

export function replaceItems(machine: Machine, list: HeapObject, items: readonly Value[]): void {
  const length = Math.max(findLength(machine, list) ?? 0, items.length);
  for (let index = 0; index < length; index++)
    writeField(machine, list, String(index), items[index] ?? NOTHING);
  machine.store.write((list.length ??= createCell(list)), valueOf(items.length));
}

/** After this, any item may be at any position. */
export function forgetOrder(machine: Machine, object: HeapObject): void {
  if (!object.length) return;
  const fields = listFields(object);
  for (const [key, value] of fields) {
    addToRest(machine, object, value);
    writeField(machine, object, key, NOTHING);
  }
  machine.store.write(object.length, UNKNOWN);
}

export function appendItem(machine: Machine, object: HeapObject, value: Value, isWeak = false): void {
  const length = isWeak ? undefined : findLength(machine, object);
  if (length !== undefined && length < MAX_FIELDS) writeField(machine, object, String(length), value);
  else addToRest(machine, object, value);
  if (object.length)
    machine.store.write(
      object.length,
      length === undefined || length >= MAX_FIELDS ? UNKNOWN : valueOf(length + 1),
    );
}

function joinContents(machine: Machine, object: HeapObject): Value {
  if (object.era !== machine.store.era) machine.noteSharedRead(object);
  let all = object.rest?.value ?? NOTHING;
  for (const [, value] of listFields(object)) all = join(all, value);
  return all;
}

/** Anything that the value holds. */
export function readAny(machine: Machine, value: Value): Value {
  let all = unknownWith(deriveTaints(value.taints));
  for (const { datum } of all.taints) datum.isElement = true;
  for (const atom of value.atoms) if (isObject(atom)) all = join(all, joinContents(machine, atom));
  return all;
}

export function readKeys(value: Value): Value {
  let all = unknownWith(deriveTaints(findOwnTaints(value)));
  for (const atom of value.atoms) if (isObject(atom)) all = join(all, atom.keys?.value ?? NOTHING);
  return all;
}

/** What is under one key of one object; undefined if nothing is known to be. */
export function readKey(machine: Machine, object: HeapObject, key: string | number): Value | undefined {
  const rest = readCell(machine, object.rest);
  if (object.form !== 'list' || typeof key !== 'number') {
    const field = readField(machine, object, String(key));
    return field && field !== NOTHING ? field : rest && open(rest);
  }
  const length = findLength(machine, object);
  if (length !== undefined) return readField(machine, object, String(key < 0 ? length + key : key));
  if (key < 0) return open(joinContents(machine, object));
  return open(join(readField(machine, object, String(key)) ?? NOTHING, rest ?? NOTHING));
}

export function writeKey(machine: Machine, holder: Value, key: Value, value: Value): void {
  const objects = holder.atoms.filter(isObject);
  const keys = listConstants(key);
  for (const one of keys ?? []) keepInput(machine, holder, String(one));
  for (const object of objects) {
    const isWeak = objects.length > 1 || keys?.length !== 1;
    const length = object.form === 'list' ? (findLength(machine, object) ?? 0) : Infinity;
    if (keys?.every((one) => typeof one !== 'number' || (one >= 0 && one < length))) {
      for (const one of keys) writeField(machine, object, String(one), value, isWeak);
    } else if (keys && object.form === 'list' && Number(keys[0]) >= 0) {
      for (const one of keys) writeField(machine, object, String(one), value, isWeak);
      if (object.length) machine.store.write(object.length, UNKNOWN);
    } else {
      for (const [name] of listFields(object)) writeField(machine, object, name, value, true);
      addToRest(machine, object, value);
      if (key.taints.length > 0) machine.store.add((object.keys ??= createCell(object)), settle(key));
    }
  }
}

/** Copies the entries of `from`, as a spread or an update does. */
export function copyEntries(machine: Machine, into: HeapObject, from: Value): void {
  const sources = from.atoms.filter(isObject);
  for (const source of sources) {
    if (source.rest?.value)
      writeKey(machine, valueOf(into), source.keys?.value ?? UNKNOWN, source.rest.value);
    const isSure = sources.length === 1 && source.era === machine.store.era;
    for (const [key, value] of listFields(source)) writeField(machine, into, key, value, !isSure);
  }
  const isPartlyUnknown = from.isOpen || sources.some((source) => source.form === 'opaque');
  if (isPartlyUnknown || from.taints.length > 0) {
    const unknown = unknownWith(deriveTaints(from.taints));
    writeKey(machine, valueOf(into), unknown, unknown);
  }
}

/** The taints of the value as a text: its own, and what was written into it if it is a buffer or builder. */
export function findOwnTaints(value: Value): readonly Taint[] {
  let { taints } = value;
  for (const atom of value.atoms) {
    if (isObject(atom) && atom.form === 'opaque' && atom.rest?.value)
      taints = uniteTaints(taints, atom.rest.value.taints);
  }
  return taints;
}

const hasContents = (atom: Atom): atom is HeapObject =>
  isObject(atom) && (atom.fields ?? atom.rest ?? atom.keys) !== undefined;

/** Visits the value and what it holds, to a bounded depth, until `visit` returns true. */
export function searchValue(value: Value, visit: (inner: Value) => boolean | void): boolean {
  if (visit(value) === true) return true;
  if (!value.atoms.some(hasContents)) return false;
  let queue: HeapObject[] | undefined;
  const enqueue = (inner: Value): void => {
    for (const atom of inner.atoms) {
      if (!hasContents(atom)) continue;
      if ((queue ??= []).length < MAX_OBJECTS_SEARCHED && !queue.includes(atom)) queue.push(atom);
    }
  };
  const look = (cell: Cell | undefined): boolean => {
    if (!cell?.value) return false;
    enqueue(cell.value);
    return visit(cell.value) === true;
  };
  enqueue(value);
  for (const object of queue ?? []) {
    if (look(object.rest) || look(object.keys)) return true;
    for (const cell of object.fields?.values() ?? []) if (look(cell)) return true;
  }
  return false;
}

/** The taints of the value and of all that it holds. */
export function findTaints(value: Value): readonly Taint[] {
  if (!value.atoms.some(hasContents)) return value.taints;
  let taints = NO_TAINTS;
  searchValue(value, (inner) => void (taints = uniteTaints(taints, inner.taints)));
  return taints;
}

/** Code that is not followed may have changed the object, so its constants decide no more branches. */
export function forgetConstants(machine: Machine, value: Value): void {
  for (const atom of value.atoms) {
    if (!isObject(atom) || atom.era !== machine.store.era) continue;
    if (atom.length?.value && !atom.length.value.isOpen) machine.store.write(atom.length, UNKNOWN);
    for (const cell of atom.fields?.values() ?? []) {
      if (cell.value && listConstants(cell.value)) machine.store.write(cell, open(cell.value));
    }
  }
}
