import {
  at,
  createDecoder,
  eitherOf,
  freeNameAt,
  lowerFloat,
  lowerInteger,
  memberAt,
  namedType,
  stringAt,
  tupleAt,
  unknownAt,
  withArguments,
} from '../../ir/build.ts';
import type { Lowering, Rules } from '../../ir/lowering.ts';
import type { Entry, Expression, Pattern, Type, UnaryOperator } from '../../ir/nodes.ts';
import {
  lowerAssignment,
  lowerAwait,
  lowerBinary,
  lowerBoolean,
  lowerInner,
  lowerInnerType,
  lowerItems,
  lowerName,
  lowerNamedType,
  lowerThis,
} from '../lower-common.ts';
import type { SyntaxNode } from '../syntax.ts';
import { lowerMacro } from './lower-macros.ts';

const decode = createDecoder({ codes: /x[\da-fA-F]{2}|u\{[\da-fA-F_]+\}/ });

const UNARY: Record<string, UnaryOperator> = { '!': 'not', '*': 'dereference', '-': '-' };

export const isAttribute = (node: SyntaxNode): boolean => node.type.endsWith('attribute_item');

const lowerOperands = (node: SyntaxNode | null, lower: Lowering): Expression[] =>
  (node?.namedChildren ?? []).filter((child) => !isAttribute(child)).map((child) => lower.expression(child));

function lowerUnary(operator: UnaryOperator): Rules<Expression>[string] {
  return (node, lower) => ({
    kind: 'unary',
    ...at(node),
    operator,
    operand: lower.expression(node.lastNamedChild),
  });
}

function lowerPath(node: SyntaxNode, lower: Lowering): Expression {
  const path = node.childForFieldName('path');
  const name = node.childForFieldName('name') ?? node;
  if (!path) return freeNameAt(name);
  return memberAt(node, path.type === 'self' ? freeNameAt(path) : lower.expression(path), name.text);
}

function lowerString(node: SyntaxNode): Expression {
  const content = node.text.slice(node.text.indexOf('"') + 1, node.text.lastIndexOf('"'));
  const value = node.type === 'raw_string_literal' ? content : decode(content.replace(/\\\r?\n\s*/g, ''));
  return { kind: 'literal', ...at(node), type: node.text.startsWith('b') ? 'bytes' : 'string', value };
}

function lowerEntry(node: SyntaxNode, lower: Lowering): Entry {
  const value = lower.expression(node.lastNamedChild);
  if (node.type === 'base_field_initializer') return { value: { kind: 'spread', ...at(node), value } };
  return { key: stringAt(node.childForFieldName('field') ?? node.lastNamedChild ?? node), value };
}

export const EXPRESSIONS: Rules<Expression> = {
  identifier: lowerName,
  type_identifier: lowerName,
  primitive_type: (node) => freeNameAt(node),
  crate: (node) => freeNameAt(node),
  super: (node) => freeNameAt(node),
  self: lowerThis,
  scoped_identifier: lowerPath,
  scoped_type_identifier: lowerPath,
  generic_function: lowerInner,
  generic_type: lowerInner,
  generic_type_with_turbofish: lowerInner,
  bracketed_type: lowerInner,
  qualified_type: lowerInner,
  parenthesized_expression: lowerInner,
  integer_literal: (node) => lowerInteger(node, node.text.replace(/[iu](\d+|size)$/, '')),
  float_literal: (node) => lowerFloat(node, node.text.replace(/f\d+$/, '')),
  negative_literal: lowerUnary('-'),
  boolean_literal: lowerBoolean,
  char_literal: (node) => ({
    kind: 'literal',
    ...at(node),
    type: 'char',
    value: decode(node.text.slice(node.text.indexOf("'") + 1, -1)),
  }),
  string_literal: lowerString,
  raw_string_literal: lowerString,
  unit_expression: (node) => tupleAt(node, []),
  tuple_expression: (node, lower) => tupleAt(node, lowerOperands(node, lower)),
  array_expression: (node, lower) =>
    node.childForFieldName('length')
      ? unknownAt(node, 'repeated array', lowerOperands(node, lower))
      : { kind: 'list', ...at(node), form: 'list', items: lowerOperands(node, lower) },
  struct_expression: (node, lower) => ({
    kind: 'record',
    ...at(node),
    type: namedType(lower.field(node, 'name')),
    entries: (node.childForFieldName('body')?.namedChildren ?? []).map((child) => lowerEntry(child, lower)),
  }),
  field_expression: (node, lower) =>
    memberAt(node, lower.field(node, 'value'), node.childForFieldName('field')?.text ?? ''),
  index_expression: (node, lower) => ({
    kind: 'index',
    ...at(node),
    object: lowerInner(node, lower),
    index: lower.expression(node.lastNamedChild),
  }),
  call_expression: (node, lower) => ({
    kind: 'call',
    ...at(node),
    callee: lower.field(node, 'function'),
    arguments: lowerOperands(node.childForFieldName('arguments'), lower).map((value) => ({ value })),
  }),
  macro_invocation: lowerMacro,
  binary_expression: lowerBinary,
  unary_expression: (node, lower) => lowerUnary(UNARY[node.children[0]?.type ?? ''] ?? '-')(node, lower),
  reference_expression: lowerUnary('address'),
  try_expression: lowerUnary('try'),
  assignment_expression: lowerAssignment,
  compound_assignment_expr: lowerAssignment,
  await_expression: lowerAwait,
  type_cast_expression: (node, lower) => ({
    kind: 'cast',
    ...at(node),
    value: lower.field(node, 'value'),
    type: lower.type(node.childForFieldName('type')),
  }),
  let_condition: (node, lower) => ({
    kind: 'matches',
    ...at(node),
    value: lower.field(node, 'value'),
    pattern: lower.pattern(node.childForFieldName('pattern')),
  }),
  let_chain: (node, lower) =>
    lower
      .expressions(node)
      .reduce((left, right) => ({ kind: 'logical', ...at(node), operator: 'and', left, right })),
};

