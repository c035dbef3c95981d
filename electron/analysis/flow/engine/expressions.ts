import { splitRegex } from '../../ir/inspect.ts';
import type {
  Assign,
  Comprehension,
  Expression,
  FunctionIr,
  List,
  Literal,
  Pattern,
  RecordLiteral,
} from '../../ir/nodes.ts';
import { evaluateCall, evaluateMember, findImplicitHolder, findOuterSelf } from './call-sites.ts';
import { capture, defineClass, findField, listDeclaredFields } from './classes.ts';
import { MAX_VERDICTS } from './collections.ts';
import { findTruth } from './constants.ts';
import { branchOn, runLabeled } from './control.ts';
import { readElement, readIndex } from './elements.ts';
import { createOpaque, sanitizeStored } from './externals.ts';
import { assume } from './guards.ts';
import {
  addToRest,
  appendItem,
  copyEntries,
  createList,
  createObject,
  findTaints,
  hasFlag,
  listItems,
  readAny,
  writeField,
  writeKey,
} from './heap.ts';
import { copyIfStruct, notePointer, stringify } from './implicit.ts';
import { callLibrary } from './library.ts';
import { languageIn, type Machine } from './machine.ts';
import { readName } from './names.ts';
import { applyBinary, applyLogical, applySlice, applyUnary, joinLists, testTypeOf } from './operators.ts';
import { assign, testPattern } from './patterns.ts';
import { checkPredictable, checkSecret, checkToken } from './secrets.ts';
import { createResults } from './statements.ts';
import { deriveTaints } from './taint.ts';
import { concatenate } from './text.ts';
import { createZero, keepRandom } from './types.ts';
import {
  createClosure,
  findConstant,
  findLikelyText,
  isCallable,
  isObject,
  isReference,
  join,
  joinAll,
  NOTHING,
  open,
  UNKNOWN,
  unknownWith,
  valueOf,
  withImplication,
  type Value,
} from './values.ts';

function evaluateLiteral(machine: Machine, literal: Literal): Value {
  if (literal.type === 'int') return literal.value < 2n ** 53n ? valueOf(Number(literal.value)) : UNKNOWN;
  // Whole numbers divide as integers here, which `2.0` must not.
  if (literal.type === 'float' && Number.isInteger(literal.value) && /java$|go/.test(languageIn(machine)))
    return UNKNOWN;
  if (literal.type === 'regex') {
    const regex = splitRegex(literal.value);
    return valueOf(Object.assign(createObject(machine, 'opaque', '$regex'), { regex }));
  }
  if (literal.type === 'string') checkToken(machine, literal);
  return valueOf(literal.value);
}

function defineFunction(machine: Machine, ir: FunctionIr): Value {
  const { frame } = machine;
  capture(frame);
  const closure = createClosure(ir, frame, frame.class);
  machine.task.closures.push(closure);
  let value = valueOf(closure);
  if (languageIn(machine) !== 'python') return value;
  for (const decorator of ir.decorators.toReversed()) {
    if (decorator.kind === 'member' && decorator.name === 'setter')
      return join(machine.evaluate(decorator.object), value);
    const wrapper = machine.evaluate(decorator);
    const wrapped = wrapper.atoms.some(isCallable)
      ? machine.call(wrapper, { values: [value] }, decorator)
      : NOTHING;
    if (wrapped.atoms.some(isCallable)) value = wrapped;
    if (wrapper.atoms.some((atom) => isObject(atom) && hasFlag(atom, 'passes-itself'))) {
      const inner = value;
      value = valueOf({
        kind: 'native',
        call: (given) => machine.call(inner, { ...given, values: [UNKNOWN, ...given.values] }, decorator),
      });
    }
    if (!value.atoms.includes(closure)) closure.wrapper = value;
  }
  return value;
}

function evaluateList(machine: Machine, { items, form }: List): Value {
  if (items.some((item) => item.kind === 'spread')) {
    const parts = items.map((item) =>
      item.kind === 'spread'
        ? machine.evaluate(item.value)
        : valueOf(createList(machine, [machine.evaluate(item)])),
    );
    return joinLists(machine, parts);
  }
  const values = items.map((item) => machine.evaluate(item));
  if (form !== 'tuple' || languageIn(machine) !== 'go') return valueOf(createList(machine, values));
  const [first, second] = [values[0], items[1]];
  if (first && second?.kind === 'unknown' && second.construct === 'comma ok') {
    values.splice(0, 2, withImplication(first, undefined), withImplication(UNKNOWN, first.implies));
  }
  return createResults(machine, values);
}

