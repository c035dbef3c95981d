import { each } from '../facts-builder.ts';
import type { Parameter } from '../facts.ts';
import type { ShapeRules } from '../language.ts';
import type { SyntaxNode } from '../syntax.ts';

export const FUNCTION_EXPRESSIONS = 'function_expression generator_function arrow_function';
const WRAPPERS = new Set(['parenthesized_expression', 'as_expression', 'satisfies_expression']);
const NAME_FIELDS: Record<string, string> = {
  variable_declarator: 'name',
  pair: 'key',
  field_definition: 'property',
  public_field_definition: 'name',
  assignment_expression: 'left',
};

export function unwrap(node: SyntaxNode | null): SyntaxNode | null {
  return node && WRAPPERS.has(node.type) ? unwrap(node.firstNamedChild) : node;
}

/** The declarator, property or assignment that an expression is the value of. */
export function findHolder(node: SyntaxNode): SyntaxNode | null {
  if (node.parent && WRAPPERS.has(node.parent.type)) return findHolder(node.parent);
  const isValue = node.field === 'value' || node.field === 'right';
  return isValue && node.parent && node.parent.type in NAME_FIELDS ? node.parent : null;
}

/** The name of a property, whether it is quoted or not. */
export function findKeyName(key: SyntaxNode | null): SyntaxNode | null {
  if (key?.type === 'string') return key.childOfType('string_fragment');
  return key?.type.endsWith('identifier') ? key : null;
}

/** Its own name, else that of the variable or property that it is first given to. */
export function findName(node: SyntaxNode): SyntaxNode | null {
  const own = node.childForFieldName('name');
  if (own) return findKeyName(own) ?? own;
  const holder = findHolder(node);
  const target = holder?.childForFieldName(NAME_FIELDS[holder.type] ?? '') ?? null;
  return findKeyName(target?.type === 'member_expression' ? target.childForFieldName('property') : target);
}

export function nameOf(node: SyntaxNode): string {
  return findName(node)?.text ?? `<anonymous:${node.line}>`;
}

export function listParameterNodes(node: SyntaxNode): SyntaxNode[] {
  const single = node.childForFieldName('parameter');
  return single ? [single] : (node.childForFieldName('parameters')?.namedChildren ?? []);
}

export function parametersOf(node: SyntaxNode): Parameter[] {
  return listParameterNodes(node).flatMap((child): Parameter[] => {
    const pattern = child.childForFieldName('pattern') ?? child.childForFieldName('left') ?? child;
    if (pattern.type === 'this') return [];
    const type = child.childForFieldName('type')?.firstNamedChild?.text;
    const value = (child.childForFieldName('value') ?? child.childForFieldName('right'))?.text;
    const rest = pattern.type === 'rest_pattern';
    const name = pattern.text.replace(/^\.\.\./, '');
    return [{ name, ...(type && { type }), ...(value && { default: value }), ...(rest && { rest }) }];
  });
}

export function isMethod(node: SyntaxNode): boolean {
  return node.type.includes('method') || (findHolder(node)?.type.endsWith('field_definition') ?? false);
}

function listPatternNames(node: SyntaxNode | null): SyntaxNode[] {
  if (!node) return [];
  if (node.type === 'identifier' || node.type === 'shorthand_property_identifier_pattern') return [node];
  if (!node.type.endsWith('pattern')) return [];
  return node.children.filter((child) => child.field !== 'right').flatMap(listPatternNames);
}

export const shape: ShapeRules = {
  roles: {
    ...each(
      `${FUNCTION_EXPRESSIONS} function_declaration generator_function_declaration method_definition`,
      'function',
    ),
    ...each('class class_declaration abstract_class_declaration', 'class'),
    internal_module: 'container',
    if_statement: 'if',
    else_clause: 'else',
    ...each(
      'for_statement for_in_statement while_statement do_statement catch_clause ternary_expression',
      'branch',
    ),
    switch_statement: 'switch',
    switch_case: 'case',
    binary_expression: 'binary',
    statement_block: 'block',
    return_statement: 'return',
    ...each('break_statement continue_statement', 'jump'),
    yield_expression: 'yield',
    await_expression: 'await',
  },
  locals: {
    variable_declarator: (node) => listPatternNames(node.childForFieldName('name')),
    for_in_statement: (node) =>
      node.childForFieldName('kind') ? listPatternNames(node.childForFieldName('left')) : [],
  },
  logicalOperators: ['&&', '||', '??'],
  loops: ['for_statement', 'for_in_statement', 'while_statement', 'do_statement'],
  nameOf,
  parametersOf,
  isMethod,
  isDefaultCase: () => false,
  isEntryPoint: (root) =>
    root.children.some(
      (node) =>
        node.type === 'hash_bang_line' ||
        (node.type === 'if_statement' &&
          /require\.main|import\.meta\.main/.test(node.childForFieldName('condition')?.text ?? '')),
    ),
};
