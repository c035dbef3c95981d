import type { Call, Comprehension, Entry as EntryIr, Expression, Literal, Template } from '../../ir/nodes.ts';
import { constant } from '../solve/terms.ts';
import { isTruthy, noteBranch, takeBranch } from './branches.ts';
import { defineFunction } from './functions.ts';
import { createFrame, type Frame } from './machine.ts';
import { PROJECT_MODULE, readName, readOrigin, writeName } from './names.ts';
import { locate } from './patterns.ts';
import { concatenate, requireKnown, text } from './text.ts';
import { checkSize, currentTrace, step, unsupported } from './trace.ts';
import {
  bool,
  float,
  int,
  isNullish,
  iterator,
  list,
  NULL,
  UNDEFINED,
  type Entry,
  type Text,
  type Value,
} from './values.ts';

type Of<Kind> = Extract<Expression, { kind: Kind }>;

function evaluateLiteral(literal: Literal, { machine: { semantics } }: Frame): Value {
  switch (literal.type) {
    case 'int':
      return semantics.language === 'python' ? int(constant(literal.value)) : unsupported('a BigInt');
    case 'float':
      return float(literal.value);
    case 'boolean':
      return bool(literal.value);
    case 'string':
      return text(literal.value);
    case 'null':
      return NULL;
    case 'undefined':
      return UNDEFINED;
    default:
      return (
        (literal.type === 'regex' && semantics.createPattern?.(literal.value)) ||
        unsupported(`a ${literal.type} literal`)
      );
  }
}

function evaluateAll(expressions: readonly Expression[], frame: Frame): Value[] {
  return expressions.flatMap((item) =>
    item.kind === 'spread'
      ? [...frame.machine.semantics.iterate(evaluate(item.value, frame))]
      : [evaluate(item, frame)],
  );
}

function evaluateArguments(call: Call, frame: Frame): [Value[], Map<string, Value>] {
  const { semantics } = frame.machine;
  const values: Value[] = [];
  const keywords = new Map<string, Value>();
  const addKeyword = (name: string, value: Value): unknown =>
    keywords.has(name) ? semantics.fail('TypeError') : keywords.set(name, value);
  for (const { name, value } of call.arguments) {
    if (name) addKeyword(name, evaluate(value, frame));
    else if (value.kind !== 'spread' || !value.keywords) values.push(...evaluateAll([value], frame));
    else {
      for (const { key, value: given } of semantics.listEntries(evaluate(value.value, frame))) {
        addKeyword(key.kind === 'text' ? requireKnown(key, 'a keyword') : semantics.fail('TypeError'), given);
      }
    }
  }
  return [values, keywords];
}

/** A link of a chain such as `a?.b[c](d)`. It is absent once a `?.` has cut the chain short. */
interface Link {
  value: Value;
  receiver?: Value;
}

function followLink(
  inner: Expression,
  outer: Of<'member' | 'index' | 'call'>,
  frame: Frame,
): Link | undefined {
  const isChained = inner.kind === 'member' || inner.kind === 'index' || inner.kind === 'call';
  let link = isChained ? evaluateLink(inner, frame) : { value: evaluate(inner, frame) };
  // Parentheses end a chain.
  if (inner.start !== outer.start) link ??= { value: UNDEFINED };
  return link && outer.optional && noteBranch(frame, 'operand', inner, isNullish(link.value))
    ? undefined
    : link;
}

function evaluateCall(call: Call, frame: Frame): Link | undefined {
  const { semantics } = frame.machine;
  if (call.form && call.form !== 'new') unsupported(call.form === 'element' ? 'JSX' : 'a tagged template');
  const isSuper = call.callee.kind === 'name' && call.callee.name === 'super' && call.arguments.length === 0;
  if (isSuper) return { value: semantics.findSuper(frame) };
  const link = followLink(call.callee, call, frame);
  if (!link) return undefined;
  const [values, keywords] = evaluateArguments(call, frame);
  currentTrace().at = call;
  if (call.form === 'new') return { value: semantics.construct(link.value, values, keywords) };
  return { value: semantics.call(link.value, values, keywords, link.receiver) };
}

