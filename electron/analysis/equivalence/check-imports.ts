/** Imports and exports may change only to follow code that moved or was renamed. */
import path from 'node:path';
import { takeByKey } from '../diff/sequences.ts';
import { engineOf } from '../index/resolve/engine.ts';
import { targetKey, type Target } from '../index/resolve/meanings.ts';
import { resolveImport } from '../index/resolve/modules.ts';
import { NONE, Space } from '../languages/facts.ts';
import { logic, report, unknown, unsettle, type Comparison, type Objection } from './comparison.ts';
import { findDeclared, follow, isInReach, isOutside, nameOutsider } from './meanings.ts';
import { stemOf } from './mentions.ts';
import { hasNewPath, type FilePair, type StatementPair } from './pairing.ts';
import type { Entry, SourceFile } from './source-file.ts';

const targetsByEntry = new WeakMap<Entry, Target[]>();

export function listTargets(entry: Entry): Target[] {
  const { statement, imported, exported } = entry;
  const engine = engineOf(statement.file.view);
  const unit = engine.unitOf(statement.file.path);
  if (!unit) return [];
  if (!targetsByEntry.has(entry)) {
    const hits = imported
      ? resolveImport(engine, unit, imported, Space.any)
      : exported && engine.hitsOf(unit, exported.value, Space.any);
    const targets = (hits ?? []).map(({ target }): Target =>
      target.kind === 'external' && imported
        ? { kind: 'external', name: nameOutsider(unit.file, imported, target.name) }
        : target,
    );
    targetsByEntry.set(entry, targets);
  }
  return targetsByEntry.get(entry) ?? [];
}

/** An entry as it is written. */
export const spellEntry = ({ imported, exported, local, flavour, node }: Entry): string =>
  [
    imported?.module,
    imported?.name,
    local,
    flavour,
    exported && !imported && node.text.replace(/\s+/g, ' '),
  ].join('\n');

/** An entry by what it stands for, in the terms of the new side. */
function identify(comparison: Comparison, entry: Entry): string {
  const isOld = entry.statement.file.view === comparison.before;
  const keys = listTargets(entry).map((target) => (isOld ? follow(comparison, target) : targetKey(target)));
  const { imported, exported, flavour, local } = entry;
  const form =
    imported?.name === '*'
      ? '*'
      : imported && imported.name === undefined && !imported.from && (local === undefined ? 'bare' : 'whole');
  return [
    exported && 'export',
    flavour,
    form,
    keys.length > 0 ? keys.sort().join(' ') : spellEntry(entry),
  ].join('\n');
}

/** The name under which an old entry should now stand, given the renames. */
function expectLocal(comparison: Comparison, entry: Entry): string | undefined {
  const rename = listTargets(entry)
    .map((target) => comparison.renames.get(targetKey(target)))
    .find(Boolean);
  return rename && rename.before.binding.name === entry.local ? rename.after.binding.name : entry.local;
}

function markAffected(comparison: Comparison, { statement, local, imported, exported }: Entry): void {
  const { file, linkage } = statement;
  const current = file.view === comparison.after ? file : comparison.twins.get(file);
  if (current) unsettle(comparison, current, local ?? '*');
  if (!linkage?.visible && !exported) return;
  if (local && local !== '*') comparison.affected.add(local);
  else if (imported?.name === '*' || local === '*') {
    // What other files took from here through the star is now in doubt.
    for (const target of listTargets({ statement, imported, node: statement.node, flavour: '' })) {
      const facts = target.kind === 'module' ? file.view.facts(target.path) : undefined;
      for (const { name, scope } of facts?.bindings ?? []) if (scope === 0) comparison.affected.add(name);
    }
  }
}

