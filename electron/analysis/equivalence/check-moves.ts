/** Code takes more from its file than names: a module path, build tags, a folder, and variables that change. */
import path from 'node:path';
import type { ProjectView } from '../index/project-view.ts';
import type { Target } from '../index/resolve/meanings.ts';
import { findReferencesIn, NONE } from '../languages/facts.ts';
import { isImportedAnew, listTargets, spellEntry } from './check-imports.ts';
import { footprintOf } from './check-order.ts';
import {
  describeStatement,
  locate,
  logic,
  rejectPair,
  report,
  unknown,
  type Comparison,
  type Declared,
  type Objection,
} from './comparison.ts';
import { findDeclared, isInReach, isLocal, isMember, keyOf, readMeaning } from './meanings.ts';
import {
  findMention,
  findReflection,
  findToken,
  listCode,
  listCodeWith,
  listOccurrences,
  stemOf,
} from './mentions.ts';
import { hasNewPath, type StatementPair } from './pairing.ts';
import { effectOf, listReferences, type SourceFile, type Statement } from './source-file.ts';
import { findEscape, findHeldModule, findNamingDecorator, listUses } from './uses.ts';

function listTopLevel(statement: Statement, wanted: (use: string) => boolean): Declared[] {
  const { path: file, facts } = statement.file;
  const indexes = new Set(
    listReferences(statement)
      .filter(({ use }) => wanted(use))
      .map(({ binding }) => binding),
  );
  return [...indexes].flatMap((index) => {
    const binding = facts.bindings[index];
    const declared = binding && { file, facts, index, binding };
    return declared && !isLocal(declared) && !isMember(declared) ? declared : [];
  });
}

const listDeclared = (statement: Statement): Declared[] =>
  listTopLevel(statement, (use) => use === 'declare');
const asTarget = ({ file, index }: Declared): Target => ({ kind: 'binding', file, binding: index });

/** Where a top-level name is given another value, which a copy that was imported earlier does not see. */
function findRebinding(view: ProjectView, declared: Declared, { rules }: SourceFile): string | undefined {
  const { name } = declared.binding;
  const found = listOccurrences(view, name, rules).find(({ file, facts, index }) => {
    const reference = facts.references[index];
    if (!reference || (reference.use !== 'write' && reference.use !== 'declare')) return false;
    if (file === declared.file && reference.binding === declared.index)
      return (
        (reference.offset !== declared.binding.offset && declared.binding.kind === 'variable') ||
        reference.use === 'write'
      );
    const receiver =
      reference.receiver?.kind === 'reference'
        ? readMeaning(view, file, reference.receiver.reference)
        : undefined;
    return (
      reference.form === 'member' &&
      receiver?.targets.some((target) => target.kind === 'module' && target.path === declared.file)
    );
  });
  return found && locate(view, found.file, found.facts.references[found.index]?.offset ?? 0);
}

/** Whether a variable and all that uses it are still in one file. */
function staysTogether(comparison: Comparison, declared: Declared, source: SourceFile): boolean {
  const homes = listUses(comparison.before, declared, source.rules).map(({ file, facts, index }) => {
    const offset = facts.references[index]?.offset ?? 0;
    const owner =
      file === source.path
        ? source.statements.find(({ shape }) => shape.start <= offset && offset < shape.end)
        : undefined;
    return owner && comparison.pairOf.get(owner)?.after.file;
  });
  return homes.length > 0 && homes.every((home) => home && home === homes[0]);
}

