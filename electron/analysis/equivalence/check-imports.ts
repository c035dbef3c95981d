/** Imports and exports may change only to follow code that moved or was renamed. */
import { engineOf } from '../index/resolve/engine.ts';
import { targetKey, type Target } from '../index/resolve/meanings.ts';
import { findInScope } from '../index/resolve/modules.ts';
import { NONE, Space } from '../languages/facts.ts';
import { logic, rejectSlot, report, unknown, type Comparison, type Objection } from './comparison.ts';
import { identify, isImportedAnew, isNamedAnywhere, listTargets, spellEntry } from './entries.ts';
import { areSame, findDeclared, isInReach, isOutside } from './meanings.ts';
import { listCodeWith } from './mentions.ts';
import { hasNewPath, type FilePair, type StatementPair } from './pairing.ts';
import { listReferences, type Entry, type SourceFile, type Statement } from './source-file.ts';

/** The bindings that a statement needs and no link shows: one that it does not spell, or those that guard its imports. */
function listUnlinked(comparison: Comparison, statement: Statement): number[] {
  const { file, node } = statement;
  const { listUnseenNames, readPlumbing } = file.rules.layout;
  if (!comparison.pairOf.has(statement))
    return readPlumbing?.(node) === 'types' ? listReferences(statement).map(({ binding }) => binding) : [];
  const unseen = listUnseenNames?.(node) ?? [];
  return unseen.map((wanted) =>
    file.facts.bindings.findIndex(({ name, scope }) => scope === 0 && name === wanted),
  );
}

