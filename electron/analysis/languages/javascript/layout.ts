import { isBuiltin } from 'node:module';
import path from 'node:path';
import { holds, type FileContext, type LayoutRules, type Linkage } from '../equivalence-rules.ts';
import { findUpwards } from '../folders.ts';
import type { ModuleHost } from '../language.ts';
import type { SyntaxNode } from '../syntax.ts';
import { readEffect } from './effects.ts';
import { isDirective } from './form.ts';

const SEES_ITS_FILE = /^(__filename|module|exports|import\.meta)$/;
const FRAMEWORK_EXPORT =
  /^export default|^export (async )?\w+ (GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|load(er)?|actions?|get\w+(Props|Paths)|generate[A-Z]\w+|meta(data)?|config|revalidate|dynamic\w*|runtime|middleware|prerender|ssr)\b/;
/** Bundlers and test runners pick these files by their names. */
const PICKED_BY_NAME = /[\\/](__mocks__|migrations)[\\/]/;
const VARIANT = /\.(ios|android|native|web|server|client|worker|stories)(?=\.\w+$)/;
const SEES_ITS_FOLDER = /^(__dirname|require|import)$/;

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

const isReplacing = ({ text }: SyntaxNode): boolean =>
  /^((var )?[\w$]+\s*=\s*)*module\.exports\s*=[^=]/.test(text);

/** True for `exports.name = …` on an object that `module.exports = …` casts aside. */
function isCastAside(statement: SyntaxNode): boolean {
  const [, isBare] = /^(?:module\.exports|(exports))\.[\w$]+\s*=/.exec(statement.text) ?? [undefined, null];
  return (
    isBare !== null &&
    Boolean(
      statement.parent?.children.some(
        (other) =>
          isReplacing(other) &&
          (other.startIndex > statement.startIndex || (isBare && !/(?<!\.)\bexports\s*=/.test(other.text))),
      ),
    )
  );
}

/** At the top of a CommonJS module, `this` and `arguments` are the module's. */
const usesOwnThis = (node: SyntaxNode): boolean =>
  node.type === 'this' ||
  (node.type === 'identifier' && node.text === 'arguments') ||
  (!/^((generator_)?function(_\w+)?|method_definition|class_body|\w*type\w*|interface_declaration)$/.test(
    node.type,
  ) &&
    node.children.some(usesOwnThis));

function readPlumbing(statement: SyntaxNode): 'offers' | 'whole' | undefined {
  const { text, parent } = statement;
  if (/^(module\.)?exports\.([\w$]+)\s*=\s*\2;?$/.test(text))
    return isCastAside(statement) ? undefined : 'offers';
  if (/^export default [\w$]+;?$/.test(text)) return 'whole';
  const isAlone = parent?.children.every((other) => other === statement || !/\bexports\b/.test(other.text));
  return /^module\.exports\s*=\s*[\w$]+;?$/.test(text) && isAlone ? 'whole' : undefined;
}

/** JSX may be compiled to calls of `React.createElement`. */
const listUnseenNames = (statement: SyntaxNode): string[] =>
  /^import (\* as )?React\b|^(const|var) React\b/m.test(statement.source.text) &&
  holds(statement, ({ type }) => type.startsWith('jsx_'))
    ? ['React']
    : [];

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
    FRAMEWORK_EXPORT.test(statement.text);
  return [
    fileSettings.get(file),
    (sees(SEES_ITS_FILE) || isFoundByPlace || PICKED_BY_NAME.test(own)) && own,
    VARIANT.exec(own)?.[0],
    isCastAside(statement),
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
  belongsToFile: usesOwnThis,
  readPlumbing,
  listUnseenNames,
  dropsTypeImports: (file) => /\.[cm]?tsx?$/.test(file),
  readVisibility: (statement) =>
    statement.type === 'export_statement' ? (statement.childOfType('default') ? 2 : 1) : 0,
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
  observers: {
    memberOrder:
      /\b(getOwnPropertyNames|getOwnPropertyDescriptors|ownKeys)\([^()]*(\.prototype|getPrototypeOf|\bproto\w*)/g,
    discovery:
      /\b(readdir|glob)(Sync)?\(|\bimport\.meta\.glob\b|\brequire\.context\(|\b(import|require)\((?!\s*(["'])[^"'\n]*\4\s*[,)])/g,
    ownFolder:
      /\.(glob|context)\(["']\.\/|\((`\.\/|["']\.\/["']\s*\+)|^(?=[^]*(__dirname|import\.meta))[^]*([*"']\.[cm]?[jt]s\b|\b(import|require)\((?!\s*["']))/,
    describeReplacing: (stem) =>
      new RegExp(
        String.raw`\b(jest|vi|mock)\.(doMock|mock|module|unstable_mockModule)\(\s*["'][^"']*\/${stem}(\/index)?(\.\w+)?["']`,
        'g',
      ),
  },
};
