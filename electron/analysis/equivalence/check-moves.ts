/** Code takes more from its file than names: a module path, build tags, a folder, and who finds it there. */
import path from 'node:path';
import { isTestFile } from '../index/spelling.ts';
import { findAncestor } from '../languages/equivalence-rules.ts';
import { NONE, Space } from '../languages/facts.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import { checkRoutes, judgeCopies } from './check-copies.ts';
import { listKin } from './kin.ts';
import { judgeWholeModules } from './check-modules.ts';
import { checkVisibility } from './check-visibility.ts';
import {
  describeStatement,
  locate,
  logic,
  rejectPair,
  unknown,
  type Comparison,
  type Declared,
  type Objection,
} from './comparison.ts';
import { listDeclared } from './declarations.ts';
import { findMention, findReflection, findToken, listCode, listCodeWith } from './mentions.ts';
import { changesSetting, hasNewPath, type StatementPair } from './pairing.ts';
import { couldBeOneOf } from './receivers.ts';
import { effectOf, listReferences, type SourceFile, type Statement } from './source-file.ts';
import { findEscape, findNamingDecorator, listUses } from './uses.ts';

/** Whether a value can come to stand for this definition, and so be asked where it is from. */
function canBeAsked(declared: Declared, { view, rules }: SourceFile): boolean {
  const { binding } = declared;
  if (binding.kind === 'function')
    return Boolean(findEscape(view, declared, rules) ?? findNamingDecorator(declared, rules));
  if (!/^(class|enum|interface|type)$/.test(binding.kind)) return false;
  if (rules.naming.dynamic || rules.naming.compiled || binding.kind === 'enum') return true;
  // Nothing is of a class that is never made, or of an interface, unless the type itself is passed around.
  return listUses(view, declared, rules).some(({ file, facts, index }) => {
    const { offset = 0, name = '', use } = facts.references[index] ?? {};
    const isExtended =
      binding.kind === 'class' && findToken(view, file, offset)?.parent?.type === 'superclass';
    return (
      use === 'call' ||
      isExtended ||
      /^(\.class\b|::new)/.test(view.text(file)?.slice(offset + name.length, offset + name.length + 8) ?? '')
    );
  });
}

