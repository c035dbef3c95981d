/** Top-level code runs in order, and importing a module runs it. Neither order may change where it can be seen. */
import { findOutOfOrder } from '../diff/sequences.ts';
import type { ProjectView } from '../index/project-view.ts';
import type { EquivalenceRules } from '../languages/equivalence-rules.ts';
import { NONE, type Facts, type Reference } from '../languages/facts.ts';
import { listTargets } from './entries.ts';
import { findOwnLookup, findWholeUse } from './check-modules.ts';
import {
  describeStatement,
  logic,
  rejectPair,
  report,
  unknown,
  type Comparison,
  type Objection,
} from './comparison.ts';
import { isOutside } from './meanings.ts';
import { findReflection, listCode, listOccurrences } from './mentions.ts';
import { changesSetting, type StatementPair } from './pairing.ts';
import { effectOf, listReferences, type Entry, type SourceFile, type Statement } from './source-file.ts';

function isEager({ scopes }: Facts, reference: Reference): boolean {
  for (let at = reference.scope; at > 0; at = scopes[at]?.parent ?? NONE)
    if (scopes[at]?.kind === 'function') return false;
  return true;
}

interface Footprint {
  /** Bindings of the file's top level. */
  sets: Set<number>;
  /** Those that loading the statement may read, through any function of the file that it could call. */
  reads: Set<number>;
  runs: boolean;
}

const footprints = new WeakMap<Statement, Footprint>();

const listTopLevel = (statement: Statement): Reference[] =>
  listReferences(statement).filter(({ binding }) => statement.file.facts.bindings[binding]?.scope === 0);

const isSetting = ({ use }: Reference): boolean => use === 'declare' || use === 'write';

function listMentionsByBinding(file: SourceFile): Map<number, number[]> {
  return file.view.remember(`mentions by binding ${file.path}`, () => {
    const mentions = new Map<number, number[]>();
    for (const references of file.statements.map(listTopLevel)) {
      const all = references.map(({ binding }) => binding);
      for (const { binding } of references.filter(isSetting))
        mentions.set(binding, [...(mentions.get(binding) ?? []), ...all]);
    }
    return mentions;
  });
}

export function footprintOf(statement: Statement): Footprint {
  const known = footprints.get(statement);
  if (known) return known;
  const { file, linkage } = statement;
  const runs = !linkage && /^(runs|main)$/.test(effectOf(statement));
  const references = listTopLevel(statement).filter((reference) => runs || isEager(file.facts, reference));
  const sets = new Set(references.filter(isSetting).map(({ binding }) => binding));
  const reads = new Set(
    references.filter((reference) => !isSetting(reference)).map(({ binding }) => binding),
  );
  if (runs)
    for (const binding of reads)
      for (const next of listMentionsByBinding(file).get(binding) ?? []) reads.add(next);
  const footprint = { sets, reads, runs };
  footprints.set(statement, footprint);
  return footprint;
}

const overlap = (first: Set<number>, second: Set<number>): boolean =>
  [...first].some((binding) => second.has(binding));

const isStar = (statement: Statement): boolean =>
  statement.file.entries.some(
    (entry) => entry.statement === statement && entry.imported?.name === '*' && !entry.exported,
  );

/** Whether code that ran earlier may have handed out a function that needs `quiet`, for `loud` to call. */
function isNeededByCallback(quiet: Statement, loud: Statement): boolean {
  const isHandedOut = (earlier: Statement): boolean =>
    earlier.position < loud.position &&
    footprintOf(earlier).runs &&
    overlap(footprintOf(earlier).reads, footprintOf(quiet).sets);
  // A decorator keeps what it is given for later.
  return !loud.node.text.startsWith('@') && loud.file.statements.some(isHandedOut);
}

/** What runs can change what a quiet statement reads, or where its import is looked for. */
function isDisturbed(quiet: Statement, loud: Statement): boolean {
  const isExposed = (binding: number): boolean =>
    quiet.file.facts.bindings[binding]?.kind === 'variable' || footprintOf(loud).reads.has(binding);
  return (
    Boolean(quiet.linkage) ||
    effectOf(quiet) === 'reads' ||
    [...footprintOf(quiet).reads].some(isExposed) ||
    isNeededByCallback(quiet, loud)
  );
}

