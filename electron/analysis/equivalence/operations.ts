/** Names the steps of a change that passed every check, and shares out its changed lines among them. */
import { computeHunks } from '../../../shared/hunks.ts';
import type { Operation } from '../../../shared/protocol/review.ts';
import { nameSome, plural } from '../../../shared/text.ts';
import { nameOf } from '../diff/align.ts';
import type { Shape } from '../languages/shapes.ts';
import { spellEntry } from './entries.ts';
import type { Outcome } from './compare.ts';
import type { FilePair, StatementPair } from './pairing.ts';
import type { SourceFile, Statement } from './source-file.ts';

const MAX_LISTED_NAMES = 6;

/** The changed lines of each version of each file that no operation has claimed yet. */
type Ledger = Map<SourceFile, Set<number>>;

function openLedger({ files }: Outcome): Ledger {
  const ledger: Ledger = new Map();
  const run = (start: number, count: number): number[] =>
    Array.from({ length: count }, (_, at) => start + at);
  for (const { before, after } of files) {
    const hunks = computeHunks(before?.source.text ?? '', after?.source.text ?? '');
    if (before)
      ledger.set(before, new Set(hunks.flatMap(({ oldStart, oldCount }) => run(oldStart, oldCount))));
    if (after) ledger.set(after, new Set(hunks.flatMap(({ newStart, newCount }) => run(newStart, newCount))));
  }
  return ledger;
}

function claim(ledger: Ledger, file: SourceFile, { start, end }: Pick<Shape, 'start' | 'end'>): number {
  let claimed = 0;
  const last = file.source.lineAt(Math.max(start, end - 1));
  for (let line = file.source.lineAt(start); line <= last; line++)
    if (ledger.get(file)?.delete(line)) claimed++;
  return claimed;
}

/** A statement that moves takes along the comments and blank lines above it. */
function claimStatement(ledger: Ledger, { file, shape, position }: Statement): number {
  const previous = file.shape.root.children[position - 1];
  const start = previous ? file.source.offsetAt(file.source.lineAt(previous.end - 1) + 1) : shape.start;
  return claim(ledger, file, { start: Math.min(start, shape.start), end: shape.end });
}

const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);

function listNames(names: (string | undefined)[]): string {
  const known = [...new Set(names.map((name) => name ?? 'top-level code'))];
  return nameSome(known, MAX_LISTED_NAMES);
}

const labelOf = ({ view, path }: SourceFile): string => view.label(path);

function listMoves(outcome: Outcome, ledger: Ledger): Operation[] {
  const groups = new Map<string, StatementPair[]>();
  for (const pair of outcome.pairs.filter(({ moved }) => moved)) {
    const route = `${labelOf(pair.before.file)} → ${labelOf(pair.after.file)}`;
    groups.set(route, [...(groups.get(route) ?? []), pair]);
  }
  return [...groups].map(([detail, pairs]) => ({
    kind: 'moved',
    subject: listNames(pairs.map(({ after }) => after.name)),
    detail,
    files: [...new Set(pairs.flatMap(({ before, after }) => [labelOf(before.file), labelOf(after.file)]))],
    lines: sum(
      pairs.flatMap(({ before, after }) => [claimStatement(ledger, before), claimStatement(ledger, after)]),
    ),
  }));
}

function listRenames(outcome: Outcome, ledger: Ledger): Operation[] {
  const groups = new Map<string, { places: Set<string>; files: Set<string>; lines: number }>();
  for (const { before, after, uses } of outcome.renames.values()) {
    const subject = `${before.binding.name} → ${after.binding.name}`;
    const group = groups.get(subject) ?? { places: new Set(), files: new Set(), lines: 0 };
    groups.set(subject, group);
    const add = (
      old: SourceFile,
      from: Pick<Shape, 'start' | 'end'>,
      current: SourceFile,
      to: Pick<Shape, 'start' | 'end'>,
    ): void => {
      group.places.add(`${current.path} ${to.start}`);
      group.files.add(labelOf(current));
      group.lines += claim(ledger, old, from) + claim(ledger, current, to);
    };
    for (const { pair, link } of uses) add(pair.before.file, link.before, pair.after.file, link.after);
    for (const [old, current] of outcome.entryPairs) {
      const isRenamed =
        [old.imported?.name, old.local].includes(before.binding.name) &&
        [current.imported?.name, current.local].includes(after.binding.name);
      const [from, to] = [old, current].map(({ node }) => ({ start: node.startIndex, end: node.endIndex }));
      if (isRenamed && from && to && old.statement.file.view === outcome.before)
        add(old.statement.file, from, current.statement.file, to);
    }
  }
  return [...groups].map(([subject, { places, files, lines }]) => ({
    kind: 'renamed',
    subject,
    detail: `${plural(places.size, 'reference')} in ${plural(files.size, 'file')}`,
    files: [...files],
    lines,
  }));
}

