// The operations, other than those on collections, that models can give to a library's functions.
import { BIT, HARMLESS } from '../models/kinds.ts';
import type { Operation } from '../models/schema.ts';
import { findSafetyOfMatch, findSafetyOfNoMatch, findSafetyWithoutText, type Regex } from './characters.ts';
import { COLLECTION_OPERATIONS, type Operate } from './collections.ts';
import { copyValue, stringify } from './conventions.ts';
import { createOpaque, nameExternal } from './externals.ts';
import { checksOn, conditionOf, testEquality, testMembership, testPrefix } from './guards.ts';
import {
  addToRest,
  createList,
  createObject,
  findOwnTaints,
  findTaints,
  listItems,
  readAny,
  writeField,
} from './heap.ts';
import { languageIn, type Machine } from './machine.ts';
import { readIndex, writeMember } from './members.ts';
import { requireModule } from './names.ts';
import { sliceValue, toBound } from './operators.ts';
import { jumpTo } from './statements.ts';
import { deriveTaints } from './taint.ts';
import { concatenate, format } from './text.ts';
import { keepRandom } from './types.ts';
import { VALIDATION_OPERATIONS } from './validation.ts';
import {
  findLikelyText,
  listValues,
  isCallable,
  isObject,
  isReference,
  join,
  joinAll,
  NOTHING,
  open,
  UNKNOWN,
} from './values.ts';
import { unknownWith, valueOf, withTaints, type Value } from './values.ts';

function findRegex(value: Value | undefined): Regex | undefined {
  const source = findLikelyText(value);
  const objects = value?.atoms.filter(isObject) ?? [];
  return source === undefined
    ? objects.length === 1
      ? objects[0]?.regex
      : undefined
    : { source, flags: '' };
}

const matchWith =
  (anchors: 'none' | 'start' | 'both'): Operate =>
  (machine, [pattern, text = UNKNOWN]) => {
    const taints = findOwnTaints(text);
    const regex = taints.length > 0 ? findRegex(pattern) : undefined;
    const matched = regex ? findSafetyOfMatch(machine.catalog, regex, anchors) : 0;
    const unmatched = regex && anchors === 'none' ? findSafetyOfNoMatch(machine.catalog, regex) : 0;
    // What is taken from a match holds only what the expression allows.
    const parts = deriveTaints(
      taints,
      undefined,
      regex ? findSafetyOfMatch(machine.catalog, regex, 'both') : 0,
    );
    return {
      ...createOpaque(machine, '$match', parts),
      implies: { whenTrue: checksOn(taints, matched), whenFalse: checksOn(taints, unmatched) },
    };
  };

