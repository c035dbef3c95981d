/** Leads everything that uses the moved code to its new place. */
import { listCode, listCodeWith } from '../equivalence/mentions.ts';
import type { SourceFile } from '../equivalence/source-file.ts';
import { findHeldModule } from '../equivalence/uses.ts';
import { Confidence, resolverOf, type Target } from '../index/resolver.ts';
import { NONE, type Import, type Reference } from '../languages/facts.ts';
import { openSource, refusal } from './code.ts';
import type { BindingTarget } from './find-symbol.ts';
import { importsFrom, isModuleOf, listImported, readLink, requireSteady } from './move-needs.ts';
import {
  addLink,
  connect,
  editorOf,
  expose,
  findNewFile,
  findQualifier,
  homeOf,
  isCarried,
  listReceivingModules,
  type Move,
} from './move-state.ts';
import { openTarget } from './rename-sites.ts';

const findMoved = ({ source, moved }: Move, targets: Target[]): BindingTarget | undefined =>
  targets
    .filter((target) => target.kind === 'binding')
    .find(({ file, binding }) => file === source.path && moved.has(binding));

const mustStay = (move: Move, user: string): boolean =>
  user !== move.destination &&
  user !== move.source.path &&
  (move.keepsUsers || move.rules.canImport?.(user, move) === false);

function forward(move: Move, { binding }: BindingTarget, user: string): void {
  if (!move.rules.forward)
    throw refusal(
      `Nothing was changed: ${move.host.label(user)} reaches the code in a way that cannot be rewritten.`,
    );
  move.forwarded.add(binding);
}

function redirectImport(move: Move, user: SourceFile, imported: Import, target: BindingTarget): void {
  const { path, facts } = user;
  const home = homeOf(move, target);
  const old = readLink(move, user, imported, true);
  if (!old || mustStay(move, path)) return forward(move, target, path);
  const isHome = path === move.destination && imported.scope === 0;
  const module = isHome ? undefined : move.rules.route(path, home, move, imported.module).link?.module;
  editorOf(move, path).drop(old, module === undefined ? undefined : { ...old.link, module });
  // What the destination passed on, it must now export.
  expose(move, target, old.link.forwards ? move.source.path : path, 'read');
  for (const { binding, offset, name, use } of isHome && old.link.local !== home.name ? facts.references : [])
    if (binding === imported.binding && binding !== NONE && use !== 'declare')
      move.draft.edit(path, { start: offset, end: offset + name.length, text: home.name }, true);
}

function redirectImports(move: Move, path: string): void {
  const { host, source, destination } = move;
  for (const imported of host.facts(path)?.imports ?? []) {
    const target = imported.name && findMoved(move, listImported({ ...source, path }, imported, true));
    if (!target || isCarried(move, path, imported.start)) continue;
    const { name, exportedAs = name } = homeOf(move, target);
    // One that goes through another file is mended there, except in the destination, which would import itself.
    if (
      imported.name === exportedAs &&
      (path === destination || importsFrom(move, { ...source, path }, imported, source.path))
    )
      redirectImport(move, openSource(host, path), imported, target);
  }
}

function redirectUse(move: Move, file: string, reference: Reference, target: BindingTarget): void {
  const { host, source } = move;
  const { form, binding, offset, use } = reference;
  const isImported = host.facts(file)?.bindings[binding]?.kind === 'import';
  if (form === 'name' && !isImported && use !== 'declare' && !isCarried(move, file, offset)) {
    if (mustStay(move, file)) forward(move, target, file);
    else connect(move, file, reference, target);
    requireSteady(move, target.binding);
  }
  if (!listReceivingModules(host, file, reference).some((module) => isModuleOf(move, module, source.path)))
    return;
  const qualifier = findQualifier(host, file, reference);
  if (!qualifier || mustStay(move, file) || use === 'write') forward(move, target, file);
  else connect(move, file, reference, target, qualifier);
}

