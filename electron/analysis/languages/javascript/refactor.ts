import path from 'node:path';
import { LatheError } from '../../../../shared/errors.ts';
import { findAncestor, holds, type FileContext } from '../equivalence-rules.ts';
import { findUpwards } from '../folders.ts';
import {
  groupBy,
  insertAt,
  listNames,
  toCamelCase,
  type ExtractRules,
  type Link,
  type MoveRules,
  type MoveSetting,
  type RefactorRules,
} from '../refactor-rules.ts';
import type { SyntaxNode } from '../syntax.ts';
import { javascript as equivalence } from './equivalence.ts';
import { layout } from './layout.ts';

const EXTENSION = /\.[cm]?[jt]sx?$/;
const LINE_LENGTH = 100;

const isTyped = (file: string): boolean => /\.[cm]?tsx?$/.test(file);

function isCommonJs({ path: file, root, facts }: FileContext): boolean {
  if (
    /\.(mjs|[cm]?tsx?)$/.test(file) ||
    root.children.some(({ type }) => /^(import|export)_statement$/.test(type))
  )
    return false;
  return file.endsWith('.cjs') || facts.exports.length > 0 || facts.imports.some(({ deferred }) => !deferred);
}

function readSemicolon({ text }: SyntaxNode): string {
  return /;\s*$/m.test(text) || text.trim() === '' ? ';' : '';
}

function spellRelative(from: string, to: string): string {
  const relative = path.relative(path.dirname(from), to).split(path.sep).join('/');
  return /^\.\.(\/|$)/.test(relative) ? relative : `./${relative}`;
}

/** Whether imports spell no extension, the file's own, or that of the file which TypeScript emits. */
function chooseExtension(user: string, file: string, { host, source }: MoveSetting, like?: string): string {
  const own = path.extname(file);
  const emitted = own.replace(/tsx?$/, 'js');
  const neighbours = [user, source.path, ...(host.filesIn(path.dirname(source.path)) ?? [])];
  const example = like?.startsWith('.')
    ? like
    : neighbours
        .flatMap((each) => (EXTENSION.test(each) ? (host.facts(each)?.imports ?? []) : []))
        .find(({ module }) => module.startsWith('.') && !/\.(json|s?css|svg|png)$/.test(module))?.module;
  if (example !== undefined && !EXTENSION.test(example)) return /^\.[cm]/.test(own) ? emitted : '';
  if (example !== undefined) return isTyped(example) ? own : emitted;
  const isModule = /"type"\s*:\s*"module"/.test(
    host.text(findUpwards('package.json', user, host) ?? '') ?? '',
  );
  return isModule || !isTyped(file) || /^\.[cm]/.test(own) ? emitted : '';
}

