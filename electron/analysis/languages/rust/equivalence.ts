import path from 'node:path';
import {
  findAncestor,
  previousToken,
  words,
  type EquivalenceRules,
  type LayoutRules,
  type Linkage,
  type LoadEffect,
  type NamingRules,
} from '../equivalence-rules.ts';
import type { SyntaxNode } from '../syntax.ts';
import { findMacro, form, PLAIN_MACROS } from './form.ts';

function listAttributes(item: SyntaxNode): string {
  const previous = previousToken(item);
  return previous?.type === 'attribute_item' ? listAttributes(previous) + previous.text : '';
}

const derivesDebug = (item: SyntaxNode): boolean =>
  item.type === 'struct_item' && /\bDebug\b/.test(listAttributes(item));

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

const layout: LayoutRules = {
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

const naming: NamingRules = {
  compiled: true,
  reserved: words(`
    abstract as async await become box break const continue crate do dyn else enum extern false final fn for gen if impl
    in let loop macro match mod move mut override priv pub ref return self Self static struct super trait true try type
    typeof unsafe unsized use virtual where while yield`),
  readConvention: (name) => (name === 'main' ? name : undefined),
  builtinMembers: words(`
    len is_empty iter iter_mut into_iter next map filter fold sum count min max abs pow get push pop insert remove contains
    clear extend first last take find position trim split join parse chars unwrap expect ok and_then sort reverse zip rev`),
  protocolMembers: words(
    'clone to_string to_owned into from try_into try_from default eq ne cmp partial_cmp hash fmt drop deref as_ref borrow',
  ),
  inertDecorator:
    /^(inline|must_use|allow|expect|warn|deny|cfg\(|doc|test$|cold|track_caller|deprecated|repr|non_exhaustive|should_panic|ignore|derive\((\s*(Debug|Clone|Copy|PartialEq|Eq|PartialOrd|Ord|Hash|Default)\s*,?)*\s*\))/,
  inertBase: /^$/,
  inertModule: /^$/,
  reflection: {
    className: /\btype_name(_of_val)?\b/g,
    functionName: /\btype_name(_of_val)?\b/g,
    modulePath: /\btype_name(_of_val)?\b/g,
    source: /\b(line|column|dbg)!\(|\bLocation::caller\(/g,
  },
  findExposure(token) {
    const { parent, field } = token;
    const macro = findMacro(token);
    if (macro !== undefined && !PLAIN_MACROS.test(macro)) return `the macro ${macro}! can see its name`;
    if (field !== 'name' || !parent) return undefined;
    if (parent.parent?.parent?.type === 'foreign_mod_item') return 'the linker finds it by name';
    return derivesDebug(parent) && parent.childOfType('visibility_modifier')
      ? 'its derived Debug prints its name'
      : undefined;
  },
  describePrinters: ({ parent }) =>
    parent && derivesDebug(parent) ? /\b\w+!(?=\s*\([^]{0,600}?\?\})|\bdbg!|\bDebug::fmt\b/g : undefined,
  isString: ({ type }) => type.endsWith('string_literal'),
  // Only an attribute can turn a string into a name.
  isPrinting: (node) =>
    node.type.endsWith('string_literal') && !findAncestor(node, ({ type }) => type === 'attribute'),
  isRaising: () => false,
};

export const rust: EquivalenceRules = { form, layout, naming };