function replace(
  machine: Machine,
  [text = UNKNOWN, pattern, replacement = UNKNOWN]: Value[],
  isRegex: boolean,
  isEverywhere: boolean,
): Value {
  const [part, inserted] = [findLikelyText(pattern), findLikelyText(replacement)];
  const regex = isRegex || part === undefined ? findRegex(pattern) : undefined;
  let bits = 0;
  if (regex && (isEverywhere || regex.flags.includes('g')))
    bits = findSafetyOfNoMatch(machine.catalog, regex);
  // Taking out `../` once can leave another behind.
  else if (part !== undefined && isEverywhere && !part.includes('./'))
    bits = findSafetyWithoutText(machine.catalog, part);
  if (inserted !== undefined && /[<"]|\$[&\d]/.test(inserted)) bits &= BIT.header | BIT.log;
  const [callback] = replacement.atoms.filter(isCallable);
  const added = callback ? UNKNOWN : replacement;
  const kept = unknownWith(deriveTaints(findOwnTaints(text), undefined, bits));
  const template = findLikelyText(text);
  const pieces = template !== undefined && part ? template.split(part, 2) : [];
  return open(
    concatenate(
      pieces.length === 2
        ? [valueOf(pieces[0]), added, valueOf(pieces[1]), UNKNOWN]
        : [kept, unknownWith(findTaints(added))],
    ),
  );
}

const compile: Operate = (machine, [source, flags]) => {
  const regex = createObject(machine, 'opaque', '$regex');
  const text = findLikelyText(source);
  const isMultiline = flags?.atoms.some((atom) => isObject(atom) && /\.M(ULTILINE)?$/.test(atom.type ?? ''));
  if (text !== undefined)
    regex.regex = { source: text, flags: isMultiline ? 'm' : (findLikelyText(flags) ?? '') };
  return valueOf(regex);
};

const createPromise: Operate = (machine, [executor = UNKNOWN], { at }) => {
  const results = createObject(machine, 'opaque');
  const resolve = valueOf({
    kind: 'native',
    call: ({ values }) => (addToRest(machine, results, values[0] ?? UNKNOWN), UNKNOWN),
  });
  machine.store.fork([() => machine.call(executor, { values: [resolve, UNKNOWN] }, at), () => {}]);
  return open(results.rest?.value ?? UNKNOWN);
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
  const parsed = unknownWith(data.taints.map((taint) => ({ ...taint, safe: taint.safe & ~BIT.text })));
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
    const taints = findTaints(value).map((taint) => ({ ...taint, safe: taint.safe | BIT.text }));
    return { ...unknownWith(taints), text: built?.text };
  },
  derive: (machine, operands) =>
    createOpaque(machine, undefined, deriveTaints(findTaints(joinAll(operands)))),
  decode: (machine, [value = UNKNOWN]) => {
    const taints = findTaints(value).map((taint) => ({
      ...taint,
      datum: { checked: 0 },
      safe: taint.origin.kind === 'random' ? HARMLESS : 0,
    }));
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
    for (const { datum } of taints) datum.isHost = true;
    return unknownWith(taints);
  },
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
    const passed = packed
      ? {
          values: listItems(machine, packed) ?? [],
          spread: listItems(machine, packed) ? undefined : readAny(machine, packed),
        }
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
  'starts-with': (_, [text = UNKNOWN, prefix = UNKNOWN]) => testPrefix(text, prefix),
  replace: (machine, operands) => replace(machine, operands, false, true),
  'replace-first': (machine, operands) => replace(machine, operands, false, false),
  'replace-matches': (machine, operands) => replace(machine, operands, true, true),
  regex: compile,
  match: matchWith('none'),
  'match-start': matchWith('start'),
  'match-whole': matchWith('both'),
  matcher: (machine, [pattern, text = UNKNOWN], call) => {
    const [whole, part] = [matchWith('both'), matchWith('none')].map(
      (match) => match(machine, [pattern ?? UNKNOWN, text], call) ?? UNKNOWN,
    );
    const matcher = Object.assign(
      createList(machine, [withTaints(whole ?? UNKNOWN, []), withTaints(part ?? UNKNOWN, [])]),
      { type: '$matcher' },
    );
    addToRest(machine, matcher, unknownWith(whole?.taints ?? []));
    return valueOf(matcher);
  },
  require: (machine, [spelling]) => {
    const text = findLikelyText(spelling);
    return text === undefined ? UNKNOWN : requireModule(machine, text);
  },
  super: ({ frame }) =>
    frame.class ? valueOf({ kind: 'super', class: frame.class, self: frame.self ?? UNKNOWN }) : UNKNOWN,
  'get-attribute': (machine, [holder = UNKNOWN, name, fallback], { at }) => {
    const text = findLikelyText(name);
    return open(
      join(
        text === undefined ? readAny(machine, holder) : machine.readMember(holder, text, at),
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
  property: readProperty,
  'put-in-context': (machine, [key = UNKNOWN, value = UNKNOWN], { at }) => {
    writeMember(machine, nameExternal(machine, '$context'), nameContextKey(key), value, at);
    return createOpaque(machine);
  },
  'get-from-context': (machine, [key = UNKNOWN], { at }) =>
    open(machine.readMember(nameExternal(machine, '$context'), nameContextKey(key), at)),
};

export const OPERATIONS = { ...COLLECTION_OPERATIONS, ...VALIDATION_OPERATIONS, ...OTHER_OPERATIONS };