/** Members and neighbours that were visible only because their users were near. */
function exposeAcross(move: Move, file: string): void {
  const { host, source } = move;
  const resolver = resolverOf(host);
  host.facts(file)?.references.forEach(({ offset, use, form }, index) => {
    if (use === 'declare') return;
    const { targets, confidence } = resolver.resolve(file, index);
    const isGuess = confidence === Confidence.none && form === 'member';
    for (const target of isGuess ? resolver.guess(file, index) : targets) {
      if (target.kind !== 'binding' || !source.rules.layout.seesPrivate?.(file, target.file)) continue;
      const crosses =
        isCarried(move, file, offset) !==
        isCarried(move, target.file, openTarget(host, target).binding.offset);
      if (crosses) expose(move, target, findNewFile(move, file, offset), use, isGuess);
    }
  });
}

/** A module that is taken whole, or with a star, must keep all its names. */
function isTakenWhole(move: Move): boolean {
  const { host, source } = move;
  if (!source.rules.naming.dynamic) return false;
  const resolver = resolverOf(host);
  const hasStar = (file: string): boolean =>
    /(import|export)\s+\*/.test(host.text(file) ?? '') &&
    Boolean(
      host
        .facts(file)
        ?.imports.some(
          ({ name }, index) => name === '*' && resolver.importedFiles(file, index).includes(source.path),
        ),
    );
  return findHeldModule(host, source.path, source.rules) !== undefined || host.files().some(hasStar);
}

/** Takes a name off the source's list of exports, and returns where it stood there. */
function unlist(move: Move, target: BindingTarget): Reference[] {
  const { path, entries, facts } = move.source;
  return entries.flatMap(({ exported, node, statement }) => {
    const reference =
      exported?.value.kind === 'reference' ? facts.references[exported.value.reference] : undefined;
    if (reference?.binding !== target.binding || exported?.name !== reference.name) return [];
    editorOf(move, path).drop({ statement: statement.node, node });
    expose(move, target, path, 'read');
    return reference;
  });
}

function settleSource(move: Move): void {
  const { source, rules, forwarded } = move;
  const { references, bindings, definitions } = source.facts;
  const keepsAll = move.keepsUsers || isTakenWhole(move);
  const unlisted: Reference[] = [];
  for (const binding of move.moved) {
    const target: BindingTarget = { kind: 'binding', file: source.path, binding };
    const home = homeOf(move, target);
    const isExported = definitions[bindings[binding]?.definition ?? NONE]?.exported;
    if ((keepsAll && isExported) || rules.isPublished?.(home.statement, move)) forwarded.add(binding);
    if (!keepsAll && !forwarded.has(binding)) unlisted.push(...unlist(move, target));
    const link = forwarded.has(binding) && rules.route(source.path, home, move).link;
    if (!link || !rules.forward) continue;
    const isUsed = references.some(
      (each) => each.binding === binding && !isCarried(move, source.path, each.offset),
    );
    expose(move, target, source.path, 'read');
    for (const each of rules.forward(link, home, isUsed)) addLink(move, source.path, each);
  }
  redirectUses(move, source.path, (reference) => unlisted.includes(reference));
}

function redirectUses(
  move: Move,
  file: string,
  isSettled: (reference: Reference) => boolean = () => false,
): void {
  const { host, source, moved } = move;
  const names = new Set([...moved].map((binding) => source.facts.bindings[binding]?.name));
  host.facts(file)?.references.forEach((reference, index) => {
    const target =
      names.has(reference.name) &&
      !isSettled(reference) &&
      findMoved(move, resolverOf(host).resolve(file, index).targets);
    if (target) redirectUse(move, file, reference, target);
  });
}

/** Returns the files that mention the moved code. */
export function redirectUsers(move: Move): string[] {
  const { host, source, destination } = move;
  const homes = [...move.moved].map((binding) =>
    homeOf(move, { kind: 'binding', file: source.path, binding }),
  );
  // A default export is imported under any name.
  const words = homes.map(({ name, exportedAs }) => (exportedAs ? 'from' : name));
  const users = [
    ...new Set([source.path, ...words.flatMap((word) => listCodeWith(host, word, source.rules))]),
  ];
  host.prepare('facts', users);
  for (const file of users) {
    redirectImports(move, file);
    if (file !== source.path) redirectUses(move, file);
  }
  settleSource(move);
  const { seesPrivate } = source.rules.layout;
  const isParted = seesPrivate && !(move.rules.sharesFolder && seesPrivate(source.path, destination));
  const near = isParted ? listCode(host, source.rules).filter((file) => seesPrivate(file, source.path)) : [];
  for (const file of near) exposeAcross(move, file);
  return [...users, ...near];
}