/** Whether two statements of the old file must keep their order. */
function areOrdered(first: Statement, second: Statement): boolean {
  const effects = [first, second].map((statement) => (statement.linkage ? 'binds' : effectOf(statement)));
  if (effects.some((effect) => effect === 'fence' || effect === 'preamble')) return true;
  const [one, other] = [footprintOf(first), footprintOf(second)];
  const { initialisation } = first.file.rules.layout;
  if (initialisation !== 'source') return one.runs && other.runs;
  if (overlap(one.sets, other.sets)) return true;
  if (effects.includes('none') || first.linkage?.hoisted || second.linkage?.hoisted) return false;
  if (isStar(first) || isStar(second) || overlap(one.sets, other.reads) || overlap(other.sets, one.reads))
    return true;
  const { bindings } = first.file.facts;
  // Even reading an object can run its code, as a getter does.
  if (!one.runs && !other.runs)
    return [...one.reads].some(
      (binding) => other.reads.has(binding) && bindings[binding]?.kind === 'variable',
    );
  if (one.runs && other.runs) return true;
  return one.runs ? isDisturbed(second, first) : isDisturbed(first, second);
}

interface Placed {
  before: Statement;
  after: Statement;
  entry?: Entry;
  /** Its place in the new file. */
  offset: number;
}

/** What two packages do to each other as they load is not known. */
function areForeignLoads(first: Placed, second: Placed): boolean {
  const { layout } = first.before.file.rules;
  const isForeign = ({ entry }: Placed): boolean => {
    if (!entry?.imported || entry.imported.deferred) return false;
    if (layout.initialisation !== 'source')
      return layout.initialisation === 'folder' && entry.imported.binding === NONE;
    return isOutside({ targets: listTargets(entry) }) && !layout.isStandard(entry.imported.module);
  };
  const packageOf = ({ entry }: Placed): string | undefined =>
    layout.initialisation === 'source' && entry?.local
      ? entry.imported?.module.split(/(?<=\w)\./)[0]
      : entry?.imported?.module;
  return isForeign(first) && isForeign(second) && packageOf(first) !== packageOf(second);
}

/** `from module import name` copies a value, so it matters whether whatever sets that name has run yet. */
function isSnapshot({ entry, before: { file, linkage } }: Placed): boolean {
  const name = entry?.imported?.name;
  return name !== undefined && !linkage?.hoisted && isSetElsewhere(file.view, name, file.rules);
}

/** Whether anything assigns to a top-level name that is spelt so, in its own module or from another. */
export function isSetElsewhere(view: ProjectView, name: string, rules: EquivalenceRules): boolean {
  return listOccurrences(view, name, rules).some(({ facts, index }) => {
    const { use, form, binding = NONE, receiver } = facts.references[index] ?? {};
    const owner =
      receiver?.kind === 'reference'
        ? facts.bindings[facts.references[receiver.reference]?.binding ?? NONE]
        : undefined;
    return form === 'member'
      ? use !== 'read' && use !== 'call' && (owner?.kind === 'import' || receiver?.kind === 'import')
      : use === 'write' && facts.bindings[binding]?.scope === 0;
  });
}

function judgeSwap(lifted: Placed, other: Placed): Objection | undefined {
  if (areForeignLoads(lifted, other)) {
    return unknown(
      `${lifted.entry?.imported?.module} and ${other.entry?.imported?.module} are now loaded in another order`,
    );
  }
  if (
    lifted.before === other.before ||
    !(areOrdered(lifted.before, other.before) || isSnapshot(lifted) || isSnapshot(other))
  )
    return undefined;
  const isOnePackage =
    lifted.entry &&
    other.entry &&
    [lifted, other].every(
      ({ entry }) =>
        entry?.imported?.name === undefined && entry?.imported?.module.split('.')[0] === entry?.local,
    );
  const describe = ({ entry, after }: Placed): string =>
    entry ? `the import of ${entry.local ?? entry.imported?.module}` : describeStatement(after);
  return isOnePackage
    ? undefined
    : logic(`${describe(lifted)} and ${describe(other)} changed places, and their order can matter`);
}

/** A statement can take its setting from its neighbours, as an export does from one that replaces them all. */
function judgeSettings(comparison: Comparison, ...swapped: Placed[]): Objection | undefined {
  const unsettled = swapped.flatMap(({ before }) => comparison.pairOf.get(before) ?? []).find(changesSetting);
  return unsettled && unknown(`what ${describeStatement(unsettled.after)} does depends on where it stands`);
}

/** Where the place of a name among its file's can be seen. An ES module lists its own in order of spelling. */
function findLister({ before: { file, node }, entry }: Placed): string | undefined {
  const isListed = file.rules.layout.listEnclosing ? !entry : /^(module\.)?exports\b/.test(node.text);
  return isListed
    ? (findOwnLookup(file, []) ?? findWholeUse(file.view, file.path, file.rules, []))
    : undefined;
}