/** The bindings of a file that are named by the parts of statements that stay in the mechanical part. */
function listUsedBindings(comparison: Comparison, file: SourceFile): Set<number> {
  const side = file.view === comparison.before ? 'before' : 'after';
  const used = new Set(file.statements.flatMap((statement) => listUnlinked(comparison, statement)));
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
  // Any file that names the submodule and does not import it may rely on this one to.
  const reliesOnIt = (file: string, module: string): boolean =>
    Boolean(comparison.after.text(file)?.includes(`${module}.`)) &&
    !comparison.after
      .facts(file)
      ?.imports.some((each) => each.name === undefined && `${each.module}.`.startsWith(`${module}.`));
  const isLost = isPart && statement.file.view === comparison.before;
  if (
    isLost &&
    listCodeWith(comparison.after, imported.module, statement.file.rules).some((file) =>
      reliesOnIt(file, imported.module),
    )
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

/** True for `export *` from a file that holds nothing but code which this file passed on from elsewhere. */
function followsBarrel(comparison: Comparison, entry: Entry): boolean {
  const listPassed = ({ entries }: SourceFile): string[] =>
    entries
      .filter(({ local, flavour }) => local === '*' && flavour === entry.flavour)
      .flatMap(listTargets)
      .flatMap((target) => (target.kind === 'module' ? target.path : []));
  const [module] = entry.local === '*' ? listPassed({ ...entry.statement.file, entries: [entry] }) : [];
  const twin = comparison.twins.get(entry.statement.file);
  const lone = comparison.files
    .flatMap(({ before, after }) => (before && after ? [] : (before ?? after ?? [])))
    .find((file) => file.path === module);
  if (!twin || !lone || lone.entries.some(({ exported }) => exported?.name === '*')) return false;
  return listPartners(comparison, lone).every((partner) => listPassed(twin).includes(partner.path));
}

const isExportExplained = (comparison: Comparison, entry: Entry): boolean =>
  findMovedTarget(comparison, entry) !== undefined ||
  followsBarrel(comparison, entry) ||
  (entry.statement.file.view === comparison.after && isImportedAnew(comparison, listTargets(entry)));

function isExplained(comparison: Comparison, entry: Entry, used: Set<number>): boolean {
  const { imported, exported, statement } = entry;
  const { file } = statement;
  const isOld = file.view === comparison.before;
  const key = identify(comparison, entry);
  const hasTwin = (other: SourceFile | undefined): boolean =>
    other?.entries.some((each) => identify(comparison, each) === key) ?? false;
  const targets = listTargets(entry);
  const isForeign = targets.every(({ kind }) => kind === 'external');
  const isKnown =
    imported?.name === 'TYPE_CHECKING' || comparison.files.some(({ before }) => hasTwin(before));
  if (!isOld && isForeign && !isKnown) return false;
  if (exported) return isExportExplained(comparison, entry);
  const moved = findMovedTarget(comparison, entry);
  const twin = comparison.twins.get(file);
  if (used.has(imported?.binding ?? NONE) || (moved && (isOld || moved.before.file === twin))) return true;
  const isOwnStar = imported?.name === '*' && !isForeign && !file.rules.naming.dynamic;
  if (isNameless(entry) && listPartners(comparison, file).some((other) => isOwnStar || hasTwin(other)))
    return true;
  return isScaffolding(comparison, entry) || (isOld && hasTwin(twin));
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

function describeUnexplained(
  comparison: Comparison,
  { statement: { file }, imported, exported, local }: Entry,
): Objection {
  const followsRejected = [...comparison.rejected.pairs]
    .filter(hasNewPath)
    .flatMap(({ before, after }) => [before, after])
    .some(
      (each) =>
        each.file === file &&
        listReferences(each).some(({ binding }) => binding !== NONE && binding === imported?.binding),
    );
  if (followsRejected) return unknown('this import follows a move that is not verified');
  const verb = file.view === comparison.before ? 'removed' : 'added';
  return logic(`${exported ? 'export' : 'import'} of ${local ?? imported?.module} ${verb}`);
}

function checkFile(comparison: Comparison, file: SourceFile): void {
  const isOld = file.view === comparison.before;
  let used: Set<number> | undefined;
  for (const entry of file.entries) {
    const partner = comparison.entryPairs.get(entry);
    if (partner && (isOld || spellEntry(partner) === spellEntry(entry))) continue;
    const isFine =
      partner ??
      (!isOnlyAltered(comparison, entry) &&
        isExplained(comparison, entry, (used ??= listUsedBindings(comparison, file))));
    const fallen =
      partner &&
      listTargets(partner)
        .map((target) => comparison.renames.get(targetKey(target))?.objection)
        .find(Boolean);
    const objection = isFine
      ? (fallen ?? (isOld ? undefined : judgeNewEntry(comparison, entry)))
      : describeUnexplained(comparison, entry);
    if (!objection) continue;
    for (const rejected of partner ? [entry, partner] : [entry]) comparison.rejected.entries.add(rejected);
    report(comparison, objection, file, entry.node.startIndex);
  }
}

/** What a star import from outside the workspace holds is unknown, so code that may rely on one must keep them all. */
function checkStars(comparison: Comparison, pair: StatementPair): void {
  const { file, shape, name = 'this code' } = pair.after;
  const [old, current] = [pair.before.file, file].map(({ entries }) =>
    entries
      .filter(
        (entry) =>
          !entry.exported && entry.imported?.name === '*' && isOutside({ targets: listTargets(entry) }),
      )
      .map((entry) => identify(comparison, entry))
      .sort()
      .join('\n'),
  );
  const isFree = ({ after }: StatementPair['links'][number]): boolean => {
    const reference = file.facts.references[after.children[0]?.index ?? NONE];
    return reference?.form === 'name' && reference.binding === NONE;
  };
  if (old !== current && pair.links.some(isFree))
    report(comparison, unknown(`${name} now has other star imports in view`), file, shape.start);
}

/** True for a name that the file imports only under a condition, such as for type checkers. */
function isGuarded(file: SourceFile, index: number): boolean {
  const { binding = NONE } = file.facts.references[index] ?? {};
  const { kind, scope } = file.facts.bindings[binding] ?? {};
  return (
    kind === 'import' && scope === 0 && !file.entries.some(({ imported }) => imported?.binding === binding)
  );
}

/** The resolver takes a guarded import for a sure one. */
function checkGuards(comparison: Comparison, pair: StatementPair): void {
  const { file } = pair.after;
  if (!file.rules.layout.listEnclosing || !comparison.unsettled.has(file)) return;
  const link = pair.links.find(({ before, after }) => {
    const [old = NONE, current = NONE] = [before, after].map(({ children }) => children[0]?.index);
    return after.role === 'path' && isGuarded(file, current) && !isGuarded(pair.before.file, old);
  });
  if (link)
    rejectSlot(comparison, unknown(`${link.after.node.text} is imported only under a condition`), pair, link);
}

/** A name that no reference shows, such as one in an attribute, must still mean what it did. */
function checkUnseenNames(comparison: Comparison, pair: StatementPair): void {
  const { file, shape } = pair.after;
  const lookUp = ({ view, path }: SourceFile, name: string): Target[] => {
    const unit = engineOf(view).unitOf(path);
    return unit ? findInScope(engineOf(view), unit, 0, name, Space.any).map(({ target }) => target) : [];
  };
  const isSuspect = (name: string): boolean =>
    pair.moved || comparison.affected.has(name) || Boolean(comparison.unsettled.get(file)?.has(name));
  const isTouched = comparison.affected.size > 0 || comparison.unsettled.has(file);
  const lost = (isTouched ? file.rules.layout.listUnseenNames?.(pair.before.node) : undefined)?.find(
    (name) => {
      const old = isSuspect(name) ? lookUp(pair.before.file, name) : [];
      return old.length > 0 && !areSame(comparison, old, lookUp(file, name));
    },
  );
  if (lost)
    report(comparison, unknown(`this may need ${lost}, which is no longer in view`), file, shape.start);
}

export function checkImports(comparison: Comparison): void {
  for (const file of comparison.files.flatMap(({ before, after }: FilePair) =>
    [before ?? [], after ?? []].flat(),
  ))
    checkFile(comparison, file);
  for (const pair of comparison.pairs) {
    if (pair.moved) checkStars(comparison, pair);
    checkGuards(comparison, pair);
    checkUnseenNames(comparison, pair);
  }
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
