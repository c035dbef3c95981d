import {
  at,
  booleanAt,
  createDecoder,
  evaluate,
  floatAt,
  freeNameAt,
  lowerFloat,
  lowerInteger,
  nullAt,
  stringAt,
  undefinedAt,
} from '../../ir/build.ts';
import type { Lowering, Rules } from '../../ir/lowering.ts';
import type { Entry, Expression, FieldPattern, Pattern, Template } from '../../ir/nodes.ts';
import {
  lowerArguments,
  lowerAssignment,
  lowerAwait,
  lowerBoolean,
  lowerIncrement,
  lowerInner,
  lowerName,
  lowerPrefixed,
  lowerSpread,
  lowerSuper,
  lowerTernary,
  lowerThis,
} from '../lower-common.ts';
import type { SyntaxNode } from '../syntax.ts';
import { lowerNonNull, lowerOperation } from './lower-operators.ts';

const decode = createDecoder({ codes: /x[\da-fA-F]{2}|u[\da-fA-F]{4}|u\{[\da-fA-F]+\}/ });

const isOptional = (node: SyntaxNode): true | undefined =>
  node.children.some((child) => child.type === 'optional_chain' || child.type === '?.') || undefined;

/** The name of a property in an object, a class or a pattern. */
export function lowerKey(node: SyntaxNode | null, lower: Lowering): Expression {
  return node?.type.includes('identifier') ? stringAt(node) : lower.expression(node);
}

function lowerNumber(node: SyntaxNode): Expression {
  const { text } = node;
  if (text.endsWith('n')) return lowerInteger(node, text.slice(0, -1));
  return /^0[0-7]+$/.test(text) ? floatAt(node, parseInt(text, 8)) : lowerFloat(node, text);
}

function lowerTemplate(node: SyntaxNode, lower: Lowering): Template {
  const parts: Template['parts'] = [];
  let from = node.startIndex + 1;
  for (const child of node.children) {
    if (child.type !== 'template_substitution') continue;
    parts.push(decode(node.source.text.slice(from, child.startIndex)), { value: lowerInner(child, lower) });
    from = child.endIndex;
  }
  parts.push(decode(node.source.text.slice(from, node.endIndex - 1)));
  return { kind: 'template', ...at(node), parts };
}

function lowerCall(node: SyntaxNode, lower: Lowering): Expression {
  const callee = lower.field(node, 'function');
  const given = node.childForFieldName('arguments');
  if (given?.type !== 'template_string') {
    const values = lower.expressions(given).map((value) => ({ value }));
    return { kind: 'call', ...at(node), callee, arguments: values, optional: isOptional(node) };
  }
  const { parts } = lowerTemplate(given, lower);
  const items = parts.filter((part) => typeof part === 'string').map((text) => stringAt(given, text));
  const texts: Expression = { kind: 'list', ...at(given), form: 'list', items };
  const values = [{ value: texts }, ...parts.filter((part) => typeof part !== 'string')];
  return { kind: 'call', ...at(node), callee, arguments: values, form: 'tagged' };
}

/** The elements of an array or its pattern, with the comma itself standing for a hole. */
function listElements(node: SyntaxNode): SyntaxNode[] {
  const tokens = node.children.filter((child) => !child.isComment);
  return tokens.filter(
    (child, index) => child.isNamed || (child.type === ',' && !tokens[index - 1]?.isNamed),
  );
}

function lowerEntry(node: SyntaxNode, lower: Lowering): Entry {
  if (node.type === 'pair') {
    return { key: lowerKey(node.childForFieldName('key'), lower), value: lower.field(node, 'value') };
  }
  if (node.type === 'shorthand_property_identifier') return { key: stringAt(node), value: lower.name(node) };
  const key = node.type === 'method_definition' ? lowerKey(node.childForFieldName('name'), lower) : undefined;
  return { key, value: lower.expression(node) };
}

function lowerProp(node: SyntaxNode, lower: Lowering): Entry {
  const [name, value] = node.namedChildren;
  if (node.type !== 'jsx_attribute' || !name) return { value: lower.expression(node) };
  return { key: stringAt(name), value: value ? lower.expression(value) : booleanAt(node, true) };
}

function lowerElement(node: SyntaxNode, lower: Lowering): Expression {
  const tag = node.childForFieldName('open_tag') ?? node;
  const name = tag.childForFieldName('name');
  const isComponent = name && (name.type === 'member_expression' || !/^[a-z]/.test(name.text));
  const entries = tag.childrenForFieldName('attribute').map((prop) => lowerProp(prop, lower));
  const items = (tag === node ? [] : node.namedChildren)
    .filter((child) => !child.field && child.text.trim() !== '')
    .map((child) => lower.expression(child));
  const [only] = items;
  if (only) {
    const value: Expression = items.length === 1 ? only : { kind: 'list', ...at(node), form: 'list', items };
    entries.push({ key: stringAt(node, 'children'), value });
  }
  return {
    kind: 'call',
    ...at(node),
    callee: isComponent ? lower.expression(name) : stringAt(tag, name?.text ?? ''),
    arguments: [{ value: { kind: 'record', ...at(tag), entries } }],
    form: 'element',
  };
}

