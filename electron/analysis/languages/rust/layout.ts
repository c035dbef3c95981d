import path from 'node:path';
import { previousToken, type LayoutRules, type Linkage, type LoadEffect } from '../equivalence-rules.ts';
import type { SyntaxNode } from '../syntax.ts';

export function listAttributes(item: SyntaxNode): string {
  const previous = previousToken(item);
  return previous?.type === 'attribute_item' ? listAttributes(previous) + previous.text : '';
}

function listUsed(node: SyntaxNode | null): SyntaxNode[] {
  if (node?.type === 'use_list') return node.namedChildren.flatMap(listUsed);
  return node?.type === 'scoped_use_list' ? listUsed(node.childForFieldName('list')) : node ? [node] : [];
}

function readLinkage(statement: SyntaxNode): Linkage | undefined {
  const visibility = statement.childOfType('visibility_modifier')?.text.replace(/\s/g, '') ?? '';
  const common = { visible: true, hoisted: true, describe: () => `${statement.type} ${visibility}` };
  if (readEffect(statement) === 'fence') return undefined;
  if (statement.type === 'use_declaration')
    return { ...common, specifiers: listUsed(statement.childForFieldName('argument')) };
  const isDeclaration =
    statement.type === 'extern_crate_declaration' ||
    (statement.type === 'mod_item' && !statement.childForFieldName('body'));
  return isDeclaration ? { ...common, specifiers: [statement] } : undefined;
}

/** A macro is in view only below its definition. */
function readEffect(statement: SyntaxNode): LoadEffect {
  if (statement.type === 'inner_attribute_item' || statement.type === 'shebang') return 'preamble';
  const isMacro = /^(macro_definition|macro_invocation|expression_statement)$/.test(statement.type);
  return isMacro || listAttributes(statement).includes('macro_use') ? 'fence' : 'none';
}

const findModuleFolder = (file: string): string =>
  /^(mod|lib|main)\.rs$/.test(path.basename(file)) ? path.dirname(file) : file.slice(0, -'.rs'.length);

export const layout: LayoutRules = {
  initialisation: 'none',
  importsImplicitly: true,
  readLinkage,
  readEffect,
  mayReorder(node) {
    if (node.type === 'use_declaration') return true;
    const owner = node.parent?.parent;
    const isPlain =
      owner &&
      !/#\[(?!cfg|allow|doc)/.test(listAttributes(owner)) &&
      !node.parent?.childOfType('macro_definition');
    return (
      Boolean(isPlain) &&
      node.parent?.type === 'declaration_list' &&
      node.type.endsWith('_item') &&
      readEffect(node) === 'none'
    );
  },
  describeSetting: (statement, { path: file, root }) =>
    [
      /\b(module_path|file|line|column)!|\bfn main\(/.test(statement.text) && file,
      /\binclude(_str|_bytes)?!/.test(statement.text) && path.dirname(file),
      /^.*[\\/](src|tests|examples|benches)[\\/]/.exec(file)?.[0],
      ...root.children
        .filter(({ type, text }) => type === 'inner_attribute_item' && text.startsWith('#![cfg('))
        .map(({ text }) => text),
    ].join(' '),
  readVisibility(statement) {
    const text = statement.childOfType('visibility_modifier')?.text.replace(/\s/g, '') ?? 'pub(self)';
    return ['pub(self)', 'pub(super)', 'pub(crate)', 'pub'].indexOf(text);
  },
  seesPrivate: (from, file) => from === file || from.startsWith(findModuleFolder(file) + path.sep),
  checkPlace({ path: file }, host) {
    const name = path.basename(findModuleFolder(file));
    const folder = path.dirname(findModuleFolder(file));
    const declaration = new RegExp(
      `^\\s*(#\\[.*\\]\\s*)?(pub(\\(\\w+\\))? )?mod ${name.replace(/\W/g, '.')};`,
      'm',
    );
    const parents = [...(host.filesIn(folder) ?? []), `${folder}.rs`];
    return parents.some((parent) => declaration.test(host.text(parent) ?? ''))
      ? undefined
      : 'no module declares it';
  },
  isStandard: () => true,
};
