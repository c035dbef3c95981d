/** Runs every check on one change. It is mechanical if, and only if, none of them finds anything. */
import { findOutOfOrder } from '../diff/sequences.ts';
import type { ProjectView } from '../index/project-view.ts';
import { languageOf } from '../languages/index.ts';
import type { Shape } from '../languages/shapes.ts';
import { abbreviate } from '../../../shared/text.ts';
import { checkFiles, listRespacedDocstrings } from './check-files.ts';
import { checkImports } from './check-imports.ts';
import { checkLoading } from './check-loading.ts';
import { checkMoves } from './check-moves.ts';
import { checkLinks, checkUnchangedFiles, matchDeclarations } from './check-names.ts';
import { checkOrder } from './check-order.ts';
import { checkRenames } from './check-renames.ts';
import { checkStarImports } from './check-stars.ts';
import { checkTraits } from './check-traits.ts';
import {
  logic,
  report,
  unknown,
  unsettle,
  type Comparison,
  type Finding,
  type Rename,
} from './comparison.ts';
import { markModules, pairEntries, spellEntry } from './entries.ts';
import { isLocal } from './meanings.ts';
import { pairUp, type FilePair, type StatementPair } from './pairing.ts';
import { isIncidental, listDifferences } from './plumbing.ts';
import { isReadable, listReferences, readSourceFile, type SourceFile } from './source-file.ts';

/** Texts by absolute path; null is no file. */
export type Texts = ReadonlyMap<string, string | null>;

/** The rest of the workspace, which many changes can be judged without. */
export interface Surroundings {
  /** Any view with the right roots. */
  bare: ProjectView;
  /** Holds every file that the change leaves alone. */
  load(this: void): Promise<ProjectView>;
}

export interface Outcome extends Comparison {
  /** Top-level statements that changed places harmlessly. */
  reordered: StatementPair[];
  /** Why a file was compared only as text, by path. */
  fallbacks: Map<string, string>;
}

/** `earlier` is the same change in other surroundings, which do not alter what declares what. */
function start(project: ProjectView, old: Texts, current: Texts, earlier?: Outcome): Outcome {
  const [before, after] = [project.withFiles(old), project.withFiles(current)];
  const sides: [SourceFile[], SourceFile[]] = [[], []];
  const findings: Finding[] = [];
  const fallbacks = new Map<string, string>();
  for (const file of current.keys()) {
    const versions = [before, after].map((view, at) =>
      [old, current][at]?.get(file) === null ? undefined : readSourceFile(view, file),
    );
    const fault = versions.findLast((version) => version && !isReadable(version));
    if (fault && !isReadable(fault)) {
      fallbacks.set(file, fault.reason);
      if (fault.line > 0 && fault === versions[1])
        findings.push({ ...unknown(fault.reason), file, line: fault.line });
    } else versions.forEach((version, at) => version && isReadable(version) && sides[at]?.push(version));
  }
  const comparison: Outcome = {
    ...pairUp(...sides, earlier),
    before,
    after,
    changed: new Set(current.keys()),
    successors: earlier?.successors ?? new Map<string, string>(),
    predecessors: earlier?.predecessors ?? new Map<string, string>(),
    renames: earlier?.renames ?? new Map<string, Rename>(),
    affected: earlier?.affected ?? new Set<string>(),
    unsettled: new Map(),
    entryPairs: new Map(),
    findings,
    notes: new Set(),
    rejected: { slots: new Map(), pairs: new Set(), entries: new Set(), files: new Set(fallbacks.keys()) },
    reordered: [],
    fallbacks,
  };
  if (!earlier) matchDeclarations(comparison);
  return comparison;
}

