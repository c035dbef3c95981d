import path from 'node:path';
import { LatheError } from '../../../../shared/errors.ts';
import { findAncestor } from '../equivalence-rules.ts';
import { findUpwards } from '../folders.ts';
import {
  insertAt,
  listNames,
  toCamelCase,
  type ExtractRules,
  type Link,
  type MoveRules,
  type MoveSetting,
  type RefactorRules,
  type TextEdit,
} from '../refactor-rules.ts';
import type { SyntaxNode } from '../syntax.ts';
import { java as equivalence } from './equivalence.ts';
import { listOffers } from './layout.ts';

function findPackage(file: string, { host, source }: MoveSetting): string {
  const sibling = host.has(file)
    ? file
    : host.filesIn(path.dirname(file))?.find((other) => other.endsWith('.java'));
  if (sibling) return host.facts(sibling)?.package ?? '';
  const depth = source.facts.package?.split('.').length ?? 0;
  const root = path.resolve(path.dirname(source.path), ...Array<string>(depth).fill('..'));
  const parts = path.relative(root, path.dirname(file)).split(path.sep);
  if (parts.includes('..'))
    throw new LatheError('The destination is outside the source tree, so its package is not known.');
  return parts.join('.');
}

function makePublic(declaration: SyntaxNode): TextEdit[] {
  const modifiers = declaration.childOfType('modifiers');
  const access = modifiers?.children.find(({ type }) => /^(public|protected|private)$/.test(type));
  if (access)
    return access.type === 'public'
      ? []
      : [{ start: access.startIndex, end: access.endIndex, text: 'public' }];
  const first =
    modifiers?.children.find(({ isNamed }) => !isNamed) ??
    declaration.children.find((child) => child !== modifiers && !child.isComment);
  return first ? [insertAt(first.startIndex, 'public ')] : [];
}

const writeImport = ({ module, name, flavour }: Link): string =>
  `import ${flavour ? 'static ' : ''}${module}.${name};`;

const move: MoveRules = {
  gap: '\n\n',
  sharesFolder: true,
  namesFileAfterType: true,
  allowsCycles: true,
  readLink: (link, statement) => ({ ...link, flavour: statement.childOfType('static')?.type }),
  rebase: (module) => module,
  rebaseCode(statement, setting) {
    if (statement.type !== 'package_declaration') return [];
    return [{ start: statement.startIndex, end: statement.endIndex, text: move.startFile(setting) }];
  },
  route(user, { file, name }, setting) {
    const module = findPackage(file, setting);
    if (module === findPackage(user, setting)) return { prefix: '' };
    if (module === '')
      throw new LatheError(`${name} would be in the unnamed package, which no other package can import.`);
    return { prefix: '', link: { module, name, local: name } };
  },
  qualify: (_user, { file }, setting) => ({ prefix: findPackage(file, setting).replace(/(?<=.)$/, '.') }),
  writeLinks: (links) => links.map(writeImport).sort(),
  mergeLinks(links, { root }) {
    const imports = root.children.filter(
      (node) => node.type === 'import_declaration' && !node.childOfType('static'),
    );
    const last = imports.at(-1);
    return (
      last &&
      links
        .map(writeImport)
        .sort()
        .map((line) => {
          const next = imports.find(({ text }) => text > line);
          return next ? insertAt(next.startIndex, `${line}\n`) : insertAt(last.endIndex, `\n${line}`);
        })
    );
  },
  startFile(setting) {
    const name = findPackage(setting.destination, setting);
    return name && `package ${name};`;
  },
  declareFile(setting) {
    const { source, destination, host } = setting;
    const name = findPackage(destination, setting);
    const file = findUpwards('module-info.java', destination, host);
    const offers = host.filesIn(path.dirname(destination))?.length ? [] : listOffers(source, host);
    const text = host.text(file ?? '') ?? '';
    if (!file || offers.length === 0) return undefined;
    const at = text.search(/^[ \t]*(exports|opens) /m);
    const indent = /^[ \t]*/.exec(text.slice(at))?.[0] ?? '';
    const lines = offers.map((offer) => indent + offer.replace('*', name));
    return {
      file,
      offset: text.indexOf(';', Math.max(at, text.lastIndexOf(` ${source.facts.package};`))) + 1,
      text: lines.join('\n'),
    };
  },
  members: {
    isStatic: (member) => Boolean(member.childOfType('modifiers')?.childOfType('static')),
    startClass: (name) => `public final class ${name} {`,
    unhide(member, isSamePackage) {
      const hidden = member.childOfType('modifiers')?.childOfType('private');
      if (!hidden) return [];
      return [{ start: hidden.startIndex, end: hidden.endIndex + 1, text: isSamePackage ? '' : 'public ' }];
    },
  },
  widen(name, use) {
    const declaration = findAncestor(name, ({ type }) => type.endsWith('_declaration'));
    if (!declaration || /^(interface|annotation_type)_body$/.test(declaration.parent?.type ?? '')) return [];
    const isOverload = (node: SyntaxNode): boolean =>
      node.type === 'method_declaration' && node.childForFieldName('name')?.text === name.text;
    const isPrivate = (node: SyntaxNode): boolean =>
      Boolean(node.childOfType('modifiers')?.childOfType('private'));
    const isProtected = (node: SyntaxNode): boolean =>
      Boolean(node.childOfType('modifiers')?.childOfType('protected'));
    const companions =
      declaration.type === 'method_declaration'
        ? declaration.parent?.children.filter(isOverload)
        : declaration
            .childOfType('class_body')
            ?.children.filter(({ type }) => use === 'call' && type === 'constructor_declaration');
    return [...new Set([declaration, ...(companions ?? [])])]
      .filter((node) => !isPrivate(node) && !isProtected(node))
      .flatMap(makePublic);
  },
};