function spellModule(user: string, file: string, setting: MoveSetting, like?: string): string {
  const stem = file.replace(EXTENSION, '');
  const oldName = path.basename(setting.source.path).replace(EXTENSION, '');
  // An alias such as `@/shop/cart` also leads to the files beside its own.
  if (
    like &&
    /^(@\/|[~#])/.test(like) &&
    like.endsWith(`/${oldName}`) &&
    path.dirname(file) === path.dirname(setting.source.path)
  )
    return like.slice(0, -oldName.length) + path.basename(stem);
  return spellRelative(user, stem) + chooseExtension(user, file, setting, like);
}

function writeGroup(links: Link[], quote: string, end: string): string {
  const [{ module, name, local, flavour = '', forwards }] = links as [Link];
  const from = quote + module + quote;
  const list = (joiner: string, head: string, tail: string): string => {
    const names = links.map((link) =>
      link.local && link.local !== link.name ? link.name + joiner + link.local : link.name,
    );
    const line = `${head} { ${names.join(', ')} } ${tail}${end}`;
    return line.length <= LINE_LENGTH
      ? line
      : `${head} {\n${names.map((each) => `  ${each},\n`).join('')}} ${tail}${end}`;
  };
  if (flavour.startsWith('require')) {
    const keyword = flavour.split(' ')[1] ?? 'const';
    return name ? list(': ', keyword, `= require(${from})`) : `${keyword} ${local} = require(${from})${end}`;
  }
  const head = `${forwards ? 'export' : 'import'}${flavour.startsWith('type') ? ' type' : ''}`;
  const attributes = /(with|assert)\{(\w+):(\w+)\}/.exec(flavour);
  const tail = `from ${from}${attributes ? ` ${attributes[1]} { ${attributes[2]}: ${quote}${attributes[3]}${quote} }` : ''}`;
  if (name === undefined) return `${head} * as ${local} ${tail}${end}`;
  return name === 'default' && !forwards ? `${head} ${local} ${tail}${end}` : list(' as ', head, tail);
}

function findExportList({ root }: FileContext): SyntaxNode | undefined {
  const statement = root.children.findLast(({ text }) => /^module\.exports\s*=\s*\{/.test(text));
  return statement?.firstNamedChild?.childForFieldName('right') ?? undefined;
}

const move: MoveRules = {
  gap: '\n\n',
  checkDestination({ source, destination, host }) {
    if (isTyped(source.path) !== isTyped(destination))
      throw new LatheError(
        'Code cannot move between JavaScript and TypeScript. Choose a file of the same kind.',
      );
    const [facts, text = ''] = [host.facts(destination), host.text(destination)];
    const usesModules = /^(import|export)\b/m.test(text) || destination.endsWith('.mjs');
    const usesRequire = !usesModules && (destination.endsWith('.cjs') || Boolean(facts?.exports.length));
    if (isCommonJs(source) ? usesModules : usesRequire)
      throw new LatheError(
        'Code cannot move between CommonJS and an ES module. Choose a file of the same kind.',
      );
  },
  readLink(link, statement, specifier) {
    const linkage = layout.readLinkage(statement);
    return linkage && { ...link, flavour: linkage.describe?.(specifier), forwards: linkage.exports };
  },
  rebase: (module, { source, destination }) =>
    module.startsWith('.') && path.dirname(source.path) !== path.dirname(destination)
      ? spellRelative(destination, path.resolve(path.dirname(source.path), module))
      : module,
  route(user, { file, name, exportedAs = name, statement }, setting, like) {
    const { type } = statement.childForFieldName('declaration') ?? statement;
    const isType = /^(interface|type_alias)_declaration$/.test(type);
    const flavour = isCommonJs(setting.source) ? 'require const' : isType ? 'type' : '';
    return {
      prefix: '',
      link: { module: spellModule(user, file, setting, like), name: exportedAs, local: name, flavour },
    };
  },
  forward(link, { statement }, isUsed) {
    // A name in a list of exports is passed on by that list, which has only to import it.
    if (statement.type !== 'export_statement') return [link];
    return [...(isUsed ? [link] : []), { ...link, local: link.name, forwards: true }];
  },
  writeLinks(links, { root }) {
    const quote = /(?:from |require\()(["'])/.exec(root.text)?.[1] ?? /["']/.exec(root.text)?.[0] ?? "'";
    const keyOf = ({ module, name, local, flavour = '', forwards = false }: Link): string =>
      [module, flavour, forwards, name === undefined || name === 'default' ? local : ''].join('\n');
    return [...groupBy(links, keyOf).values()].map((group) => writeGroup(group, quote, readSemicolon(root)));
  },
  startFile: ({ source }) =>
    source.root.namedChildren
      .filter((node) => node.type !== 'hash_bang_line' && /^["']use \w+["'];?$/.test(node.text))
      .map(({ text }) => text)
      .join('\n'),
  widen(name, _use, { source }) {
    const statement = findAncestor(name, ({ parent }) => parent?.type === 'program');
    const isDone = !statement || statement.type === 'export_statement' || isCommonJs(source);
    return isDone ? [] : [insertAt(statement.startIndex, 'export ')];
  },
  listExports(wanted, file, { source }) {
    const names = wanted.filter((name) => !file?.facts.exports.some((each) => each.name === name));
    if (!isCommonJs(source) || names.length === 0) return undefined;
    const list = file && findExportList(file);
    const [last, end] = [list?.lastNamedChild, readSemicolon(source.root)];
    if (last) return insertAt(last.endIndex, names.map((name) => `, ${name}`).join(''));
    const lines = file?.facts.exports.length
      ? names.map((name) => `module.exports.${name} = ${name}${end}`)
      : [`module.exports = { ${names.join(', ')} }${end}`];
    return insertAt(file?.root.source.text.length ?? 0, `\n${lines.join('\n')}\n`);
  },
  isTrailer: ({ text }) => /^module\.exports\s*=\s*\{/.test(text),
};

/** A test narrows a variable's type for the code after it, and a parameter would not have the narrower type. */
function isTested(name: SyntaxNode): boolean {
  const owner = findAncestor(name, (node) => node.childForFieldName('parameters') !== null);
  const isTest = (node: SyntaxNode): boolean =>
    node.field === 'condition' ||
    (node.parent?.type === 'switch_statement' && node.field === 'value') ||
    (node.type === 'call_expression' && /^(assert|invariant)/.test(node.text));
  return !owner || holds(owner, (node) => isTest(node) && holds(node, ({ text }) => text === name.text));
}

function readType(name: SyntaxNode, file: string): string | undefined {
  if (!isTyped(file)) return '';
  const holder = name.parent;
  const written = holder?.childForFieldName('type')?.firstNamedChild?.text;
  const literal = holder?.childForFieldName('value')?.type;
  const type = written ?? (literal === 'number' || literal === 'string' ? literal : undefined);
  if (!type || holder?.type === 'optional_parameter' || /\||\bunknown\b|\btypeof\b/.test(type))
    return undefined;
  return /^(number|string|boolean)$|\[\]$/.test(type) || !isTested(name) ? type : undefined;
}

const extract: ExtractRules = {
  isPinned: ({ type, text }) =>
    /^(this|super|await|meta_property|private_property_identifier|variable_declaration|using_declaration|function_declaration)$/.test(
      type,
    ) ||
    (type === 'identifier' && /^(arguments|use[A-Z]\w*)$/.test(text)),
  spoils: ({ type, text }) => type === 'type_parameters' || (type === 'identifier' && text === 'arguments'),
  readType,
  findAssignment(name) {
    const holder = findAncestor(name, ({ type }) => /_declaration$|_statement$/.test(type));
    if (/^for(_in)?_statement$/.test(holder?.type ?? ''))
      return holder?.childForFieldName('body') ?? undefined;
    if (holder?.parent?.type === 'for_statement') return holder.parent.childForFieldName('body') ?? undefined;
    return holder?.type.endsWith('_declaration') ? holder : undefined;
  },
  write({ name, owner, definition, inputs, outputs, returns }) {
    const end = readSemicolon(owner);
    const isNew = outputs.every((output) => output.isNew);
    if (
      (!isNew && outputs.length > 1) ||
      (returns && (definition.async || owner.childOfType('*') || / is /.test(definition.type ?? '')))
    )
      return undefined;
    const call = `${name}(${listNames(inputs)})${end}`;
    const results = outputs.length > 1 ? `{ ${listNames(outputs)} }` : listNames(outputs);
    const keyword = outputs.some(({ isWrittenLater }) => isWrittenLater) ? 'let ' : 'const ';
    const parameters = inputs.map((input) => (input.type ? `${input.name}: ${input.type}` : input.name));
    return {
      call: returns ? `return ${call}` : results ? `${isNew ? keyword : ''}${results} = ${call}` : call,
      head: `function ${name}(${parameters.join(', ')})${returns && definition.type ? `: ${definition.type}` : ''} {`,
      last: results && `return ${results}${end}`,
      foot: '}',
    };
  },
};

export const javascript: RefactorRules = {
  identifier: /^#?[\p{ID_Start}_$][\p{ID_Continue}$]*$/u,
  keywords: equivalence.naming.reserved,
  overrides: ({ parent }) => Boolean(parent?.childOfType('override_modifier')),
  readExportPrefix: (code) => /^export\s+(default\s+)?/.exec(code)?.[0] ?? '',
  nameFunction: toCamelCase,
  move,
  extract,
};
