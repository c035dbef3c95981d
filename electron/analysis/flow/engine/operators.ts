import type { BinaryOperator, Expression, LogicalOperator, Slice, Span, Unary } from '../../ir/nodes.ts';
import { BIT, HARMLESS } from '../models/kinds.ts';
import { findTruth, foldBinary } from './constants.ts';
import { branchOn } from './control.ts';
import { listTypes } from './externals.ts';
import {
  checksOn,
  combine,
  conditionOf,
  negate,
  testEquality,
  testMembership,
  testPosition,
} from './guards.ts';
import {
  copyEntries,
  createList,
  createObject,
  findTaints,
  forgetOrder,
  listItems,
  listOf,
  readAny,
  writeKey,
} from './heap.ts';
import { notePointer, stringify } from './implicit.ts';
import { languageIn, type Machine } from './machine.ts';
import { cellOf } from './names.ts';
import { deriveTaints, uniteTaints } from './taint.ts';
import { concatenate, format } from './text.ts';
import { keepRandom } from './types.ts';
import {
  findConstant,
  findLikelyText,
  isObject,
  isReference,
  join,
  listConstants,
  NOTHING,
  open,
  UNKNOWN,
  unknownWith,
  valueOf,
  withImplication,
  withTaints,
  type Value,
} from './values.ts';

const EQUAL = new Set(['==', '===', 'is']);
const UNEQUAL = new Set(['!=', '!==', 'is not']);

const hasForm = (value: Value, form: string): boolean =>
  value.atoms.some((atom) => isObject(atom) && atom.form === form);
const isNumber = (value: Value): boolean =>
  value.taints.length === 0 &&
  value.atoms.length > 0 &&
  value.atoms.every((atom) => typeof atom === 'number');

export function joinLists(machine: Machine, lists: Value[]): Value {
  const items: Value[] = [];
  let rest: Value | undefined;
  for (const list of lists) {
    const known = rest ? undefined : listItems(machine, list);
    if (known) items.push(...known);
    else rest = join(rest ?? NOTHING, readAny(machine, list));
  }
  return valueOf(createList(machine, items, rest));
}

function add(machine: Machine, left: Value, right: Value): Value {
  if (languageIn(machine) === 'python' && (hasForm(left, 'list') || hasForm(right, 'list')))
    return joinLists(machine, [left, right]);
  // Java adds a character to a number as a number.
  const isText = (side: Value): boolean =>
    side.text !== undefined || (findLikelyText(side)?.length ?? 1) !== 1;
  const isArithmetic = (isNumber(left) || isNumber(right)) && !isText(left) && !isText(right);
  const sum = concatenate([left, right]);
  return isArithmetic || (sum.text?.head === '' && sum.text.tail === '' && sum.taints.length === 0)
    ? unknownWith(sum.taints)
    : sum;
}

function compare(machine: Machine, operator: BinaryOperator, left: Value, right: Value): Value | undefined {
  if (left.implies?.isPosition) return testPosition(left, operator, right);
  if (EQUAL.has(operator)) return testEquality(left, right);
  if (UNEQUAL.has(operator)) return negate(testEquality(left, right));
  if (operator === 'in') return testMembership(machine, right, left);
  if (operator === 'not in') return negate(testMembership(machine, right, left));
  return /^([<>]=?|instanceof)$/.test(operator) ? UNKNOWN : undefined;
}

export function applyBinary(
  machine: Machine,
  operator: BinaryOperator,
  left: Value,
  right: Value,
  at: Span,
): Value {
  const language = languageIn(machine);
  const folded = left.implies ? undefined : foldBinary(operator, left, right, language);
  const known = folded ?? compare(machine, operator, left, right);
  if (known) return known;
  if (operator === '+') return add(machine, stringify(machine, left, at), stringify(machine, right, at));
  if (language === 'python') {
    if (operator === '%' && !isNumber(left))
      return format(machine, left, { values: listItems(machine, right) ?? [right] });
    const isPath = listTypes(left).includes('$Path') || listTypes(right).includes('$Path');
    if (operator === '/' && isPath)
      return machine.callMember(
        listTypes(left).includes('$Path') ? left : right,
        'joinpath',
        { values: [left, right] },
        at,
      );
    if (operator === '*' && hasForm(left, 'list')) return listOf(machine, readAny(machine, left));
    if (operator === '|' && (hasForm(left, 'map') || hasForm(right, 'map'))) {
      const merged = createObject(machine, 'map');
      for (const side of [left, right]) copyEntries(machine, merged, side);
      return valueOf(merged);
    }
    if ('*/|&'.includes(operator))
      return unknownWith(deriveTaints(uniteTaints(findTaints(left), findTaints(right))));
  }
  return keepRandom(join(left, right));
}

