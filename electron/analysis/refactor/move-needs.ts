/** Gives moved code what it had in its old file, and takes away the imports that only it used. */
import path from 'node:path';
import { listImportedTraits, listOwnTraits, mayRelyOn } from '../equivalence/check-traits.ts';
import { isOutside } from '../equivalence/meanings.ts';
import { listCodeWith } from '../equivalence/mentions.ts';
import type { SourceFile } from '../equivalence/source-file.ts';
import { engineOf } from '../index/resolve/engine.ts';
import { findSource, resolveImport } from '../index/resolve/modules.ts';
import { resolverOf, type Target } from '../index/resolver.ts';
import { NONE, Space, type Import, type Reference } from '../languages/facts.ts';
import type { Link } from '../languages/refactor-rules.ts';
import { describePlace, refusal } from './code.ts';
import { covers } from './draft.ts';
import { findSpecifier, type Specifier } from './import-editor.ts';
import { listReferencesOf } from './move-group.ts';
import {
  addLink,
  connect,
  editorOf,
  findQualifier,
  isCarried,
  listReceivingModules,
  replaceQualifier,
  type Move,
} from './move-state.ts';
import { openTarget } from './rename-sites.ts';

export function readLink(
  move: Move,
  file: SourceFile,
  imported: Import,
  stays = false,
): (Specifier & { link: Link }) | undefined {
  const specifier = findSpecifier(file, imported);
  const { module, name, binding } = imported;
  const written = { module, name, local: file.facts.bindings[binding]?.name };
  const link = specifier && move.rules.readLink(written, specifier.statement, specifier.node, stays);
  return link && { ...specifier, link };
}

/** The modules that an import names, or with `through`, what it ends at. */
export function listImported({ view, path: file }: SourceFile, imported: Import, through = false): Target[] {
  const engine = engineOf(view);
  const unit = engine.unitOf(file);
  const hits =
    unit && (through ? resolveImport(engine, unit, imported, Space.any) : findSource(engine, unit, imported));
  return hits?.map(({ target }) => target) ?? [];
}

/** Whether a module is this file, or the package that the file is part of. */
export function isModuleOf({ host, rules, source }: Move, module: string, file: string): boolean {
  if (!rules.sharesFolder) return module === file;
  return (
    module === path.dirname(file) ||
    (host.has(file) &&
      Boolean(rules.namesFileAfterType) &&
      resolverOf(host).locate(file, '').includes(module) &&
      file === source.path)
  );
}

export const importsFrom = (move: Move, user: SourceFile, imported: Import, file: string): boolean =>
  listImported(user, imported).some(
    (target) => target.kind === 'module' && isModuleOf(move, target.path, file),
  );

/** Whether the statements that leave the file, or else those that stay, need an import which they do not name. */
function isNeededUnspelt(move: Move, file: SourceFile, imported: Import, leave: boolean): boolean {
  const { listUnseenNames, importsImplicitly } = file.rules.layout;
  const entry = file.entries.find((each) => each.imported === imported);
  const traits = importsImplicitly && entry ? listImportedTraits(entry) : [];
  return file.statements.some(
    (statement) =>
      isCarried(move, file.path, statement.node.startIndex) === leave &&
      (traits.some((trait) => mayRelyOn(statement, trait)) ||
        (entry?.local !== undefined && listUnseenNames?.(statement.node).includes(entry.local))),
  );
}

/** What is parted from a trait or from a name in its attributes must import it, although no reference says so. */
export function supplyUnseen(move: Move): void {
  const { source } = move;
  const { importsImplicitly, listUnseenNames } = source.rules.layout;
  const traits = importsImplicitly ? listOwnTraits(source) : [];
  for (const statement of source.statements) {
    const unseen = listUnseenNames?.(statement.node) ?? [];
    const named = source.facts.bindings.flatMap(({ name, scope, kind }, binding) =>
      scope === 0 && kind !== 'import' && unseen.includes(name) ? binding : [],
    );
    const relied = traits.flatMap((trait) =>
      trait.target.kind === 'binding' && mayRelyOn(statement, trait) ? trait.target.binding : [],
    );
    const [reference] = listReferencesOf(source, statement.node);
    for (const binding of [...named, ...relied])
      if (reference && isCarried(move, source.path, statement.node.startIndex) !== move.moved.has(binding))
        connect(move, source.path, reference, { kind: 'binding', file: source.path, binding });
  }
}

function copyImport(move: Move, imported: Import): void {
  const { source, destination, rules } = move;
  const link = readLink(move, source, imported)?.link;
  const isThere =
    importsFrom(move, source, imported, destination) &&
    (imported.name === link?.local || imported.name === '*');
  if (link && !isThere) addLink(move, destination, { ...link, module: rules.rebase(link.module, move) });
}

/** An imported copy of a variable does not follow later assignments, and cannot be assigned. */
export function requireSteady({ host, source }: Move, binding: number): void {
  const { bindings, references } = source.facts;
  const { name, offset, kind } = bindings[binding] ?? {};
  const write = references.find(
    (each) =>
      each.binding === binding &&
      each.offset !== offset &&
      (each.use === 'write' || (each.use === 'declare' && each.scope !== 0)),
  );
  if (write && kind === 'variable' && source.rules.naming.dynamic)
    throw refusal(
      `Nothing was changed: ${name} is given a new value at ${describePlace(host, source.path, write.offset)}, so all that uses it must stay in one file.`,
    );
}

