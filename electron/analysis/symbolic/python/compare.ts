// Truth, equality, order, membership and iteration.
import { equalLists, equalTables, findEntry, getField, includesItem, iterateItems } from '../run/tables.ts';
import { charactersOf, containsText, equalTexts, hasContent, orderTexts, text } from '../run/text.ts';
import { decide, unsupported } from '../run/trace.ts';
import {
  countItems,
  findClassMember,
  isScalar,
  itemsOf,
  listAncestors,
  NO_KEYWORDS,
  type Entry,
  type List,
  type Table,
  type Value,
} from '../run/values.ts';
import {
  all,
  any,
  compare,
  constant,
  equal,
  FALSE,
  isConstant,
  less,
  not,
  TRUE,
  ZERO,
  type Term,
} from '../solve/terms.ts';
import { asNumber, asText, fail, isPlain, refuse, typeNameOf } from './core.ts';

/** Calls a special method of an instance, if its class has it. */
export function callSpecial(value: Value, name: string, ...others: Value[]): Value | undefined {
  const method = value.kind === 'table' ? findClassMember(value.class, name) : undefined;
  if (!method) return undefined;
  return method.kind === 'function'
    ? method.call([value, ...others], NO_KEYWORDS)
    : unsupported(`this \`${name}\``);
}

const hasSpecial = ({ class: type }: Table, name: string): boolean =>
  listAncestors(type).some(({ members }) => members.has(name));

export function truth(value: Value): Term {
  switch (value.kind) {
    case 'bool':
      return value.term;
    case 'int':
    case 'float':
      return not(equal(value.term, ZERO));
    case 'text':
      return hasContent(value);
    case 'list':
      return less(ZERO, countItems(value));
    case 'table': {
      const said = callSpecial(value, '__bool__') ?? callSpecial(value, '__len__');
      return said ? truth(said) : constant(value.form !== 'dict' || value.entries.length > 0);
    }
    case 'handle':
      return value.length ? less(ZERO, value.length()) : TRUE;
    default:
      return constant(value.kind !== 'null');
  }
}

function equalInstances(left: Table, right: Value): Term {
  if (hasSpecial(left, '__eq__') || hasSpecial(left, '__ne__')) unsupported('`__eq__`');
  if (left === right) return TRUE;
  if (right.kind !== 'table' || right.form !== 'object' || left.class !== right.class) return FALSE;
  if (!left.class) return equalTables(left, right, equalItems);
  const names = left.class.fields?.map(({ name }) => name);
  const fieldOf = (owner: Table, name: string): Value => getField(owner, name) ?? fail('AttributeError');
  return names ? all(names.map((name) => equalItems(fieldOf(left, name), fieldOf(right, name)))) : FALSE;
}

export function equals(left: Value, right: Value): Term {
  if (isScalar(left) && isScalar(right)) return equal(asNumber(left), asNumber(right));
  if (left.kind === 'table' && left.form === 'object') {
    return right.kind === 'table' && hasSpecial(right, '__eq__')
      ? unsupported('`__eq__`')
      : equalInstances(left, right);
  }
  if (right.kind === 'table' && right.form === 'object') return equalInstances(right, left);
  if (left.kind === 'text' && right.kind === 'text') return equalTexts(left, right);
  if (left.kind === 'list' && right.kind === 'list')
    return left.form === right.form ? equalLists(left, right, equalItems) : FALSE;
  if (left.kind === 'table' && right.kind === 'table') return equalTables(left, right, equalItems);
  if (left.kind === 'null' || right.kind === 'null') return constant(left.kind === right.kind);
  return left.kind === 'handle' || right.kind === 'handle' ? refuse(left, right) : constant(left === right);
}

/** Inside a container an object equals itself, which shows only for NaN. */
export function equalItems(left: Value, right: Value): Term {
  if (left.kind === 'float' && isConstant(left.term) && Number.isNaN(left.term.value))
    unsupported('NaN in a container');
  return equals(left, right);
}