/** `_` is not a named node, yet it takes up a place. */
const lowerParts = (node: SyntaxNode, lower: Lowering): Pattern[] =>
  node.children
    .filter((child) => (child.isNamed || child.type === '_') && !child.isComment && child.field !== 'type')
    .map((child) => lower.pattern(child));

const lowerSequence = (node: SyntaxNode, lower: Lowering): Pattern => ({
  kind: 'items',
  ...at(node),
  items: lowerParts(node, lower),
});
const lowerEquals = (node: SyntaxNode, lower: Lowering): Pattern => ({
  kind: 'equals',
  ...at(node),
  value: lower.expression(node),
});
const lowerLastPattern = (node: SyntaxNode, lower: Lowering): Pattern => lower.pattern(node.children.at(-1));

export const PATTERNS: Rules<Pattern> = {
  _: (node) => ({ kind: 'ignore', ...at(node) }),
  // By convention a capital marks a constant or a variant, such as `None`.
  identifier: (node, lower) =>
    /^[A-Z]/.test(node.text) && node.field !== 'left' ? lowerEquals(node, lower) : lower.name(node),
  shorthand_field_identifier: lowerName,
  scoped_identifier: lowerEquals,
  integer_literal: lowerEquals,
  negative_literal: lowerEquals,
  boolean_literal: lowerEquals,
  char_literal: lowerEquals,
  string_literal: lowerEquals,
  tuple_pattern: lowerSequence,
  slice_pattern: lowerSequence,
  tuple_expression: lowerItems,
  mut_pattern: lowerLastPattern,
  ref_pattern: lowerLastPattern,
  reference_pattern: lowerLastPattern,
  remaining_field_pattern: (node) => ({ kind: 'rest', ...at(node), target: { kind: 'ignore', ...at(node) } }),
  or_pattern: (node, lower) => eitherOf(node, lowerParts(node, lower)),
  captured_pattern: (node, lower) => ({
    kind: 'alias',
    ...at(node),
    pattern: lowerLastPattern(node, lower),
    target: lower.pattern(node.firstNamedChild),
  }),
  tuple_struct_pattern: (node, lower) => ({
    kind: 'instance',
    ...at(node),
    type: namedType(lower.field(node, 'type')),
    items: lowerParts(node, lower),
    fields: [],
  }),
  struct_pattern: (node, lower) => ({
    kind: 'instance',
    ...at(node),
    type: namedType(lower.field(node, 'type')),
    items: [],
    fields: node.children
      .filter((child) => child.type === 'field_pattern')
      .map((field) => ({
        key: stringAt(field.childForFieldName('name') ?? field),
        pattern: lowerLastPattern(field, lower),
      })),
  }),
};

export const TYPES: Rules<Type> = {
  type_identifier: lowerNamedType,
  scoped_type_identifier: lowerNamedType,
  primitive_type: lowerNamedType,
  reference_type: lowerInnerType,
  pointer_type: lowerInnerType,
  dynamic_type: lowerInnerType,
  abstract_type: lowerInnerType,
  bounded_type: (node, lower) => lower.type(node.firstNamedChild),
  array_type: (node, lower) => ({ kind: 'array', element: lower.type(node.firstNamedChild) }),
  tuple_type: (node, lower) => ({ kind: 'tuple', items: lower.types(node) }),
  generic_type: (node, lower) => {
    const given = node.lastNamedChild?.namedChildren.filter((child) => child.type !== 'lifetime') ?? [];
    return withArguments(
      lower.type(node.firstNamedChild),
      given.map((child) => lower.type(child)),
    );
  },
};