export function pairEntries(comparison: Comparison): void {
  for (const { before, after } of comparison.files) {
    const [old, current] = [new Set(before?.entries), new Set(after?.entries)];
    const isOld = (entry: Entry): boolean => entry.statement.file === before;
    const isRenamed = (entry: Entry): boolean =>
      listTargets(entry).some((target) => comparison.renames.has(targetKey(target)));
    const mayCompareSpelling = comparison.affected.size === 0 && before?.path === after?.path;
    const same = mayCompareSpelling
      ? takeByKey(old, current, spellEntry)
      : takeByKey(old, current, (entry) => `${identify(comparison, entry)} ${entry.local}`);
    // What an entry stands for may be in rewritten code; that it is written as before is then enough.
    const rewritten = takeByKey(
      old,
      current,
      spellEntry,
      (first, second) =>
        before?.path === after?.path &&
        !isRenamed(first) &&
        listTargets(second).length > 0 &&
        identify(comparison, first).includes('gone '),
    );
    const respelt = takeByKey(
      old,
      current,
      (entry) => identify(comparison, entry),
      (first, second) => {
        if (!first.exported) return true;
        return isOld(first) && expectLocal(comparison, first) === second.local;
      },
    );
    for (const [first, second] of [...same, ...rewritten, ...respelt])
      comparison.entryPairs.set(first, second).set(second, first);
    const rerouted = same.filter(([first, second]) => spellEntry(first) !== spellEntry(second));
    for (const entry of [...old, ...current, ...respelt.flat(), ...rerouted.flat()])
      markAffected(comparison, entry);
  }
}

/** The bindings of a file that are named by the parts of statements that stay in the mechanical part. */
function listUsedBindings(comparison: Comparison, file: SourceFile): Set<number> {
  const side = file.view === comparison.before ? 'before' : 'after';
  const used = new Set<number>();
  for (const pair of file.statements.flatMap((statement) => comparison.pairOf.get(statement) ?? [])) {
    for (const link of comparison.rejected.pairs.has(pair) ? [] : pair.links) {
      const isSame = link.before.children[0]?.text === link.after.children[0]?.text;
      if (!isSame && comparison.rejected.slots.has(link.slot)) continue;
      const head = link[side].children[0];
      if (head?.role === 'name') used.add(file.facts.references[head.index]?.binding ?? NONE);
    }
  }
  for (const { exported } of file.entries) {
    if (exported?.value.kind === 'reference')
      used.add(file.facts.references[exported.value.reference]?.binding ?? NONE);
  }
  used.delete(NONE);
  return used;
}

/** The statement that declares what an entry stands for, if it has moved. */
function findMovedTarget(comparison: Comparison, entry: Entry): StatementPair | undefined {
  const { view } = entry.statement.file;
  const side = view === comparison.before ? 'before' : 'after';
  const declared = listTargets(entry).flatMap((target) => findDeclared(view, target) ?? []);
  return comparison.pairs.find((pair) => {
    const { file, shape } = pair[side];
    return (
      hasNewPath(pair) &&
      declared.some(
        ({ file: home, binding }) =>
          home === file.path && shape.start <= binding.offset && binding.offset < shape.end,
      )
    );
  });
}

const isNamedAnywhere = ({ statement, imported }: Entry): boolean =>
  statement.file.facts.references.some(
    ({ binding, use }) => binding !== NONE && binding === imported?.binding && use !== 'declare',
  );

/** The files that traded statements with this one, on the other side of the change. */
function listPartners(comparison: Comparison, file: SourceFile): SourceFile[] {
  const pairs = file.statements
    .flatMap((statement) => comparison.pairOf.get(statement) ?? [])
    .filter(({ moved }) => moved);
  return pairs.map(({ before, after }) => (before.file === file ? after.file : before.file));
}

/** A Rust module's declaration comes and goes with its file, and a `use` with the others that start from it. */
function isScaffolding(comparison: Comparison, entry: Entry): boolean {
  const { file } = entry.statement;
  const modules = listTargets(entry).flatMap((target) => (target.kind === 'module' ? target.path : []));
  const isOwnModule = comparison.files.some(
    ({ before, after }) => !(before && after) && modules.includes((before ?? after)?.path ?? ''),
  );
  const isParent = file.entries.some(
    ({ imported }) =>
      imported?.from && imported !== entry.imported && imported.module.split('::')[0] === entry.local,
  );
  return Boolean(file.rules.layout.importsImplicitly) && (isOwnModule || isParent);
}

