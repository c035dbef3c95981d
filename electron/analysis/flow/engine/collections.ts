// The operations on lists and maps that models can give to a library's methods.
import type { Span } from '../../ir/nodes.ts';
import type { Operation } from '../models/schema.ts';
import type { LibraryCall, Operate } from './conditions.ts';
import { findTruth } from './constants.ts';
import { readElement, readIndex } from './elements.ts';
import { assume, combineVerdicts } from './guards.ts';
import {
  addToRest,
  appendItem,
  copyEntries,
  createList,
  createObject,
  findLength,
  forgetOrder,
  keepInput,
  listFields,
  listItems,
  listOf,
  readAny,
  readKeys,
  replaceItems,
  writeField,
  writeKey,
} from './heap.ts';
import type { Machine } from './machine.ts';
import { joinLists } from './operators.ts';
import {
  findConstant,
  isObject,
  isReference,
  join,
  joinAll,
  NOTHING,
  open,
  settle,
  UNKNOWN,
  valueOf,
  type HeapObject,
  type Value,
} from './values.ts';

/** A check against a longer list than this is not understood. */
export const MAX_VERDICTS = 16;

const objectsOf = (value: Value | undefined): HeapObject[] => value?.atoms.filter(isObject) ?? [];

function splice(
  machine: Machine,
  target: Value,
  at: number | undefined,
  removed: number,
  added: Value[],
): Value {
  const items = listItems(machine, target);
  const [list] = objectsOf(target);
  if (items && list && at !== undefined) {
    const [taken] = items.splice(at, removed, ...added);
    replaceItems(machine, list, items);
    return taken ?? UNKNOWN;
  }
  const any = readAny(machine, target);
  for (const object of objectsOf(target)) {
    forgetOrder(machine, object);
    for (const value of added) addToRest(machine, object, value);
  }
  return any;
}

function toPosition(value: Value | undefined): number | undefined {
  const constant = findConstant(value);
  return typeof constant === 'number' ? constant : undefined;
}

function append(machine: Machine, target: Value, values: Value[]): Value {
  const objects = objectsOf(target);
  for (const object of objects)
    for (const value of values) appendItem(machine, object, value, objects.length > 1);
  return target;
}

/** Several keys, such as a section and an option, make one. */
function combineKeys(keys: Value[]): Value {
  if (keys.length === 1) return keys[0] ?? UNKNOWN;
  const constants = keys.map(findConstant);
  return constants.includes(undefined) ? open(joinAll(keys)) : valueOf(constants.join('\n'));
}

function take(machine: Machine, [target = UNKNOWN, key, fallback]: Value[], at: Span): Value {
  const [object] = objectsOf(target);
  if (!key || (object?.form === 'list' && typeof findConstant(key) !== 'string'))
    return splice(machine, target, key ? toPosition(key) : -1, 1, []);
  if (object?.form === 'list') return splice(machine, target, undefined, 1, []);
  const value = join(readIndex(machine, target, key, at), fallback ?? NOTHING);
  const name = findConstant(key);
  if (object && target.atoms.length === 1 && name !== undefined)
    writeKey(machine, target, valueOf(String(name)), UNKNOWN);
  return value;
}

function createMap(machine: Machine, sources: Value[], { given }: LibraryCall): Value {
  const map = createObject(machine, 'map');
  mergeInto(machine, map, sources, given.named);
  return valueOf(map);
}

function mergeInto(machine: Machine, map: HeapObject, sources: Value[], named?: Map<string, Value>): void {
  for (const source of sources) {
    if (objectsOf(source)[0]?.form !== 'list') copyEntries(machine, map, source);
    else {
      for (const pair of listItems(machine, source) ?? [readAny(machine, source)]) {
        const [key = readAny(machine, pair), value = key] = listItems(machine, pair) ?? [];
        writeKey(machine, valueOf(map), key, value);
      }
    }
  }
  for (const [name, value] of named ?? []) writeField(machine, map, name, value);
}

function listEntries(machine: Machine, map: Value): Value {
  const pairOf = (key: Value, value: Value): Value =>
    valueOf(Object.assign(createList(machine, [key, value]), { type: '$entry' }));
  const [object] = objectsOf(map);
  const isKnown =
    object?.form === 'map' && map.atoms.length === 1 && !object.rest && object.era === machine.store.era;
  if (isKnown)
    return valueOf(
      createList(
        machine,
        listFields(object).map(([key, value]) => pairOf(valueOf(key), value)),
      ),
    );
  return listOf(machine, pairOf(readKeys(map), readAny(machine, map)));
}