function listPlaced(comparison: Comparison, before: SourceFile): Placed[] {
  const statements = before.statements.flatMap((statement) => {
    const pair = comparison.pairOf.get(statement);
    return pair && !pair.moved
      ? [
          {
            start: statement.shape.start,
            before: statement,
            after: pair.after,
            offset: pair.after.shape.start,
          },
        ]
      : [];
  });
  const entries = before.entries.flatMap((entry) => {
    const partner = comparison.entryPairs.get(entry);
    return partner
      ? [
          {
            start: entry.node.startIndex,
            before: entry.statement,
            after: partner.statement,
            entry,
            offset: partner.node.startIndex,
          },
        ]
      : [];
  });
  return [...statements, ...entries].sort((a, b) => a.start - b.start);
}

/** Returns the statements that changed places harmlessly. */
function checkSwaps(comparison: Comparison, before: SourceFile): StatementPair[] {
  const placed = listPlaced(comparison, before);
  const harmless: StatementPair[] = [];
  for (const lifted of findOutOfOrder(placed, ({ offset }) => offset)) {
    const at = placed.indexOf(lifted);
    let objection: Objection | undefined;
    placed.forEach((other, index) => {
      if (index !== at && index < at !== other.offset < lifted.offset)
        objection ??= judgeSwap(lifted, other) ?? judgeSettings(comparison, lifted, other);
    });
    const pair = comparison.pairOf.get(lifted.before);
    const lister = findLister(lifted);
    if (lister) objection ??= unknown(`${lister} can list the file's names in order`);
    if (pair && objection) rejectPair(comparison, objection, pair);
    else if (pair) harmless.push(pair);
    else if (objection && lifted.entry) {
      comparison.rejected.entries
        .add(lifted.entry)
        .add(comparison.entryPairs.get(lifted.entry) ?? lifted.entry);
      report(comparison, objection, lifted.after.file, lifted.offset);
    }
  }
  return harmless;
}

/** The names that a statement may need before the file has given them a value. */
function listLateNames(statement: Statement): string[] {
  const { file, shape, linkage } = statement;
  if (linkage?.hoisted) return [];
  const isReady = (binding: number): boolean => {
    const { offset = 0 } = file.facts.bindings[binding] ?? {};
    const isHere = (each: Statement): boolean => each.shape.start <= offset && offset < each.shape.end;
    if (offset < shape.end) return true;
    const owner =
      file.statements.find(isHere) ?? file.entries.find((entry) => isHere(entry.statement))?.statement;
    return !owner || (owner.linkage ? Boolean(owner.linkage.hoisted) : effectOf(owner) === 'none');
  };
  return [...footprintOf(statement).reads]
    .filter((binding) => !isReady(binding))
    .map((binding) => file.facts.bindings[binding]?.name ?? '');
}

function checkReadiness(comparison: Comparison, after: SourceFile): void {
  const oldNames = new Map(
    [...comparison.renames.values()].map((rename) => [rename.after.binding.name, rename.before.binding.name]),
  );
  const exporters = after.entries
    .filter(({ exported }) => exported)
    .map((entry) => [entry.statement, comparison.entryPairs.get(entry)?.statement]);
  const statements = after.statements.flatMap((statement) => {
    const pair = comparison.pairOf.get(statement);
    return pair ? [[statement, pair.before]] : [];
  });
  for (const [statement, old] of [...statements, ...exporters]) {
    const late = statement ? listLateNames(statement) : [];
    const known = new Set(old && late.length > 0 ? listLateNames(old) : []);
    const name = late.find((each) => !known.has(each) && !known.has(oldNames.get(each) ?? ''));
    if (name && statement)
      report(
        comparison,
        logic(`${name} may now be used before it has a value`),
        after,
        statement.shape.start,
      );
  }
}

function checkMembers(comparison: Comparison, pair: StatementPair): void {
  const { view, rules } = pair.before.file;
  const lister = findReflection(view, listCode(view, rules), rules.layout.observers.memberOrder);
  if (lister) rejectPair(comparison, unknown(`${lister} can list the members of a class in order`), pair);
}

export function checkOrder(comparison: Comparison): StatementPair[] {
  for (const pair of comparison.pairs) if (pair.reordered.length > 0) checkMembers(comparison, pair);
  return comparison.files.flatMap(({ before, after }) => {
    const harmless = before && after ? checkSwaps(comparison, before) : [];
    const gained = after?.statements.some((statement) => comparison.pairOf.get(statement)?.moved);
    if (after?.rules.layout.initialisation === 'source' && (gained || comparison.unsettled.has(after)))
      checkReadiness(comparison, after);
    return harmless;
  });
}