function evaluateRecord(machine: Machine, record: RecordLiteral): Value {
  const [typed] = record.type ? createZero(machine, record.type).atoms : [];
  const object = isObject(typed) ? typed : createObject(machine, 'map');
  record.entries.forEach(({ key: written, value: given }, index) => {
    if (given.kind === 'spread') return copyEntries(machine, object, machine.evaluate(given.value));
    const position = object.class && listDeclaredFields(object.class.ir)[index]?.name;
    const key = written ? machine.evaluate(written) : valueOf(position ?? index);
    const value = machine.evaluate(given);
    const name = findConstant(key);
    if (typeof name === 'string') {
      checkSecret(machine, name, given);
      checkPredictable(machine, name, value, given);
      if (object.class && findField(machine, object.class, name)?.field.isEmbedded)
        copyEntries(machine, object, value);
      const isAccessor = given.kind === 'function' && given.function.role === 'setter';
      return writeField(machine, object, name, sanitizeStored(machine, object, name, value), isAccessor);
    }
    writeKey(machine, valueOf(object), key, value);
  });
  if (record.type?.kind === 'named' && object.type && !object.class) {
    callLibrary(machine, {
      name: `${object.type}.<literal>`,
      given: { values: [valueOf(object)] },
      at: record,
    });
  }
  return valueOf(object);
}

/** The items of a short list, or the characters of a short text, that is written in the source. */
function listConstantItems(machine: Machine, iterable: Value): Value[] | undefined {
  const text = findLikelyText(iterable);
  const items = text?.split('').map((character) => valueOf(character)) ?? listItems(machine, iterable);
  return items?.length && items.length <= MAX_VERDICTS && items.every(findLikelyText) ? items : undefined;
}

function evaluateComprehension(machine: Machine, { clauses, key, element, form }: Comprehension): Value {
  const [first] = clauses;
  const iterable = first ? machine.evaluate(first.iterable) : UNKNOWN;
  const isFiltered = clauses.length > 1 || first?.conditions.length !== 0;
  const items = form === 'generator' && !isFiltered ? listConstantItems(machine, iterable) : undefined;
  if (first && items) {
    const results = items.map((item) => (assign(machine, first.target, item), machine.evaluate(element)));
    return valueOf(createList(machine, results));
  }
  const result = form === 'record' ? createObject(machine, 'map') : createList(machine, [], NOTHING);
  const produce = (): void => {
    for (const clause of clauses) {
      const source = clause === first ? iterable : machine.evaluate(clause.iterable);
      assign(machine, clause.target, readElement(machine, source));
      for (const condition of clause.conditions) assume(machine, machine.evaluate(condition), true);
    }
    if (key)
      return writeKey(machine, valueOf(result), open(machine.evaluate(key)), machine.evaluate(element));
    const value = machine.evaluate(element);
    // A verdict on some of the elements says nothing of the collection.
    addToRest(machine, result, isFiltered ? withImplication(value, undefined) : value);
  };
  machine.store.fork([produce, () => {}]);
  return valueOf(result);
}

function evaluateAssignment(machine: Machine, { targets, value: written }: Assign): Value {
  const value = copyIfStruct(machine, machine.evaluate(written));
  for (const target of targets) {
    const key =
      target.kind === 'index' && target.index.kind === 'literal' ? String(target.index.value) : undefined;
    const name = target.kind === 'name' || target.kind === 'member' ? target.name : key;
    if (name !== undefined) checkSecret(machine, name, written);
    assignTo(machine, target, value);
  }
  return value;
}

function assignTo(machine: Machine, target: Pattern | Expression, value: Value): void {
  const isImplicit = target.kind === 'member' && target.object.kind === 'this' && target.object.implicit;
  const holder = isImplicit ? findImplicitHolder(machine, target) : undefined;
  const { frame } = machine;
  const { self } = frame;
  frame.self = holder ?? self;
  assign(machine, target as Pattern, value);
  frame.self = self;
}

function evaluateUpdate(machine: Machine, update: Extract<Expression, { kind: 'update' }>): Value {
  const { operator, target } = update;
  const current = machine.evaluate(target);
  const [list] = current.atoms;
  if (operator === '+' && languageIn(machine) === 'python' && isObject(list) && list.form === 'list') {
    return machine.callMember(current, 'extend', { values: [machine.evaluate(update.value)] }, update);
  }
  const value =
    operator === 'and' || operator === 'or' || operator === '??'
      ? applyLogical(machine, operator, current, () => machine.evaluate(update.value))
      : applyBinary(machine, operator, current, machine.evaluate(update.value), update);
  assignTo(machine, target, value);
  return value;
}

function evaluateIncrement(machine: Machine, increment: Extract<Expression, { kind: 'increment' }>): Value {
  const before = machine.evaluate(increment.target);
  const number = findConstant(before);
  const after = typeof number === 'number' ? valueOf(number + increment.by) : UNKNOWN;
  assignTo(machine, increment.target, after);
  return increment.prefix || after === UNKNOWN ? after : before;
}

