/** What a top-level statement does when its module is loaded. */
import { findAncestor, type LoadEffect } from '../equivalence-rules.ts';
import type { SyntaxNode } from '../syntax.ts';
import { isDirective } from './form.ts';

const PURE_CALLEE =
  /^(Symbol(\.for)?|Map|Set|WeakMap|WeakSet|RegExp|BigInt|TextEncoder|TextDecoder|Object\.freeze)$/;
const READING_CALLEE = /^Object\.(keys|values|entries|create)$/;
const HOISTED =
  /^(function_declaration|generator_function_declaration|function_signature|interface_declaration|type_alias_declaration|ambient_declaration)$/;
const DEFERRED = /^(arrow_function|function_expression|generator_function)$/;
const IMPURE =
  /^(await_expression|assignment_expression|augmented_assignment_expression|update_expression|decorator|class_static_block|spread_element|delete|array_pattern|jsx_\w+)$/;

const declarations = new WeakMap<object, Map<string, 'fixed' | 'imported'>>();

/** How the file comes by a top-level name. It is `fixed` if nothing can give it another value. */
function findDeclaration(name: SyntaxNode): 'fixed' | 'imported' | undefined {
  const known = declarations.get(name.source);
  if (known) return known.get(name.text);
  const names = new Map<string, 'fixed' | 'imported'>();
  for (const statement of findAncestor(name, ({ parent }) => !parent)?.namedChildren ?? []) {
    const declaration = statement.childForFieldName('declaration') ?? statement;
    const declared = declaration.childOfType('const') ? declaration.namedChildren : [declaration];
    for (const each of declared) names.set(each.childForFieldName('name')?.text ?? '', 'fixed');
    if (statement.type === 'import_statement')
      statement.walk(({ type, text }) => {
        if (type === 'identifier') names.set(text, 'imported');
      });
  }
  declarations.set(name.source, names);
  return names.get(name.text);
}

function isPure(node: SyntaxNode): boolean {
  if (DEFERRED.test(node.type)) return true;
  if (IMPURE.test(node.type)) return false;
  if (node.type === 'call_expression' || node.type === 'new_expression') {
    const isGivenName = node.childForFieldName('arguments')?.firstNamedChild?.type === 'identifier';
    const callee = node.firstNamedChild ?? node;
    const isKnown = READING_CALLEE.test(callee.text) || (!isGivenName && PURE_CALLEE.test(callee.text));
    if (!isKnown || findDeclaration(callee)) return false;
  }
  const runsLater =
    node.type === 'method_definition' ||
    (node.type.endsWith('field_definition') && !node.childOfType('static'));
  return node.children.every(
    (child) => (runsLater && /^(body|value|parameters)$/.test(child.field ?? '')) || isPure(child),
  );
}

function readsState(node: SyntaxNode): boolean {
  const isLater =
    DEFERRED.test(node.type) ||
    node.type === 'method_definition' ||
    (node.type.endsWith('field_definition') && !node.childOfType('static'));
  if (isLater || /^(function|constructor|name)$/.test(node.field ?? '')) return false;
  if (node.type === 'call_expression' && READING_CALLEE.test(node.firstNamedChild?.text ?? '')) return true;
  // A base that no file declares may be one that another module installs.
  if (node.type === 'class_heritage') {
    const base = node.descendantForIndex(node.startIndex + node.text.search(/(?<=^\w+\s+)\S/));
    return base.type === 'identifier' && !base.text.endsWith('Error') && !findDeclaration(base);
  }
  if (/^(member_expression|subscript_expression|object_pattern)$/.test(node.type))
    return !/^(Math|Number|Symbol)\.|^\w+\.prototype\./.test(node.text);
  // Another name may be a global or an import, which other modules can set.
  if (/^(shorthand_property_)?identifier$/.test(node.type))
    return !/^(undefined|Infinity|NaN)$/.test(node.text) && findDeclaration(node) !== 'fixed';
  return node.children.some(readsState);
}

export function readEffect(statement: SyntaxNode): LoadEffect {
  if (statement.type === 'hash_bang_line' || isDirective(statement)) return 'preamble';
  const declaration = statement.childForFieldName('declaration') ?? statement;
  if (HOISTED.test(declaration.type)) return 'none';
  const isExport =
    statement.type === 'export_statement' || /^(module\.)?exports(\.[\w$]+)?\s*=[^=]/.test(statement.text);
  const value =
    statement.type === 'expression_statement'
      ? statement.firstNamedChild?.childForFieldName('right')
      : declaration;
  if (!(isExport || declaration.type.endsWith('_declaration')) || !value || !isPure(value)) return 'runs';
  return readsState(value) ? 'reads' : 'binds';
}
