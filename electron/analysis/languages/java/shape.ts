import { each } from '../facts-builder.ts';
import type { Parameter } from '../facts.ts';
import type { ShapeRules } from '../language.ts';
import type { SyntaxNode } from '../syntax.ts';

export const TYPE_DECLARATIONS =
  'class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration';
export const METHOD_DECLARATIONS =
  'method_declaration constructor_declaration compact_constructor_declaration';

export function findParameterName(node: SyntaxNode): SyntaxNode | null {
  if (node.type === 'identifier') return node;
  return (node.childOfType('variable_declarator') ?? node).childForFieldName('name');
}

export function findParameterType(node: SyntaxNode): SyntaxNode | null {
  return (
    node.childForFieldName('type') ?? node.namedChildren.find(({ type }) => type.includes('type')) ?? null
  );
}

export function parametersOf(node: SyntaxNode): Parameter[] {
  return (node.childForFieldName('parameters')?.namedChildren ?? []).flatMap((child): Parameter[] => {
    const name = findParameterName(child)?.text;
    const type = findParameterType(child)?.text;
    return name
      ? [{ name, ...(type && { type }), ...(child.type === 'spread_parameter' && { rest: true }) }]
      : [];
  });
}

const listName = (node: SyntaxNode): SyntaxNode[] => node.childrenForFieldName('name');

const hasMain = (node: SyntaxNode): boolean =>
  node.type === 'method_declaration'
    ? node.childForFieldName('name')?.text === 'main'
    : (node.childForFieldName('body')?.children.some(hasMain) ?? false);

export const shape: ShapeRules = {
  roles: {
    ...each(METHOD_DECLARATIONS, 'function'),
    ...each(TYPE_DECLARATIONS, 'class'),
    if_statement: 'if',
    ...each(
      'for_statement enhanced_for_statement while_statement do_statement catch_clause ternary_expression',
      'branch',
    ),
    switch_expression: 'switch',
    switch_label: 'case',
    binary_expression: 'binary',
    lambda_expression: 'lambda',
    ...each('block constructor_body', 'block'),
    return_statement: 'return',
    ...each('break_statement continue_statement', 'jump'),
  },
  locals: {
    variable_declarator: (node) => (node.parent?.type === 'local_variable_declaration' ? listName(node) : []),
    ...each('enhanced_for_statement resource', listName),
  },
  logicalOperators: ['&&', '||'],
  loops: ['for_statement', 'enhanced_for_statement', 'while_statement', 'do_statement'],
  nameOf: (node) => node.childForFieldName('name')?.text ?? '',
  parametersOf,
  isMethod: () => true,
  isDefaultCase: (node) => node.children[0]?.type === 'default',
  isEntryPoint: (root) => root.children.some(hasMain),
};
