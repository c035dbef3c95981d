import path from 'node:path';
import { LatheError } from '../../../../shared/errors.ts';
import { findUpwards } from '../folders.ts';
import {
  IDENTIFIER,
  insertAt,
  listNames,
  toCamelCase,
  type ExtractRules,
  type Link,
  type MoveRules,
  type MoveSetting,
  type RefactorRules,
} from '../refactor-rules.ts';
import { go as equivalence } from './equivalence.ts';

/** A copy of one of these behaves as the original does. */
const SHARED_TYPE =
  /^(\*|\[\]|map\[|chan\b|func\b)|^(string|bool|byte|rune|error|any|u?int\d*|float\d+|io\.\w+|context\.Context)$/;
const LITERAL_TYPES: Record<string, string> = {
  int_literal: 'int',
  float_literal: 'float64',
  interpreted_string_literal: 'string',
  raw_string_literal: 'string',
  true: 'bool',
  false: 'bool',
};

function findPackageName(file: string, { host, source }: MoveSetting): string {
  const folder = path.dirname(file);
  const sibling = host.filesIn(folder)?.find((other) => /(?<!_test)\.go$/.test(other));
  const declared =
    host.facts(file)?.package ??
    (folder === path.dirname(source.path) ? source.facts.package : sibling && host.facts(sibling)?.package);
  return declared ?? path.basename(folder).replace(/\W/g, '');
}

function spellPackage(file: string, { host }: MoveSetting): string {
  const manifest = findUpwards('go.mod', file, host);
  const module = /^\s*module\s+"?([^\s"]+)/m.exec(host.text(manifest ?? '') ?? '')?.[1];
  if (!manifest || !module) throw new LatheError('Moving code between packages needs a go.mod above both.');
  return path.posix.join(
    module,
    ...path.relative(path.dirname(manifest), path.dirname(file)).split(path.sep),
  );
}

const writeSpecifier = ({ module, flavour }: Link): string => `${flavour ? `${flavour} ` : ''}"${module}"`;
const isStandard = (module: string): boolean => !module.split('/')[0]?.includes('.');
const byPath = (a: Link, b: Link): number => (a.module < b.module ? -1 : 1);

const move: MoveRules = {
  gap: '\n\n',
  sharesFolder: true,
  readLink: (link, _statement, specifier) =>
    link.module === 'C' ? undefined : { ...link, flavour: specifier.childForFieldName('name')?.text },
  rebase: (module) => module,
  route(user, { file, name }, setting) {
    const local = findPackageName(file, setting);
    if (path.dirname(user) === path.dirname(file) && findPackageName(user, setting) === local)
      return { prefix: '' };
    if (local === 'main')
      throw new LatheError(`${name} would be in package main, which no other package can import.`);
    const module = spellPackage(file, setting);
    const facts = setting.host.facts(user);
    const known = facts?.bindings[facts.imports.find((each) => each.module === module)?.binding ?? -1]?.name;
    const flavour = local === path.posix.basename(module) ? undefined : local;
    return { prefix: `${known ?? local}.`, link: { module, local: known ?? local, flavour } };
  },
  writeLinks(links) {
    if (links.length === 1) return links.map((link) => `import ${writeSpecifier(link)}`);
    const groups = [true, false].map((wanted) =>
      links
        .filter(({ module }) => isStandard(module) === wanted)
        .sort(byPath)
        .map((link) => `\t${writeSpecifier(link)}\n`)
        .join(''),
    );
    return [`import (\n${groups.filter(Boolean).join('\n')})`];
  },
  mergeLinks(links, { root }) {
    const list = root.childOfType('import_declaration')?.childOfType('import_spec_list');
    if (!list || list.line === list.endLine) return undefined;
    return links.toSorted(byPath).map((link) => {
      const moduleOf = (node: typeof list): string => node.childForFieldName('path')?.text.slice(1, -1) ?? '';
      const peers = list.namedChildren.filter(
        (node) => isStandard(moduleOf(node)) === isStandard(link.module),
      );
      const next = peers.find((node) => moduleOf(node) > link.module);
      const line = next?.line ?? (peers.at(-1)?.endLine ?? list.endLine - 1) + 1;
      return insertAt(root.source.offsetAt(line), `\t${writeSpecifier(link)}\n`);
    });
  },
  startFile(setting) {
    const tags = setting.source.root.children.filter(
      ({ isComment, text }) => isComment && /^\/\/(go:build| \+build) /.test(text),
    );
    return `${tags.map(({ text }) => `${text}\n`).join('')}${tags.length > 0 ? '\n' : ''}package ${findPackageName(setting.destination, setting)}`;
  },
  widen: () => undefined,
};

const extract: ExtractRules = {
  isPinned: ({ type }) => /^(labeled|goto|fallthrough)_statement$|^(const|type)_declaration$/.test(type),
  spoils: (node) =>
    /^(type_parameter_list|goto_statement)$/.test(node.type) ||
    (node.type === 'unary_expression' && /^&\w+$/.test(node.text)) ||
    (node.field === 'result' &&
      node.firstNamedChild?.childForFieldName('name') !== null &&
      node.type === 'parameter_list') ||
    (node.field === 'receiver' && node.text.includes('[')),
  readType({ parent }) {
    const value = parent?.parent?.childForFieldName('right');
    const literal = parent?.namedChildren.length === 1 ? value?.firstNamedChild : undefined;
    const isDeclared = /^(parameter_declaration|var_spec)$/.test(parent?.type ?? '');
    const isShort = parent?.parent?.type === 'short_var_declaration';
    const inferred =
      isShort && literal
        ? (LITERAL_TYPES[literal.type] ??
          (literal.type === 'composite_literal' ? literal.childForFieldName('type')?.text : undefined))
        : undefined;
    const type = isDeclared ? parent?.childForFieldName('type')?.text : inferred;
    return type && SHARED_TYPE.test(type) ? type : undefined;
  },
  findAssignment({ parent }) {
    const statement = parent?.parent;
    return /^(short_)?var_declaration$/.test(statement?.type ?? '') ? (statement ?? undefined) : undefined;
  },
  write({ name, owner, inputs, outputs, returns }) {
    const result = returns ? owner.childForFieldName('result')?.text : outputs[0]?.type;
    if (outputs.length > 1 || (!result && (returns || outputs.length > 0))) return undefined;
    const call = `${name}(${listNames(inputs)})`;
    const [output] = outputs;
    return {
      call: returns
        ? `return ${call}`
        : output
          ? `${output.name} ${output.isNew ? ':=' : '='} ${call}`
          : call,
      head: `func ${name}(${inputs.map((input) => `${input.name} ${input.type}`).join(', ')})${result ? ` ${result}` : ''} {`,
      last: output && `return ${output.name}`,
      foot: '}',
    };
  },
};

export const go: RefactorRules = {
  identifier: IDENTIFIER,
  keywords: new Set([...equivalence.naming.reserved, '_', 'init']),
  nameFunction: toCamelCase,
  move,
  extract,
};
