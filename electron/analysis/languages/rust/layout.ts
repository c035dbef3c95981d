import path from 'node:path';
import {
  holds,
  previousToken,
  tabulateMembers,
  type FileContext,
  type LayoutRules,
  type Linkage,
  type LoadEffect,
} from '../equivalence-rules.ts';
import { Space } from '../facts.ts';
import type { ModuleHost } from '../language.ts';
import type { SyntaxNode } from '../syntax.ts';
import { PLAIN_MACROS } from './form.ts';
import { modules } from './modules.ts';

const MACRO = /(?<=^([ \t]*))macro_rules!\s*(\w+)(?:.*[};]$|[^]*?^\1[})\]])/gm;

export function listAttributes(item: SyntaxNode, end = ''): string {
  const previous = previousToken(item);
  return previous?.type === 'attribute_item' ? listAttributes(previous, end) + previous.text + end : '';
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

/** Logs are filtered by the module that writes them, and snapshots are filed under it. */
const SEES_ITS_MODULE =
  /\b(module_path|trace|debug|info|warn|error|log|\w*span|\w*snapshot)!|#\[(tracing::)?instrument/;

/** The text of a file's parent up to the `mod` that declares the file, and so on outwards. Undefined if none does. */
function listPreludes(file: string, host: ModuleHost): string[] | undefined {
  const [parent] = modules.locate('super', file, host);
  if (!parent) return [];
  const text = host.text(parent) ?? '';
  const name = path.basename(findModuleFolder(file)).replace(/\W/g, '.');
  const at = text.search(new RegExp(`(pub(\\([\\w :]+\\))? )?mod (r#)?${name};`));
  const outer = at < 0 ? undefined : listPreludes(parent, host);
  return outer && [text.slice(0, at), ...outer];
}

const readConditions = (attributes: string): string[] =>
  attributes.replace(/\s/g, '').match(/(?<=\[)cfg\([^\]]*/g) ?? [];

function listConditions(file: string, host: ModuleHost): string[] {
  return host.remember(`rust conditions ${file}`, () => {
    const declarations = (listPreludes(file, host) ?? []).map((text) =>
      text.slice(Math.max(text.lastIndexOf(';'), text.lastIndexOf('}'), 0)),
    );
    return [...(host.text(file)?.match(/^#!\[cfg\([^\]]*/gm) ?? []), ...declarations].flatMap(readConditions);
  });
}

/** The text of each macro that the workspace defines, by name. */
const listMacros = (host: ModuleHost): Map<string, string[]> =>
  host.remember('rust macros', () => {
    const macros = new Map<string, string[]>();
    for (const file of host.files().filter((each) => each.endsWith('.rs')))
      for (const [text, , name = ''] of host.text(file)?.matchAll(MACRO) ?? [])
        macros.set(name, [...(macros.get(name) ?? []), text]);
    return macros;
  });

const listInvoked = ({ text }: SyntaxNode): string[] => [...new Set(text.match(/\w+(?=!\s*[([{])/g))];

/** Where a macro's name has two meanings, the one that counts is the last to be defined above its use. */
function describeMacros(statement: SyntaxNode, preludes: string[], host: ModuleHost): string[] {
  const rivalled = listInvoked(statement).filter(
    (name) => (listMacros(host).get(name)?.length ?? 0) > (PLAIN_MACROS.test(name) ? 0 : 1),
  );
  if (rivalled.length === 0) return [];
  const above = [...preludes.toReversed(), statement.source.text.slice(0, statement.startIndex)].join('\n');
  const defined = [...above.matchAll(MACRO)];
  return rivalled.map((name) => defined.findLast(([, , own]) => own === name)?.[0].replace(/\s/g, '') ?? '');
}

const listMacroTexts = (statement: SyntaxNode, host: ModuleHost): string[] =>
  listInvoked(statement).flatMap((name) => listMacros(host).get(name) ?? []);

function describeSetting(statement: SyntaxNode, { path: file }: FileContext, host: ModuleHost): string {
  const preludes = listPreludes(file, host);
  const text = [listAttributes(statement), statement.text, ...listMacroTexts(statement, host)].join('\n');
  const takesFromParent =
    statement.type !== 'mod_item' &&
    holds(statement, (node) => node.type === 'use_wildcard' && node.text.startsWith('super'));
  return [
    /\b(file|line|column)!|\bfn main\(/.test(text) && file,
    SEES_ITS_MODULE.test(text) && findModuleFolder(file),
    /\binclude(_str|_bytes)?!/.test(text) && path.dirname(file),
    takesFromParent && path.dirname(findModuleFolder(file)),
    /^.*[\\/](src|tests|examples|benches)[\\/]/.exec(file)?.[0],
    !preludes && 'undeclared',
    ...new Set([...listConditions(file, host), ...readConditions(listAttributes(statement))].sort()),
    ...describeMacros(statement, preludes ?? [], host),
  ].join(' ');
}

/** A derive turns the arguments of its attributes into code, as in `#[arg(value_parser = parse)]`. */
function listUnseenNames(statement: SyntaxNode): string[] {
  const attributes = [listAttributes(statement)];
  if (statement.text.includes('#['))
    statement.walk(({ type, text }) => {
      if (type === 'attribute_item') attributes.push(text);
    });
  const values = attributes
    .join('\n')
    .replace(/"(?:[^"\\]|\\[^])*"/g, (string) => (/^"[\w:]+"$/.test(string) ? string.slice(1, -1) : '""'));
  return [...new Set(values.match(/(?<=[=(,&[]\s*)(?<!#\[|feature\s*=\s*)[a-zA-Z_]\w*\b(?!\s*=[^=])/g))];
}

function readAccess({ parent: item, field }: SyntaxNode): 'near' | undefined {
  const holder = item?.parent?.parent;
  const isOwn =
    item?.parent?.type === 'source_file' ||
    holder?.type === 'struct_item' ||
    (holder?.type === 'impl_item' && !holder.childForFieldName('trait'));
  return field === 'name' && isOwn && !item?.childOfType('visibility_modifier') ? 'near' : undefined;
}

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
  describeSetting,
  listConditions,
  // The names in a macro's body are looked up where it is used.
  belongsToFile: (statement, { facts }, host) =>
    listMacroTexts(statement, host)
      .flatMap((text) => text.match(/(?<![\w.:$])[a-zA-Z_]\w*\b(?!!)/g) ?? [])
      .some((word) =>
        facts.bindings.some(
          ({ name, scope, space }) => name === word && scope === 0 && space !== Space.macro,
        ),
      ),
  readAccess,
  listUnseenNames,
  listWidened: (added) =>
    added.type === 'visibility_modifier' ? [added.parent?.childForFieldName('name') ?? []].flat() : undefined,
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
  traitMethods: tabulateMembers(
    ['Write', 'write writeln write_all write_fmt write_str write_char write_vectored flush by_ref'],
    ['Read', 'read read_exact read_to_end read_to_string read_vectored bytes chain take by_ref'],
    ['BufRead', 'fill_buf consume read_line read_until skip_until lines split'],
    ['Seek', 'seek rewind stream_position seek_relative'],
    ['Display Debug', 'fmt'],
    ['FromStr', 'from_str'],
    ['Hash', 'hash hash_slice'],
    ['Hasher', 'finish write write_u8 write_u16 write_u32 write_u64 write_usize'],
    ['BuildHasher', 'build_hasher hash_one'],
    ['Error', 'source description cause'],
    ['Borrow', 'borrow'],
    ['BorrowMut', 'borrow_mut'],
    ['Deref', 'deref'],
    ['DerefMut', 'deref_mut'],
    ['Any', 'type_id'],
    ['Future', 'poll'],
    ['IsTerminal', 'is_terminal'],
    ['TryFrom', 'try_from'],
    ['TryInto', 'try_into'],
    ['FromIterator', 'from_iter'],
  ),
  observers: { modulePath: /\btype_name(_of_val)?\b/g },
};
