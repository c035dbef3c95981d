import { at, eitherOf, namedType, stringAt } from '../../ir/build.ts';
import type { Lowering, Rules } from '../../ir/lowering.ts';
import type { Expression, FieldPattern, Pattern } from '../../ir/nodes.ts';
import { lowerItems } from '../lower-common.ts';
import type { SyntaxNode } from '../syntax.ts';

const isGrouping = (node: SyntaxNode): boolean => node.namedChildren.length === 1 && !node.childOfType(',');

const lowerInnerPattern = (node: SyntaxNode, lower: Lowering): Pattern => lower.pattern(node.firstNamedChild);

function lowerRest(node: SyntaxNode, lower: Lowering): Pattern {
  const target = node.firstNamedChild;
  return {
    kind: 'rest',
    ...at(node),
    target: target ? lower.pattern(target) : { kind: 'ignore', ...at(node) },
  };
}

/** The grammar leaves a number's sign, and `_`, as loose tokens beside the pattern. */
function lowerConstant(node: SyntaxNode, lower: Lowering): Expression {
  const value = lower.expression(node);
  const siblings = node.parent?.children ?? [];
  const isNegative = siblings[siblings.indexOf(node) - 1]?.type === '-';
  return isNegative ? { kind: 'unary', ...at(node), operator: '-', operand: value } : value;
}

function lowerCase(node: SyntaxNode, lower: Lowering): Pattern {
  if (node.type === '_') return { kind: 'ignore', ...at(node) };
  if (node.type === 'dotted_name' && node.namedChildren.length === 1) return lowerInnerPattern(node, lower);
  if (PATTERNS[node.type]) return lower.pattern(node);
  return { kind: 'equals', ...at(node), value: lowerConstant(node, lower) };
}

function lowerCases(node: SyntaxNode, lower: Lowering, skipped = 0): Pattern {
  const parts = node.children.filter((child) => (child.isNamed && !child.isComment) || child.type === '_');
  return eitherOf(
    node,
    parts.slice(skipped).map((part) => lowerCase(part, lower)),
  );
}

function lowerMapping(node: SyntaxNode, lower: Lowering): Pattern {
  const values = node.childrenForFieldName('value');
  const fields = node
    .childrenForFieldName('key')
    .filter((key) => key.isNamed)
    .map((key, index) => ({ key: lowerConstant(key, lower), pattern: lower.pattern(values[index]) }));
  const rest = node.childOfType('splat_pattern')?.firstNamedChild;
  return { kind: 'fields', ...at(node), fields, rest: rest ? lower.pattern(rest) : undefined };
}

function lowerInstance(node: SyntaxNode, lower: Lowering): Pattern {
  const [name, ...parts] = node.namedChildren;
  const items: Pattern[] = [];
  const fields: FieldPattern[] = [];
  for (const part of parts) {
    const keyword = part.childOfType('keyword_pattern');
    const key = keyword?.firstNamedChild;
    if (keyword && key) fields.push({ key: stringAt(key), pattern: lowerCases(keyword, lower, 1) });
    else items.push(lower.pattern(part));
  }
  return { kind: 'instance', ...at(node), type: namedType(lower.expression(name)), items, fields };
}

export const PATTERNS: Rules<Pattern> = {
  pattern_list: lowerItems,
  list_pattern: lowerItems,
  list: lowerItems,
  tuple: lowerItems,
  tuple_pattern: (node, lower) =>
    isGrouping(node) ? lowerInnerPattern(node, lower) : lowerItems(node, lower),
  parenthesized_expression: lowerInnerPattern,
  as_pattern_target: lowerInnerPattern,
  list_splat_pattern: lowerRest,
  list_splat: lowerRest,
  splat_pattern: lowerRest,
  case_pattern: (node, lower) => lowerCases(node, lower),
  union_pattern: (node, lower) => lowerCases(node, lower),
  dict_pattern: lowerMapping,
  class_pattern: lowerInstance,
  as_pattern: (node, lower) => ({
    kind: 'alias',
    ...at(node),
    pattern: lowerInnerPattern(node, lower),
    target: lower.pattern(node.lastNamedChild),
  }),
};
