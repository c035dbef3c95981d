/** What is true of a file as a whole: its directives, its name and place, and what reads its text. */
import path from 'node:path';
import { findReferenceAt, NONE, type Definition } from '../languages/facts.ts';
import type { Shape } from '../languages/shapes.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import { findFinder } from './check-modules.ts';
import { logic, report, unknown, type Comparison, type Objection } from './comparison.ts';
import { escapePattern, findMention, findReflection, listCodeWith, stemOf } from './mentions.ts';
import { changesSetting, hasNewPath, type FilePair, type StatementPair } from './pairing.ts';
import { marksPackage, tradesCode } from './plumbing.ts';
import type { SourceFile } from './source-file.ts';

function judgeFinder(file: SourceFile, candidates: readonly string[]): Objection | undefined {
  const finder = findFinder(file, candidates);
  return finder
    ? unknown(`${finder} may find the files of this folder without importing them by name`)
    : undefined;
}

function findFileMention(
  { view, rules, path: file, facts }: SourceFile,
  after: SourceFile | undefined,
): string | undefined {
  const asText = { rules: { ...rules, naming: { ...rules.naming, compiled: undefined } }, onlyText: true };
  const [name, stem] = [path.basename(file), stemOf(file)];
  if (rules.naming.compiled) return findMention(view, name, asText);
  if (!facts.package || name !== path.basename(after?.path ?? ''))
    return findMention(view, name, asText) ?? findMention(view, stem, asText);
  // A class that only changes package is still what its bare name says, unless code adds the package to that.
  const joiner = listCodeWith(view, stem, rules).find((other) =>
    new RegExp(`"\\.?${escapePattern(stem)}"`).test(view.text(other) ?? ''),
  );
  return (
    findMention(view, `${path.basename(path.dirname(file))}/${stem}`, asText) ??
    (joiner && view.label(joiner))
  );
}

function judgeDeparture(comparison: Comparison, before: SourceFile): Objection | undefined {
  const { view, rules, path: file } = before;
  const mention = findFileMention(before, comparison.twins.get(before));
  if (mention) return unknown(`${mention} may name ${view.label(file)}`);
  const starts = /^(main|__main__|index|app|server|manage|wsgi|asgi|build|lib)$/.test(path.parse(file).name);
  const isEntry =
    starts &&
    rules.layout.initialisation !== 'folder' &&
    !comparison.files.some((pair) =>
      pair.before?.entries.some(({ imported }) => imported?.module.includes(stemOf(file))),
    );
  return isEntry ? unknown(`${view.label(file)} may be started by name`) : undefined;
}

const findFault = (file: SourceFile | undefined): string | undefined =>
  file?.rules.layout.checkPlace?.(file, file.view);

function judgeArrival(
  comparison: Comparison,
  after: SourceFile,
  before: SourceFile | undefined,
): Objection | undefined {
  const folder = path.dirname(after.path);
  const fault = findFault(after);
  const isInherited = before && fault === findFault(before) && path.dirname(before.path) === folder;
  if (fault && !isInherited) return unknown(fault);
  return judgeFinder(after, (comparison.before.filesIn(folder) ?? []).filter(after.view.has));
}

function judgePlace(comparison: Comparison, { before, after }: FilePair): Objection | undefined {
  if (before?.path !== after?.path)
    return (
      (after && judgeArrival(comparison, after, before)) ??
      (before && (judgeFinder(before, [before.path]) ?? judgeDeparture(comparison, before)))
    );
  const isRenamed = [...comparison.renames.values()].some(
    (rename) => rename.after.file === after?.path && rename.after.binding.scope === 0,
  );
  const fault = isRenamed && !findFault(before) && findFault(after);
  return fault ? logic(fault) : undefined;
}

