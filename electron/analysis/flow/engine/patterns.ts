// Assignment and matching.
import { spellPath } from '../../ir/inspect.ts';
import type { Pattern, Span } from '../../ir/nodes.ts';
import { HARMLESS } from '../models/kinds.ts';
import { findTruth, foldBinary } from './constants.ts';
import { readIndex, writeIndex } from './elements.ts';
import { assume, checksOn, combine, conditionOf, negate, testEquality } from './guards.ts';
import {
  copyEntries,
  createList,
  createObject,
  listItems,
  listOf,
  readAny,
  writeField,
  writeKey,
} from './heap.ts';
import { languageIn, trace, type Machine } from './machine.ts';
import { writeMember } from './members.ts';
import { writeName } from './names.ts';
import { checkPredictable } from './secrets.ts';
import { isHarmlessType } from './types.ts';
import { findConstant, isObject, join, NOTHING, UNKNOWN, valueOf, type Value } from './values.ts';

const TRUE = valueOf(true);

function assignItems(machine: Machine, items: Pattern[], value: Value): void {
  const known = listItems(machine, value);
  const restAt = items.findIndex((item) => item.kind === 'rest');
  const isResults =
    languageIn(machine) === 'go' && !value.atoms.some((atom) => isObject(atom) && atom.type === '$results');
  items.forEach((item, index) => {
    if (item.kind === 'rest') {
      const middle = known?.slice(index, known.length - (items.length - 1 - index));
      return assign(
        machine,
        item.target,
        middle ? valueOf(createList(machine, middle)) : listOf(machine, readAny(machine, value)),
      );
    }
    // A library's last result says whether it failed.
    if (isResults)
      return assign(
        machine,
        item,
        index < items.length - 1
          ? value
          : value.implies && items[0]?.kind === 'ignore'
            ? negate(value)
            : UNKNOWN,
      );
    const position = restAt >= 0 && index > restAt ? index - items.length : index;
    assign(machine, item, readIndex(machine, value, valueOf(position), item));
  });
}

function assignFields(machine: Machine, pattern: Extract<Pattern, { kind: 'fields' }>, value: Value): void {
  const taken: string[] = [];
  for (const field of pattern.fields) {
    const key = machine.evaluate(field.key);
    taken.push(String(findConstant(key)));
    assign(machine, field.pattern, readIndex(machine, value, key, field.pattern));
  }
  if (!pattern.rest) return;
  const rest = createObject(machine, 'map');
  copyEntries(machine, rest, value);
  for (const key of taken) writeField(machine, rest, key, UNKNOWN);
  assign(machine, pattern.rest, valueOf(rest));
}

function assignThroughPointer(machine: Machine, pointer: Value, value: Value): void {
  for (const object of pointer.atoms.filter(isObject)) {
    if (object.fields?.has('*')) writeField(machine, object, '*', value);
    else copyEntries(machine, object, value);
  }
}

function assignAlias(
  machine: Machine,
  { pattern, target }: Extract<Pattern, { kind: 'alias' }>,
  value: Value,
): void {
  assign(machine, pattern, value);
  if (pattern.kind !== 'instance') assume(machine, testPattern(machine, pattern, value), true);
  assign(machine, target, pattern.kind === 'instance' ? machine.conform(value, pattern.type) : value);
}

function arrive(machine: Machine, value: Value, name: string, at: Span): Value {
  if (value.taints.length === 0) return value;
  checkPredictable(machine, name, value, at);
  return trace(machine, value, at, `Assigned to ${name}`);
}

export function assign(machine: Machine, target: Pattern, value: Value): void {
  switch (target.kind) {
    case 'name':
      return writeName(machine, target, arrive(machine, value, target.name, target));
    case 'member':
      return writeMember(
        machine,
        machine.evaluate(target.object),
        target.name,
        arrive(machine, value, target.name, target),
        target,
      );
    case 'index': {
      const [holder, key] = [machine.evaluate(target.object), machine.evaluate(target.index)];
      const name = `${spellPath(target.object) ?? 'an element'}[${findConstant(key) ?? ''}]`;
      return writeIndex(machine, holder, key, arrive(machine, value, name, target), target);
    }
    case 'slice':
      return writeKey(machine, machine.evaluate(target.object), UNKNOWN, readAny(machine, value));
    case 'unary':
      return assignThroughPointer(machine, machine.evaluate(target.operand), value);
    case 'items':
      return assignItems(machine, target.items, value);
    case 'fields':
      return assignFields(machine, target, value);
    case 'default': {
      const isGiven =
        !value.isOpen &&
        !value.atoms.includes(undefined) &&
        !value.atoms.some((atom) => isObject(atom) && atom.form === 'opaque');
      return assign(machine, target.target, isGiven ? value : join(value, machine.evaluate(target.value)));
    }
    case 'rest':
      return assign(machine, target.target, value);
    case 'alias':
      return assignAlias(machine, target, value);
    case 'either':
      return target.options.forEach((option) => assign(machine, option, value));
    case 'instance':
      for (const item of target.items)
        assign(machine, item, join(readAny(machine, value), target.items.length === 1 ? value : NOTHING));
      for (const field of target.fields)
        assign(
          machine,
          field.pattern,
          machine.readMember(value, String(findConstant(machine.evaluate(field.key))), target),
        );
      return;
    default:
  }
}

/** Whether the value fits, as a condition. It binds nothing. */
export function testPattern(machine: Machine, pattern: Pattern, value: Value): Value {
  switch (pattern.kind) {
    case 'name':
    case 'ignore':
      return TRUE;
    case 'alias':
      return testPattern(machine, pattern.pattern, value);
    case 'equals': {
      const other = machine.evaluate(pattern.value);
      return (
        foldBinary('==', value, other, languageIn(machine)) ??
        (findTruth(value) === true && value.atoms[0] === true ? other : testEquality(value, other))
      );
    }
    case 'either':
      return pattern.options
        .map((option) => testPattern(machine, option, value))
        .reduce((left, right) => {
          if (findTruth(left) !== undefined) return findTruth(left) ? left : right;
          return findTruth(right) ? right : conditionOf(combine(left, right, true) ?? {});
        }, valueOf(false));
    case 'instance':
      return conditionOf({
        whenTrue: isHarmlessType(machine, pattern.type) ? checksOn(value.taints, HARMLESS) : undefined,
      });
    default:
      return UNKNOWN;
  }
}