const extract: ExtractRules = {
  staysInClass: true,
  isPinned: ({ type }) => /^(explicit_constructor_invocation|class_declaration|yield_statement)$/.test(type),
  spoils: ({ type }) => type === 'type_parameters' || type === 'constructor_body',
  readType({ parent }) {
    const holder = parent?.type === 'variable_declarator' ? parent.parent : parent;
    const type = holder?.childForFieldName('type')?.text;
    return type === 'var' || parent?.childForFieldName('dimensions') ? undefined : type;
  },
  findAssignment({ parent }) {
    if (parent?.type === 'enhanced_for_statement') return parent.childForFieldName('body') ?? undefined;
    const statement =
      parent?.childForFieldName('value') && parent.type === 'variable_declarator' ? parent.parent : undefined;
    return (
      (statement?.parent?.type === 'for_statement'
        ? statement.parent.childForFieldName('body')
        : statement) ?? undefined
    );
  },
  write({ name, owner, definition, inputs, outputs, returns }) {
    const [output] = outputs;
    const result = returns ? definition.type : (output?.type ?? 'void');
    if (
      outputs.length > 1 ||
      !result ||
      (returns && result === 'void') ||
      owner.parent?.type !== 'class_body'
    )
      return undefined;
    const call = `${name}(${listNames(inputs)});`;
    const parameters = inputs.map((input) => `${input.type} ${input.name}`).join(', ');
    const isStatic = owner.childOfType('modifiers')?.childOfType('static');
    const thrown = owner.childOfType('throws')?.text;
    return {
      call: returns
        ? `return ${call}`
        : output
          ? `${output.isNew ? `${output.type} ` : ''}${output.name} = ${call}`
          : call,
      head: `private ${isStatic ? 'static ' : ''}${result} ${name}(${parameters})${thrown ? ` ${thrown}` : ''} {`,
      last: output && `return ${output.name};`,
      foot: '}',
    };
  },
};

export const java: RefactorRules = {
  identifier: /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u,
  keywords: equivalence.naming.reserved,
  overrides: ({ parent }) => /@Override\b/.test(parent?.childOfType('modifiers')?.text ?? ''),
  nameFunction: toCamelCase,
  move,
  extract,
};