function isNameless(entry: Entry): boolean {
  const { imported, statement } = entry;
  return (
    imported?.name === '*' ||
    imported?.binding === NONE ||
    (Boolean(statement.file.rules.layout.importsImplicitly) && !isNamedAnywhere(entry))
  );
}

/** The name is still there, so its uses prove nothing: it lost a `pub`, say, or was one of several `import a.b`. */
function isOnlyAltered(comparison: Comparison, entry: Entry): boolean {
  const { imported, local, flavour, statement } = entry;
  const twin = comparison.twins.get(statement.file);
  const isPart = imported && imported.name === undefined && imported.module.startsWith(`${local}.`);
  if (
    isPart &&
    statement.file.view === comparison.before &&
    twin?.source.text.includes(`${imported.module}.`)
  )
    return true;
  return Boolean(
    twin?.entries.some(
      (other) =>
        other.local === local &&
        other.imported?.module === imported?.module &&
        other.flavour !== flavour &&
        !comparison.entryPairs.has(other),
    ),
  );
}

function isExplained(comparison: Comparison, entry: Entry, used: Set<number>): boolean {
  const { imported, exported, statement } = entry;
  const { file } = statement;
  const isOld = file.view === comparison.before;
  const key = identify(comparison, entry);
  const hasTwin = (other: SourceFile | undefined): boolean =>
    other?.entries.some((each) => identify(comparison, each) === key) ?? false;
  const targets = listTargets(entry);
  const isForeign = targets.every(({ kind }) => kind === 'external');
  if (!isOld && isForeign && !comparison.files.some(({ before }) => hasTwin(before))) return false;
  const moved = findMovedTarget(comparison, entry);
  if (exported) return Boolean(moved) || (!isOld && isImportedAnew(comparison, targets));
  const twin = comparison.twins.get(file);
  if (used.has(imported?.binding ?? NONE) || (moved && (isOld || moved.before.file === twin))) return true;
  const isOwnStar = imported?.name === '*' && !isForeign && !file.rules.naming.dynamic;
  if (isNameless(entry) && listPartners(comparison, file).some((other) => isOwnStar || hasTwin(other)))
    return true;
  return isScaffolding(comparison, entry) || (isOld && hasTwin(twin));
}

/** Whether another file now imports one of these, and did not before. */
export function isImportedAnew(comparison: Comparison, targets: Target[]): boolean {
  const keys = new Set(targets.map(targetKey));
  return comparison.files.some(({ after }) =>
    after?.entries.some(
      (entry) =>
        !entry.exported &&
        !comparison.entryPairs.has(entry) &&
        listTargets(entry).some((target) => keys.has(targetKey(target))),
    ),
  );
}

function judgeNewEntry(comparison: Comparison, entry: Entry): Objection | undefined {
  const { imported, statement, local } = entry;
  const { file } = statement;
  if (!imported) return undefined;
  const targets = listTargets(entry);
  if (!isInReach(comparison.after, { file: file.path, targets }))
    return logic(`${local} is not visible from here`);
  const declarations = file.facts.references.filter(
    ({ binding, use }) =>
      binding !== NONE && binding === imported.binding && (use === 'declare' || use === 'write'),
  );
  const isPackagePart = imported.name === undefined && imported.module.includes('.');
  if (declarations.length > 1 && !isPackagePart && !comparison.entryPairs.has(entry))
    return logic(`${local} is now given a value twice`);
  const earlier = comparison.files.flatMap(
    ({ before }) => before?.facts.imports.map(({ module }) => module) ?? [],
  );
  const isWhole = imported.name === undefined || imported.name === '*';
  const isKnown = comparison.twins.get(file)?.facts.imports.some(({ module }) => module === imported.module);
  const fault =
    !isKnown &&
    !(isWhole && isOutside({ targets })) &&
    file.rules.layout.checkSpelling?.(imported.module, file.path, earlier, comparison.after);
  return fault ? unknown(`${imported.module}: ${fault}`) : undefined;
}

