import type { DeclareOptions, FactsBuilder, Handlers, Token } from '../facts-builder.ts';
import { Space, type Import, type Value } from '../facts.ts';
import type { SyntaxNode } from '../syntax.ts';
import { findKeyName } from './shape.ts';

const findText = (node: SyntaxNode | null | undefined): SyntaxNode | null =>
  node?.namedChildren.length === 1 ? node.childOfType('string_fragment') : null;

const describeTiming = (...nodes: SyntaxNode[]): Pick<Import, 'deferred'> =>
  nodes.some((node) => node.childOfType('type')) ? { deferred: true } : {};

/** The spelling in `require('module')` or `import('module')`. */
export function findLoadedModule(node: SyntaxNode | null): Token | null {
  if (node?.type === 'await_expression') return findLoadedModule(node.firstNamedChild);
  const callee = node?.type === 'call_expression' ? node.childForFieldName('function') : null;
  if (callee?.type !== 'import' && (callee?.type !== 'identifier' || callee.text !== 'require')) return null;
  return findText(node?.childForFieldName('arguments')?.firstNamedChild);
}

export function addExport(name: string, value: Value, node: Token, builder: FactsBuilder): void {
  builder.facts.exports.push({ name, value, offset: node.startIndex });
}

/** Reads `const x = require('m')` and `const {a, b: c} = require('m')` as imports. False for any other form. */
export function readRequire(
  declarator: SyntaxNode,
  statement: SyntaxNode,
  scope: number,
  builder: FactsBuilder,
): boolean {
  const target = declarator.childForFieldName('name');
  const value = declarator.childForFieldName('value');
  const property = value?.type === 'member_expression' ? value.childForFieldName('property') : null;
  const module = findLoadedModule(property ? (value?.childForFieldName('object') ?? null) : value);
  if (!module || !target || (value?.type === 'call_expression' && value.childOfType('import'))) return false;
  const timing = value?.type === 'await_expression' ? { deferred: true as const } : {};
  if (target.type === 'identifier') {
    const imported = builder.addImport(statement, module, { ...timing, name: property?.text }, target, {
      scope,
    });
    if (property) builder.imported(property, imported);
    return true;
  }
  return (
    !property &&
    target.type === 'object_pattern' &&
    readRequiredNames(
      target,
      (name, local, options) =>
        builder.addImport(statement, module, { ...timing, name }, local, { scope, ...options }),
      builder,
    )
  );
}

function readRequiredNames(
  pattern: SyntaxNode,
  addImport: (name: string | undefined, local: SyntaxNode, options: DeclareOptions) => Value,
  builder: FactsBuilder,
): boolean {
  const parts = pattern.namedChildren.map((part) => ({
    key: part.type === 'pair_pattern' ? findKeyName(part.childForFieldName('key')) : part,
    local: part.childForFieldName('value') ?? part,
  }));
  const isPlain = parts.every(({ key, local }) => key && local.type.includes('identifier'));
  if (!isPlain) return false;
  for (const { key, local } of parts) {
    const imported = addImport(key?.text, local, key === local ? { shorthand: 'import' } : {});
    if (key && key !== local) builder.imported(key, imported);
  }
  return true;
}

function readImportClause(
  clause: SyntaxNode,
  statement: SyntaxNode,
  module: Token,
  builder: FactsBuilder,
): void {
  const timing = describeTiming(statement);
  for (const part of clause.namedChildren) {
    if (part.type === 'identifier')
      builder.addImport(statement, module, { ...timing, name: 'default' }, part);
    if (part.type === 'namespace_import')
      builder.addImport(statement, module, timing, part.firstNamedChild ?? undefined);
    for (const specifier of part.type === 'named_imports' ? part.namedChildren : []) {
      const written = specifier.childForFieldName('name');
      const name = findKeyName(written) ?? written;
      const alias = specifier.childForFieldName('alias');
      if (!name) continue;
      const details = { ...describeTiming(statement, specifier), name: name.text };
      const value = builder.addImport(
        statement,
        module,
        details,
        alias ?? name,
        alias ? {} : { shorthand: 'import' },
      );
      if (alias) builder.imported(name, value);
    }
  }
}

function readExportSpecifier(
  specifier: SyntaxNode,
  statement: SyntaxNode,
  module: Token | null,
  builder: FactsBuilder,
): void {
  const name = specifier.childForFieldName('name');
  const alias = specifier.childForFieldName('alias');
  if (!name) return;
  const details = { ...describeTiming(statement, specifier), name: name.text };
  const value = module
    ? builder.imported(name, builder.addImport(statement, module, details))
    : builder.refer(name, 'read', Space.any);
  if (alias) builder.imported(alias, value);
  else builder.mark(value, { shorthand: 'export' });
  addExport((alias ?? name).text, value, alias ?? name, builder);
}

/** Exports each name that a declaration makes. */
function readExportedDeclaration(statement: SyntaxNode, builder: FactsBuilder): void {
  const first = builder.facts.references.length;
  builder.visitChildren(statement);
  if (builder.scope !== 0) return;
  builder.facts.references.slice(first).forEach((reference, index) => {
    if (reference.use !== 'declare' || builder.facts.bindings[reference.binding]?.scope !== 0) return;
    const name = statement.childOfType('default') ? 'default' : reference.name;
    builder.facts.exports.push({
      name,
      value: builder.valueOfReference(first + index),
      offset: reference.offset,
    });
  });
}

export const importHandlers: Handlers = {
  import_statement(node, builder) {
    const required = node.childOfType('import_require_clause');
    const module = findText((required ?? node).childForFieldName('source'));
    const clause = node.childOfType('import_clause');
    if (!module) return;
    const before = builder.facts.imports.length;
    if (clause) readImportClause(clause, node, module, builder);
    if (builder.facts.imports.length === before)
      builder.addImport(node, module, {}, required?.firstNamedChild ?? undefined);
  },
  export_statement(node, builder) {
    const module = findText(node.childForFieldName('source'));
    const clause = node.childOfType('export_clause');
    if (node.childForFieldName('declaration')) readExportedDeclaration(node, builder);
    else if (clause)
      for (const specifier of clause.namedChildren) readExportSpecifier(specifier, node, module, builder);
    else if (module) {
      const alias = node.childOfType('namespace_export')?.firstNamedChild;
      const value = builder.addImport(node, module, {
        ...describeTiming(node),
        name: alias ? undefined : '*',
      });
      if (alias) builder.imported(alias, value);
      addExport(alias?.text ?? '*', value, alias ?? node, builder);
    } else {
      const value = builder.mark(builder.visit(node.lastNamedChild), { space: Space.any });
      addExport(node.childOfType('default') ? 'default' : '=', value, node, builder);
    }
  },
};
