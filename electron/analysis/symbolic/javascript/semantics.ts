import { splitRegex } from '../../ir/inspect.ts';
import type { Semantics } from '../run/machine.ts';
import { getField, isSameName, removeEntry } from '../run/tables.ts';
import { knownText, measureText, requireKnown, text } from '../run/text.ts';
import { count, decide, settle, unsupported } from '../run/trace.ts';
import {
  bool,
  countItems,
  editItems,
  float,
  isNullish,
  itemsOf,
  NO_KEYWORDS,
  UNDEFINED,
  type Callable,
  type Class,
  type List,
  type Table,
  type Value,
} from '../run/values.ts';
import { toInteger, toWhole } from '../solve/arithmetic.ts';
import { all, atMost, equal, isSpecial, ZERO, type Term } from '../solve/terms.ts';
import { ARRAY_METHODS, iterate, MAP_METHODS, readItem, SET_METHODS } from './arrays.ts';
import { defineClass, findStatic, findSuper, instantiate } from './classes.ts';
import { fail, findMethod, fromInteger, HOLE, isArray, toText, truth, type Methods } from './core.ts';
import { findGlobal, hasOwn, NUMBER_METHODS } from './globals.ts';
import { createObject, getProperty, isObject, listEntries, setProperty } from './objects.ts';
import { binary, isInstance, unary } from './operators.ts';
import { createPattern, findCharacter, TEXT_METHODS } from './strings.ts';

const FUNCTION_METHODS: Methods<Callable> = {
  call: (self, receiver, ...values) => self.call(values, NO_KEYWORDS, receiver),
  apply: (self, receiver, values) =>
    self.call(isArray(values) ? [...iterate(values)] : unsupported('this `apply`'), NO_KEYWORDS, receiver),
};
const OBJECT_METHODS: Methods<Table> = { hasOwnProperty: (self: Table, key: Value) => hasOwn(self, key) };

/** A property that a built-in type does not have reads as `undefined`. */
const unlessIn = (prototype: object, name: string): Value | undefined =>
  name in prototype || /^\d/.test(name) ? undefined : UNDEFINED;

function findArrayMember(array: List, name: string): Value | undefined {
  if (name === 'length') return fromInteger(countItems(array));
  if (array.items.includes(HOLE) && !/^(fill|join|keys|push)$/.test(name)) unsupported('an array with holes');
  return (
    findMethod(ARRAY_METHODS, array, name) ?? (array.isMatch ? undefined : unlessIn(Array.prototype, name))
  );
}

function findTableMember(object: Table, name: string): Value | undefined {
  if (object.form === 'map')
    return name === 'size' ? float(object.entries.length) : findMethod(MAP_METHODS, object, name);
  return (
    (name === 'hasOwnProperty' && !getField(object, name) && findMethod(OBJECT_METHODS, object, name)) ||
    getProperty(object, text(name))
  );
}

function readStatic(type: Class, name: string): Value | undefined {
  const member = findStatic(type, name);
  return member?.kind === 'function' && member.ir?.role === 'getter'
    ? member.call([], NO_KEYWORDS, type)
    : member;
}

function findMember(object: Value, name: string): Value | undefined {
  switch (object.kind) {
    case 'text':
      if (name === 'length') return fromInteger(measureText(object));
      return findMethod(TEXT_METHODS, object, name) ?? unlessIn(String.prototype, name);
    case 'float':
      return findMethod(NUMBER_METHODS, object, name) ?? unlessIn(Number.prototype, name);
    case 'bool':
      return unlessIn(Boolean.prototype, name);
    case 'list':
      if (isArray(object)) return findArrayMember(object, name);
      return name === 'size' ? fromInteger(countItems(object)) : findMethod(SET_METHODS, object, name);
    case 'table':
      return findTableMember(object, name);
    case 'class':
      return readStatic(object, name);
    case 'function':
      return object.member?.(name) ?? findMethod(FUNCTION_METHODS, object, name);
    case 'handle':
      return object.member?.(name);
    default:
      return fail('TypeError');
  }
}

const getMember = (object: Value, name: string): Value =>
  findMember(object, name) ?? unsupported(`\`${name}\` of this value`);

/** The number as an index, if it is whole and not negative. */
function toIndex(term: Term): Term | undefined {
  return !isSpecial(term) && decide(all([equal(term, toWhole('floor', term)), atMost(ZERO, term)]))
    ? toInteger(term)
    : undefined;
}

function normaliseKey(key: Value): Value {
  const written = key.kind === 'text' ? knownText(key) : undefined;
  return written !== undefined && /^(0|[1-9]\d{0,8})$/.test(written) ? float(Number(written)) : key;
}

function getIndex(object: Value, given: Value): Value {
  if (isNullish(object)) fail('TypeError');
  if (isObject(object)) return getProperty(object, toText(given));
  const key = normaliseKey(given);
  if (key.kind !== 'float' || !(object.kind === 'text' || isArray(object)))
    return getMember(object, requireKnown(toText(key), 'a property'));
  const index = toIndex(key.term);
  if (!index) return UNDEFINED;
  if (object.kind === 'text') return findCharacter(object, index) ?? UNDEFINED;
  return readItem(itemsOf(object)[settle(index, 0, object.items.length)]);
}

function setIndex(object: Value, given: Value, value: Value): void {
  if (isNullish(object)) fail('TypeError');
  if (isObject(object)) return setProperty(object, toText(given), value);
  const key = normaliseKey(given);
  const isLength = key.kind === 'text' && knownText(key) === 'length';
  const number = isLength ? value : key;
  const index = isArray(object) && number.kind === 'float' ? toIndex(number.term) : undefined;
  if (!isArray(object) || !index) return unsupported('setting this property');
  const [items, at] = [editItems(object), count(index)];
  while (items.length < at) items.push(HOLE);
  if (isLength) items.length = at;
  else items[at] = value;
}

function call(callee: Value, values: Value[], _: unknown, receiver?: Value): Value {
  if (callee.kind === 'function') return callee.call(values, NO_KEYWORDS, receiver);
  if (callee.kind === 'class' && !callee.ir) return instantiate(callee, values);
  return callee.kind === 'handle' ? unsupported(`calling ${callee.name}`) : fail('TypeError');
}

export const JAVASCRIPT: Semantics = {
  language: 'javascript',
  nothing: UNDEFINED,
  truth,
  binary,
  unary,
  getMember,
  setMember: (object, name, value) => setIndex(object, text(name), value),
  getIndex,
  setIndex,
  deleteIndex(object, key) {
    if (!isObject(object) || object.message) return unsupported('this deletion');
    removeEntry(object, toText(key), isSameName);
    return bool(true);
  },
  iterate,
  listEntries,
  createRecord: createObject,
  createPattern(literal) {
    const { source, flags } = splitRegex(literal);
    return createPattern(text(source), text(flags));
  },
  format: toText,
  call,
  construct(callee, values) {
    if (callee.kind === 'class') return instantiate(callee, values);
    return (callee.kind === 'function' && callee.construct?.(values)) || unsupported('this `new`');
  },
  findSuper,
  defineClass,
  findGlobal,
  isInstance,
  fail,
  toException: (value) => value,
};
