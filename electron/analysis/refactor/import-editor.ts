/** Collects the imports that one file gains and loses, and writes them as few, tidy edits. */
import type { SourceFile } from '../equivalence/source-file.ts';
import { findAncestor } from '../languages/equivalence-rules.ts';
import type { Import } from '../languages/facts.ts';
import { groupBy, type Link, type MoveRules } from '../languages/refactor-rules.ts';
import type { SourceText, SyntaxNode } from '../languages/syntax.ts';
import { findLineStart, findWhole, readIndent, spanWithComments } from './code.ts';
import type { Draft, Span } from './draft.ts';

/** One name in an import or in a list of exports. */
export interface Specifier {
  statement: SyntaxNode;
  node: SyntaxNode;
}

export function findSpecifier({ root, facts, rules }: SourceFile, imported: Import): Specifier | undefined {
  const { readLinkage } = rules.layout;
  const written = findWhole(root, imported);
  const statement = readLinkage(written)
    ? written
    : findAncestor(written, (node) => readLinkage(node) !== undefined);
  if (!statement) return undefined;
  const siblings = facts.imports.filter(
    ({ start }) => statement.startIndex <= start && start < statement.endIndex,
  );
  const node = readLinkage(statement)?.specifiers[siblings.indexOf(imported)];
  return node && { statement, node };
}

export const keyOfLink = ({ module, name, local, forwards = false }: Link): string =>
  [module, name, local, forwards].join('\n');

/** Joins spans that have only white space between them. */
export function joinSpans(text: string, spans: Span[]): Span[] {
  const joined: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && text.slice(last.end, span.start).trim() === '') last.end = span.end;
    else joined.push({ ...span });
  }
  return joined;
}

/** The span's whole lines, and the smaller of the gaps around them. */
function widenToLines(source: SourceText, { start, end }: Span): Span {
  const { text } = source;
  const from = findLineStart(source, start);
  const to = source.offsetAt(source.lineAt(end - 1) + 1);
  if (text.slice(from, start).trim() !== '' || text.slice(end, to).trim() !== '') return { start, end };
  let [first, next] = [source.lineAt(start), source.lineAt(end - 1) + 1];
  while (first > 1 && source.lines(first - 1).trim() === '') first--;
  while (next <= source.lineCount && source.lines(next).trim() === '') next++;
  const [above, below] = [source.offsetAt(first), source.offsetAt(next)];
  if (above === 0 || below === text.length) return { start: above, end: below };
  return from - above >= below - to ? { start: from, end: below } : { start: above, end: to };
}

/** The parts of a list to remove so that these items go with their commas. A list that would be empty goes too. */
function listGaps(node: SyntaxNode, specifiers: SyntaxNode[], dropped: Set<SyntaxNode>): Span[] {
  const listHeld = (item: SyntaxNode): SyntaxNode[] =>
    specifiers.filter(({ startIndex }) => item.startIndex <= startIndex && startIndex < item.endIndex);
  const items = node.namedChildren.filter((item) => listHeld(item).length > 0);
  const isGone = (item: SyntaxNode): boolean => listHeld(item).every((held) => dropped.has(held));
  const lastKept = items.findLast((item) => !isGone(item));
  return items.flatMap((item, at) => {
    if (!isGone(item)) return specifiers.includes(item) ? [] : listGaps(item, specifiers, dropped);
    const isTrailing = lastKept && item.startIndex > lastKept.startIndex;
    return isTrailing
      ? { start: lastKept.endIndex, end: item.endIndex }
      : { start: item.startIndex, end: items[at + 1]?.startIndex ?? item.endIndex };
  });
}

export class ImportEditor {
  readonly file: SourceFile;
  readonly #rules: MoveRules;
  readonly #dropped: Specifier[] = [];
  readonly #beside = new Map<SyntaxNode, Link[]>();
  readonly #added = new Map<string, Link>();