/** Calls the function for the elements, one by one where they are known. */
function visit(
  machine: Machine,
  [target = UNKNOWN, callback = UNKNOWN]: Value[],
  at: Span,
  collect: (element: Value, result: Value) => Value,
): Value {
  const isMap = objectsOf(target)[0]?.form === 'map';
  const items = listItems(machine, target);
  const isShort = items && items.length > 0 && items.length <= 4;
  const results = (isShort ? items : [readAny(machine, target)]).map((element) => {
    const pair =
      machine.frame.unit.ir.language === 'java' ? [readKeys(target), element] : [element, readKeys(target)];
    const values = isMap
      ? pair
      : machine.frame.unit.ir.language === 'javascript'
        ? [element, UNKNOWN]
        : [element];
    return machine.store.fork([() => collect(element, machine.call(callback, { values }, at)), () => {}]);
  });
  return isShort && !results.includes(NOTHING)
    ? valueOf(createList(machine, results))
    : listOf(machine, open(joinAll(results)));
}

function selectElement(machine: Machine, operands: Value[], at: Span): Value {
  const kept = visit(machine, operands, at, (element, result) => {
    assume(machine, result, true);
    return findTruth(result) === false ? NOTHING : settle(element);
  });
  return readAny(machine, kept);
}

/** `every` or `some`. Without a callback, as in Python, the elements are the verdicts. */
const quantify =
  (decisive: boolean): Operate =>
  (machine, [target = UNKNOWN, callback], { at }) => {
    const items = listItems(machine, target);
    if (!callback) {
      const verdicts = items ?? objectsOf(target).flatMap(({ rest }) => rest?.value ?? []);
      return combineVerdicts(
        verdicts.filter(({ implies }) => implies),
        decisive,
      );
    }
    const elements = items && items.length <= MAX_VERDICTS ? items : [readAny(machine, target)];
    const verdicts = elements.map((element) =>
      machine.store.fork([() => machine.call(callback, { values: [element] }, at), () => {}]),
    );
    return combineVerdicts(verdicts, decisive);
  };

const withCallback =
  (operate: Operate): Operate =>
  (machine, operands, call) =>
    operands[1]?.atoms.some(
      (atom) =>
        isReference(atom) &&
        (atom.kind !== 'object' ||
          (atom.form === 'opaque' && !atom.isResult && operands[1]?.taints.length === 0)),
    )
      ? operate(machine, operands, call)
      : undefined;

