/** Names the steps of a change that passed every check, and shares out its changed lines among them. */
import { computeHunks } from '../../../shared/hunks.ts';
import type { Operation } from '../../../shared/protocol/review.ts';
import { plural } from '../../../shared/text.ts';
import type { Shape } from '../languages/shapes.ts';
import { spellEntry } from './check-imports.ts';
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
  const more = known.length - MAX_LISTED_NAMES;
  return known.slice(0, MAX_LISTED_NAMES).join(', ') + (more > 0 ? ` and ${more} more` : '');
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

function listForFile(
  outcome: Outcome,
  ledger: Ledger,
  { before, after }: FilePair,
  moves: Operation[],
): Operation[] {
  const sides = [before ?? [], after ?? []].flat();
  const label = labelOf(sides.at(-1) as SourceFile);
  const operations: Operation[] = [];
  const add = (kind: Operation['kind'], subject: string, detail: string, lines: number): void =>
    void operations.push({ kind, subject, detail, files: [label], lines });
  if (before && after && before.path !== after.path) {
    operations.push({
      kind: 'renamed',
      subject: `${labelOf(before)} → ${label}`,
      detail: 'file',
      files: [labelOf(before), label],
      lines: 0,
    });
  }
  const lifted = outcome.reordered.filter((pair) => pair.after.file === after);
  const members = outcome.pairs
    .filter((pair) => pair.after.file === after)
    .flatMap((pair) => pair.reordered.map((shapes) => ({ pair, shapes })));
  if (lifted.length + members.length > 0) {
    const names = [
      ...lifted.map((pair) => pair.after.name),
      ...members.map(
        ({ shapes: [, { node }] }) =>
          (node.childForFieldName('definition') ?? node).childForFieldName('name')?.text,
      ),
    ];
    const lines = [
      ...lifted.flatMap((pair) => [claimStatement(ledger, pair.before), claimStatement(ledger, pair.after)]),
      ...members.flatMap(({ pair, shapes }) => [
        claim(ledger, pair.before.file, shapes[0]),
        claim(ledger, pair.after.file, shapes[1]),
      ]),
    ];
    add('reordered', listNames(names), `in ${label}, where order cannot matter`, sum(lines));
  }
  const [oldImports, newImports] = [before, after].map((file) => file?.entries.map(spellEntry) ?? []);
  if (oldImports?.join('\0') !== newImports?.join('\0')) {
    const isSorted = oldImports?.toSorted().join('\0') === newImports?.toSorted().join('\0');
    const lines = sum(
      sides.flatMap((file) => file.entries.map(({ statement }) => claim(ledger, file, statement.shape))),
    );
    if (lines > 0)
      add('imports', label, isSorted ? 'sorted, where order cannot matter' : 'updated to match', lines);
  }
  const move = moves.find(({ files }) => files.includes(label));
  const countRest = (): number => sum(sides.map((file) => ledger.get(file)?.size ?? 0));
  const isBlank = sides.every((file) =>
    [...(ledger.get(file) ?? [])].every((line) => file.source.lines(line).trim() === ''),
  );
  const heir = move ?? operations.at(-1);
  if (heir && (isBlank || !before || !after)) {
    heir.lines += countRest();
    return operations;
  }
  const [oldComments, newComments] = [before, after].map((file) =>
    file?.shape.comments
      .map(({ text }) => text.replace(/\s+/g, ''))
      .sort()
      .join('\n'),
  );
  const commentLines =
    oldComments === newComments
      ? 0
      : sum(
          sides.flatMap((file) =>
            file.shape.comments.map((node) =>
              claim(ledger, file, { start: node.startIndex, end: node.endIndex }),
            ),
          ),
        );
  if (commentLines > 0) add('comments', label, 'none is a directive', commentLines);
  if (countRest() > 0 || (operations.length === 0 && !before !== !after && !move))
    add('formatted', label, before && after ? 'same syntax tree' : 'marks a package', countRest());
  return operations;
}

export function listOperations(outcome: Outcome): Operation[] {
  const ledger = openLedger(outcome);
  const moves = listMoves(outcome, ledger);
  const renames = listRenames(outcome, ledger);
  const rest = outcome.files.flatMap((pair) => listForFile(outcome, ledger, pair, moves));
  const order: Operation['kind'][] = ['moved', 'renamed', 'reordered', 'imports', 'formatted', 'comments'];
  return [...moves, ...renames, ...rest].sort((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind));
}
