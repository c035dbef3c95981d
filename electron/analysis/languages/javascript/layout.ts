import { isBuiltin } from 'node:module';
import path from 'node:path';
import {
  holds,
  type FileContext,
  type LayoutRules,
  type Linkage,
  type LoadEffect,
} from '../equivalence-rules.ts';
import { findUpwards } from '../folders.ts';
import type { ModuleHost } from '../language.ts';
import type { SyntaxNode } from '../syntax.ts';

const PURE_CALLEE =
  /^(Symbol(\.for)?|Map|Set|WeakMap|WeakSet|RegExp|BigInt|TextEncoder|TextDecoder|Object\.freeze)$/;
const HOISTED =
  /^(function_declaration|generator_function_declaration|function_signature|interface_declaration|type_alias_declaration|ambient_declaration)$/;
const DEFERRED = /^(arrow_function|function_expression|generator_function)$/;
const IMPURE =
  /^(await_expression|assignment_expression|augmented_assignment_expression|update_expression|decorator|class_static_block|spread_element|delete|array_pattern|jsx_\w+)$/;
const SEES_ITS_FILE = /^(__filename|module|exports|import\.meta)$/;
const SEES_ITS_FOLDER = /^(__dirname|require|import)$/;

function isPure(node: SyntaxNode): boolean {
  if (DEFERRED.test(node.type)) return true;
  if (IMPURE.test(node.type)) return false;
  if (node.type === 'call_expression' || node.type === 'new_expression') {
    const isGivenName = node.childForFieldName('arguments')?.firstNamedChild?.type === 'identifier';
    if (isGivenName || !PURE_CALLEE.test(node.firstNamedChild?.text ?? '')) return false;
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
  if (isLater || node.field === 'function' || node.type === 'class_heritage') return false;
  if (/^(member_expression|subscript_expression|object_pattern)$/.test(node.type))
    return !/^(Math|Number|Symbol)\.|^\w+\.prototype\./.test(node.text);
  // Another name may be a global or an import, which other modules can set.
  if (node.type === 'identifier' && node.field === 'value') return node.text !== 'undefined';
  return node.children.some(readsState);
}

function isDirective(statement: SyntaxNode): boolean {
  const isString = (node: SyntaxNode): boolean =>
    node.type === 'expression_statement' && node.firstNamedChild?.type === 'string';
  const siblings = statement.parent?.namedChildren ?? [];
  return (
    isString(statement) &&
    siblings
      .slice(0, siblings.indexOf(statement))
      .every((node) => node.type === 'hash_bang_line' || isString(node))
  );
}

function readEffect(statement: SyntaxNode): LoadEffect {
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

function describeModifiers(statement: SyntaxNode, specifier: SyntaxNode): string {
  const attributes = statement.childOfType('import_attribute')?.text.replace(/[\s'",]/g, '') ?? '';
  const keywords = [statement, specifier].flatMap(({ children }) =>
    children.filter(({ type }) => /^(type|typeof|defer|source)$/.test(type)),
  );
  return [keywords[0]?.type, attributes].filter(Boolean).join(' ');
}

function readRequire(statement: SyntaxNode): Linkage | undefined {
  const [declarator, second] = statement.namedChildren;
  const value = declarator?.childForFieldName('value');
  const target = declarator?.childForFieldName('name');
  if (second || !target || !/^require\(\s*(["'])[^"'\\]+\1\s*,?\s*\)(\.\w+)?$/.test(value?.text ?? ''))
    return undefined;
  if (declarator?.childForFieldName('type')) return undefined;
  const keyword = statement.children[0]?.type ?? '';
  return {
    specifiers: target.type === 'object_pattern' ? target.namedChildren : [target],
    describe: () => `require ${keyword}`,
  };
}

function readLinkage(statement: SyntaxNode): Linkage | undefined {
  const describe = (specifier: SyntaxNode): string => describeModifiers(statement, specifier);
  if (statement.type === 'import_statement' && !statement.childOfType('import_require_clause')) {
    const parts = statement.childOfType('import_clause')?.namedChildren ?? [];
    const specifiers = parts.flatMap((part) => (part.type === 'named_imports' ? part.namedChildren : part));
    return { specifiers: specifiers.length > 0 ? specifiers : [statement], describe, hoisted: true };
  }
  if (statement.type === 'export_statement') {
    const specifiers =
      statement.childOfType('export_clause')?.namedChildren ??
      (statement.childForFieldName('source') ? [statement] : []);
    return specifiers.length > 0 ? { specifiers, describe, exports: true, hoisted: true } : undefined;
  }
  if (/^(lexical|variable)_declaration$/.test(statement.type)) return readRequire(statement);
  if (!/^module\.exports\s*=\s*\{[\w$\s,:]*\};?$/.test(statement.text)) return undefined;
  const specifiers = statement.firstNamedChild?.childForFieldName('right')?.namedChildren ?? [];
  const areNames = specifiers.every((part) =>
    (part.childForFieldName('value') ?? part).type.endsWith('identifier'),
  );
  return areNames && specifiers.length > 0
    ? { specifiers, describe: () => 'module.exports', exports: true }
    : undefined;
}

const memberName = (node: SyntaxNode): string | undefined =>
  node.childForFieldName('name')?.text.replace(/['"]/g, '');

function mayReorder(node: SyntaxNode): boolean {
  const siblings = node.parent?.children ?? [];
  const isMethod = node.type === 'method_definition' && node.parent?.type === 'class_body';
  if (!isMethod && !(node.type === 'function_declaration' && node.parent?.type === 'statement_block'))
    return false;
  const isOrdered = (sibling: SyntaxNode): boolean =>
    sibling.type === 'decorator' ||
    sibling.childOfType('decorator') !== null ||
    sibling.childOfType('computed_property_name') !== null;
  if (isMethod && (siblings.some(isOrdered) || /getOwnPropertyNames|ownKeys/.test(node.source.text)))
    return false;
  return siblings.every((sibling) => sibling === node || memberName(sibling) !== memberName(node));
}

const fileSettings = new WeakMap<FileContext, string>();

function describeMode({ path: file, root, header }: FileContext, host: ModuleHost): string {
  const manifest = host.text(findUpwards('package.json', file, host) ?? '') ?? '';
  const directives = root.namedChildren
    .slice(0, 4)
    .filter(isDirective)
    .map(({ text }) => text.replace(/['";]/g, ''));
  const isModule =
    /\.(m[jt]s|tsx?|jsx)$/.test(file) ||
    (file.endsWith('.js') && /"type"\s*:\s*"module"/.test(manifest)) ||
    root.children.some(({ type }) => /^(import|export)_statement$/.test(type));
  const modes = new Set([...directives, ...(isModule ? ['use strict'] : [])]);
  const language = /\.d\.[cm]?ts$/.test(file) ? 'declarations' : /\.[cm]?tsx?$/.test(file);
  return [...[...modes].sort(), language, ...header.filter((text) => !text.startsWith('///'))].join(' ');
}

function describeSetting(statement: SyntaxNode, file: FileContext, host: ModuleHost): string {
  const { path: own, facts } = file;
  if (!fileSettings.has(file)) fileSettings.set(file, describeMode(file, host));
  const isLiteralLoad = (node: SyntaxNode): boolean =>
    facts.imports.some(({ start, end }) => start <= node.startIndex && node.endIndex <= end);
  const isExport = (node: SyntaxNode): boolean =>
    /^(module\.)?exports\b/.test(node.parent?.text ?? '') && node.parent?.type === 'member_expression';
  const sees = (pattern: RegExp): boolean =>
    holds(
      statement,
      (node) =>
        /^(identifier|meta_property|import)$/.test(node.type) &&
        pattern.test(node.text) &&
        !isLiteralLoad(node) &&
        !(isExport(node) && node.startIndex === statement.startIndex),
    );
  const isFoundByPlace =
    /[\\/](pages|routes|api)[\\/]|[\\/](page|route|layout|middleware|\+\w+)\.\w+$|\.config\.\w+$/.test(own) &&
    /^export default|^export .*\b(GET|POST|PUT|DELETE|loader|action|get\w+Props)\b/.test(statement.text);
  return [
    fileSettings.get(file),
    (sees(SEES_ITS_FILE) || isFoundByPlace) && own,
    (sees(SEES_ITS_FOLDER) || /\b(jest|vi)\.(do|un)?[mM]ock\(/.test(statement.text)) && path.dirname(own),
    readEffect(statement) === 'runs' && /\.(test|spec)\.\w+$/.test(own),
  ].join(' ');
}

export const layout: LayoutRules = {
  initialisation: 'source',
  readLinkage,
  readEffect,
  mayReorder,
  describeSetting,
  readVisibility: ({ type }) => (type === 'export_statement' ? 1 : 0),
  checkPlace({ path: file, root }) {
    const usesModules = root.children.some(({ type }) => /^(import|export)_statement$/.test(type));
    if (file.endsWith('.cjs') && usesModules) return 'a .cjs file cannot import or export';
    return file.endsWith('.mjs') &&
      /\bmodule\.exports\b|^(const|let|var) .*= require\(/m.test(root.text) &&
      !root.text.includes('createRequire')
      ? 'an .mjs file has no require or module.exports'
      : undefined;
  },
  checkSpelling(spelling, from, earlier, host) {
    const hasExtension = (text: string): boolean => /\.[cm]?[jt]sx?$/.test(text);
    if (!spelling.startsWith('.')) return undefined;
    const relative = earlier.filter((other) => other.startsWith('.'));
    const isExact = host.has(path.resolve(path.dirname(from), spelling));
    if (/\.[cm]?js$/.test(from) && hasExtension(spelling) && !isExact) return 'no file has exactly this name';
    const needsExtension =
      relative.length > 0
        ? relative.every(hasExtension) && /^import\b/m.test(host.text(from) ?? '')
        : from.endsWith('.mjs');
    return needsExtension && !hasExtension(spelling)
      ? 'an ES module must spell out the extension'
      : undefined;
  },
  isStandard: isBuiltin,
};
