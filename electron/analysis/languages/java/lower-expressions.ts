import {
  at,
  createDecoder,
  freeNameAt,
  lowerFloat,
  lowerInteger,
  memberAt,
  namedType,
  nullAt,
  stringAt,
  withArguments,
} from '../../ir/build.ts';
import type { Lowering, Rules } from '../../ir/lowering.ts';
import type { Expression, Pattern, Type } from '../../ir/nodes.ts';
import {
  lowerArguments,
  lowerAssignment,
  lowerBinary,
  lowerBoolean,
  lowerIncrement,
  lowerInner,
  lowerInnerType,
  lowerName,
  lowerNamedType,
  lowerPrefixed,
  lowerSuper,
  lowerTernary,
  lowerThis,
} from '../lower-common.ts';
import type { SyntaxNode } from '../syntax.ts';

const decode = createDecoder({ letters: { s: ' ' }, codes: /u+[\da-fA-F]{4}/ });

function lowerString(node: SyntaxNode): Expression {
  if (!node.text.startsWith('"""')) return stringAt(node, decode(node.text.slice(1, -1)));
  const lines = node.text.slice(3, -3).split(/\r?\n/).slice(1);
  const significant = lines.filter((line, index) => line.trim() !== '' || index === lines.length - 1);
  const indent = significant.reduce((least, line) => Math.min(least, line.search(/\S|$/)), Infinity);
  return stringAt(node, decode(lines.map((line) => line.slice(indent).trimEnd()).join('\n')));
}

function implicitMember(node: SyntaxNode): Expression & Pattern {
  return memberAt(node, { kind: 'this', ...at(node), implicit: true }, node.text);
}

/** Whether a name that the file does not declare can only be an inherited or imported field. */
function isOutsideField(node: SyntaxNode): boolean {
  const parent = node.parent?.type;
  if (node.field === 'name' || (parent === 'field_access' && node.field === 'object')) return false;
  const mayBeType = parent === 'method_reference' || node.field === 'object';
  return !mayBeType || /^[a-z_]/.test(node.text);
}

function lowerIdentifier(node: SyntaxNode, lower: Lowering): Expression {
  const name = lower.name(node);
  const binding = lower.facts.bindings[name.binding];
  return (binding ? binding.kind === 'field' : isOutsideField(node)) ? implicitMember(node) : name;
}

function lowerInvocation(node: SyntaxNode, lower: Lowering): Expression {
  const name = node.childForFieldName('name') ?? node;
  const object = node.childOfType('super') ?? node.childForFieldName('object');
  const callee = object ? memberAt(node, lower.expression(object), name.text) : implicitMember(name);
  return {
    kind: 'call',
    ...at(node),
    callee: { ...callee, end: name.endIndex },
    arguments: lowerArguments(node, lower),
  };
}

function lowerFieldAccess(node: SyntaxNode, lower: Lowering): Expression {
  const field = node.childForFieldName('field');
  return field?.type === 'this'
    ? { kind: 'this', ...at(node), of: node.firstNamedChild?.text.split('.').at(-1) }
    : memberAt(node, lower.field(node, 'object'), field?.text ?? '');
}

/** A qualified name in a type or an annotation, whose first part is never a field. */
function lowerQualified(node: SyntaxNode, lower: Lowering): Expression {
  const { firstNamedChild: first, lastNamedChild: last } = node;
  if (!first || !last) return lower.name(node);
  const object = lowerQualified(first, lower);
  return node.type === 'generic_type' ? object : memberAt(node, object, last.text);
}

function lowerAnnotation(node: SyntaxNode, lower: Lowering): Expression {
  const given = node.childForFieldName('arguments')?.namedChildren ?? [];
  return {
    kind: 'call',
    ...at(node),
    callee: lowerQualified(node.childForFieldName('name') ?? node, lower),
    arguments: given.map((element) => ({
      name: element.childForFieldName('key')?.text ?? 'value',
      value:
        element.type === 'element_value_pair' ? lower.field(element, 'value') : lower.expression(element),
    })),
  };
}

function lowerInstanceof(node: SyntaxNode, lower: Lowering): Expression {
  const record = node.childForFieldName('pattern');
  const pattern = record
    ? lower.pattern(record)
    : lowerTypePattern(node, node.childForFieldName('right'), node.childForFieldName('name'), lower);
  return { kind: 'matches', ...at(node), value: lower.field(node, 'left'), pattern };
}

function lowerTypePattern(
  node: SyntaxNode,
  type: SyntaxNode | null | undefined,
  name: SyntaxNode | null,
  lower: Lowering,
): Pattern {
  if (name && type?.text === 'var') return lower.name(name);
  const pattern: Pattern = { kind: 'instance', ...at(node), type: lower.type(type), items: [], fields: [] };
  return name ? { kind: 'alias', ...at(node), pattern, target: lower.name(name) } : pattern;
}

const lowerList = (node: SyntaxNode, lower: Lowering): Expression => ({
  kind: 'list',
  ...at(node),
  form: 'list',
  items: lower.expressions(node),
});

