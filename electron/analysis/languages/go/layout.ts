import path from 'node:path';
import { holds, words, type LayoutRules, type LoadEffect } from '../equivalence-rules.ts';
import { findUpwards } from '../folders.ts';
import type { SyntaxNode } from '../syntax.ts';

const PLATFORMS = words(`
  aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd plan9 solaris wasip1 windows zos
  386 amd64 arm arm64 loong64 mips mipsle mips64 mips64le ppc64 ppc64le riscv64 s390x wasm test
  amd64p32 armbe arm64be mips64p32 mips64p32le ppc riscv s390 sparc sparc64`);
const PURE_CALL = /^(errors\.New|regexp\.MustCompile)\(("[^"]*"|`[^`]*`)\)$/;

/** What the name of a file says about when it is built. */
function readConstraints(file: string): string[] {
  const name = path.basename(file);
  const suffixes = name.replace(/\..*/, '').split('_').slice(1).slice(-3);
  const last = suffixes.findLastIndex((suffix) => !PLATFORMS.has(suffix));
  const isIgnored = /^[_.]/.test(name) || /[\\/](testdata|_[^\\/]*)[\\/]/.test(file);
  return [...suffixes.slice(last + 1), name.endsWith('_test.go') ? 'test' : '', isIgnored ? 'ignored' : ''];
}

function isConstant(node: SyntaxNode): boolean {
  if (node.type === 'call_expression') return PURE_CALL.test(node.text);
  const element = node.parent?.parent;
  // The key of a struct is a field, and that of a map may be a variable.
  const isField = (): boolean =>
    element?.type === 'keyed_element' &&
    element.firstNamedChild === node.parent &&
    element.parent?.parent?.firstNamedChild?.type !== 'map_type' &&
    !new RegExp(`^(var |\\t)${node.text}\\b[^:(\\n]*=`, 'm').test(node.source.text);
  return (
    (node.type !== 'identifier' || node.field === 'name' || isField()) && node.children.every(isConstant)
  );
}

function readEffect(statement: SyntaxNode): LoadEffect {
  if (statement.type === 'package_clause') return 'preamble';
  if (statement.type === 'var_declaration') return isConstant(statement) ? 'none' : 'runs';
  if (statement.type === 'import_declaration') return 'fence';
  return statement.type === 'function_declaration' && statement.childForFieldName('name')?.text === 'init'
    ? 'runs'
    : 'none';
}

export const layout: LayoutRules = {
  initialisation: 'folder',
  refusesUnusedImports: true,
  readEffect,
  mayReorder: () => false,
  readLinkage(statement) {
    if (statement.type !== 'import_declaration') return undefined;
    const specifiers = (statement.childOfType('import_spec_list') ?? statement).namedChildren;
    return specifiers.some(({ text }) => text === '"C"') ? undefined : { specifiers, hoisted: true };
  },
  describeSetting(statement, { path: file, header, facts }, host) {
    const name = statement.childForFieldName('name')?.text ?? '';
    const isInAssembly = statement.type === 'function_declaration' && !statement.childForFieldName('body');
    const isRooted = isInAssembly || /^(main|init)$|^(Test|Benchmark|Example|Fuzz)/.test(name);
    const embeds = statement.source.text.includes('//go:embed') && statement.type === 'var_declaration';
    const usesC = holds(statement, (node) => node.field === 'operand' && node.text === 'C');
    const generates = /\/\/go:(generate|linkname)/.test(statement.source.text);
    const place = (isRooted || embeds || generates) && `${path.dirname(file)} ${facts.package}`;
    const version = /^go .*/m.exec(host.text(findUpwards('go.mod', file, host) ?? '') ?? '')?.[0];
    const needsCgo = facts.imports.some(({ module }) => module === 'C');
    return [...readConstraints(file), ...header, place, version, needsCgo, usesC && file].join(' ');
  },
  listConditions: (file, host) =>
    [...readConstraints(file), /^\/\/go:build (.*)/m.exec(host.text(file) ?? '')?.[1] ?? ''].filter(Boolean),
  seesPrivate: (from, file) => path.dirname(from) === path.dirname(file),
  readAccess: ({ text, type }) =>
    type === 'field_identifier' && !/^\p{Lu}/u.test(text) ? 'near' : undefined,
  checkPlace({ path: file, facts, header }, host) {
    const siblings =
      host.filesIn(path.dirname(file))?.filter((other) => other.endsWith('.go') && other !== file) ?? [];
    const packages = siblings.map((other) => host.facts(other)?.package?.replace(/_test$/, ''));
    const own = facts.package?.replace(/_test$/, '');
    if (siblings.length === 0)
      return own === 'main' || own === path.basename(path.dirname(file))
        ? undefined
        : 'its package is not named after its folder';
    return header.length > 0 || packages.includes(own)
      ? undefined
      : 'its package differs from that of the files beside it';
  },
  isStandard: (module) => !module.split('/')[0]?.includes('.'),
  observers: {
    modulePath: /%[-+# \d.[\]]*T|%#[\d[\]]*v|\breflect\.Type(Of|For)\b|\bgob\.Register\b|\bFuncForPC\(/g,
  },
};