function lowerCast(node: SyntaxNode, lower: Lowering): Expression {
  const [value, type] = node.namedChildren;
  // `as const` has no type.
  if (!type) return lower.expression(value);
  return { kind: 'cast', ...at(node), value: lower.expression(value), type: lower.type(type) };
}

const lowerMember = (node: SyntaxNode, lower: Lowering): Expression => ({
  kind: 'member',
  ...at(node),
  object: lowerInner(node, lower),
  name: node.lastNamedChild?.text ?? '',
  optional: isOptional(node),
});

export const EXPRESSIONS: Rules<Expression> = {
  identifier: lowerName,
  type_identifier: lowerName,
  shorthand_property_identifier_pattern: lowerName,
  this: lowerThis,
  super: lowerSuper,
  import: (node) => freeNameAt(node),
  number: lowerNumber,
  true: lowerBoolean,
  false: lowerBoolean,
  null: nullAt,
  undefined: undefinedAt,
  string: (node) => stringAt(node, decode(node.text.slice(1, -1))),
  regex: (node) => ({ kind: 'literal', ...at(node), type: 'regex', value: node.text }),
  template_string: (node, lower) =>
    node.childOfType('template_substitution')
      ? lowerTemplate(node, lower)
      : stringAt(node, decode(node.text.slice(1, -1))),
  parenthesized_expression: lowerInner,
  computed_property_name: lowerInner,
  non_null_expression: lowerNonNull,
  satisfies_expression: lowerInner,
  instantiation_expression: lowerInner,
  decorator: lowerInner,
  as_expression: lowerCast,
  type_assertion: (node, lower) => ({
    kind: 'cast',
    ...at(node),
    value: lower.expression(node.lastNamedChild),
    type: lower.type(node.firstNamedChild?.firstNamedChild),
  }),
  member_expression: lowerMember,
  nested_identifier: lowerMember,
  nested_type_identifier: lowerMember,
  subscript_expression: (node, lower) => ({
    kind: 'index',
    ...at(node),
    object: lower.field(node, 'object'),
    index: lower.field(node, 'index'),
    optional: isOptional(node),
  }),
  call_expression: lowerCall,
  new_expression: (node, lower) => ({
    kind: 'call',
    ...at(node),
    callee: lower.field(node, 'constructor'),
    arguments: lowerArguments(node, lower),
    form: 'new',
  }),
  spread_element: lowerSpread,
  binary_expression: lowerOperation,
  unary_expression: lowerPrefixed,
  update_expression: lowerIncrement,
  ternary_expression: lowerTernary,
  assignment_expression: lowerAssignment,
  augmented_assignment_expression: lowerAssignment,
  sequence_expression: (node, lower) => {
    const values = lower.expressions(node);
    return { kind: 'sequence', ...at(node), body: values.slice(0, -1).map(evaluate), value: values.at(-1) };
  },
  array: (node, lower) => ({
    kind: 'list',
    ...at(node),
    form: 'list',
    items: listElements(node).map((item) =>
      item.isNamed
        ? lower.expression(item)
        : { kind: 'unknown', ...at(item), construct: 'array hole', operands: [] },
    ),
  }),
  object: (node, lower) => ({
    kind: 'record',
    ...at(node),
    entries: node.namedChildren.map((child) => lowerEntry(child, lower)),
  }),
  await_expression: lowerAwait,
  yield_expression: (node, lower) => ({
    kind: 'yield',
    ...at(node),
    value: lower.optional(node.firstNamedChild),
    delegates: node.childOfType('*') !== null,
  }),
  jsx_element: lowerElement,
  jsx_self_closing_element: lowerElement,
  jsx_expression: (node, lower) => lower.optional(node.firstNamedChild) ?? undefinedAt(node),
  jsx_text: (node) => stringAt(node),
  html_character_reference: (node) => stringAt(node),
};

function lowerFieldPattern(node: SyntaxNode, lower: Lowering): FieldPattern {
  if (node.type !== 'pair_pattern') {
    return { key: stringAt(node.childForFieldName('left') ?? node), pattern: lower.pattern(node) };
  }
  const key = lowerKey(node.childForFieldName('key'), lower);
  return { key, pattern: lower.pattern(node.childForFieldName('value')) };
}

const lowerDefault = (node: SyntaxNode, lower: Lowering): Pattern => ({
  kind: 'default',
  ...at(node),
  target: lower.pattern(node.childForFieldName('left')),
  value: lower.field(node, 'right'),
});

export const PATTERNS: Rules<Pattern> = {
  assignment_pattern: lowerDefault,
  object_assignment_pattern: lowerDefault,
  rest_pattern: (node, lower) => ({ kind: 'rest', ...at(node), target: lower.pattern(node.firstNamedChild) }),
  array_pattern: (node, lower) => ({
    kind: 'items',
    ...at(node),
    items: listElements(node).map((item) =>
      item.isNamed ? lower.pattern(item) : { kind: 'ignore', ...at(item) },
    ),
  }),
  object_pattern: (node, lower) => {
    const rest = node.childOfType('rest_pattern');
    const fields = node.namedChildren.filter((child) => child !== rest);
    return {
      kind: 'fields',
      ...at(node),
      fields: fields.map((field) => lowerFieldPattern(field, lower)),
      rest: rest ? lower.pattern(rest.firstNamedChild) : undefined,
    };
  },
};