function judgeDynamicMove(comparison: Comparison, pair: StatementPair): Objection | undefined {
  const { before: view } = comparison;
  const { file } = pair.before;
  const { rules } = file;
  for (const declared of listTopLevel(pair.before, () => true)) {
    const { name } = declared.binding;
    const place = findRebinding(view, declared, file);
    if (place && !staysTogether(comparison, declared, file))
      return logic(`${name} is given a new value at ${place}, which an imported copy would not see`);
    const mention = findMention(view, name, { rules, beside: stemOf(file.path), onlyText: true });
    if (mention) return unknown(`${mention} may name ${name} by its old module`);
  }
  const { reads } = footprintOf(pair.before);
  const isVariable = (binding: number): boolean =>
    reads.has(binding) && /^(variable|import)$/.test(file.facts.bindings[binding]?.kind ?? '');
  const readsState = file.facts.bindings.some(
    (binding, index) =>
      isVariable(index) && (binding.kind === 'variable' || !pair.before.node.type.includes('definition')),
  );
  const earlier =
    readsState &&
    /^(binds|reads)$/.test(effectOf(pair.before)) &&
    file.statements.find(
      (other) =>
        other.position < pair.before.position &&
        footprintOf(other).runs &&
        [...footprintOf(other).reads].some(isVariable),
    );
  if (earlier)
    return unknown(
      `${describeStatement(earlier)} may change what ${describeStatement(pair.before)} reads as it loads`,
    );
  const reflection =
    findReflection(view, [file.path], rules.naming.reflection.scope, ({ text }) => text !== 'locals') ??
    findReflection(
      comparison.after,
      [pair.after.file.path],
      rules.naming.reflection.scope,
      ({ text }) => text !== 'locals',
    ) ??
    findHeldModule(view, file.path, rules) ??
    findHeldModule(comparison.after, pair.after.file.path, rules);
  return reflection ? unknown(`${reflection} can reach the names of a module by a string`) : undefined;
}

/** A class, and a function that is passed around, can be asked which module it is from. */
function findModuleReader({ before: view }: Comparison, { before }: StatementPair): string | undefined {
  const { rules } = before.file;
  const declared = listDeclared(before);
  const isSeen = declared.some(
    (each) =>
      /^(class|enum|interface|type)$/.test(each.binding.kind) ||
      (each.binding.kind === 'function' &&
        (findEscape(view, each, rules) ?? findNamingDecorator(each, rules))),
  );
  const { dynamic, findExposure, reflection } = rules.naming;
  // Where a class or function knows its module, printing it shows that too.
  for (const each of dynamic && reflection.modulePath ? declared : []) {
    for (const { file, facts, index } of listUses(view, each, rules)) {
      const token = findToken(view, file, facts.references[index]?.offset ?? 0);
      if (token && findExposure?.(token, each.binding.kind)) return locate(view, file, token.startIndex);
    }
  }
  const near = declared.flatMap(({ binding }) => listCodeWith(view, binding.name, rules));
  return isSeen
    ? findReflection(view, near.length > 0 ? near : listCode(view, rules), reflection.modulePath)
    : undefined;
}

/** Members that only the old package or module could see. */
function findHiddenMember(comparison: Comparison, pair: StatementPair): string | undefined {
  const { after: view } = comparison;
  const { file, shape } = pair.after;
  if (!file.rules.layout.seesPrivate) return undefined;
  const members = file.facts.bindings.filter(
    ({ offset, definition }) =>
      shape.start <= offset && offset < shape.end && file.facts.definitions[definition]?.exported === false,
  );
  const hidden = members
    .flatMap(({ name }) => listOccurrences(view, name, file.rules))
    .find((use) => {
      const meaning = readMeaning(view, use.file, use.index);
      return (
        meaning.targets.some((target) => target.kind === 'binding' && target.file === file.path) &&
        !isInReach(view, meaning)
      );
    });
  return hidden && locate(view, hidden.file, hidden.facts.references[hidden.index]?.offset ?? 0);
}

