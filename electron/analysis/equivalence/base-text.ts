/**
 * Builds the base: the old files with only the mechanical part of the change applied. It starts from the new files
 * and puts back all that was rejected. Nothing here is trusted, since the base is then verified like any change.
 */
import type { Slot } from '../diff/align.ts';
import type { Pair } from '../diff/sequences.ts';
import { targetKey } from '../index/resolve/meanings.ts';
import { previousToken } from '../languages/equivalence-rules.ts';
import { findReferencesIn } from '../languages/facts.ts';
import type { Shape } from '../languages/shapes.ts';
import type { Outcome } from './compare.ts';
import { readMeaning } from './meanings.ts';
import type { StatementPair } from './pairing.ts';
import { followsFolder, isIncidental } from './plumbing.ts';
import type { Entry, SourceFile, Statement } from './source-file.ts';

interface Range {
  start: number;
  end: number;
}

interface Splice extends Range {
  text: string;
  /** The top-level names that the text uses. */
  needs?: string[];
}

/** Where splices overlap, the one that starts first, or else the wider, wins. */
function applySplices(
  text: string,
  splices: Splice[],
  { start, end }: Range = { start: 0, end: text.length },
): string {
  const isInsertion = (splice: Splice): number => Number(splice.start === splice.end);
  let position = start;
  let result = '';
  for (const splice of splices.toSorted(
    (a, b) => a.start - b.start || isInsertion(b) - isInsertion(a) || b.end - a.end,
  )) {
    if (splice.start < position || splice.end > end) continue;
    const piece = result + text.slice(position, splice.start);
    const needsBreak =
      splice.start === text.length && splice.text.endsWith('\n') && piece !== '' && !piece.endsWith('\n');
    result = piece + (needsBreak ? '\n' : '') + splice.text;
    position = splice.end;
  }
  return result + text.slice(position, end);
}

const findLineStart = (text: string, offset: number): number =>
  offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;

/** The start of the line after that of the last character before `offset` that is not white space. */
function findNextLine(text: string, offset: number): number {
  let last = offset;
  while (last > 0 && /\s/.test(text.charAt(last - 1))) last--;
  return text.indexOf('\n', last) + 1 || text.length;
}

function findPreviousEnd({ node }: Shape, list: Shape, start: number): number | undefined {
  for (let at = node; ; at = at.parent ?? at) {
    for (let previous = previousToken(at); previous; previous = previousToken(previous)) {
      if (previous.endIndex <= start && previous.text.trim() !== '') return previous.endIndex;
    }
    if (!at.parent || (at === list.node && !at.parent)) return undefined;
  }
}