function changesLinkage(comparison: Comparison, { before, after }: FilePair): boolean {
  if (!before || !after || before.path !== after.path) return true;
  const outline = (file: SourceFile): string =>
    [
      ...file.entries.map((entry) => ({ at: entry.node.startIndex, text: spellEntry(entry) })),
      ...file.statements
        .filter((statement) => comparison.pairOf.has(statement))
        .map(({ shape }) => ({ at: shape.start, text: '' })),
    ]
      .sort((a, b) => a.at - b.at)
      .map(({ text }) => text)
      .join('\0');
  const stayed = before.statements.flatMap((statement) => comparison.pairOf.get(statement) ?? []);
  return (
    outline(before) !== outline(after) ||
    stayed.some(({ moved }) => moved) ||
    findOutOfOrder(stayed, (pair) => pair.after.position).size > 0
  );
}

/** False when only formatting, comments, local names and logic changed: nothing that another file could notice. */
function reachesOutside(comparison: Comparison): boolean {
  const isConfined = ({
    before,
    before: { binding, file },
  }: {
    before: Parameters<typeof isLocal>[0];
  }): boolean =>
    isLocal(before) && binding.kind === 'variable' && !languageOf(file)?.modules.inheritsBareNames;
  const isRequalified = ({ before, after }: { before: Shape; after: Shape }): boolean =>
    before.role === 'module' ? before.text !== after.text : before.children.length !== after.children.length;
  return (
    ![...comparison.renames.values()].every(isConfined) ||
    comparison.files.some((pair) => changesLinkage(comparison, pair)) ||
    comparison.pairs.some(
      (pair) =>
        pair.reordered.length > 0 ||
        listRespacedDocstrings(pair).length > 0 ||
        pair.links.some(isRequalified),
    )
  );
}

const quote = ({ node, start: from, end }: Shape): string =>
  abbreviate(node.source.text.slice(from, Math.min(end, from + 200)), 40);

function reportDifferences(comparison: Comparison): void {
  for (const pair of comparison.pairs) {
    for (const { before, after, slot } of listDifferences(comparison, pair)) {
      comparison.rejected.slots.set(slot, pair);
      const isStatement =
        slot.lists && (slot.before === before || slot.after === after) && !(before && after);
      const reason =
        before && after
          ? `${quote(before)} became ${quote(after)}`
          : `${isStatement ? '' : `${quote((after ?? before) as Shape)} `}${after ? 'added' : 'removed'}`;
      if (after) report(comparison, logic(reason), pair.after.file, after.start, after.end);
      else if (before) report(comparison, logic(reason), pair.before.file, before.start, before.end);
    }
  }
  for (const [statements, verb] of [
    [comparison.removed, 'removed'],
    [comparison.added, 'added'],
  ] as const) {
    for (const statement of statements.filter((each) => !isIncidental(comparison, each))) {
      const { file, shape, name } = statement;
      report(comparison, logic(name ? `${name} ${verb}` : verb), file, shape.start, shape.end);
    }
  }
}

export async function compare(old: Texts, current: Texts, surroundings: Surroundings): Promise<Outcome> {
  const alone = start(surroundings.bare, old, current);
  const isWide = reachesOutside(alone);
  const project = isWide ? await surroundings.load() : surroundings.bare;
  const comparison = project === surroundings.bare ? alone : start(project, old, current, alone);
  reportDifferences(comparison);
  for (const pair of comparison.pairs.filter(({ moved }) => moved)) {
    unsettle(comparison, pair.after.file, '*');
    for (const { name, binding, use } of listReferences(pair.before))
      if (use === 'declare' && pair.before.file.facts.bindings[binding]?.scope === 0)
        comparison.affected.add(name);
  }
  markModules(comparison);
  pairEntries(comparison);
  checkLinks(comparison);
  checkUnchangedFiles(comparison);
  checkStarImports(comparison);
  checkRenames(comparison);
  checkMoves(comparison);
  comparison.reordered = checkOrder(comparison);
  checkImports(comparison);
  checkTraits(comparison);
  if (isWide) checkLoading(comparison);
  checkFiles(comparison);
  return comparison;
}