  constructor(file: SourceFile, rules: MoveRules) {
    this.file = file;
    this.#rules = rules;
  }

  add(link: Link): void {
    if (!this.#added.has(keyOfLink(link))) this.#added.set(keyOfLink(link), link);
  }

  /** A replacement is written next to the old import, which keeps its scope and its turn to load. */
  drop(specifier: Specifier, replacement?: Link): void {
    this.#dropped.push(specifier);
    if (replacement) this.#putBeside(specifier.statement, [replacement]);
  }

  #putBeside(statement: SyntaxNode, links: Link[]): void {
    this.#beside.set(statement, [...(this.#beside.get(statement) ?? []), ...links]);
  }

  #writeAdded(draft: Draft): void {
    const { path, root, rules, view, source } = this.file;
    const links = [...this.#added.values()];
    if (links.length === 0) return;
    const merged = this.#rules.mergeLinks?.(links, this.file);
    const isWholeDropped = this.#dropped.length > 0 && this.#dropped.length === this.file.entries.length;
    if (merged && !isWholeDropped) return merged.forEach((edit) => draft.put(path, edit, edit.text));
    const isImport = (node: SyntaxNode): boolean => {
      const linkage = rules.layout.readLinkage(node);
      return linkage !== undefined && !linkage.exports;
    };
    const isHead = (node: SyntaxNode): boolean =>
      node.type === 'attribute_item' ||
      rules.layout.readLinkage(node) !== undefined ||
      rules.layout.readEffect(node, view) === 'preamble';
    const body = root.namedChildren.find((node) => !isHead(node));
    const last = root.namedChildren.findLast(
      (node) => isImport(node) && node.startIndex < (body?.startIndex ?? Infinity),
    );
    if (last) return this.#putBeside(last, links);
    const lines = this.#rules.writeLinks(links, this.file).join('\n');
    const first = root.namedChildren.find(
      (node) => node.type !== 'attribute_item' && rules.layout.readEffect(node, view) !== 'preamble',
    );
    const start = first ? spanWithComments(first).start : source.text.length;
    const above = source.text.slice(0, start).trimEnd().length;
    if (above > 0) draft.put(path, { start: above, end: above }, `\n\n${lines}`);
    else draft.put(path, { start: 0, end: 0 }, lines + this.#rules.gap);
  }

  /** `leaving` are other spans to remove, so that the gaps around them all come out right. */
  write(draft: Draft, leaving: Span[] = []): void {
    const { path, source, rules } = this.file;
    this.#writeAdded(draft);
    const removed = [...leaving];
    const drops = groupBy(this.#dropped, ({ statement }) => statement);
    for (const statement of new Set([...drops.keys(), ...this.#beside.keys()])) {
      const dropped = new Set(drops.get(statement)?.map(({ node }) => node));
      const { specifiers = [] } = rules.layout.readLinkage(statement) ?? {};
      const lineStart = `\n${readIndent(source, statement.startIndex)}`;
      const links = this.#beside.get(statement);
      const lines =
        links &&
        this.#rules
          .writeLinks(links, this.file)
          .join('\n')
          .replaceAll(/\n(?!\n)/g, lineStart);
      const whole = spanWithComments(statement);
      const attribute = statement.parent?.children.find(
        (node) =>
          node.type === 'attribute_item' && node.startIndex >= whole.start && node.endIndex < whole.end,
      );
      const start = (attribute ?? statement).startIndex;
      if (specifiers.every((node) => dropped.has(node))) {
        if (lines) draft.put(path, { start, end: statement.endIndex }, lines);
        else removed.push({ start, end: whole.end });
        continue;
      }
      if (dropped.size > 0) for (const gap of listGaps(statement, specifiers, dropped)) draft.put(path, gap);
      if (lines) draft.put(path, { start: whole.end, end: whole.end }, lineStart + lines);
    }
    for (const span of joinSpans(source.text, removed)) draft.put(path, widenToLines(source, span));
  }
}