function checkFile(comparison: Comparison, file: SourceFile): void {
  const isOld = file.view === comparison.before;
  let used: Set<number> | undefined;
  for (const entry of file.entries) {
    const partner = comparison.entryPairs.get(entry);
    if (partner && (isOld || spellEntry(partner) === spellEntry(entry))) continue;
    const name = entry.local ?? entry.imported?.module;
    const isFine =
      partner ??
      (!isOnlyAltered(comparison, entry) &&
        isExplained(comparison, entry, (used ??= listUsedBindings(comparison, file))));
    const unexplained = logic(
      `${entry.exported ? 'export' : 'import'} of ${name} ${isOld ? 'removed' : 'added'}`,
    );
    const fallen =
      partner &&
      listTargets(partner)
        .map((target) => comparison.renames.get(targetKey(target))?.objection)
        .find(Boolean);
    const objection = isFine
      ? (fallen ?? (isOld ? undefined : judgeNewEntry(comparison, entry)))
      : unexplained;
    if (!objection) continue;
    for (const rejected of partner ? [entry, partner] : [entry]) comparison.rejected.entries.add(rejected);
    report(comparison, objection, file, entry.node.startIndex);
  }
}

/** What a star import from outside the workspace holds is unknown, so code that may rely on one must keep them all. */
function checkStars(comparison: Comparison, pair: StatementPair): void {
  const listImplicit = (file: SourceFile, wanted: (entry: Entry) => boolean): string[] =>
    file.entries
      .filter((entry) => !entry.exported && wanted(entry))
      .map((entry) => identify(comparison, entry));
  const isStar = (entry: Entry): boolean =>
    entry.imported?.name === '*' && isOutside({ targets: listTargets(entry) });
  const [old, current] = [pair.before.file, pair.after.file].map((file) =>
    listImplicit(file, isStar).sort().join('\n'),
  );
  const isFree = ({ after }: StatementPair['links'][number]): boolean => {
    const reference = pair.after.file.facts.references[after.children[0]?.index ?? NONE];
    return reference?.form === 'name' && reference.binding === NONE;
  };
  const isSilent = (entry: Entry): boolean =>
    /^[A-Z]/.test(entry.local ?? 'Unnamed') && entry.imported?.name !== '*' && !isNamedAnywhere(entry);
  const lacks = (file: SourceFile, other: SourceFile): boolean =>
    listImplicit(other, isSilent).some((key) => !listImplicit(file, () => true).includes(key));
  const hasNewTrait =
    pair.after.file.rules.layout.importsImplicitly &&
    (lacks(pair.before.file, pair.after.file) || lacks(pair.after.file, pair.before.file)) &&
    /\.\s*\w+\s*(\(|::)|::\w+\(|write(ln)?!/.test(pair.after.node.text);
  if ((old !== current && pair.links.some(isFree)) || hasNewTrait) {
    report(
      comparison,
      unknown(`${pair.after.name ?? 'this code'} now has other star or trait imports in view`),
      pair.after.file,
      pair.after.shape.start,
    );
  }
}

export function checkImports(comparison: Comparison): void {
  for (const file of comparison.files.flatMap(({ before, after }: FilePair) =>
    [before ?? [], after ?? []].flat(),
  ))
    checkFile(comparison, file);
  for (const pair of comparison.pairs) if (pair.moved) checkStars(comparison, pair);
  for (const [old, current] of comparison.findings.length === 0 ? comparison.entryPairs : []) {
    const { file } = current.statement;
    const isStranded =
      file.view === comparison.after &&
      file.rules.layout.refusesUnusedImports &&
      isNamedAnywhere(old) &&
      !isNamedAnywhere(current);
    if (isStranded)
      report(
        comparison,
        logic(`${current.local} is no longer used, which does not compile`),
        file,
        current.node.startIndex,
      );
  }
}

/** A new file can hide a module of its name, and a missing one leaves its importers stranded. */
export function markModules(comparison: Comparison): void {
  for (const { before, after } of comparison.files) {
    if (before?.path === after?.path) continue;
    for (const file of [before ?? [], after ?? []].flat())
      comparison.affected.add(stemOf(file.path)).add(path.parse(file.path).name);
  }
}