function evaluateLink(node: Of<'member' | 'index' | 'call'>, frame: Frame): Link | undefined {
  if (node.kind === 'call') return evaluateCall(node, frame);
  const { machine, source } = frame;
  const receiver = followLink(node.object, node, frame)?.value;
  if (!receiver) return undefined;
  const key = node.kind === 'index' ? evaluate(node.index, frame) : UNDEFINED;
  currentTrace().at = node;
  if (node.kind === 'index') return { value: machine.semantics.getIndex(receiver, key), receiver };
  if (receiver !== PROJECT_MODULE)
    return { value: machine.semantics.getMember(receiver, node.name), receiver };
  return { value: readOrigin(source.resolve(node.end - 1), node.name, machine) };
}

function evaluateTemplate({ parts }: Template, frame: Frame): Text {
  return concatenate(
    parts.map((part) => {
      if (typeof part === 'string') return text(part);
      const value = evaluate(part.value, frame);
      return frame.machine.semantics.format(
        value,
        part.conversion,
        part.format && evaluateTemplate(part.format, frame),
      );
    }),
  );
}

function evaluateEntry({ key, value }: EntryIr, frame: Frame): Entry[] {
  if (value.kind === 'spread') return frame.machine.semantics.listEntries(evaluate(value.value, frame));
  if (!key || (value.kind === 'function' && /^[gs]etter$/.test(value.function.role)))
    return unsupported('an accessor of an object');
  return [{ key: evaluate(key, frame), value: evaluate(value, frame) }];
}

function evaluateComprehension(node: Comprehension, outer: Frame): Value {
  const { semantics, bind } = outer.machine;
  const frame = createFrame(outer, node);
  function* visit(depth: number, given?: Iterable<Value>): Generator<Value> {
    const clause = node.clauses[depth];
    if (!clause) {
      yield node.key
        ? list([evaluate(node.key, frame), evaluate(node.element, frame)])
        : evaluate(node.element, frame);
      return;
    }
    if (clause.isAsync) unsupported('an async comprehension');
    for (const item of given ?? semantics.iterate(evaluate(clause.iterable, frame))) {
      noteBranch(frame, 'operand', clause.iterable, true);
      bind(clause.target, item, frame);
      if (clause.conditions.every((condition) => takeBranch(condition, frame))) yield* visit(depth + 1);
    }
  }
  const [first] = node.clauses;
  const items = visit(0, first && semantics.iterate(evaluate(first.iterable, outer)));
  if (node.form === 'generator') return iterator('a generator', items);
  if (node.form === 'set') return semantics.createSet?.(items) ?? unsupported('a set');
  if (node.form === 'list') return list([...items]);
  const pairs = [...items].map((pair) => [...semantics.iterate(pair)]);
  return semantics.createRecord(pairs.map(([key = NULL, value = NULL]) => ({ key, value })));
}

function isDecisive(operator: string, value: Value, at: Expression, frame: Frame): boolean {
  const holds = noteBranch(
    frame,
    'operand',
    at,
    operator === '??' ? !isNullish(value) : isTruthy(value, at, frame),
  );
  return operator === 'and' ? !holds : holds;
}

function evaluateChain({ operands, operators }: Of<'chain'>, frame: Frame): Value {
  let left: Value | undefined;
  for (const [index, operand] of operands.entries()) {
    const right = evaluate(operand, frame);
    const operator = operators[index - 1];
    if (left && operator) {
      const result = frame.machine.semantics.binary(operator, left, right);
      if (index === operators.length || isDecisive('and', result, operand, frame)) return result;
    }
    left = right;
  }
  return unsupported('a syntax error');
}

function evaluateAssignment({ targets, value: expression }: Of<'assign'>, frame: Frame): Value {
  const [only] = targets;
  const isPlaceFirst =
    frame.machine.semantics.language === 'javascript' && (only?.kind === 'member' || only?.kind === 'index');
  const location = isPlaceFirst ? locate(only, frame) : undefined;
  const value = evaluate(expression, frame);
  if (location) location.set(value);
  else for (const target of targets) frame.machine.bind(target, value, frame);
  return value;
}

function evaluateUpdate(node: Of<'update'>, frame: Frame): Value {
  const { operator, target } = node;
  const location = locate(target, frame);
  const old = location.get();
  const isLogical = operator === 'and' || operator === 'or' || operator === '??';
  if (isLogical && isDecisive(operator, old, target, frame)) return old;
  const given = evaluate(node.value, frame);
  currentTrace().at = node;
  const value = isLogical ? given : frame.machine.semantics.binary(operator, old, given, true);
  location.set(value);
  return value;
}

