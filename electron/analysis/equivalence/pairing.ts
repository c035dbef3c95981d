/** Decides which old file is which new one, and which old statement is which, across the whole change. */
import path from 'node:path';
import { align, type Alignment, type Slot } from '../diff/align.ts';
import { measureLikeness, pairInOrder, takeByKey, takeByScore, type Pair } from '../diff/sequences.ts';
import { effectOf, type SourceFile, type Statement } from './source-file.ts';

export interface FilePair {
  before?: SourceFile;
  after?: SourceFile;
}

export interface StatementPair extends Alignment {
  before: Statement;
  after: Statement;
  slot: Slot;
  /** It is in another file now, and not just because its file was renamed. */
  moved: boolean;
}

export interface Pairing {
  files: FilePair[];
  /** Each file's other version, in both directions. */
  twins: Map<SourceFile, SourceFile>;
  pairs: StatementPair[];
  /** By the statement on either side. */
  pairOf: Map<Statement, StatementPair>;
  removed: Statement[];
  added: Statement[];
}

function pairFiles(before: SourceFile[], after: SourceFile[]): FilePair[] {
  const [old, current] = [new Set(before), new Set(after)];
  const haveLanguage = (a: SourceFile, b: SourceFile): boolean => a.rules === b.rules;
  const score = (a: SourceFile, b: SourceFile): number =>
    haveLanguage(a, b) && a.statements.length > 0 ? measureLikeness(a.shape.root, b.shape.root) : 0;
  const pairs = [
    ...takeByKey(old, current, (file) => file.path),
    // A module that becomes a folder is imported as it was.
    ...takeByKey(old, current, (file) => file.path.replace(/[\\/](__init__|index|mod)(?=\.\w+$)/, '')),
    ...takeByKey(old, current, (file) => `${path.basename(file.path)} ${file.shape.root.hash}`, haveLanguage),
    ...takeByScore(old, current, 0.55, score),
  ];
  return [
    ...pairs.map(([first, second]) => ({ before: first, after: second })),
    ...[...old].map((file) => ({ before: file })),
    ...[...current].map((file) => ({ after: file })),
  ];
}

const likenessOf = (old: Statement, current: Statement): number =>
  old.file.rules === current.file.rules ? measureLikeness(old.shape, current.shape) : 0;

function pairStatements(files: FilePair[]): {
  pairs: Pair<Statement>[];
  old: Set<Statement>;
  current: Set<Statement>;
} {
  const pairs: Pair<Statement>[] = [];
  const sets = files.map(({ before, after }): Pair<Set<Statement>> => [
    new Set(before?.statements),
    new Set(after?.statements),
  ]);
  for (const [old, current] of sets) {
    pairs.push(...takeByKey(old, current, ({ name, shape }) => name && `${name} ${shape.exactHash}`));
    // Statements that repeat each other must pair in order, or the rest would seem to have moved.
    const plain = [old, current].map(
      (set) => new Map([...set].filter(({ name }) => !name).map((statement) => [statement.shape, statement])),
    );
    for (const [first, second] of pairInOrder([...(plain[0]?.keys() ?? [])], [...(plain[1]?.keys() ?? [])])) {
      const pair = [plain[0]?.get(first), plain[1]?.get(second)] as Pair<Statement>;
      if (likenessOf(...pair) >= 0.4 && old.delete(pair[0]) && current.delete(pair[1])) pairs.push(pair);
    }
    pairs.push(...takeByKey(old, current, ({ shape }) => shape.exactHash));
    pairs.push(...takeByKey(old, current, ({ name, shape }) => name && `${name} ${shape.text}`));
  }
  const staysPut = (statement: Statement): boolean => effectOf(statement) === 'preamble';
  const everything = [0, 1].map((side) => sets.flatMap((both) => [...(both[side] ?? [])])) as Pair<
    Statement[]
  >;
  const [old, current] = everything.map(
    (all) => new Set(all.filter((statement) => !staysPut(statement))),
  ) as Pair<Set<Statement>>;
  const home = new Map(files.flatMap((pair) => [pair.before, pair.after].map((file) => [file, pair])));
  const score = (first: Statement, second: Statement): number => {
    if (home.get(first.file) === home.get(second.file)) return likenessOf(first, second) + 0.1;
    return first.name && second.name ? likenessOf(first, second) - 0.05 : 0;
  };
  pairs.push(
    ...takeByKey(
      old,
      current,
      ({ shape }) => shape.exactHash,
      (first, second) =>
        first.file.rules === second.file.rules && (Boolean(first.name) || first.shape.size > 8),
    ),
    ...takeByKey(
      old,
      current,
      ({ name }) => name,
      (first, second) => likenessOf(first, second) >= 0.4,
    ),
    ...takeByScore(old, current, 0.55, score),
    ...takeByKey(
      old,
      current,
      ({ shape }) => shape.hash,
      (first, second) => home.get(first.file) === home.get(second.file),
    ),
  );
  for (const statement of everything[0].filter(staysPut)) old.add(statement);
  for (const statement of everything[1].filter(staysPut)) current.add(statement);
  pairs.push(
    ...takeByKey(
      old,
      current,
      (statement) => (staysPut(statement) ? statement.shape.text : undefined),
      (first, second) => home.get(first.file) === home.get(second.file),
    ),
  );
  return { pairs, old, current };
}

function alignStatements(old: Statement, current: Statement): Alignment & { slot: Slot } {
  const slot: Slot = {
    before: old.shape,
    after: current.shape,
    lists: [old.file.shape.root, current.file.shape.root],
  };
  return { ...align(old.shape, current.shape, slot, old.file.rules.layout.mayReorder), slot };
}

/** `earlier` is the same change in other surroundings, whose alignments still hold. */
export function pairUp(before: SourceFile[], after: SourceFile[], earlier?: Pairing): Pairing {
  const aligned = new Map(earlier?.pairs.map((pair) => [pair.before.shape, pair]));
  const files = pairFiles(before, after);
  const twins = new Map<SourceFile, SourceFile>();
  for (const pair of files)
    if (pair.before && pair.after) twins.set(pair.before, pair.after).set(pair.after, pair.before);
  const found = pairStatements(files);
  const pairOf = new Map<Statement, StatementPair>();
  const pairs = found.pairs.map(([old, current]): StatementPair => {
    const known = aligned.get(old.shape);
    const pair = {
      ...(known?.after.shape === current.shape ? known : alignStatements(old, current)),
      before: old,
      after: current,
      moved: twins.get(old.file) !== current.file,
    };
    pairOf.set(old, pair).set(current, pair);
    return pair;
  });
  pairs.sort((a, b) => a.before.position - b.before.position);
  return { files, twins, pairs, pairOf, removed: [...found.old], added: [...found.current] };
}

export const hasNewPath = ({ before, after }: StatementPair): boolean => before.file.path !== after.file.path;

const settingChanges = new WeakMap<StatementPair, boolean>();

/** True if the statement takes something other from its file than it did, such as strictness or build tags. */
export function changesSetting(pair: StatementPair): boolean {
  const describe = ({ node, file }: Statement): string =>
    file.rules.layout.describeSetting(node, file, file.view);
  const changes = settingChanges.get(pair) ?? describe(pair.before) !== describe(pair.after);
  settingChanges.set(pair, changes);
  return changes;
}