type Step = Omit<Operation, 'files'>;

function describeReordering(outcome: Outcome, ledger: Ledger, after: SourceFile): Step[] {
  const lifted = outcome.reordered.filter((pair) => pair.after.file === after);
  const members = outcome.pairs
    .filter((pair) => pair.after.file === after)
    .flatMap((pair) => pair.reordered.map((shapes) => ({ pair, shapes })));
  if (lifted.length + members.length === 0) return [];
  const names = [...lifted.map((pair) => pair.after.name), ...members.map(({ shapes }) => nameOf(shapes[1]))];
  const lines = sum([
    ...lifted.flatMap((pair) => [claimStatement(ledger, pair.before), claimStatement(ledger, pair.after)]),
    ...members.flatMap(({ pair, shapes }) => [
      claim(ledger, pair.before.file, shapes[0]),
      claim(ledger, pair.after.file, shapes[1]),
    ]),
  ]);
  return [
    {
      kind: 'reordered',
      subject: listNames(names),
      detail: `in ${labelOf(after)}, where order cannot matter`,
      lines,
    },
  ];
}

function describeImports(ledger: Ledger, sides: SourceFile[], subject: string): Step[] {
  const [old = [], current = []] = sides.map((file) => file.entries.map(spellEntry));
  if (old.join('\0') === current.join('\0')) return [];
  const isSorted = old.toSorted().join('\0') === current.toSorted().join('\0');
  const lines = sum(
    sides.flatMap((file) => file.entries.map(({ statement }) => claim(ledger, file, statement.shape))),
  );
  return lines > 0
    ? [
        {
          kind: 'imports',
          subject,
          detail: isSorted ? 'sorted, where order cannot matter' : 'updated to match',
          lines,
        },
      ]
    : [];
}

function describeComments(ledger: Ledger, sides: SourceFile[], subject: string): Step[] {
  const [old, current] = sides.map(({ shape }) =>
    shape.comments
      .map(({ text }) => text.replace(/\s+/g, ''))
      .sort()
      .join('\n'),
  );
  if (old === current) return [];
  const lines = sum(
    sides.flatMap((file) =>
      file.shape.comments.map((node) => claim(ledger, file, { start: node.startIndex, end: node.endIndex })),
    ),
  );
  return lines > 0 ? [{ kind: 'comments', subject, detail: 'none is a directive', lines }] : [];
}

/** `earlier` are the moves and renames, one of which is credited with the blank lines that came and went with it. */
function listForFile(
  outcome: Outcome,
  ledger: Ledger,
  { before, after }: FilePair,
  earlier: Operation[],
): Operation[] {
  const sides = [before ?? [], after ?? []].flat();
  const files = [...new Set(sides.map(labelOf))];
  const subject = files.at(-1) ?? '';
  const steps: Step[] =
    files.length > 1 ? [{ kind: 'renamed', subject: files.join(' → '), detail: 'file', lines: 0 }] : [];
  if (before && after)
    steps.push(
      ...describeReordering(outcome, ledger, after),
      ...describeImports(ledger, sides, subject),
      ...describeComments(ledger, sides, subject),
    );
  const lines = sum(sides.map((file) => ledger.get(file)?.size ?? 0));
  const isBlank = sides.every((file) =>
    [...(ledger.get(file) ?? [])].every((line) => file.source.lines(line).trim() === ''),
  );
  const heir = earlier.find((operation) => operation.files.includes(subject)) ?? steps[0];
  if (heir && (isBlank || sides.length === 1)) heir.lines += lines;
  else
    steps.push({
      kind: 'formatted',
      subject,
      detail: sides.length === 1 ? 'marks a package' : 'same syntax tree',
      lines,
    });
  return steps.map((step) => ({ ...step, files }));
}

export function listOperations(outcome: Outcome): Operation[] {
  const ledger = openLedger(outcome);
  const moves = listMoves(outcome, ledger);
  const renames = listRenames(outcome, ledger);
  const rest = outcome.files.flatMap((pair) => listForFile(outcome, ledger, pair, moves.concat(renames)));
  const order: Operation['kind'][] = ['moved', 'renamed', 'reordered', 'imports', 'formatted', 'comments'];
  return [...moves, ...renames, ...rest].sort((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind));
}