function evaluateUnary({ operator, operand }: Of<'unary'>, frame: Frame): Value {
  const { semantics } = frame.machine;
  if (operator !== 'delete') return semantics.unary(operator, evaluate(operand, frame));
  if (operand.kind === 'index')
    return semantics.deleteIndex(evaluate(operand.object, frame), evaluate(operand.index, frame));
  if (semantics.language === 'javascript' && operand.kind === 'member') {
    return semantics.deleteIndex(evaluate(operand.object, frame), text(operand.name));
  }
  if (semantics.language !== 'python' || operand.kind !== 'name') return unsupported('this deletion');
  readName(operand, frame);
  writeName(operand, undefined, frame);
  return NULL;
}

const evaluateChained = (node: Of<'member' | 'index' | 'call'>, frame: Frame): Value =>
  evaluateLink(node, frame)?.value ?? UNDEFINED;

const RULES: { [Kind in Expression['kind']]?: (node: Of<Kind>, frame: Frame) => Value } = {
  literal: evaluateLiteral,
  name: readName,
  member: evaluateChained,
  index: evaluateChained,
  call: evaluateChained,
  template: evaluateTemplate,
  comprehension: evaluateComprehension,
  chain: evaluateChain,
  assign: evaluateAssignment,
  update: evaluateUpdate,
  unary: evaluateUnary,
  slice(node, frame) {
    const object = evaluate(node.object, frame);
    const bounds = [node.lower, node.upper, node.step].map((bound) =>
      bound ? evaluate(bound, frame) : NULL,
    );
    return frame.machine.semantics.slice?.(object, bounds) ?? unsupported('a slice');
  },
  record: (node, frame) =>
    frame.machine.semantics.createRecord(node.entries.flatMap((entry) => evaluateEntry(entry, frame))),
  list(node, frame) {
    const items = evaluateAll(node.items, frame);
    return node.form === 'set'
      ? (frame.machine.semantics.createSet?.(items) ?? unsupported('a set'))
      : list(items, node.form);
  },
  binary(node, frame) {
    const [left, right] = [evaluate(node.left, frame), evaluate(node.right, frame)];
    currentTrace().at = node;
    return frame.machine.semantics.binary(node.operator, left, right);
  },
  logical({ operator, left, right }, frame) {
    const value = evaluate(left, frame);
    return isDecisive(operator, value, left, frame) ? value : evaluate(right, frame);
  },
  conditional: (node, frame) =>
    evaluate(takeBranch(node.test, frame) ? node.consequent : node.alternate, frame),
  increment({ target, by, prefix }, frame) {
    const { semantics } = frame.machine;
    const location = locate(target, frame);
    const old = semantics.unary('+', location.get());
    const value = semantics.binary(by > 0 ? '+' : '-', old, float(1));
    location.set(value);
    return prefix ? value : old;
  },
  function: (node, frame) => defineFunction(node.function, frame),
  class: (node, frame) => frame.machine.semantics.defineClass(node.class, frame, defineFunction),
  this: (_, frame) => frame.receiver ?? unsupported('`this` outside a method'),
  super: (_, frame) => frame.machine.semantics.findSuper(frame),
  cast: (node, frame) => evaluate(node.value, frame),
  sequence(node, frame) {
    frame.machine.execute(node.body, frame);
    return node.value ? evaluate(node.value, frame) : UNDEFINED;
  },
  yield({ value, delegates }, frame) {
    const { nothing, iterate } = frame.machine.semantics;
    const given = value ? evaluate(value, frame) : nothing;
    checkSize((frame.yielded ?? unsupported('`yield`')).push(...(delegates ? iterate(given) : [given])));
    return nothing;
  },
  unknown: (node) => unsupported(node.construct),
};

export function evaluate(expression: Expression, frame: Frame): Value {
  step();
  currentTrace().at = expression;
  const rule = RULES[expression.kind] as ((node: Expression, frame: Frame) => Value) | undefined;
  return rule ? rule(expression, frame) : unsupported(`\`${expression.kind}\``);
}
