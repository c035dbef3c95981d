import { each } from '../facts-builder.ts';
import type { Parameter } from '../facts.ts';
import type { ShapeRules } from '../language.ts';
import type { SyntaxNode } from '../syntax.ts';

/** In a pattern, a capitalised name is by convention a constant or a variant, and any other binds. */
export const isBindingName = (node: SyntaxNode): boolean =>
  node.type === 'shorthand_field_identifier' || (node.type === 'identifier' && !/^[A-Z]/.test(node.text));

function listPatternNames(node: SyntaxNode | null): SyntaxNode[] {
  if (!node || node.field === 'type' || node.type === 'scoped_identifier') return [];
  return isBindingName(node) ? [node] : node.children.flatMap(listPatternNames);
}

/** The name inside `&mut path::Name<T>`. */
export function findTypeName(node: SyntaxNode | null): string {
  const inner = node?.childForFieldName('name') ?? node?.childForFieldName('type');
  return inner ? findTypeName(inner) : (node?.text ?? '');
}

export function parametersOf(node: SyntaxNode): Parameter[] {
  return (node.childForFieldName('parameters')?.namedChildren ?? []).flatMap((child): Parameter[] => {
    const name = child.childForFieldName('pattern')?.text;
    return name && name !== 'self' ? [{ name, type: child.childForFieldName('type')?.text }] : [];
  });
}

export const isMethod = (node: SyntaxNode): boolean =>
  /^(impl|trait)_item$/.test(node.parent?.parent?.type ?? '');

export const shape: ShapeRules = {
  roles: {
    function_item: 'function',
    ...each('struct_item enum_item union_item trait_item', 'class'),
    ...each('impl_item mod_item', 'container'),
    if_expression: 'if',
    else_clause: 'else',
    ...each('for_expression while_expression loop_expression', 'branch'),
    match_expression: 'switch',
    match_arm: 'case',
    try_expression: 'clause',
    ...each('let_declaration match_pattern', 'guarded'),
    binary_expression: 'binary',
    closure_expression: 'lambda',
    block: 'block',
    return_expression: 'return',
    ...each('break_expression continue_expression', 'jump'),
    await_expression: 'await',
  },
  locals: each('let_declaration for_expression', (node: SyntaxNode) =>
    listPatternNames(node.childForFieldName('pattern')),
  ),
  logicalOperators: ['&&', '||'],
  loops: ['for_expression', 'while_expression', 'loop_expression'],
  nameOf: findTypeName,
  parametersOf,
  isMethod,
  // A `match` is exhaustive, so its last arm is taken whenever it is reached.
  isDefaultCase: (node) => node.parent?.lastNamedChild === node,
  isEntryPoint: (root) =>
    root.children.some((node) => node.type === 'function_item' && findTypeName(node) === 'main'),
};
