import path from 'node:path';
import { LatheError } from '../../../../shared/errors.ts';
import { listAncestors } from '../folders.ts';
import type { ModuleHost } from '../language.ts';
import {
  groupBy,
  IDENTIFIER,
  listNames,
  type ExtractRules,
  type Link,
  type MoveRules,
  type MoveSetting,
  type RefactorRules,
} from '../refactor-rules.ts';
import { python as equivalence } from './equivalence.ts';
import { modules } from './modules.ts';

const LINE_LENGTH = 88;

const toBase = (file: string): string => file.replace(/([\\/]__init__)?\.pyi?$/, '');
const isPackage = (folder: string, host: ModuleHost): boolean => host.has(path.join(folder, '__init__.py'));

function spellRelative(from: string, base: string): string {
  const parts = path.relative(path.dirname(from), base).split(path.sep);
  const names = parts.filter((part) => part !== '..' && part !== '');
  return '.'.repeat(parts.filter((part) => part === '..').length + 1) + names.join('.');
}

/** The folder from which absolute imports of this file start. */
function findImportRoot(file: string, user: string, host: ModuleHost): string {
  const ancestors = listAncestors(file);
  const outermost = ancestors.findLastIndex(
    (folder) => isPackage(folder, host) && host.roots.some((root) => folder.startsWith(root)),
  );
  if (outermost >= 0) return ancestors[outermost + 1] ?? path.dirname(file);
  return (
    ancestors.find((folder) => user.startsWith(folder + path.sep) || path.basename(folder) === 'src') ??
    path.dirname(file)
  );
}

function spellModule(user: string, file: string, { host, source }: MoveSetting, like?: string): string {
  const base = toBase(file);
  const habit = (host.facts(user) ?? source.facts).imports.some(({ module }) => module.startsWith('.'));
  const root = findImportRoot(file, user, host);
  const topOf = (own: string): string | undefined => path.relative(root, own).split(path.sep)[0];
  const sharesPackage = topOf(user) === topOf(file) && path.dirname(user) !== root;
  if (
    like
      ? like.startsWith('.') && (sharesPackage || !isPackage(path.dirname(user), host))
      : habit && sharesPackage
  )
    return spellRelative(user, base);
  // The old spelling shows where imports start, even among packages that have no `__init__.py`.
  const shown =
    like && !like.startsWith('.')
      ? listAncestors(toBase(source.path))[like.split('.').length - 1]
      : undefined;
  return path
    .relative(shown && base.startsWith(shown + path.sep) ? shown : root, base)
    .split(path.sep)
    .join('.');
}

function writeGroup(links: Link[]): string[] {
  const [{ module, name, local }] = links as [Link];
  if (name === undefined)
    return [`import ${module}${local && local !== module.split('.')[0] ? ` as ${local}` : ''}`];
  const names = links.map((link) =>
    link.local && (link.local !== link.name || link.flavour === 'as')
      ? `${link.name} as ${link.local}`
      : link.name,
  );
  const line = `from ${module} import ${names.join(', ')}`;
  return line.length <= LINE_LENGTH || name === '*'
    ? [line]
    : [`from ${module} import (`, ...names.map((each) => `    ${each},`), ')'];
}

function writeImports(links: Link[]): string[] {
  const keyOf = ({ module, name, local }: Link): string =>
    name && name !== '*' ? module : `${module} ${name} ${local}`;
  return [...groupBy(links, keyOf).values()].flatMap(writeGroup);
}

const move: MoveRules = {
  gap: '\n\n\n',
  checkDestination({ destination }) {
    const name = path.parse(destination).name;
    if (!IDENTIFIER.test(name) || python.keywords.has(name))
      throw new LatheError(`Python cannot import a module called ${name}. Choose another file name.`);
  },
  readLink(link, statement, specifier, stays) {
    const guard = statement.parent?.parent;
    if (!guard || stays) return specifier.childForFieldName('alias') ? { ...link, flavour: 'as' } : link;
    const isForTypes =
      guard.childForFieldName('condition')?.text.endsWith('TYPE_CHECKING') &&
      !guard.childForFieldName('alternative');
    return isForTypes ? { ...link, flavour: 'typing' } : undefined;
  },
  rebase(module, setting) {
    const { source, destination, host } = setting;
    if (path.dirname(source.path) === path.dirname(destination)) return module;
    const [found] = modules.locate(module, source.path, host);
    if (!found || modules.locate(module, destination, host)[0] === found) return module;
    return spellModule(destination, found, setting, module.startsWith('.') ? module : undefined);
  },
  route: (user, { file, name }, setting, like) => ({
    prefix: '',
    link: { module: spellModule(user, file, setting, like), name, local: name },
  }),
  forward: (link) => [link],
  writeLinks(links, { facts }) {
    const guarded = writeImports(links.filter(({ flavour }) => flavour === 'typing'));
    const plain = links.filter(({ flavour }) => flavour !== 'typing');
    if (guarded.length === 0) return writeImports(plain);
    const name = 'TYPE_CHECKING';
    const isKnown =
      plain.some(({ local }) => local === name) || facts.bindings.some((each) => each.name === name);
    return [
      ...writeImports(isKnown ? plain : [...plain, { module: 'typing', name }]),
      '',
      `if ${name}:`,
      ...guarded.map((line) => `    ${line}`),
    ];
  },
  startFile: ({ source }) =>
    source.root.children
      .filter(({ type }) => type === 'future_import_statement')
      .map(({ text }) => text)
      .join('\n'),
  widen: () => [],
  isOffered: (_statement, specifier, file) =>
    path.basename(file) === '__init__.py' || /^(\w+) as \1$/.test(specifier.text),
  isTrailer: ({ type, text }) => type === 'if_statement' && /^if\W+__name__\b/.test(text),
};

const extract: ExtractRules = {
  isPinned: ({ type, text }) =>
    /^(async|import_statement|import_from_statement|class_definition)$/.test(type) ||
    (type === 'raise_statement' && text === 'raise') ||
    (type === 'identifier' && /^(super|__class__|__\w*[^\W_]_?)$/.test(text)),
  spoils: ({ type, text }) =>
    /^(global|nonlocal|delete)_statement$/.test(type) ||
    (type === 'identifier' && /^(stacklevel|_getframe|currentframe)$/.test(text)),
  readType: (name) => (name.parent?.parent?.parent?.type.startsWith('except') ? undefined : ''),
  findAssignment(name) {
    let target = name;
    while (/^(pattern_list|tuple_pattern)$/.test(target.parent?.type ?? '')) target = target.parent ?? target;
    const holder = target.field === 'left' ? target.parent : undefined;
    if (holder?.type === 'for_statement') return holder.childForFieldName('body') ?? undefined;
    if (holder?.type !== 'assignment' || !holder.childForFieldName('right')) return undefined;
    return holder.parent?.type === 'expression_statement' ? holder.parent : holder;
  },
  write({ name, inputs, outputs, returns }) {
    const call = `${name}(${listNames(inputs)})`;
    const results = listNames(outputs);
    return {
      call: returns ? `return ${call}` : results ? `${results} = ${call}` : call,
      head: `def ${call}:`,
      last: results && `return ${results}`,
    };
  },
};

export const python: RefactorRules = {
  identifier: IDENTIFIER,
  keywords: equivalence.naming.reserved,
  overrides: ({ parent }) =>
    parent?.parent?.children.some(({ type, text }) => type === 'decorator' && /\boverride$/.test(text)) ??
    false,
  nameFunction: (parts) => `_${parts.join('_')}`,
  move,
  extract,
};
