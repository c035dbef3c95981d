// The operations, that models can give to a library's functions.
import { BIT, HARMLESS } from '../models/kinds.ts';
import type { Operation } from '../models/schema.ts';
import { COLLECTION_OPERATIONS } from './collections.ts';
import type { Operate } from './conditions.ts';
import { jumpTo } from './control.ts';
import { readAnyMethod, readIndex } from './elements.ts';
import { createOpaque, nameExternal } from './externals.ts';
import {
  assume,
  combine,
  conditionOf,
  deriveFolders,
  markAsHosts,
  testEquality,
  testMembership,
  testPrefix,
  testSuffix,
} from './guards.ts';
import { addToRest, createList, createObject, findTaints, listItems, readAny, writeField } from './heap.ts';
import { copyValue, stringify } from './implicit.ts';
import { languageIn, type Machine } from './machine.ts';
import { writeMember } from './members.ts';
import { requireModule } from './names.ts';
import { sliceValue, toBound } from './operators.ts';
import { REGEX_OPERATIONS } from './regular-expressions.ts';
import { addSafety, alterTaint, deriveTaints } from './taint.ts';
import { concatenate, format } from './text.ts';
import { keepRandom } from './types.ts';
import { VALIDATION_OPERATIONS } from './validation.ts';
import {
  findLikelyText,
  isCallable,
  isObject,
  isReference,
  join,
  joinAll,
  listValues,
  NOTHING,
  open,
  textWith,
  UNKNOWN,
  unknownWith,
  valueOf,
  type HeapObject,
  type Value,
} from './values.ts';

/** A function that adds its argument to what the object holds. */
function createCollector(machine: Machine, object: HeapObject): Value {
  return valueOf({
    kind: 'native',
    call: ({ values }) => (addToRest(machine, object, values[0] ?? UNKNOWN), UNKNOWN),
  });
}

const createPromise: Operate = (machine, [executor = UNKNOWN], { at }) => {
  const results = createObject(machine, 'opaque');
  const resolve = createCollector(machine, results);
  machine.store.fork([() => machine.call(executor, { values: [resolve, UNKNOWN] }, at), () => {}]);
  return open(results.rest?.value ?? UNKNOWN);
};

/** A value and its setter. Code that read the value runs again once it is set, so it sees what is set later. */
const createState: Operate = (machine, [initial = UNKNOWN]) => {
  const later = createObject(machine, 'opaque');
  return valueOf(createList(machine, [open(join(initial, valueOf(later))), createCollector(machine, later)]));
};

function listProperties(machine: Machine): Map<string, string[]> {
  return machine.project.remember('flow properties', () => {
    const properties = new Map<string, string[]>();
    for (const file of machine.project.allFiles().filter((name) => name.endsWith('.properties'))) {
      for (const [, key = '', value = ''] of (machine.project.text(file) ?? '').matchAll(
        /^[ \t]*([\w.-]+)[ \t]*[=:][ \t]*(.*?)[ \t]*$/gm,
      )) {
        properties.set(key, [...(properties.get(key) ?? []), value]);
      }
    }
    return properties;
  });
}

const readProperty: Operate = (machine, [holder = UNKNOWN, key = UNKNOWN, fallback], { at }) => {
  const written = listProperties(machine).get(findLikelyText(key) ?? '');
  return open(
    join(
      readIndex(machine, holder, key, at),
      written ? joinAll(written.map((text) => valueOf(text))) : (fallback ?? NOTHING),
    ),
  );
};

const fill: Operate = (machine, [target = UNKNOWN, ...sources], { given }) => {
  const data = concatenate([UNKNOWN, ...sources, given.spread ?? UNKNOWN]);
  const parsed = unknownWith(data.taints.map((taint) => alterTaint(taint, { safe: taint.safe & ~BIT.text })));
  for (const object of target.atoms.filter(isObject)) {
    if (object.fields?.has('*')) writeField(machine, object, '*', parsed);
    else addToRest(machine, object, parsed);
  }
  return UNKNOWN;
};

