// Properties of plain objects and of instances.
import { findEntry, getField, isSameName, nameOf, putEntry } from '../run/tables.ts';
import { charactersOf, equalTexts, knownText, text } from '../run/text.ts';
import { assume, unsupported } from '../run/trace.ts';
import {
  findClassMember,
  itemsOf,
  listAncestors,
  NO_KEYWORDS,
  table,
  UNDEFINED,
  type Entry,
  type Table,
  type Text,
  type Value,
} from '../run/values.ts';
import { any, between, not, ZERO } from '../solve/terms.ts';
import { HOLE, isArray, toText } from './core.ts';

const INHERITED = Object.getOwnPropertyNames(Object.prototype);

export const isObject = (value: Value): value is Table => value.kind === 'table' && value.form === 'object';

/** For a key that the object itself lacks. */
export function assumeNotInherited(key: Text): void {
  const isInherited = any(INHERITED.map((name) => equalTexts(key, text(name))));
  assume(
    not(isInherited),
    'keys that are not inherited, as `constructor` is',
    'a property that every object inherits',
  );
}

function readErrorProperty(error: Table, name: string): Value {
  if (name === 'name') return text(listAncestors(error.class).find(({ ir }) => !ir)?.name ?? 'Error');
  if (name === 'message' && Array.isArray(error.message)) return error.message[0] ?? text('');
  return unsupported(`\`${name}\` of this error`);
}

export function getProperty(object: Table, key: Text): Value {
  const own = findEntry(object, key, isSameName);
  if (own) return own.value;
  if (object.class) {
    const name = knownText(key) ?? unsupported('a computed property of an instance');
    const member = findClassMember(object.class, name);
    if (member)
      return member.kind === 'function' && member.ir?.role === 'getter'
        ? member.call([], NO_KEYWORDS, object)
        : member;
    if (object.message) return readErrorProperty(object, name);
  }
  assumeNotInherited(key);
  return UNDEFINED;
}

export function setProperty(object: Table, key: Text, value: Value): void {
  const name = object.class && (knownText(key) ?? unsupported('a computed property of an instance'));
  const member = name ? findClassMember(object.class, name) : undefined;
  if (member?.kind === 'function' && member.ir?.role === 'getter') unsupported('setting an accessor');
  assume(
    not(equalTexts(key, text('__proto__'))),
    'keys that are not inherited, as `constructor` is',
    '`__proto__`',
  );
  putEntry(object, key, value, isSameName);
}

export function createObject(entries: readonly Entry[]): Table {
  const created = table('object');
  for (const { key, value } of entries) setProperty(created, toText(key), value);
  return created;
}

/** Keys that are array indices come first, in rising order. */
function orderEntries(entries: readonly Entry[]): Entry[] {
  const rank = (entry: Entry): number => {
    const name = nameOf(entry);
    if (name !== undefined)
      return /^(0|[1-9]\d*)$/.test(name) && Number(name) < 2 ** 32 - 1 ? Number(name) : 2 ** 32;
    const first = entries.length > 1 && entry.key.kind === 'text' ? charactersOf(entry.key)[0] : undefined;
    assume(
      not(between(first ?? ZERO, 48, 57)),
      'computed keys that do not start with a digit, where their order matters',
      'this order of keys',
    );
    return 2 ** 32;
  };
  return entries
    .map((entry) => ({ entry, rank: rank(entry) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ entry }) => ({ ...entry }));
}

export function listEntries(value: Value): Entry[] {
  if (isObject(value)) {
    return value.message
      ? unsupported('the keys of an error')
      : orderEntries(value.entries.filter((entry) => !value.class || !nameOf(entry)?.startsWith('#')));
  }
  if (value.kind === 'handle' || value.kind === 'function' || value.kind === 'class')
    unsupported('the keys of this object');
  const items = isArray(value)
    ? itemsOf(value)
    : value.kind === 'text'
      ? charactersOf(value).map((code) => text([code]))
      : [];
  return items
    .map((item, at) => ({ key: text(`${at}`), value: item }))
    .filter((entry) => entry.value !== HOLE);
}

/** What `message` reads on an error, if that is sure to be text. */
export function findMessage(error: Table): Text | undefined {
  const message =
    getField(error, 'message') ?? (Array.isArray(error.message) ? (error.message[0] ?? text('')) : undefined);
  return message?.kind === 'text' && !listAncestors(error.class).some(({ members }) => members.has('message'))
    ? message
    : undefined;
}