export const COLLECTION_OPERATIONS: Partial<Record<Operation, Operate>> = {
  list: (machine, [from]) => {
    if (from && toPosition(from) === undefined && objectsOf(from)[0]?.form === 'map')
      return listOf(machine, readElement(machine, from));
    return joinLists(machine, from && toPosition(from) === undefined ? [from] : []);
  },
  'list-of': (machine, items, { given }) => {
    const isArray = items.length === 1 && objectsOf(items[0])[0]?.form === 'list';
    return isArray ? items[0] : valueOf(createList(machine, items, given.spread));
  },
  map: createMap,
  'map-with-default': (machine, [factory]) =>
    valueOf(Object.assign(createObject(machine, 'map'), { factory })),
  'map-of': (machine, operands) => {
    const map = valueOf(createObject(machine, 'map'));
    for (let index = 0; index < operands.length; index += 2)
      writeKey(machine, map, operands[index] ?? UNKNOWN, operands[index + 1] ?? UNKNOWN);
    return map;
  },
  append: (machine, [target = UNKNOWN, ...values], { given }) => {
    if (given.spread) splice(machine, target, undefined, 0, [given.spread]);
    return append(machine, target, values);
  },
  prepend: (machine, [target = UNKNOWN, ...values]) => (splice(machine, target, 0, 0, values), target),
  insert: (machine, [target = UNKNOWN, position, ...values]) => (
    splice(machine, target, toPosition(position), 0, values),
    target
  ),
  extend: (machine, [target = UNKNOWN, more = UNKNOWN]) => {
    const items = listItems(machine, more);
    for (const object of items ? [] : objectsOf(target))
      appendItem(machine, object, readAny(machine, more), true);
    return append(machine, target, items ?? []);
  },
  concatenate: (machine, [first = UNKNOWN, ...rest], { given, method }) => {
    if (method !== undefined && objectsOf(first)[0]?.form !== 'list') return undefined;
    const isSpread = (value: Value): boolean => method !== undefined && objectsOf(value)[0]?.form === 'list';
    const parts = rest.map((value) => (isSpread(value) ? value : valueOf(createList(machine, [value]))));
    return joinLists(machine, [first, ...parts, ...(given.spread ? [listOf(machine, given.spread)] : [])]);
  },
  merge: (machine, [target = UNKNOWN, ...sources], { given }) => {
    const fields = sources.flatMap((source) => objectsOf(source).flatMap(listFields));
    for (const [name] of [...fields, ...(given.named ?? [])]) keepInput(machine, target, name);
    for (const object of objectsOf(target)) mergeInto(machine, object, sources, given.named);
    return target;
  },
  clear: (machine, [target]) => {
    const [object, other] = objectsOf(target);
    if (!object || other) return UNKNOWN;
    for (const [key] of listFields(object)) writeField(machine, object, key, NOTHING);
    for (const cell of [object.rest, object.keys]) if (cell) machine.store.write(cell, NOTHING);
    if (object.length) machine.store.write(object.length, valueOf(0));
    return UNKNOWN;
  },
  get: (machine, [target = UNKNOWN, key, fallback], { at, given }) => {
    const value = key ? readIndex(machine, target, key, at) : readAny(machine, target);
    const otherwise = fallback ?? given.named?.get('default');
    return otherwise && value.isOpen ? join(value, otherwise) : value;
  },
  'get-nested': (machine, [target = UNKNOWN, ...keys], { at, given }) =>
    join(readIndex(machine, target, combineKeys(keys), at), given.named?.get('fallback') ?? NOTHING),
  put: (machine, [target = UNKNOWN, ...rest]) => {
    writeKey(machine, target, combineKeys(rest.slice(0, -1)), rest.at(-1) ?? UNKNOWN);
    return machine.frame.unit.ir.language === 'javascript' ? target : UNKNOWN;
  },
  'put-if-absent': (machine, [target = UNKNOWN, key = UNKNOWN, value = UNKNOWN], { at }) => {
    const either = join(readIndex(machine, target, key, at), value);
    writeKey(machine, target, key, either);
    return either;
  },
  pop: (machine, operands, { at }) => take(machine, operands, at),
  shift: (machine, [target = UNKNOWN]) => splice(machine, target, 0, 1, []),
  shuffle: (machine, [target = UNKNOWN, ...added]) => (splice(machine, target, undefined, 0, added), target),
  element: (machine, [target = UNKNOWN, ...others]) => joinAll([readAny(machine, target), ...others]),
  keys: (machine, [target = UNKNOWN]) => listOf(machine, readKeys(target)),
  values: (machine, [target = UNKNOWN]) => listOf(machine, readAny(machine, target)),
  entries: (machine, [target = UNKNOWN]) => listEntries(machine, target),
  first: (machine, [target = UNKNOWN], { at }) => readIndex(machine, target, valueOf(0), at),
  second: (machine, [target = UNKNOWN], { at }) => readIndex(machine, target, valueOf(1), at),
  enumerate: (machine, [target = UNKNOWN]) =>
    listOf(machine, valueOf(createList(machine, [UNKNOWN, readElement(machine, target)]))),
  zip: (machine, lists) =>
    listOf(
      machine,
      valueOf(
        createList(
          machine,
          lists.map((list) => readElement(machine, list)),
        ),
      ),
    ),
  length: (machine, [target = UNKNOWN]) => {
    const text = findConstant(target);
    const [list] = objectsOf(target);
    const length =
      typeof text === 'string'
        ? text.length
        : list && target.atoms.length === 1
          ? findLength(machine, list)
          : undefined;
    return length === undefined ? UNKNOWN : valueOf(length);
  },
  transform: withCallback((machine, operands, { at }) => visit(machine, operands, at, (_, result) => result)),
  reduce: withCallback((machine, [target = UNKNOWN, callback = UNKNOWN, initial], { at }) => {
    const element = readAny(machine, target);
    const others = machine.frame.unit.ir.language === 'javascript' ? [UNKNOWN, target] : [];
    const step = (total: Value): Value =>
      open(
        machine.store.fork([
          () => machine.call(callback, { values: [total, element, ...others] }, at),
          () => total,
        ]),
      );
    return step(step(initial ?? element));
  }),
  select: withCallback((machine, operands, { at }) => listOf(machine, selectElement(machine, operands, at))),
  every: quantify(false),
  some: quantify(true),
  find: withCallback((machine, operands, { at }) => selectElement(machine, operands, at)),
};
