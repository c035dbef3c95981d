import {
  at,
  freeNameAt,
  lowerFloat,
  lowerInteger,
  memberAt,
  nullAt,
  tupleAt,
  unknownAt,
} from '../../ir/build.ts';
import type { Lowering, Rules } from '../../ir/lowering.ts';
import type {
  Argument,
  CompareOperator,
  Comprehension,
  ComprehensionClause,
  Entry,
  Expression,
  Pattern,
} from '../../ir/nodes.ts';
import {
  lowerAssignment,
  lowerAwait,
  lowerBinary,
  lowerBoolean,
  lowerInner,
  lowerName,
  lowerPrefixed,
  lowerSpread,
} from '../lower-common.ts';
import type { SyntaxNode } from '../syntax.ts';
import { lowerString } from './lower-strings.ts';

export function lowerArgumentList(node: SyntaxNode | null, lower: Lowering): Argument[] {
  if (node?.type === 'generator_expression') return [{ value: lower.expression(node) }];
  return (node?.namedChildren ?? []).map((child) =>
    child.type === 'keyword_argument'
      ? { name: child.childForFieldName('name')?.text, value: lower.field(child, 'value') }
      : { value: lower.expression(child) },
  );
}

function lowerComparison(node: SyntaxNode, lower: Lowering): Expression {
  const operands = node.namedChildren
    .filter((child) => child.field !== 'operators')
    .map((child) => lower.expression(child));
  const operators = node
    .childrenForFieldName('operators')
    .map(({ type }) => (type === '<>' ? '!=' : type) as CompareOperator);
  const [left, right] = operands;
  const [operator] = operators;
  return left && right && operator && operators.length === 1
    ? { kind: 'binary', ...at(node), operator, left, right }
    : { kind: 'chain', ...at(node), operands, operators };
}

function lowerSubscript(node: SyntaxNode, lower: Lowering): Expression {
  const object = lower.field(node, 'value');
  const subscripts = node.childrenForFieldName('subscript').filter((child) => child.isNamed);
  const [only] = subscripts;
  if (!only || node.childOfType(',')) {
    const items = subscripts.map((child) => lower.expression(child));
    return { kind: 'index', ...at(node), object, index: tupleAt(node, items) };
  }
  if (only.type !== 'slice') return { kind: 'index', ...at(node), object, index: lower.expression(only) };
  const bounds: (Expression | undefined)[] = [undefined];
  for (const child of only.children) {
    if (child.type === ':') bounds.push(undefined);
    else if (!child.isComment) bounds[bounds.length - 1] = lower.expression(child);
  }
  return { kind: 'slice', ...at(node), object, lower: bounds[0], upper: bounds[1], step: bounds[2] };
}

function lowerComprehension(form: Comprehension['form']): Rules<Expression>[string] {
  return (node, lower) => {
    const clauses: ComprehensionClause[] = [];
    for (const child of node.namedChildren) {
      if (child.type === 'if_clause') clauses.at(-1)?.conditions.push(lowerInner(child, lower));
      if (child.type !== 'for_in_clause') continue;
      clauses.push({
        target: lower.pattern(child.childForFieldName('left')),
        iterable: lower.field(child, 'right'),
        conditions: [],
        isAsync: child.childOfType('async') !== null,
      });
    }
    const body = node.childForFieldName('body');
    const result =
      body?.type === 'pair'
        ? { key: lower.field(body, 'key'), element: lower.field(body, 'value') }
        : { element: lower.expression(body) };
    return { kind: 'comprehension', ...at(node), form, clauses, ...result };
  };
}

function lowerEntry(node: SyntaxNode, lower: Lowering): Entry {
  return node.type === 'pair'
    ? { key: lower.field(node, 'key'), value: lower.field(node, 'value') }
    : { value: lower.expression(node) };
}

function lowerChainedAssignment(node: SyntaxNode, lower: Lowering): Expression {
  const targets: Pattern[] = [];
  let value: SyntaxNode | null = node;
  for (; value?.type === 'assignment'; value = value.childForFieldName('right')) {
    targets.push(lower.pattern(value.childForFieldName('left')));
  }
  return { kind: 'assign', ...at(node), targets, value: lower.expression(value) };
}

function lowerNumber(node: SyntaxNode): Expression {
  if (/j$/i.test(node.text)) return unknownAt(node, 'complex number');
  return node.type === 'integer' ? lowerInteger(node, node.text) : lowerFloat(node, node.text);
}

