import { each } from '../facts-builder.ts';
import type { Parameter } from '../facts.ts';
import type { ShapeRules } from '../language.ts';
import type { SyntaxNode } from '../syntax.ts';

export const TARGET_LISTS = new Set([
  'pattern_list',
  'tuple_pattern',
  'list_pattern',
  'list_splat_pattern',
  'as_pattern_target',
  'tuple',
  'list',
  'list_splat',
  'parenthesized_expression',
]);

function listTargets(node: SyntaxNode | null): SyntaxNode[] {
  if (node?.type === 'identifier') return [node];
  return node && TARGET_LISTS.has(node.type) ? node.children.flatMap(listTargets) : [];
}

export function findParameterName(node: SyntaxNode | null): SyntaxNode | null {
  if (!node || node.type === 'identifier') return node;
  return findParameterName(node.childForFieldName('name') ?? node.firstNamedChild);
}

export function isMethod(node: SyntaxNode): boolean {
  let outer = node.parent;
  while (outer && outer.type !== 'class_definition' && outer.type !== 'function_definition')
    outer = outer.parent;
  return outer?.type === 'class_definition';
}

export function parametersOf(node: SyntaxNode): Parameter[] {
  const parameters = (node.childForFieldName('parameters')?.namedChildren ?? []).flatMap(
    (child): Parameter[] => {
      const name = findParameterName(child);
      if (!name) return [];
      const type = child.childForFieldName('type')?.text;
      const value = child.childForFieldName('value')?.text;
      const rest = name.parent?.type.endsWith('splat_pattern');
      return [
        { name: name.text, ...(type && { type }), ...(value && { default: value }), ...(rest && { rest }) },
      ];
    },
  );
  return /^(self|cls)$/.test(parameters[0]?.name ?? '') ? parameters.slice(1) : parameters;
}

export const shape: ShapeRules = {
  roles: {
    function_definition: 'function',
    class_definition: 'class',
    if_statement: 'if',
    elif_clause: 'else-if',
    else_clause: 'else',
    ...each(
      'for_statement while_statement except_clause except_group_clause conditional_expression',
      'branch',
    ),
    match_statement: 'switch',
    case_clause: 'case',
    ...each('for_in_clause if_clause', 'clause'),
    boolean_operator: 'binary',
    lambda: 'lambda',
    block: 'block',
    return_statement: 'return',
    ...each('break_statement continue_statement', 'jump'),
    yield: 'yield',
    await: 'await',
  },
  locals: {
    ...each('assignment for_statement', (node: SyntaxNode) => listTargets(node.childForFieldName('left'))),
    named_expression: (node) => listTargets(node.childForFieldName('name')),
    as_pattern_target: listTargets,
  },
  logicalOperators: ['and', 'or'],
  loops: ['for_statement', 'while_statement'],
  nameOf: (node) => node.childForFieldName('name')?.text ?? '',
  parametersOf,
  isMethod,
  findDocumentation(node) {
    const first = (node.childForFieldName('body') ?? node).firstNamedChild;
    return first?.type === 'expression_statement' && first.firstNamedChild?.type === 'string'
      ? first
      : undefined;
  },
  isDefaultCase: (node) => node.firstNamedChild?.text === '_',
  isEntryPoint: (root) =>
    root.children.some(
      (node) =>
        node.type === 'if_statement' && node.childForFieldName('condition')?.text.includes('__main__'),
    ),
};