function lowerArrayCreation(node: SyntaxNode, lower: Lowering): Expression {
  const value = node.childForFieldName('value');
  if (value) return lowerList(value, lower);
  const sizes = node.children.filter((child) => child.type === 'dimensions_expr');
  const type: Type = { kind: 'array', element: lower.type(node.childForFieldName('type')) };
  return {
    kind: 'call',
    ...at(node),
    callee: { kind: 'type', ...at(node), type },
    arguments: sizes.map((size) => ({ value: lowerInner(size, lower) })),
    form: 'new',
  };
}

const lowerWholeNumber = (node: SyntaxNode): Expression =>
  lowerInteger(node, node.text.replace(/l$/i, ''), true);

export const EXPRESSIONS: Rules<Expression> = {
  identifier: lowerIdentifier,
  type_identifier: lowerName,
  scoped_type_identifier: lowerQualified,
  scoped_identifier: lowerQualified,
  generic_type: lowerQualified,
  this: lowerThis,
  super: lowerSuper,
  decimal_integer_literal: lowerWholeNumber,
  hex_integer_literal: lowerWholeNumber,
  octal_integer_literal: lowerWholeNumber,
  binary_integer_literal: lowerWholeNumber,
  decimal_floating_point_literal: (node) => lowerFloat(node, node.text.replace(/[fd]$/i, '')),
  true: lowerBoolean,
  false: lowerBoolean,
  null_literal: nullAt,
  string_literal: lowerString,
  character_literal: (node) => ({
    kind: 'literal',
    ...at(node),
    type: 'char',
    value: decode(node.text.slice(1, -1)),
  }),
  class_literal: (node, lower) => ({ kind: 'type', ...at(node), type: lower.type(node.firstNamedChild) }),
  parenthesized_expression: lowerInner,
  field_access: lowerFieldAccess,
  array_access: (node, lower) => ({
    kind: 'index',
    ...at(node),
    object: lower.field(node, 'array'),
    index: lower.field(node, 'index'),
  }),
  method_invocation: lowerInvocation,
  // `Type::new` is the class itself, which constructs when it is called.
  method_reference: (node, lower) =>
    node.childOfType('new')
      ? lowerInner(node, lower)
      : memberAt(node, lowerInner(node, lower), node.lastNamedChild?.text ?? ''),
  explicit_constructor_invocation: (node, lower) => ({
    kind: 'call',
    ...at(node),
    callee: lower.field(node, 'constructor'),
    arguments: lowerArguments(node, lower),
  }),
  annotation: lowerAnnotation,
  marker_annotation: lowerAnnotation,
  array_initializer: lowerList,
  element_value_array_initializer: lowerList,
  array_creation_expression: lowerArrayCreation,
  binary_expression: lowerBinary,
  unary_expression: lowerPrefixed,
  update_expression: lowerIncrement,
  assignment_expression: lowerAssignment,
  ternary_expression: lowerTernary,
  instanceof_expression: lowerInstanceof,
  cast_expression: (node, lower) => ({
    kind: 'cast',
    ...at(node),
    value: lower.field(node, 'value'),
    type: lower.type(node.childForFieldName('type')),
  }),
};

const lowerComponent = (node: SyntaxNode, lower: Lowering): Pattern =>
  lowerTypePattern(node, node.namedChildren.at(-2), node.lastNamedChild, lower);

export const PATTERNS: Rules<Pattern> = {
  pattern: (node, lower) => lower.pattern(node.firstNamedChild),
  underscore_pattern: (node) => ({ kind: 'ignore', ...at(node) }),
  type_pattern: lowerComponent,
  record_pattern_component: lowerComponent,
  record_pattern: (node, lower) => ({
    kind: 'instance',
    ...at(node),
    type: namedType(lowerQualified(node.firstNamedChild ?? node, lower)),
    items: lower.patterns(node.lastNamedChild ?? node),
    fields: [],
  }),
};

/** Wraps a type in as many arrays as a `dimensions` node has brackets. */
export function withDimensions(type: Type, holder: SyntaxNode): Type {
  const brackets = holder.childForFieldName('dimensions')?.children.filter((child) => child.type === '[');
  return (brackets ?? []).reduce<Type>((element) => ({ kind: 'array', element }), type);
}

const lowerPrimitive = (node: SyntaxNode): Type => namedType(freeNameAt(node));

export const TYPES: Rules<Type> = {
  type_identifier: lowerNamedType,
  scoped_type_identifier: lowerNamedType,
  integral_type: lowerPrimitive,
  floating_point_type: lowerPrimitive,
  boolean_type: lowerPrimitive,
  void_type: lowerPrimitive,
  annotated_type: lowerInnerType,
  wildcard: lowerInnerType,
  generic_type: (node, lower) =>
    withArguments(lower.type(node.firstNamedChild), lower.types(node.lastNamedChild)),
  array_type: (node, lower) => withDimensions(lower.type(node.childForFieldName('element')), node),
};