const bitOperatorOf = (node: SyntaxNode): string | undefined =>
  node.type === 'binary_operator'
    ? /^[&^]$/.exec(node.childForFieldName('operator')?.text ?? '')?.[0]
    : undefined;

/** The grammar binds `^` tighter than `&`, and Python the other way round. */
function lowerOperation(node: SyntaxNode, lower: Lowering): Expression {
  if (!bitOperatorOf(node)) return lowerBinary(node, lower);
  const groups: Expression[][] = [[]];
  const collect = (part: SyntaxNode | null): void => {
    if (!part || !bitOperatorOf(part)) return void groups.at(-1)?.push(lower.expression(part));
    collect(part.childForFieldName('left'));
    if (bitOperatorOf(part) === '^') groups.push([]);
    collect(part.childForFieldName('right'));
  };
  collect(node);
  const join = (operator: '&' | '^', operands: Expression[]): Expression =>
    operands.reduce((left, right) => ({
      kind: 'binary',
      line: left.line,
      start: left.start,
      end: right.end,
      operator,
      left,
      right,
    }));
  return {
    ...join(
      '^',
      groups.map((group) => join('&', group)),
    ),
    ...at(node),
  };
}

/** The grammar reads `x := a if b else c` as `(x := a) if b else c`. */
function lowerConditional(node: SyntaxNode, lower: Lowering): Expression {
  const [consequent, test, alternate] = node.namedChildren;
  const named = consequent?.type === 'named_expression' ? consequent : undefined;
  const value: Expression = {
    kind: 'conditional',
    ...at(node),
    test: lower.expression(test),
    consequent: named ? lower.field(named, 'value') : lower.expression(consequent),
    alternate: lower.expression(alternate),
  };
  return named
    ? { kind: 'assign', ...at(node), targets: [lower.pattern(named.childForFieldName('name'))], value }
    : value;
}

const lowerTuple = (node: SyntaxNode, lower: Lowering): Expression => tupleAt(node, lower.expressions(node));

export const EXPRESSIONS: Rules<Expression> = {
  identifier: lowerName,
  integer: lowerNumber,
  float: lowerNumber,
  true: lowerBoolean,
  false: lowerBoolean,
  none: nullAt,
  ellipsis: (node) => freeNameAt(node, 'Ellipsis'),
  string: lowerString,
  concatenated_string: lowerString,
  parenthesized_expression: lowerInner,
  attribute: (node, lower) =>
    memberAt(node, lower.field(node, 'object'), node.childForFieldName('attribute')?.text ?? ''),
  dotted_name: (node, lower) =>
    node.namedChildren
      .slice(1)
      .reduce((object, part) => memberAt(node, object, part.text), lowerInner(node, lower)),
  subscript: lowerSubscript,
  call: (node, lower) => ({
    kind: 'call',
    ...at(node),
    callee: lower.field(node, 'function'),
    arguments: lowerArgumentList(node.childForFieldName('arguments'), lower),
  }),
  list_splat: lowerSpread,
  dictionary_splat: (node, lower) => ({
    kind: 'spread',
    ...at(node),
    value: lowerInner(node, lower),
    keywords: true,
  }),
  binary_operator: lowerOperation,
  boolean_operator: lowerBinary,
  comparison_operator: lowerComparison,
  not_operator: lowerPrefixed,
  unary_operator: lowerPrefixed,
  conditional_expression: lowerConditional,
  assignment: lowerChainedAssignment,
  augmented_assignment: lowerAssignment,
  named_expression: (node, lower) => ({
    kind: 'assign',
    ...at(node),
    targets: [lower.pattern(node.childForFieldName('name'))],
    value: lower.field(node, 'value'),
  }),
  list: (node, lower) => ({ kind: 'list', ...at(node), form: 'list', items: lower.expressions(node) }),
  set: (node, lower) => ({ kind: 'list', ...at(node), form: 'set', items: lower.expressions(node) }),
  tuple: lowerTuple,
  expression_list: lowerTuple,
  pattern_list: lowerTuple,
  dictionary: (node, lower) => ({
    kind: 'record',
    ...at(node),
    entries: node.namedChildren.map((child) => lowerEntry(child, lower)),
  }),
  list_comprehension: lowerComprehension('list'),
  set_comprehension: lowerComprehension('set'),
  dictionary_comprehension: lowerComprehension('record'),
  generator_expression: lowerComprehension('generator'),
  await: lowerAwait,
  yield: (node, lower) => {
    lower.function.isGenerator = true;
    const delegates = node.childOfType('from') !== null;
    return { kind: 'yield', ...at(node), value: lower.optional(node.firstNamedChild), delegates };
  },
};