export function isIdentical(left: Value, right: Value): Term {
  if (left.kind !== right.kind) return FALSE;
  if (left.kind === 'bool' && right.kind === 'bool') return equal(left.term, right.term);
  if (left === right || left.kind === 'null') return TRUE;
  const isInterned =
    isScalar(left) || left.kind === 'text' || (left.kind === 'list' && left.form === 'tuple');
  return isInterned || left.kind === 'handle'
    ? unsupported(`\`is\` between two of ${typeNameOf(left)}`)
    : FALSE;
}

export function requireHashable(value: Value): Value {
  if (value.kind === 'list' && value.form === 'tuple') itemsOf(value).forEach(requireHashable);
  else if (value.kind === 'list' || value.kind === 'handle' || (value.kind === 'table' && !value.member)) {
    unsupported(`${typeNameOf(value)} as a key`);
  }
  return value;
}

export const findKey = (owner: Table, key: Value): Entry | undefined =>
  findEntry(owner, requireHashable(key), equalItems);

function orderLists(operator: string, left: List, right: List): Term {
  const [first, second] = [itemsOf(left), itemsOf(right)];
  if (left.form === 'set') {
    const [small, large] = operator.startsWith('<') ? [first, second] : [second, first];
    const sizes = operator.endsWith('=') || small.length < large.length;
    return all([constant(sizes), ...small.map((item) => includesItem(large, item, equalItems))]);
  }
  for (const [index, item] of first.entries()) {
    const other = second[index];
    if (other && !decide(equalItems(item, other))) return order(operator, item, other);
  }
  return compare(operator, countItems(left), countItems(right));
}

export function order(operator: string, left: Value, right: Value): Term {
  if (isScalar(left) && isScalar(right)) return compare(operator, asNumber(left), asNumber(right));
  if (left.kind === 'list' && right.kind === 'list' && left.form === right.form)
    return orderLists(operator, left, right);
  if (left.kind !== 'text' || right.kind !== 'text') return refuse(left, right);
  return orderTexts(operator, left, right);
}

export function* iterateEntries(owner: Table): Generator<Entry> {
  const entries = [...owner.entries];
  for (const entry of entries) {
    yield entry;
    if (owner.entries.length !== entries.length) fail('RuntimeError');
    if (owner.entries.at(-1) !== entries.at(-1))
      unsupported('replacing keys of a dict during a loop over it');
  }
}

export function* mapItems<From>(items: Iterable<From>, change: (item: From) => Value): Generator<Value> {
  for (const item of items) yield change(item);
}

export function iterate(value: Value): Iterable<Value> {
  if (value.kind === 'text') return charactersOf(value).map((code) => text([code]));
  if (value.kind === 'list') {
    return value.form === 'set' && itemsOf(value).length > 1
      ? unsupported('the order of a set')
      : iterateItems(value);
  }
  if (value.kind === 'table' && value.form === 'dict')
    return mapItems(iterateEntries(value), ({ key }) => key);
  if (value.kind === 'class' && value.choices) return value.choices;
  return value.kind === 'handle' && value.iterate ? value.iterate() : refuse(value);
}

/** For a caller to which the order cannot matter. */
export const collectUnordered = (value: Value): Value[] =>
  value.kind === 'list' ? [...itemsOf(value)] : [...iterate(value)];

export function contains(container: Value, item: Value): Term {
  if (container.kind === 'text') return containsText(container, asText(item));
  if (container.kind === 'list') {
    return includesItem(
      itemsOf(container),
      container.form === 'set' ? requireHashable(item) : item,
      equalItems,
    );
  }
  if (container.kind === 'table' && isPlain(container)) {
    requireHashable(item);
    return any(container.entries.map(({ key }) => equalItems(key, item)));
  }
  if (container.kind !== 'handle') return refuse(container);
  if (container.contains) return container.contains(item);
  for (const candidate of iterate(container)) if (decide(equalItems(candidate, item))) return TRUE;
  return FALSE;
}
