import { each } from '../facts-builder.ts';
import type { Parameter } from '../facts.ts';
import type { ShapeRules } from '../language.ts';
import type { SyntaxNode } from '../syntax.ts';

export const listNames = (node: SyntaxNode): SyntaxNode[] =>
  node.childrenForFieldName('name').filter((name) => name.isNamed);

/** The name inside `*Name`, `Name[T]` or `pkg.Name`. */
export function findTypeName(node: SyntaxNode | null): SyntaxNode | null {
  if (!node || node.type === 'type_identifier') return node;
  return findTypeName(
    node.childForFieldName('name') ?? node.childForFieldName('type') ?? node.firstNamedChild,
  );
}

export function findReceiverType(node: SyntaxNode): SyntaxNode | null {
  return node.childForFieldName('receiver')?.firstNamedChild?.childForFieldName('type') ?? null;
}

/** A function literal takes the name of the variable or field that it is given to. */
export function findName(node: SyntaxNode): SyntaxNode | null {
  if (node.type !== 'func_literal') return node.childForFieldName('name');
  const list = node.parent;
  const holder = list?.parent;
  if (!holder) return null;
  let targets: SyntaxNode[] = [];
  if (holder.type === 'keyed_element') targets = holder.firstNamedChild?.namedChildren ?? [];
  else if (list.type !== 'expression_list') return null;
  else
    targets =
      holder.type === 'var_spec'
        ? listNames(holder)
        : (holder.childForFieldName('left')?.namedChildren ?? []);
  const target = targets[list.namedChildren.indexOf(node)];
  const name = target?.childForFieldName('field') ?? target;
  return name?.type.endsWith('identifier') ? name : null;
}

export function parametersOf(node: SyntaxNode): Parameter[] {
  return (node.childForFieldName('parameters')?.namedChildren ?? []).flatMap((child) => {
    const type = child.childForFieldName('type')?.text;
    const names = listNames(child).map(({ text }) => text);
    const rest = child.type.startsWith('variadic');
    return (names.length > 0 ? names : ['_']).map((name): Parameter => ({
      name,
      type,
      ...(rest && { rest }),
    }));
  });
}

function listDeclared(node: SyntaxNode): SyntaxNode[] {
  const names = node.childOfType(':=')
    ? (node.childForFieldName('left')?.namedChildren ?? [])
    : listNames(node);
  return names.filter(({ text }) => text !== '_');
}

export const shape: ShapeRules = {
  roles: {
    ...each('function_declaration method_declaration func_literal', 'function'),
    ...each('struct_type interface_type', 'class'),
    if_statement: 'if',
    for_statement: 'branch',
    ...each('expression_switch_statement type_switch_statement select_statement', 'switch'),
    ...each('expression_case type_case communication_case', 'case'),
    binary_expression: 'binary',
    ...each('block statement_list', 'block'),
    return_statement: 'return',
    ...each('break_statement continue_statement goto_statement', 'jump'),
    defer_statement: 'anchored',
  },
  locals: each('short_var_declaration range_clause var_spec', listDeclared),
  logicalOperators: ['&&', '||'],
  loops: ['for_statement'],
  nameOf(node) {
    // A struct or interface is a class only where a declaration names it.
    if (node.type.endsWith('_type'))
      return node.parent?.type === 'type_spec' ? (findName(node.parent)?.text ?? '') : '';
    const owner = findTypeName(findReceiverType(node));
    return (owner ? `${owner.text}.` : '') + (findName(node)?.text ?? `<anonymous:${node.line}>`);
  },
  parametersOf,
  isMethod: (node) => node.type === 'method_declaration',
  isDefaultCase: () => false,
  isEntryPoint: (root) =>
    root.children.some((node) => node.type === 'function_declaration' && findName(node)?.text === 'main'),
};