/** A function's text matters only if it differs on the `other` side. */
function findSourceReader(
  { view, path: file, facts, rules, source: own }: SourceFile,
  other: SourceFile | undefined,
): string | undefined {
  const { source, functionSource } = rules.naming.reflection;
  const isChangedFunction = ({ startIndex }: SyntaxNode): boolean => {
    const { binding = NONE } = facts.references[findReferenceAt(facts, startIndex)] ?? {};
    if (!/^(function|class)$/.test(facts.bindings[binding]?.kind ?? '')) return false;
    const [definition, twin] = facts.definitions.filter((each) => each.binding === binding);
    const isSame = ({ qualifiedName, start, end }: Definition): boolean =>
      qualifiedName === definition?.qualifiedName &&
      other?.source.text.slice(start, end) === own.text.slice(definition.start, definition.end);
    return twin !== undefined || !other?.facts.definitions.some(isSame);
  };
  return (
    findReflection(view, [file], source) ?? findReflection(view, [file], functionSource, isChangedFunction)
  );
}

/** A script that gains its first import becomes a module, and strict. */
function changesKind(comparison: Comparison, after: SourceFile): boolean {
  if (!comparison.unsettled.has(after) || comparison.findings.some(({ file }) => file === after.path))
    return false;
  const stayed = comparison.pairs.find(
    (pair) =>
      pair.after.file === after && !hasNewPath(pair) && pair.before.node.text === pair.after.node.text,
  );
  return stayed !== undefined && changesSetting(stayed);
}

function judgeFile(comparison: Comparison, pair: FilePair): Objection | undefined {
  const { before, after } = pair;
  const sides = [before ?? [], after ?? []].flat();
  if (before && after && before.header.join('\n') !== after.header.join('\n'))
    return logic('a directive for the whole file changed');
  if (
    sides.length === 1 &&
    !sides.some((file) => tradesCode(comparison, file) || marksPackage(comparison, file))
  )
    return logic(after ? 'new file' : 'file deleted');
  const reader = sides.map((side, at) => findSourceReader(side, sides[1 - at])).find(Boolean);
  if (reader && (before?.source.text !== after?.source.text || before?.path !== after?.path))
    return unknown(`${reader} reads the program's own text or line numbers`);
  if (after && changesKind(comparison, after)) return unknown('its imports make it another kind of module');
  return judgePlace(comparison, pair);
}

/** The white space of a documentation string is formatting, unless the program reads that string. */
function findDocstringReader(
  comparison: Comparison,
  pair: StatementPair,
  docstring: Shape,
): string | undefined {
  const { file } = pair.after;
  const owner = file.facts.definitions.findLast(
    ({ start, end }) => start <= docstring.start && docstring.end <= end,
  );
  const pattern = file.rules.naming.reflection.docstring;
  if (!pattern) return undefined;
  const name = owner?.name ?? stemOf(file.path);
  const named = new RegExp(`\\b${escapePattern(name)}(\\(\\))?\\.${pattern.source}(?!\\s*=[^=])`, 'g');
  const own = owner
    ? new RegExp(`\\b(self|cls|f|fn|func)\\.${pattern.source}(?=\\s*[).])`, 'g')
    : new RegExp(`(?<!\\.)${pattern.source}`, 'g');
  return (
    findReflection(file.view, [file.path], own) ??
    findReflection(comparison.after, listCodeWith(comparison.after, '__doc__', file.rules), named)
  );
}

export function listRespacedDocstrings({ respelt, after }: StatementPair): Shape[] {
  const unquote = ({ node }: Shape): string => node.text.replace(/^\w*("""|'''|"|')([^]*)\1$/, '$2');
  return respelt
    .filter(([old, current]) => after.file.shape.docstrings.has(current) && unquote(old) !== unquote(current))
    .map(([, current]) => current);
}

export function checkFiles(comparison: Comparison): void {
  for (const pair of comparison.files) {
    const objection = judgeFile(comparison, pair);
    const file = pair.after ?? pair.before;
    if (!objection || !file) continue;
    for (const side of [pair.before, pair.after]) if (side) comparison.rejected.files.add(side.path);
    const isCovered =
      !(pair.before && pair.after) && objection.kind === 'logic' && file.statements.length > 0;
    if (!isCovered) report(comparison, objection, file, 0);
  }
  for (const pair of comparison.pairs) {
    for (const docstring of listRespacedDocstrings(pair)) {
      const reader = findDocstringReader(comparison, pair, docstring);
      if (!reader) continue;
      comparison.rejected.slots.set(pair.slot, pair);
      report(
        comparison,
        unknown(`the white space of this docstring changed, and ${reader} reads it`),
        pair.after.file,
        docstring.start,
      );
    }
  }
}