/** True where the name of a module is only compared with that of one elsewhere, as in `.startswith("numpy.")`. */
function isComparedWithOther({ source, startIndex }: SyntaxNode, { before, after }: StatementPair): boolean {
  const comparison = /^[\w.()]*?(?:\.(?:starts[wW]ith|equals)\(|\s*[=!]=\s*)["'](\w+)[\w.$]*["']/;
  const [, top] = comparison.exec(source.text.slice(startIndex, startIndex + 200)) ?? [];
  const isOwn = ({ file }: Statement): boolean =>
    (file.facts.package?.split('.') ?? file.path.split(path.sep)).some((part) => part.startsWith(top ?? ''));
  return top !== undefined && !top.startsWith('_') && !isOwn(before) && !isOwn(after);
}

/** Where the program can read or print which module a definition is in. */
function findModuleReader(pair: StatementPair, declared: Declared): string | undefined {
  const { file: source, node } = pair.before;
  const { view, rules } = source;
  const { modulePath, describeShowing } = rules.layout.observers;
  const { name, kind, offset, definition } = declared.binding;
  if (!modulePath || !canBeAsked(declared, source)) return undefined;
  for (const { file, facts, index } of rules.naming.dynamic ? listUses(view, declared, rules) : []) {
    const token = findToken(view, file, facts.references[index]?.offset ?? 0);
    if (token && rules.naming.findExposure?.(token, kind)) return locate(view, file, token.startIndex);
  }
  const near = listCodeWith(view, name, rules);
  const far = listCode(view, rules).filter((file) => !near.includes(file) && !isTestFile(view.label(file)));
  const scope = kind === 'function' ? NONE : (declared.facts.definitions[definition]?.scope ?? NONE);
  // The wording of an error is no more behaviour than a stack trace is.
  const isKept = (token: SyntaxNode): boolean => !findAncestor(token, rules.naming.isRaising);
  const couldRead = (token: SyntaxNode, file: string): boolean =>
    isKept(token) &&
    !isComparedWithOther(token, pair) &&
    (scope === NONE || couldBeOneOf(view, file, token, listKin(view, source.path, scope, rules).classes));
  const showing =
    kind === 'function' ? undefined : describeShowing?.(source.root.descendantForIndex(offset), node.text);
  return (
    findReflection(view, [...near, ...far], modulePath, couldRead) ??
    findReflection(view, near, showing, isKept)
  );
}

/** Where a string, a setting or the name of a file spells a class with its old package. */
function findQualifiedName(
  { file: { view, rules, facts } }: Statement,
  { binding }: Declared,
): string | undefined {
  if (rules.naming.compiled || !facts.package) return undefined;
  const name = `${facts.package}.${binding.name}`;
  const named = view.allFiles().find((file) => path.basename(file) === name);
  return named ? view.label(named) : findMention(view, name, { rules, onlyText: true });
}

/** A function that is called through its module has that for its `this`. */
function isMethodOfModule({ file: { view, rules }, node }: Statement, declared: Declared): boolean {
  const isCalledOn = ({ facts, index }: { facts: Declared['facts']; index: number }): boolean =>
    facts.references[index]?.form === 'member' && facts.references[index].use === 'call';
  return (
    /^[a-z]/.test(declared.binding.name) &&
    declared.binding.kind === 'function' &&
    /\bthis\b/.test(node.text) &&
    listUses(view, declared, rules).some(isCalledOn)
  );
}

/** In a pattern, a name means a constant if one is in view, and the resolver goes by its capitals. */
function findCapturedPattern({ after }: StatementPair): string | undefined {
  const { bindings } = after.file.facts;
  return listReferences(after).find(
    ({ name, use, scope }) =>
      use === 'declare' &&
      scope !== 0 &&
      bindings.some(
        (other) =>
          other.scope === 0 && other.kind === 'variable' && other.name === name && other.space & Space.value,
      ),
  )?.name;
}

function judgeMove(comparison: Comparison, pair: StatementPair): Objection | undefined {
  const { before, after } = pair;
  const { rules } = before.file;
  const name = describeStatement(after);
  if (changesSetting(pair)) {
    return effectOf(before) === 'preamble'
      ? undefined
      : unknown(`${name} depends on the name, place or settings of its file`);
  }
  const isRooted =
    /^(fence|main)$/.test(effectOf(before)) ||
    rules.layout.belongsToFile?.(before.node, before.file, before.file.view);
  if (pair.moved && isRooted) return unknown(`what ${name} does depends on where it stands`);
  const isSamePackage =
    rules.layout.initialisation !== 'source' &&
    !rules.layout.importsImplicitly &&
    path.dirname(before.file.path) === path.dirname(after.file.path);
  if (isSamePackage) return undefined;
  for (const declared of listDeclared(before)) {
    const reader = findModuleReader(pair, declared) ?? findQualifiedName(before, declared);
    if (reader) return unknown(`${reader} can read which module ${name} is in`);
  }
  return pair.moved ? judgeNewNeighbours(comparison, pair) : undefined;
}

function judgeNewNeighbours(comparison: Comparison, pair: StatementPair): Objection | undefined {
  const { before, after } = pair;
  const { rules } = before.file;
  const captured = rules.layout.importsImplicitly && findCapturedPattern(pair);
  if (captured) return logic(`${captured} is a constant in its new module`);
  if (!rules.naming.dynamic) return undefined;
  if (listDeclared(before).some((declared) => isMethodOfModule(before, declared)))
    return unknown(`${describeStatement(after)} may get another this`);
  return judgeCopies(comparison, pair) ?? judgeWholeModules(comparison, pair);
}

export function checkMoves(comparison: Comparison): void {
  for (const pair of comparison.pairs) {
    const objection = hasNewPath(pair) ? judgeMove(comparison, pair) : undefined;
    if (objection) {
      rejectPair(comparison, objection, pair);
      if (!pair.moved) comparison.rejected.files.add(pair.before.file.path).add(pair.after.file.path);
    }
    const isExported = listDeclared(pair.before).some(
      ({ facts, binding }) => facts.definitions[binding.definition]?.exported,
    );
    const isRooted =
      pair.before.file.rules.layout.initialisation === 'folder' &&
      path.dirname(pair.before.file.path) === path.dirname(pair.after.file.path);
    if (hasNewPath(pair) && isExported && !objection && !isRooted) {
      comparison.notes.add(
        `Code outside the workspace that imports from ${comparison.before.label(pair.before.file.path)} may have to follow what left it.`,
      );
    }
  }
  checkVisibility(comparison);
  for (const file of comparison.unsettled.keys())
    if (file.rules.naming.dynamic) checkRoutes(comparison, file);
}