function evaluateSequence(
  machine: Machine,
  { body, value, label }: Extract<Expression, { kind: 'sequence' }>,
): Value {
  let last = NOTHING;
  const carried = runLabeled(machine, label ?? 0, () => {
    machine.execute(body);
    if (value) last = machine.evaluate(value);
  });
  const result = join(carried, last);
  return result === NOTHING ? UNKNOWN : result;
}

function evaluateYield(
  machine: Machine,
  { value, delegates }: Extract<Expression, { kind: 'yield' }>,
): Value {
  const given = value ? machine.evaluate(value) : UNKNOWN;
  const { yielded } = machine.frame;
  if (yielded) appendItem(machine, yielded, delegates ? readAny(machine, given) : given, delegates);
  return UNKNOWN;
}

function evaluateSelf(machine: Machine, expression: Extract<Expression, { kind: 'this' | 'super' }>): Value {
  const { class: owner, self } = machine.frame;
  if (expression.kind === 'super')
    return owner ? valueOf({ kind: 'super', class: owner, self: self ?? UNKNOWN }) : UNKNOWN;
  const outer = expression.of
    ? findOuterSelf(machine, (one) => one.ir.name === expression.of, expression)
    : undefined;
  return outer ?? self ?? createOpaque(machine);
}

function evaluateBinary(machine: Machine, binary: Extract<Expression, { kind: 'binary' }>): Value {
  const { operator, left, right } = binary;
  return (
    testTypeOf(machine, operator, left, right) ??
    applyBinary(machine, operator, machine.evaluate(left), machine.evaluate(right), binary)
  );
}

function evaluateChain(machine: Machine, chain: Extract<Expression, { kind: 'chain' }>): Value {
  const values = chain.operands.map((operand) => machine.evaluate(operand));
  const truths = chain.operators.map((operator, index) =>
    findTruth(applyBinary(machine, operator, values[index] ?? UNKNOWN, values[index + 1] ?? UNKNOWN, chain)),
  );
  return truths.includes(undefined) ? UNKNOWN : valueOf(!truths.includes(false));
}

export function evaluateExpression(machine: Machine, expression: Expression): Value {
  switch (expression.kind) {
    case 'name':
      return readName(machine, expression);
    case 'literal':
      return evaluateLiteral(machine, expression);
    case 'member':
      return evaluateMember(machine, expression);
    case 'call':
      return evaluateCall(machine, expression);
    case 'assign':
      return evaluateAssignment(machine, expression);
    case 'index':
      if (expression.index.kind !== 'literal') machine.decisions++;
      return readIndex(
        machine,
        machine.evaluate(expression.object),
        machine.evaluate(expression.index),
        expression,
      );
    case 'binary':
      return evaluateBinary(machine, expression);
    case 'template':
      return concatenate(
        expression.parts.map((part) => {
          if (typeof part === 'string') return valueOf(part);
          const value = stringify(machine, machine.evaluate(part.value), expression);
          const specifier = part.format?.parts.at(-1);
          if (typeof specifier === 'string' && /[dfxeb]$/.test(specifier)) return keepRandom(value);
          return part.format || part.conversion ? concatenate([UNKNOWN, value]) : value;
        }),
      );
    case 'logical':
      return applyLogical(machine, expression.operator, machine.evaluate(expression.left), () =>
        machine.evaluate(expression.right),
      );
    case 'conditional':
      return branchOn(
        machine,
        machine.evaluate(expression.test),
        () => machine.evaluate(expression.consequent),
        () => machine.evaluate(expression.alternate),
      );
    case 'unary':
      return applyUnary(machine, expression);
    case 'slice':
      return applySlice(machine, expression);
    case 'list':
      return evaluateList(machine, expression);
    case 'record':
      return evaluateRecord(machine, expression);
    case 'comprehension':
      return evaluateComprehension(machine, expression);
    case 'update':
      return evaluateUpdate(machine, expression);
    case 'increment':
      return evaluateIncrement(machine, expression);
    case 'function':
      return defineFunction(machine, expression.function);
    case 'class':
      return defineClass(machine, expression.class);
    case 'this':
    case 'super':
      return evaluateSelf(machine, expression);
    case 'await':
    case 'spread':
      return machine.evaluate(expression.value);
    case 'cast':
      return machine.conform(machine.evaluate(expression.value), expression.type);
    case 'yield':
      return evaluateYield(machine, expression);
    case 'sequence':
      return evaluateSequence(machine, expression);
    case 'chain':
      return evaluateChain(machine, expression);
    case 'matches': {
      const value = machine.evaluate(expression.value);
      assign(machine, expression.pattern, value);
      return testPattern(machine, expression.pattern, value);
    }
    case 'type': {
      const zero = notePointer(createZero(machine, expression.type));
      return zero.atoms.some(isReference) ? zero : UNKNOWN;
    }
    case 'unknown':
      return unknownWith(
        deriveTaints(findTaints(joinAll(expression.operands.map((operand) => machine.evaluate(operand))))),
      );
  }
}