function supplyBound(move: Move, reference: Reference): void {
  const { source, host } = move;
  const { binding, space, name } = reference;
  const imports = source.facts.imports.filter((each) => each.binding === binding);
  if (move.takesFile) return;
  if (space === Space.macro && imports.length === 0)
    throw refusal(
      `Nothing was changed: the macro ${name}! is in view only below its definition in ${host.label(source.path)}.`,
    );
  if (imports.length > 0 && imports.every((each) => readLink(move, source, each)))
    return imports.forEach((each) => copyImport(move, each));
  requireSteady(move, binding);
  connect(move, source.path, reference, { kind: 'binding', file: source.path, binding });
}

/** Returns which kind of star import the name may come from, if any. */
function supplyFree(move: Move, reference: Reference, index: number): 'project' | 'outside' | undefined {
  const { source, host, rules } = move;
  const [target] = resolverOf(host).resolve(source.path, index).targets;
  if (!target || target.kind === 'external') return 'outside';
  const isTopLevel = target.kind === 'binding' && openTarget(host, target).binding.scope === 0;
  if (!isTopLevel || !rules.sharesFolder || !source.rules.layout.seesPrivate?.(source.path, target.file))
    return 'project';
  connect(move, source.path, reference, target);
  return undefined;
}

/** The imports that no name leads to: those inside the moved code, stars, and traits. */
function supplyUnnamed(move: Move, stars: Set<string | undefined>): void {
  const { source, rules, draft } = move;
  for (const imported of source.facts.imports) {
    const { start, moduleStart, moduleEnd, module, name, scope } = imported;
    if (isCarried(move, source.path, start)) {
      const text = rules.rebase(module, move);
      if (text !== module && source.source.text.slice(moduleStart, moduleEnd) === module)
        draft.edit(source.path, { start: moduleStart, end: moduleEnd, text });
      continue;
    }
    const link = scope === 0 ? readLink(move, source, imported)?.link : undefined;
    if (!link || link.forwards) continue;
    const isNeeded =
      (name === '*' &&
        stars.has(isOutside({ targets: listImported(source, imported) }) ? 'outside' : 'project')) ||
      isNeededUnspelt(move, source, imported, true);
    if (isNeeded) copyImport(move, imported);
  }
}

/** What was `destination.name` is about to be just `name`. */
function dropQualifier(move: Move, reference: Reference): void {
  const { source, host, destination } = move;
  const isHome = listReceivingModules(host, source.path, reference).some((module) =>
    isModuleOf(move, module, destination),
  );
  const qualifier = isHome && findQualifier(host, source.path, reference);
  if (qualifier) replaceQualifier(move, source.path, qualifier, '');
}

export function supplyMovedCode(move: Move): void {
  const { source, rules, draft } = move;
  const { references, bindings } = source.facts;
  const carried = [...references.entries()].filter(([, { offset }]) => isCarried(move, source.path, offset));
  if (!rules.qualify) for (const [, reference] of carried) dropQualifier(move, reference);
  const erased = [...(move.erased.get(source.path) ?? [])];
  const stars = new Set<string | undefined>();
  for (const [index, reference] of carried) {
    const { form, binding, offset } = reference;
    if (form !== 'name' || move.moved.has(binding) || erased.some((span) => covers(span, offset))) continue;
    if (binding === NONE) stars.add(supplyFree(move, reference, index));
    else if (bindings[binding]?.scope === 0) supplyBound(move, reference);
  }
  if (!move.takesFile) supplyUnnamed(move, stars);
  for (const statement of move.takesFile ? source.root.namedChildren : move.statements)
    for (const edit of rules.rebaseCode?.(statement, move) ?? []) draft.edit(source.path, edit);
}

/** Whether another file may get this name through the file that imports it. */
function isPassedOn(move: Move, { path: file, rules }: SourceFile, name: string): boolean {
  const { host } = move;
  const resolver = resolverOf(host);
  return listCodeWith(host, name, rules).some((other) => {
    const facts = other === file ? undefined : host.facts(other);
    return (
      facts?.imports.some(
        (each, index) =>
          (each.name === name || each.name === '*') && resolver.importedFiles(other, index).includes(file),
      ) ||
      facts?.references.some(
        (each) => each.name === name && listReceivingModules(host, other, each).includes(file),
      )
    );
  });
}

/** Drops the imports whose last use has gone. */
export function pruneImports(move: Move, file: SourceFile): void {
  const { references, bindings } = file.facts;
  const isGone = ({ offset }: Reference): boolean =>
    move.draft.isCarried(file.path, offset) ||
    Boolean(move.erased.get(file.path)?.some((span) => covers(span, offset)));
  for (const imported of file.facts.imports) {
    const name = bindings[imported.binding]?.name;
    const uses = references.filter(
      (each) =>
        each.name === name &&
        each.form === 'name' &&
        each.use !== 'declare' &&
        (each.binding === imported.binding || each.binding === NONE),
    );
    if (!name || imported.scope !== 0 || !uses.every(isGone)) continue;
    const wasUsed = uses.length > 0 || isNeededUnspelt(move, file, imported, true);
    const read = wasUsed && !isNeededUnspelt(move, file, imported, false) && readLink(move, file, imported);
    if (!read || read.statement.parent !== file.root) continue;
    const isOffered = move.rules.isOffered?.(read.statement, read.node, file.path);
    if (
      !isOffered &&
      !(file.rules.layout.readLinkage(read.statement)?.visible && isPassedOn(move, file, name))
    )
      editorOf(move, file.path).drop(read);
  }
}