/** A statement's own lines, with the comments and blank lines above it; undefined if it shares a line. */
function findExtent(text: string, statement: Shape, list: Shape): Range | undefined {
  const end = findNextLine(text, statement.end);
  const startsLine = text.slice(findLineStart(text, statement.start), statement.start).trim() === '';
  if (
    !startsLine ||
    !/^[\s;,]*((\/\/|#).*|\/\*.*\*\/)?\s*$/.test(text.slice(Math.min(statement.end, end), end))
  )
    return undefined;
  const previous = findPreviousEnd(statement, list, statement.start);
  return { start: previous === undefined ? 0 : findNextLine(text, previous), end };
}

const indentOf = (text: string, { start }: Range): string =>
  /^[ \t]*/.exec(text.slice(findLineStart(text, start), start))?.[0] ?? '';

/** Old text under the names that the verified renames gave. */
function readRenamed(outcome: Outcome, file: SourceFile, range: Range): string {
  const renames = [...outcome.renames.values()].filter(({ objection }) => !objection);
  const names = new Set(renames.map(({ before }) => before.binding.name));
  const splices = file.facts.references.flatMap(({ name, offset, shorthand, form }, index): Splice[] => {
    if (offset < range.start || offset >= range.end || !names.has(name)) return [];
    const { targets } = readMeaning(file.view, file.path, index);
    const rename =
      targets.length > 0
        ? outcome.renames.get(targetKey(targets[0] as (typeof targets)[number]))
        : renames.find(
            ({ before }) =>
              form === 'member' && before.binding.kind === 'method' && before.binding.name === name,
          );
    if (!rename || rename.objection || rename.before.binding.name !== name) return [];
    const spelt = rename.after.binding.name;
    return [
      {
        start: offset,
        end: offset + name.length,
        text: shorthand === 'property' ? `${name}: ${spelt}` : spelt,
      },
    ];
  });
  return applySplices(file.source.text, splices, range);
}

/** Puts `range` of an old file in the place of `place`. */
function restore(outcome: Outcome, file: SourceFile, range: Range, place: Range): Splice {
  const needs = findReferencesIn(file.facts, range.start, range.end)
    .filter(({ form, binding }) => form === 'name' && file.facts.bindings[binding]?.scope === 0)
    .flatMap(({ name }) => [
      name,
      ...[...outcome.renames.values()]
        .filter(({ before }) => before.binding.name === name)
        .map(({ after }) => after.binding.name),
    ]);
  return { start: place.start, end: place.end, text: readRenamed(outcome, file, range), needs };
}

function restoreLines(
  outcome: Outcome,
  pair: StatementPair,
  slot: Slot,
  lists: Pair<Shape>,
): Splice | undefined {
  const { before, after, follows } = slot;
  const [oldText, newText] = [pair.before.file.source.text, pair.after.file.source.text];
  const neighbour = after ?? follows ?? lists[1].children[0];
  const place = neighbour && findExtent(newText, neighbour, lists[1]);
  if (!before) return place && { ...place, text: '' };
  const old = findExtent(oldText, before, lists[0]);
  if (!neighbour || !place || !old) return undefined;
  // What stands above a statement that moved, or the first of a file, belongs to the file.
  if (!slot.outer && (pair.moved || old.start * place.start === 0)) {
    [old.start, place.start] = [
      findLineStart(oldText, before.start),
      findLineStart(newText, neighbour.start),
    ];
  }
  const at = follows ? place.end : place.start;
  const splice = restore(outcome, pair.before.file, old, after ? place : { start: at, end: at });
  const [oldIndent, newIndent] = [indentOf(oldText, before), indentOf(newText, neighbour)];
  const text =
    oldIndent === newIndent
      ? splice.text
      : splice.text.replace(/^[ \t]*(?=\S)/gm, (indent) => indent.replace(oldIndent, newIndent));
  return { ...splice, text: text.endsWith('\n') || place.end === newText.length ? text : `${text}\n` };
}

/** The text that puts one slot back, or failing that the slot around it. */
function restoreSlot(outcome: Outcome, pair: StatementPair, slot: Slot | undefined): Splice | undefined {
  if (!slot) return undefined;
  const { before, after, lists, outer } = slot;
  const lines = lists && restoreLines(outcome, pair, slot, lists);
  return (
    lines ??
    (before && after ? restore(outcome, pair.before.file, before, after) : restoreSlot(outcome, pair, outer))
  );
}

/** Takes entries out of their statement, and the statement too if they are all that it has. */
function removeEntries(statement: Statement, entries: Entry[], wholeLines: Range | undefined): Splice[] {
  const { text } = statement.file.source;
  if (entries.length === statement.linkage?.specifiers.length)
    return [{ ...(wholeLines ?? statement.shape), text: '' }];
  const kept =
    statement.linkage?.specifiers.filter((node) => !entries.some((entry) => entry.node === node)) ?? [];
  return entries.map(({ node: { startIndex: start, endIndex: end } }) => {
    const lineStart = findLineStart(text, start);
    const ownLine =
      /^[ \t]*$/.test(text.slice(lineStart, start)) && /^,?[ \t]*\n/.exec(text.slice(end, end + 200));
    if (ownLine) return { start: lineStart, end: end + ownLine[0].length, text: '' };
    const comma = kept.some((node) => node.startIndex > start)
      ? /^\s*,\s*/.exec(text.slice(end, end + 200))
      : null;
    if (comma) return { start, end: end + comma[0].length, text: '' };
    return {
      start: start - (/,\s*$/.exec(text.slice(Math.max(0, start - 200), start))?.[0].length ?? 0),
      end,
      text: '',
    };
  });
}

function groupByStatement(entries: Entry[]): Map<Statement, Entry[]> {
  const groups = new Map<Statement, Entry[]>();
  for (const entry of entries) groups.set(entry.statement, [...(groups.get(entry.statement) ?? []), entry]);
  return groups;
}

const extentOf = ({ file, shape }: Statement): Range | undefined =>
  findExtent(file.source.text, shape, file.shape.root);

/** An import's own lines, without what is above them: at the top of a file that is the file's. */
function linesOf(statement: Statement): Range | undefined {
  const extent = extentOf(statement);
  return (
    extent && { start: findLineStart(statement.file.source.text, statement.shape.start), end: extent.end }
  );
}

function isKept(outcome: Outcome, statement: Statement): boolean {
  const pair = outcome.pairOf.get(statement);
  if (!pair) return isIncidental(outcome, statement);
  return (
    !outcome.rejected.pairs.has(pair) &&
    ![pair.before, pair.after].some(({ file }) => outcome.rejected.files.has(file.path))
  );
}

/** Where an old top-level statement goes in the new text: after the last one before it that is still there. */
function findAnchor(outcome: Outcome, statement: Statement, after: SourceFile): number {
  const { statements, entries } = statement.file;
  const survivors = [
    ...statements
      .filter((each) => isKept(outcome, each))
      .map((each) => [each, outcome.pairOf.get(each)?.after]),
    ...entries
      .filter((entry) => !outcome.rejected.entries.has(entry))
      .map((entry) => [entry.statement, outcome.entryPairs.get(entry)?.statement]),
  ].filter(([old, current]) => old && old.position < statement.position && current?.file === after);
  const last = survivors.sort((a, b) => (a[0]?.position ?? 0) - (b[0]?.position ?? 0)).at(-1)?.[1];
  const next = last ? after.shape.root.children[last.position + 1] : after.shape.root.children[0];
  let anchor = last
    ? findNextLine(after.source.text, last.shape.end)
    : next
      ? findLineStart(after.source.text, next.start)
      : 0;
  // It also goes below any imports that the move added.
  for (const { statement: importer } of statement.linkage ? [] : after.entries) {
    if (importer.shape.start >= anchor && after.source.text.slice(anchor, importer.shape.start).trim() === '')
      anchor = findNextLine(after.source.text, importer.shape.end);
  }
  return anchor;
}

/** The imports of an old file that the text put back still needs, or that went for no reason. */
function listRestoredEntries(outcome: Outcome, before: SourceFile, needs: ReadonlySet<string>): Entry[] {
  return before.entries.filter(
    (entry) =>
      outcome.rejected.entries.has(entry) ||
      (!outcome.entryPairs.has(entry) && !entry.exported && needs.has(entry.local ?? '')),
  );
}

function restoreEntries(
  outcome: Outcome,
  before: SourceFile,
  after: SourceFile,
  needs: ReadonlySet<string>,
): Splice[] {
  return [...groupByStatement(listRestoredEntries(outcome, before, needs))].map(([statement, wanted]) => {
    const others = before.entries.filter((entry) => entry.statement === statement && !wanted.includes(entry));
    const range = linesOf(statement) ?? statement.shape;
    const partner =
      others.length === 0
        ? undefined
        : others.map((entry) => outcome.entryPairs.get(entry)).find(Boolean)?.statement;
    const text =
      others.length === 0
        ? readRenamed(outcome, before, range)
        : applySplices(before.source.text, removeEntries(statement, others, undefined), range);
    const at = partner
      ? findNextLine(after.source.text, partner.shape.end)
      : findAnchor(outcome, statement, after);
    return { start: at, end: at, text: text.endsWith('\n') ? text : `${text}\n` };
  });
}

/** When no import of a file changed for a mechanical reason, each import statement is simply put back as it was. */
function swapImports(outcome: Outcome, before: SourceFile, after: SourceFile): Splice[] | undefined {
  const isPlain = (entry: Entry): boolean =>
    outcome.rejected.entries.has(entry) ||
    (outcome.entryPairs.get(entry)?.node.text === entry.node.text &&
      outcome.entryPairs.get(entry)?.imported?.module === entry.imported?.module);
  if (
    ![...before.entries, ...after.entries].every(isPlain) ||
    !after.entries.concat(before.entries).some((entry) => outcome.rejected.entries.has(entry))
  )
    return undefined;
  const [old, current] = [before, after].map((file) => {
    const [first, last] = [file.entries[0]?.statement, file.entries.at(-1)?.statement];
    const isRun =
      first &&
      last &&
      !file.statements.some(({ position }) => first.position < position && position < last.position);
    return isRun ? { start: first.shape.start, end: last.shape.end } : undefined;
  });
  return old && current && [{ ...current, text: before.source.text.slice(old.start, old.end) }];
}

function buildFile(outcome: Outcome, before: SourceFile | undefined, after: SourceFile): string | undefined {
  const splices: (Splice | undefined)[] = [];
  for (const [slot, pair] of outcome.rejected.slots) {
    if (pair.after.file === after && isKept(outcome, pair.after) && !followsFolder(pair))
      splices.push(restoreSlot(outcome, pair, slot));
  }
  for (const statement of after.statements.filter((each) => !isKept(outcome, each))) {
    const extent = extentOf(statement);
    splices.push(extent && { ...extent, text: '' });
  }
  for (const statement of before?.statements.filter((each) => !isKept(outcome, each)) ?? []) {
    const extent = extentOf(statement);
    const at = extent?.start === 0 ? 0 : findAnchor(outcome, statement, after);
    const splice = extent && restore(outcome, statement.file, extent, { start: at, end: at });
    if (splice && !splice.text.endsWith('\n') && at < after.source.text.length) splice.text += '\n';
    splices.push(splice);
  }
  const known = splices.filter((splice) => splice !== undefined);
  if (known.length < splices.length) return undefined;
  const swapped = before && swapImports(outcome, before, after);
  if (swapped) return applySplices(after.source.text, [...known, ...swapped]);
  const needs = new Set(known.flatMap((splice) => splice.needs ?? []));
  const wasImported = ({ local }: Entry): boolean =>
    before?.entries.some((entry) => entry.local === local) ?? false;
  const isNeeded = (entry: Entry): boolean =>
    needs.has(entry.local ?? '') && !entry.exported && !wasImported(entry);
  const dropped = groupByStatement(
    after.entries.filter((entry) => outcome.rejected.entries.has(entry) && !isNeeded(entry)),
  );
  const removals = [...dropped].flatMap(([statement, entries]) =>
    removeEntries(statement, entries, linesOf(statement)),
  );
  return applySplices(after.source.text, [
    ...(before ? restoreEntries(outcome, before, after, needs) : []),
    ...known,
    ...removals,
  ]);
}

/** A deleted file comes back with all that did not move out of it. */
function buildRemnant(outcome: Outcome, before: SourceFile): string | null {
  if (
    before.statements.every((statement) => isKept(outcome, statement)) &&
    !before.entries.some((entry) => outcome.rejected.entries.has(entry))
  )
    return null;
  const gone = before.statements.filter(
    (statement) => outcome.pairOf.has(statement) && isKept(outcome, statement),
  );
  const { text } = before.source;
  const gaps = gone.flatMap((statement) => extentOf(statement) ?? []);
  return [...gaps, { start: text.length, end: text.length }]
    .map(({ start }, at) => readRenamed(outcome, before, { start: gaps[at - 1]?.end ?? 0, end: start }))
    .join('');
}

/** The text of each changed file in the base. Files that are left out stay as they were. */
export function buildBase(outcome: Outcome): Map<string, string | null> {
  const texts = new Map<string, string | null>();
  for (const { before, after } of outcome.files) {
    if ([before, after].some((file) => file && outcome.rejected.files.has(file.path))) continue;
    const isWanted =
      after &&
      (before ??
        (after.statements.length === 0 ||
          after.statements.some((each) => outcome.pairOf.has(each) && isKept(outcome, each))));
    const text = after && isWanted ? buildFile(outcome, before, after) : undefined;
    if (before && !after) texts.set(before.path, buildRemnant(outcome, before));
    if (!after || text === undefined) continue;
    if (before) texts.set(before.path, null);
    texts.set(after.path, text);
  }
  return texts;
}