/** Adds to a builder of text, minding what stands before. */
const write: Operate = (machine, [target = UNKNOWN, ...parts]) => {
  const objects = target.atoms.filter(isObject);
  for (const object of objects) {
    const cell = object.rest;
    const text = concatenate([cell?.value && cell.value !== NOTHING ? cell.value : valueOf(''), ...parts]);
    if (cell && objects.length === 1) machine.store.write(cell, text);
    else addToRest(machine, object, text);
  }
  return objects.length > 0 ? target : concatenate([target, ...parts]);
};

/** Go's keys are constants, or empty values of a type that is made for the purpose. */
function nameContextKey({ atoms: [atom] }: Value): string {
  if (isObject(atom)) return atom.class?.ir.name ?? '';
  return isReference(atom) ? '' : String(atom);
}

const OTHER_OPERATIONS: Partial<Record<Operation, Operate>> = {
  clean: (machine, operands, { given }) =>
    createOpaque(machine, undefined, keepRandom(joinAll([...operands, ...listValues(given)])).taints),
  same: (_, [value]) => value,
  copy: (machine, [value = UNKNOWN]) => copyValue(machine, value),
  'shallow-copy': (machine, [value = UNKNOWN]) => copyValue(machine, value, 0),
  text: (machine, [given = UNKNOWN], { at, method }) => {
    const value = method === undefined ? stringify(machine, given, at) : given;
    if (findLikelyText(value) !== undefined || (value.text && value.atoms.length === 0)) return value;
    const built = value.atoms.find(isObject)?.rest?.value;
    const taints = addSafety(findTaints(value), BIT.text);
    return textWith(taints, built?.text);
  },
  derive: (machine, operands) =>
    createOpaque(machine, undefined, deriveTaints(findTaints(joinAll(operands)))),
  decode: (machine, [value = UNKNOWN]) => {
    const taints = findTaints(value).map((taint) =>
      alterTaint(taint, { datum: { checked: 0 }, safe: taint.origin.kind === 'random' ? HARMLESS : 0 }),
    );
    return createOpaque(machine, undefined, taints);
  },
  exit: (machine) => (jumpTo(machine, machine.task.catchers.at(-1), UNKNOWN), UNKNOWN),
  fill,
  write,
  'write-formatted': (machine, [target = UNKNOWN, template = UNKNOWN, ...values], call) =>
    write(machine, [target, format(machine, template, { ...call.given, values })], call),
  builder: (machine, [initial], call) =>
    write(
      machine,
      [createOpaque(machine), typeof initial?.atoms[0] === 'number' ? valueOf('') : (initial ?? valueOf(''))],
      call,
    ),
  host: (_, [url = UNKNOWN]) => {
    const taints = deriveTaints(url.taints, 'host');
    markAsHosts(taints);
    return unknownWith(taints);
  },
  folder: (machine, operands) =>
    createOpaque(machine, undefined, deriveFolders(findTaints(joinAll(operands)))),
  format: (machine, [template = UNKNOWN, ...values], { given }) => {
    const isArray = languageIn(machine) === 'java' && values.length === 1;
    return format(machine, template, {
      ...given,
      values: (isArray && listItems(machine, values[0] ?? UNKNOWN)) || values,
    });
  },
  join: (machine, [separator = UNKNOWN, ...lists]) => {
    const items = lists.length === 1 ? listItems(machine, lists[0] ?? UNKNOWN) : lists;
    const parts = items?.flatMap((item, index) => (index > 0 ? [separator, item] : [item]));
    return concatenate(parts ?? [UNKNOWN, separator, readAny(machine, lists[0] ?? UNKNOWN)]);
  },
  slice: (machine, [value = UNKNOWN, ...bounds]) => sliceValue(machine, value, bounds.map(toBound)),
  await: (machine, [value = UNKNOWN, callback = UNKNOWN], { at }) =>
    callback.atoms.some(isReference)
      ? open(machine.store.fork([() => machine.call(callback, { values: [value] }, at), () => {}]))
      : value,
  promise: createPromise,
  emit: (machine, [emitter = UNKNOWN, event = UNKNOWN, ...values], { at }) => {
    const listeners = readIndex(machine, emitter, event, at);
    return listeners.atoms.some(isCallable)
      ? machine.store.fork([() => machine.call(listeners, { values }, at), () => UNKNOWN])
      : UNKNOWN;
  },
  invoke: (machine, [callee = UNKNOWN, ...values], { given, at }) => {
    const packed = given.named?.get('args');
    const keywords = given.named?.get('kwargs');
    const items = packed ? listItems(machine, packed) : [];
    const unplaced = [items ? undefined : packed, keywords].flatMap((one) =>
      one ? [readAny(machine, one)] : [],
    );
    const passed =
      (packed ?? keywords)
        ? { values: items ?? [], spread: unplaced.length > 0 ? joinAll(unplaced) : undefined }
        : { ...given, values };
    return callee.atoms.some(isReference)
      ? open(machine.store.fork([() => machine.call(callee, { ...passed, form: undefined }, at), () => {}]))
      : undefined;
  },
  bind: (machine, [callee = UNKNOWN, ...values], { given, at }) =>
    valueOf({
      kind: 'native',
      call: (later) =>
        machine.call(
          callee,
          {
            ...later,
            values: [...values, ...later.values],
            named: new Map([...(given.named ?? []), ...(later.named ?? [])]),
          },
          at,
        ),
    }),
  contains: (machine, [container = UNKNOWN, item = UNKNOWN]) => testMembership(machine, container, item),
  'index-of': (machine, [container = UNKNOWN, item = UNKNOWN]) =>
    conditionOf({ ...testMembership(machine, container, item).implies, isPosition: true }),
  equals: (_, [left = UNKNOWN, right = UNKNOWN]) => testEquality(left, right),
  'starts-with': (machine, [text = UNKNOWN, prefix = UNKNOWN]) =>
    (listItems(machine, prefix) ?? [prefix])
      .map((option) => testPrefix(text, option))
      .reduce(
        (left, right, index) => (index === 0 ? right : conditionOf(combine(left, right, true) ?? {})),
        UNKNOWN,
      ),
  'ends-with': (_, [text = UNKNOWN, suffix = UNKNOWN]) => testSuffix(text, suffix),
  assume: (machine, [condition = UNKNOWN]) => (assume(machine, condition, true), UNKNOWN),
  require: (machine, [spelling]) => {
    const text = findLikelyText(spelling);
    return text === undefined ? UNKNOWN : requireModule(machine, text);
  },
  super: ({ frame }) =>
    frame.class ? valueOf({ kind: 'super', class: frame.class, self: frame.self ?? UNKNOWN }) : UNKNOWN,
  'get-attribute': (machine, [holder = UNKNOWN, name = UNKNOWN, fallback], { at }) => {
    const text = findLikelyText(name);
    return open(
      join(
        text === undefined
          ? join(readAny(machine, holder), readAnyMethod(machine, holder, name, at))
          : machine.readMember(holder, text, at),
        fallback ?? NOTHING,
      ),
    );
  },
  'set-attribute': (machine, [holder = UNKNOWN, name, value = UNKNOWN], { at }) => {
    const text = findLikelyText(name);
    if (text !== undefined) writeMember(machine, holder, text, value, at);
    else for (const object of holder.atoms.filter(isObject)) addToRest(machine, object, value);
    return UNKNOWN;
  },
  state: createState,
  property: readProperty,
  'put-in-context': (machine, [key = UNKNOWN, value = UNKNOWN], { at }) => {
    writeMember(machine, nameExternal(machine, '$context'), nameContextKey(key), value, at);
    return createOpaque(machine);
  },
  'get-from-context': (machine, [key = UNKNOWN], { at }) =>
    open(machine.readMember(nameExternal(machine, '$context'), nameContextKey(key), at)),
};

export const OPERATIONS = {
  ...COLLECTION_OPERATIONS,
  ...REGEX_OPERATIONS,
  ...VALIDATION_OPERATIONS,
  ...OTHER_OPERATIONS,
};
