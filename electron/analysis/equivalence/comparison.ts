/** What the checks of one change share, and where they put what they find. */
import type { Link, Slot } from '../diff/align.ts';
import type { ProjectView } from '../index/project-view.ts';
import type { Binding, Facts } from '../languages/facts.ts';
import type { Pairing, StatementPair } from './pairing.ts';
import type { Entry, SourceFile, Statement } from './source-file.ts';

export interface Objection {
  kind: 'logic' | 'unknown';
  reason: string;
}

export interface Finding extends Objection {
  /** Absolute. */
  file: string;
  line: number;
  endLine?: number;
  /** The line counts in the old text. */
  removed?: true;
}

export interface Declared {
  file: string;
  facts: Facts;
  index: number;
  binding: Binding;
}

export interface Rename {
  before: Declared;
  after: Declared;
  /** Each place where the name changed. A guess is a member whose receiver is unknown. */
  uses: { pair: StatementPair; link: Link; before: number; after: number; isGuess?: true }[];
  objection?: Objection;
}

export interface Comparison extends Pairing {
  before: ProjectView;
  after: ProjectView;
  /** Every changed path, whether or not it could be read. */
  changed: ReadonlySet<string>;
  /** What each old binding has become, and the reverse, by `targetKey`. */
  successors: Map<string, string>;
  predecessors: Map<string, string>;
  /** By the old binding's key. */
  renames: Map<string, Rename>;
  /** Names that may now mean something else, wherever they stand. */
  affected: Set<string>;
  /** New files whose imports changed or that gained code, with the local names concerned; `*` is all of them. */
  unsettled: Map<SourceFile, Set<string>>;
  entryPairs: Map<Entry, Entry>;
  findings: Finding[];
  notes: Set<string>;
  /** What must be put back to leave only the mechanical part. */
  rejected: {
    slots: Map<Slot, StatementPair>;
    pairs: Set<StatementPair>;
    entries: Set<Entry>;
    files: Set<string>;
  };
}

export const logic = (reason: string): Objection => ({ kind: 'logic', reason });
export const unknown = (reason: string): Objection => ({ kind: 'unknown', reason });

/** `file index` of each old reference that took a new name. */
export const listFollowed = ({ renames }: Comparison): Set<string> =>
  new Set(
    [...renames.values()].flatMap(({ uses }) =>
      uses.map((use) => `${use.pair.before.file.path} ${use.before}`),
    ),
  );

export function unsettle({ unsettled }: Comparison, file: SourceFile, name: string): void {
  unsettled.set(file, (unsettled.get(file) ?? new Set<string>()).add(name));
}

export function report(
  comparison: Comparison,
  objection: Objection,
  file: SourceFile,
  start: number,
  end = start + 1,
): void {
  const { source, view, path } = file;
  const lastOffset = start + source.text.slice(start, end).trimEnd().length - 1;
  const place = {
    file: path,
    line: source.lineAt(start),
    endLine: source.lineAt(Math.max(start, lastOffset)),
  };
  comparison.findings.push({ ...objection, ...place, ...(view === comparison.before && { removed: true }) });
}

export function rejectSlot(
  comparison: Comparison,
  objection: Objection,
  pair: StatementPair,
  { after, slot }: Link,
): void {
  comparison.rejected.slots.set(slot, pair);
  report(comparison, objection, pair.after.file, after.start);
}

/** Treats a statement as removed from where it was and added where it is. */
export function rejectPair(comparison: Comparison, objection: Objection, pair: StatementPair): void {
  if (comparison.rejected.pairs.has(pair)) return;
  comparison.rejected.pairs.add(pair);
  report(comparison, objection, pair.after.file, pair.after.shape.start);
}

export function describeStatement({ name, file, shape }: Statement): string {
  return name ?? `the statement at line ${file.source.lineAt(shape.start)}`;
}

/** `path:line`, as results spell it. */
export function locate(view: ProjectView, file: string, offset: number): string {
  return `${view.label(file)}:${view.source(file)?.lineAt(offset) ?? 1}`;
}