export function changesSetting({ before, after }: StatementPair): boolean {
  const [old, current] = [before, after].map(({ node, file }) =>
    file.rules.layout.describeSetting(node, file, file.view),
  );
  return old !== current;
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
  if (pair.moved && /^(fence|main)$/.test(effectOf(before)))
    return unknown(`what ${name} does depends on where it stands`);
  const isSamePackage =
    rules.layout.initialisation !== 'source' &&
    !rules.layout.importsImplicitly &&
    path.dirname(before.file.path) === path.dirname(after.file.path);
  if (isSamePackage) return undefined;
  const reader = findModuleReader(comparison, pair);
  if (reader) return unknown(`${reader} can read which module ${name} is in`);
  const hidden = findHiddenMember(comparison, pair);
  if (hidden) return logic(`${hidden} uses a part of ${name} that it can no longer see`);
  return pair.moved && rules.naming.dynamic ? judgeDynamicMove(comparison, pair) : undefined;
}

function judgeVisibility(comparison: Comparison, pair: StatementPair): Objection | undefined {
  const [old = 0, current = 0] = [pair.before, pair.after].map(({ file, node }) =>
    file.rules.layout.readVisibility?.(node),
  );
  if (old === current) return undefined;
  const declared = listDeclared(pair.after);
  const isUsedByMoved = (): boolean =>
    comparison.pairs.some(
      (other) =>
        hasNewPath(other) &&
        other.before.file === pair.before.file &&
        listReferences(other.before).some(({ name }) => name === pair.before.name),
    );
  const isNeeded = hasNewPath(pair) || isImportedAnew(comparison, declared.map(asTarget)) || isUsedByMoved();
  return current > old && isNeeded
    ? undefined
    : logic(`the visibility of ${describeStatement(pair.after)} changed`);
}

/** An import that now comes by another way, or a name that is now reached through its module, may see another value. */
function checkRoutes(comparison: Comparison, file: SourceFile): void {
  const rerouted = file.entries.filter((entry) => {
    const partner = comparison.entryPairs.get(entry);
    return (
      entry.imported &&
      (!partner || partner.imported?.module !== entry.imported.module) &&
      spellEntry(entry) &&
      !comparison.rejected.entries.has(entry)
    );
  });
  const places = rerouted.flatMap((entry) =>
    listTargets(entry).map((target) => ({ target, offset: entry.node.startIndex })),
  );
  for (const { links } of file.statements.flatMap((statement) => comparison.pairOf.get(statement) ?? [])) {
    for (const { before, after } of links.filter(
      (link) => link.before.children.length !== link.after.children.length,
    )) {
      const parts = findReferencesIn(file.facts, after.start, after.end).slice(
        0,
        after.children.length - Math.min(before.children.length, after.children.length) + 1,
      );
      const index = parts.length > 0 ? (after.children[parts.length - 1]?.index ?? NONE) : NONE;
      if (index !== NONE)
        places.push(
          ...readMeaning(file.view, file.path, index).targets.map((target) => ({
            target,
            offset: after.start,
          })),
        );
    }
  }
  for (const { target, offset } of places) {
    const declared = findDeclared(file.view, target);
    const wasThere =
      declared && (!comparison.changed.has(declared.file) || comparison.predecessors.has(keyOf(declared)));
    const place = declared && wasThere && findRebinding(file.view, declared, file);
    if (place)
      report(
        comparison,
        logic(`${declared.binding.name} is given a new value at ${place}, and is now reached another way`),
        file,
        offset,
      );
  }
}

export function checkMoves(comparison: Comparison): void {
  for (const pair of comparison.pairs) {
    const objection = hasNewPath(pair) ? judgeMove(comparison, pair) : undefined;
    if (objection) {
      rejectPair(comparison, objection, pair);
      if (!pair.moved) comparison.rejected.files.add(pair.before.file.path).add(pair.after.file.path);
    }
    const visibility = judgeVisibility(comparison, pair);
    if (visibility) {
      comparison.rejected.slots.set(pair.slot, pair);
      report(comparison, visibility, pair.after.file, pair.after.shape.start);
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
  for (const file of comparison.unsettled.keys())
    if (file.rules.naming.dynamic) checkRoutes(comparison, file);
}
