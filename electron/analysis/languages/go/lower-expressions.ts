import {
  at,
  createDecoder,
  integerAt,
  lowerFloat,
  lowerInteger,
  memberAt,
  nullAt,
  stringAt,
  tupleAt,
  unknownAt,
  withArguments,
} from '../../ir/build.ts';
import type { Lowering, Rules } from '../../ir/lowering.ts';
import type { Entry, Expression, Type, UnaryOperator } from '../../ir/nodes.ts';
import {
  lowerArguments,
  lowerBinary,
  lowerBoolean,
  lowerIncrement,
  lowerInner,
  lowerInnerType,
  lowerName,
  lowerNamedType,
  lowerSpread,
} from '../lower-common.ts';
import type { SyntaxNode } from '../syntax.ts';

const decode = createDecoder({
  letters: { a: '\x07' },
  codes: /x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}/,
});

const UNARY: Record<string, UnaryOperator> = {
  '!': 'not',
  '^': '~',
  '&': 'address',
  '*': 'dereference',
  '<-': 'receive',
  '+': '+',
  '-': '-',
};

function lowerElement(node: SyntaxNode | null, type: Type | undefined, lower: Lowering): Expression {
  const inner = node?.firstNamedChild;
  return inner?.type === 'literal_value'
    ? lowerComposite(inner, inner, type, lower)
    : lower.expression(inner);
}

/** An inner literal may leave out its type, which is then the element type of the outer. */
function lowerComposite(
  node: SyntaxNode,
  body: SyntaxNode | null,
  type: Type | undefined,
  lower: Lowering,
): Expression {
  const elementType = type?.kind === 'array' ? type.element : type?.kind === 'map' ? type.value : undefined;
  const entries = (body?.namedChildren ?? []).map((element): Entry => {
    if (element.type !== 'keyed_element') return { value: lowerElement(element, elementType, lower) };
    const key = element.firstNamedChild;
    const isFieldName = key?.firstNamedChild?.type === 'identifier' && !elementType;
    return {
      key: isFieldName ? stringAt(key) : lowerElement(key, undefined, lower),
      value: lowerElement(element.lastNamedChild, elementType, lower),
    };
  });
  return type?.kind === 'array' && entries.every((entry) => !entry.key)
    ? { kind: 'list', ...at(node), form: 'list', items: entries.map((entry) => entry.value) }
    : { kind: 'record', ...at(node), entries, type };
}

function lowerConversion(node: SyntaxNode, lower: Lowering): Expression {
  const written = node.childForFieldName('type');
  const value = lower.field(node, 'operand');
  // The grammar cannot tell `F[int](x)`, a call of a generic function, from a conversion.
  return written?.type === 'generic_type' && node.type === 'type_conversion_expression'
    ? { kind: 'call', ...at(node), callee: lowerInner(written, lower), arguments: [{ value }] }
    : { kind: 'cast', ...at(node), value, type: lower.type(written) };
}

function lowerIota(node: SyntaxNode): Expression {
  let specification = node.parent;
  while (specification && specification.type !== 'const_spec') specification = specification.parent;
  const position = specification?.parent?.namedChildren.indexOf(specification);
  return position === undefined ? unknownAt(node, 'iota') : integerAt(node, BigInt(position));
}

const lowerSelector = (node: SyntaxNode, lower: Lowering): Expression =>
  memberAt(node, lowerInner(node, lower), node.lastNamedChild?.text ?? '');

const lowerTypeOperand = (node: SyntaxNode, lower: Lowering): Expression => ({
  kind: 'type',
  ...at(node),
  type: lower.type(node),
});

export const EXPRESSIONS: Rules<Expression> = {
  identifier: lowerName,
  type_identifier: lowerName,
  package_identifier: lowerName,
  int_literal: (node) => lowerInteger(node, node.text, true),
  float_literal: (node) => lowerFloat(node, node.text),
  rune_literal: (node) => ({
    kind: 'literal',
    ...at(node),
    type: 'char',
    value: decode(node.text.slice(1, -1)),
  }),
  interpreted_string_literal: (node) => stringAt(node, decode(node.text.slice(1, -1))),
  raw_string_literal: (node) => stringAt(node, node.text.slice(1, -1).replaceAll('\r', '')),
  true: lowerBoolean,
  false: lowerBoolean,
  nil: nullAt,
  iota: lowerIota,
  parenthesized_expression: lowerInner,
  type_instantiation_expression: lowerInner,
  expression_list: (node, lower) =>
    node.namedChildren.length === 1 ? lowerInner(node, lower) : tupleAt(node, lower.expressions(node)),
  selector_expression: lowerSelector,
  qualified_type: lowerSelector,
  index_expression: (node, lower) => ({
    kind: 'index',
    ...at(node),
    object: lower.field(node, 'operand'),
    index: lower.field(node, 'index'),
  }),
  slice_expression: (node, lower) => ({
    kind: 'slice',
    ...at(node),
    object: lower.field(node, 'operand'),
    lower: lower.optional(node.childForFieldName('start')),
    upper: lower.optional(node.childForFieldName('end')),
  }),
  call_expression: (node, lower) => ({
    kind: 'call',
    ...at(node),
    callee: lower.field(node, 'function'),
    arguments: lowerArguments(node, lower),
  }),
  variadic_argument: lowerSpread,
  binary_expression: lowerBinary,
  unary_expression: (node, lower) => ({
    kind: 'unary',
    ...at(node),
    operator: UNARY[node.childForFieldName('operator')?.text ?? ''] ?? '+',
    operand: lower.field(node, 'operand'),
  }),
  inc_statement: lowerIncrement,
  dec_statement: lowerIncrement,
  composite_literal: (node, lower) =>
    lowerComposite(node, node.childForFieldName('body'), lower.type(node.childForFieldName('type')), lower),
  type_assertion_expression: lowerConversion,
  type_conversion_expression: lowerConversion,
  slice_type: lowerTypeOperand,
  array_type: lowerTypeOperand,
  map_type: lowerTypeOperand,
  channel_type: lowerTypeOperand,
  pointer_type: lowerTypeOperand,
  generic_type: lowerTypeOperand,
};

const lowerArrayType = (node: SyntaxNode, lower: Lowering): Type => ({
  kind: 'array',
  element: lowerInnerType(node, lower),
  isChannel: node.type === 'channel_type',
});

export const TYPES: Rules<Type> = {
  type_identifier: lowerNamedType,
  qualified_type: lowerNamedType,
  pointer_type: lowerInnerType,
  parenthesized_type: lowerInnerType,
  type_elem: lowerInnerType,
  slice_type: lowerArrayType,
  array_type: lowerArrayType,
  implicit_length_array_type: lowerArrayType,
  channel_type: lowerArrayType,
  map_type: (node, lower) => ({
    kind: 'map',
    key: lower.type(node.childForFieldName('key')),
    value: lower.type(node.childForFieldName('value')),
  }),
  generic_type: (node, lower) =>
    withArguments(lower.type(node.firstNamedChild), lower.types(node.lastNamedChild)),
};
