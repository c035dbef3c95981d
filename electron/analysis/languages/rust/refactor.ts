import path from 'node:path';
import { LatheError } from '../../../../shared/errors.ts';
import { previousToken } from '../equivalence-rules.ts';
import type { ModuleHost } from '../language.ts';
import {
  groupBy,
  IDENTIFIER,
  insertAt,
  listNames,
  type ExtractRules,
  type Link,
  type MoveRules,
  type MoveSetting,
  type RefactorRules,
  type TextEdit,
} from '../refactor-rules.ts';
import type { SyntaxNode } from '../syntax.ts';
import { rust as equivalence } from './equivalence.ts';
import { listAttributes } from './layout.ts';
import { modules } from './modules.ts';

const COPIED_TYPE = /^(&(?!')|([iu](\d+|size)|f32|f64|bool|char)$)/;

const toBase = (file: string): string => file.replace(/([\\/]mod)?\.rs$/, '');

function findParent(file: string, host: ModuleHost): string | undefined {
  return modules.locate('super', file, host)[0];
}

const findRoot = (file: string, host: ModuleHost): string | undefined =>
  modules.locate('crate', file, host)[0];

function spellPath(file: string, host: ModuleHost): string {
  const parent = findParent(file, host);
  return parent ? `${spellPath(parent, host)}::${path.basename(toBase(file))}` : 'crate';
}

function isPublicModule(file: string, host: ModuleHost): boolean {
  const parent = findParent(file, host);
  if (!parent) return path.basename(file) === 'lib.rs';
  return (
    Boolean(host.text(parent)?.includes(`pub mod ${path.basename(toBase(file))};`)) &&
    isPublicModule(parent, host)
  );
}

function rebase(module: string, { source, host }: MoveSetting): string {
  const parts = module.split('::');
  const { bindings, imports } = source.facts;
  const first = bindings.findIndex(({ name, scope }) => scope === 0 && name === parts[0]);
  const via = imports.find(({ binding }) => binding === first && first >= 0);
  if (via?.from && !via.module.startsWith(parts[0] ?? ''))
    return rebase([via.module, via.name ?? [], parts.slice(1)].flat().join('::'), {
      source,
      host,
      destination: '',
    });
  const isLocal = first >= 0 && (!via || modules.declaresChild?.(via));
  if (!isLocal && parts[0] !== 'self' && parts[0] !== 'super') return module;
  const own = spellPath(source.path, host).split('::');
  while (parts[0] === 'self' || parts[0] === 'super') if (parts.shift() === 'super') own.pop();
  return [...own, ...parts].join('::');
}

const readAttributes = (item: SyntaxNode): string => listAttributes(item, '\n');

/** An import is made when its item is. One that is declared once for each platform is always there. */
function readCondition(item: SyntaxNode, name: string): string | undefined {
  const twins = item.parent?.children.filter((other) => other.childForFieldName('name')?.text === name) ?? [];
  return twins.length > 1
    ? undefined
    : readAttributes(item)
        .match(/^#\[cfg\(.*\n/gm)
        ?.join('');
}

function writeGroup(links: Link[]): string {
  const [{ module, flavour = '' }] = links as [Link];
  const names = links.map(({ name = 'self', local = '_' }) => {
    const own = name === 'self' ? module.split('::').at(-1) : name;
    return name === '*' || local === own ? name : `${name} as ${local}`;
  });
  const tree =
    names.length > 1 ? `${module}::{${names.join(', ')}}` : `${module}::${names[0]}`.replace(/::self\b/, '');
  return `${flavour}use ${tree};`;
}

function widenItem(item: SyntaxNode): TextEdit[] {
  const visibility = item.childOfType('visibility_modifier');
  if (!visibility) return [insertAt(item.startIndex, 'pub(crate) ')];
  const isNarrow = /super|self/.test(visibility.text);
  return isNarrow ? [{ start: visibility.startIndex, end: visibility.endIndex, text: 'pub(crate)' }] : [];
}

const move: MoveRules = {
  gap: '\n\n',
  allowsCycles: true,
  checkDestination({ source, destination, host }) {
    const name = path.basename(toBase(destination));
    if (!IDENTIFIER.test(name) || rust.keywords.has(name))
      throw new LatheError(`A Rust module cannot be called ${name}. Choose another file name.`);
    if (findRoot(destination, host) !== findRoot(source.path, host))
      throw new LatheError(
        'The destination would not be a module of the same crate. Choose a file beside or below one of its modules.',
      );
  },
  canImport: (user, { source, host }) => findRoot(user, host) === findRoot(source.path, host),
  isPublished: (statement, { source, host }) =>
    statement.childOfType('visibility_modifier')?.text === 'pub' && isPublicModule(source.path, host),
  isOffered: (statement) => statement.childOfType('visibility_modifier') !== null,
  readLink(link, statement, _specifier, stays) {
    if (statement.type !== 'use_declaration') return undefined;
    const visibility = statement.childOfType('visibility_modifier')?.text;
    return { ...link, flavour: readAttributes(statement) + (visibility && stays ? `${visibility} ` : '') };
  },
  rebase,
  rebaseCode(statement, setting) {
    const edits: TextEdit[] = [];
    const { source, destination, host } = setting;
    const isSibling = findParent(source.path, host) === findParent(destination, host);
    statement.walk((node) => {
      const startsPath =
        /^(super|self)$/.test(node.type) &&
        node.source.text.startsWith('::', node.endIndex) &&
        node.source.text[node.startIndex - 1] !== ':';
      if (startsPath && !(isSibling && node.type === 'super'))
        edits.push({ start: node.startIndex, end: node.endIndex, text: rebase(node.type, setting) });
      return node.type !== 'mod_item' && node.type !== 'use_declaration';
    });
    return edits;
  },
  route: (_user, { file, name, statement }, { host }) => ({
    prefix: '',
    link: {
      module: spellPath(file, host),
      name,
      local: name,
      flavour: readCondition(statement, name),
    },
  }),
  qualify: (_user, { file }, { host }) => ({ prefix: `${spellPath(file, host)}::` }),
  forward(link, { statement }) {
    const visibility = statement.childOfType('visibility_modifier')?.text;
    return [{ ...link, flavour: (link.flavour ?? '') + (visibility ? `${visibility} ` : '') }];
  },
  writeLinks: (links) =>
    [
      ...groupBy(links, ({ module, flavour = '', name }) => `${flavour} ${module} ${name === '*'}`).values(),
    ].map(writeGroup),
  startFile: () => '',
  declareFile({ destination, host }) {
    const file = findParent(destination, host) ?? destination;
    const isRoot = findParent(file, host) === undefined;
    const last = host
      .facts(file)
      ?.imports.findLast((each) => each.scope === 0 && modules.declaresChild?.(each));
    return {
      file,
      offset: last?.end,
      text: `${isRoot ? '' : 'pub(crate) '}mod ${path.basename(toBase(destination))};`,
    };
  },
  widen({ parent: item }, _use, setting) {
    const holder = item?.parent?.parent;
    const isShared =
      /^(trait_item|enum_item|enum_variant)$/.test(holder?.type ?? '') || holder?.childForFieldName('trait');
    if (item?.type === 'macro_definition') return undefined;
    if (!item || isShared) return [];
    // The fields of a tuple struct have no names by which their uses could be found.
    const fields = item.childOfType('ordered_field_declaration_list')?.childrenForFieldName('type') ?? [];
    const hidden = fields.filter((field) => previousToken(field)?.type !== 'visibility_modifier');
    // Nor can those of a literal inside a macro's arguments.
    const literal = new RegExp(`\\w!\\s*[([{][^;]*\\b${item.childForFieldName('name')?.text}\\s*\\{`);
    const named = item.childOfType('field_declaration_list')?.namedChildren ?? [];
    const spelt =
      named.length > 0 && literal.test(setting.source.root.text)
        ? named.filter(({ type }) => type === 'field_declaration')
        : [];
    return [
      ...[item, ...spelt].flatMap(widenItem),
      ...hidden.map(({ startIndex }) => insertAt(startIndex, 'pub(crate) ')),
    ];
  },
  isTrailer: (statement) =>
    statement.type === 'mod_item' &&
    readAttributes(statement).includes('cfg(test)') &&
    statement.childForFieldName('body') !== null,
};

const extract: ExtractRules = {
  isPinned: (node) =>
    /^(self|try_expression|return_expression|use_declaration|attribute_item|\?|return|break|continue)$|_item$/.test(
      node.type,
    ) || node.text === 'Self',
  givesValue: (node) =>
    node.parent?.lastNamedChild === node && !node.text.endsWith(';') && !/^(for|while)\b/.test(node.text),
  spoils: ({ type }) => /^(type_parameters|use_declaration|unsafe|macro_definition|const)$/.test(type),
  readType(name) {
    const type = name.field === 'pattern' ? name.parent?.childForFieldName('type')?.text : undefined;
    return type &&
      COPIED_TYPE.test(type) &&
      !/\bimpl\b|\bSelf\b/.test(type) &&
      !name.parent?.childOfType('mutable_specifier')
      ? type
      : undefined;
  },
  findAssignment: ({ parent }) =>
    parent?.type === 'let_declaration' && parent.childForFieldName('value') ? parent : undefined,
  write({ name, inputs, outputs, returns }) {
    const [output] = outputs;
    if (
      returns ||
      outputs.length > 1 ||
      (output && (!output.isNew || !output.type || output.type.startsWith('&')))
    )
      return undefined;
    const call = `${name}(${listNames(inputs)});`;
    return {
      call: output ? `let ${output.name} = ${call}` : call,
      head: `fn ${name}(${inputs.map((input) => `${input.name}: ${input.type}`).join(', ')})${output ? ` -> ${output.type}` : ''} {`,
      last: output?.name,
      foot: '}',
    };
  },
};

export const rust: RefactorRules = {
  identifier: IDENTIFIER,
  keywords: new Set([...equivalence.naming.reserved, '_']),
  findShorthandStart: (name) => (name.parent?.type === 'field_pattern' ? name.parent : name).startIndex,
  overrides: ({ parent }) => Boolean(parent?.parent?.parent?.childForFieldName('trait')),
  nameFunction: (parts) => parts.join('_'),
  move,
  extract,
};