/** `typeof value === 'number'` and the like. */
export function testTypeOf(
  machine: Machine,
  operator: BinaryOperator,
  left: Expression,
  right: Expression,
): Value | undefined {
  if (left.kind !== 'unary' || left.operator !== 'typeof' || right.kind !== 'literal') return undefined;
  const bits = right.value === 'string' ? BIT.text : right.value === 'object' ? 0 : HARMLESS;
  const condition = conditionOf({ whenTrue: checksOn(machine.evaluate(left.operand).taints, bits) });
  return UNEQUAL.has(operator) ? negate(condition) : condition;
}

export function applyLogical(
  machine: Machine,
  operator: LogicalOperator,
  left: Value,
  evaluateRight: () => Value,
): Value {
  if (operator === '??') {
    const constants = listConstants(left);
    if (constants?.every((one) => one !== null && one !== undefined)) return left;
    return machine.store.fork([() => left, evaluateRight]);
  }
  const decisive = operator === 'or';
  if (findTruth(left) !== undefined) machine.decisions++;
  if (findTruth(left) === decisive) return left;
  if (findTruth(left) === !decisive) return evaluateRight();
  let right = UNKNOWN;
  const [stop, pass] = [
    (): Value => (decisive ? left : withTaints(left, [])),
    (): Value => (right = evaluateRight()),
  ];
  const result = decisive ? branchOn(machine, left, stop, pass) : branchOn(machine, left, pass, stop);
  const isBoolean = left.atoms.length === 0 && left.taints.length === 0 && right.atoms[0] === decisive;
  return isBoolean && findTruth(right) === decisive
    ? right
    : withImplication(result, combine(left, right, decisive));
}

/** A pointer to a variable shares its cell. One to an object is that object. */
function takeAddress(machine: Machine, operand: Expression): Value {
  const value = notePointer(machine.evaluate(operand));
  const isStructure = value.atoms.some(
    (atom) => isObject(atom) && (atom.form !== 'opaque' || value.taints.length === 0),
  );
  if (operand.kind !== 'name' || operand.binding < 0 || isStructure) return value;
  const pointer = createObject(machine, 'instance');
  pointer.fields = new Map([['*', cellOf(machine, operand.binding)]]);
  return valueOf(pointer);
}

function remove(machine: Machine, target: Expression): Value {
  if (target.kind !== 'member' && target.kind !== 'index') return UNKNOWN;
  const holder = machine.evaluate(target.object);
  const key = target.kind === 'member' ? valueOf(target.name) : machine.evaluate(target.index);
  const [object, other] = holder.atoms;
  if (!isObject(object) || other !== undefined) return UNKNOWN;
  if (object.form === 'list' && languageIn(machine) === 'python')
    machine.callMember(holder, 'pop', { values: [key] }, target);
  else if (findConstant(key) !== undefined)
    writeKey(machine, holder, valueOf(String(findConstant(key))), UNKNOWN);
  else forgetOrder(machine, object);
  return UNKNOWN;
}

export function applyUnary(machine: Machine, { operator, operand }: Unary): Value {
  if (operator === 'address') return takeAddress(machine, operand);
  if (operator === 'delete') return remove(machine, operand);
  const value = machine.evaluate(operand);
  const constant = findConstant(value);
  switch (operator) {
    case 'not':
      return negate(value);
    case '-':
      return typeof constant === 'number' ? valueOf(-constant) : keepRandom(value);
    case 'dereference':
      return (
        value.atoms
          .filter(isObject)
          .find((object) => object.fields?.has('*'))
          ?.fields?.get('*')?.value ?? value
      );
    case 'receive':
      return readAny(machine, value);
    case 'try':
      return value;
    default:
      return keepRandom(value);
  }
}

/** `bounds` are constants or undefined; null stands for one that is not known. */
export function sliceValue(machine: Machine, value: Value, bounds: (number | undefined | null)[]): Value {
  const [lower, upper, step] = bounds;
  if (lower !== null && upper !== null && step === undefined) {
    const text = findConstant(value);
    if (typeof text === 'string') return valueOf(text.slice(lower, upper));
    const items = listItems(machine, value);
    if (items) return valueOf(createList(machine, items.slice(lower, upper)));
  }
  if (hasForm(value, 'list')) return listOf(machine, readAny(machine, value));
  const key = bounds.includes(null) ? undefined : `[${bounds.join(':')}]`;
  return open(
    unknownWith(deriveTaints(value.atoms.some(isReference) ? findTaints(value) : value.taints, key)),
  );
}

export function toBound(value: Value | undefined): number | undefined | null {
  const constant = findConstant(value);
  return value && (typeof constant === 'number' ? constant : null);
}

export function applySlice(machine: Machine, { object, lower, upper, step }: Slice): Value {
  const value = machine.evaluate(object);
  return sliceValue(
    machine,
    value,
    [lower, upper, step].map((bound) => toBound(bound && machine.evaluate(bound))),
  );
}
