/** Puts moved code into its file, which it starts if need be. */
import type { SourceFile } from '../equivalence/source-file.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import { isLicence, openSource, spanWithComments } from './code.ts';
import type { Piece, Span } from './draft.ts';
import { listNamesOf, listReferencesOf } from './move-group.ts';
import type { Move } from './move-state.ts';

/** At the end, unless the destination runs from top to bottom and already uses what comes. */
function findLanding(
  { source, statements, rules, host }: Move,
  existing: SourceFile,
): SyntaxNode | undefined {
  const names = listNamesOf(source, statements);
  const own = new Set(
    listNamesOf(
      existing,
      existing.statements.map(({ node }) => node),
    ),
  );
  const needed = new Set(
    statements
      .flatMap((node) => listReferencesOf(source, node))
      .map(({ name }) => name)
      .filter((name) => own.has(name)),
  );
  const lastNeeded =
    existing.statements.findLast(({ node }) => listNamesOf(existing, [node]).some((name) => needed.has(name)))
      ?.node.endIndex ?? 0;
  const { layout } = existing.rules;
  const usesEarly = (node: SyntaxNode): boolean =>
    layout.initialisation === 'source' &&
    !layout.readLinkage(node) &&
    layout.readEffect(node, host) !== 'preamble' &&
    listReferencesOf(existing, node).some(({ name }) => names.includes(name));
  return existing.root.namedChildren.find(
    (node) => node.startIndex >= lastNeeded && (usesEarly(node) || rules.isTrailer?.(node)),
  );
}

/** The comments at the top of a file, if they are its licence. */
export function readLicence({ root, source }: SourceFile): string {
  const end = root.children.findIndex(
    (node, at, all) => !node.isComment || node.line > (all[at - 1]?.endLine ?? node.line) + 1,
  );
  const header = root.children.slice(0, Math.max(end, 0));
  return header.some(isLicence)
    ? source.text.slice(header[0]?.startIndex, header.at(-1)?.endIndex).trimEnd()
    : '';
}

export function declareDestination(move: Move): void {
  const { host, source, rules, draft } = move;
  const declaration = host.has(move.destination) ? undefined : rules.declareFile?.(move);
  if (!declaration) return;
  const { file, offset, text } = declaration;
  const body = openSource(host, file).root.namedChildren.find(
    (node) => node.type !== 'attribute_item' && source.rules.layout.readEffect(node, host) !== 'preamble',
  );
  const start = offset ?? (body ? spanWithComments(body).start : (host.text(file)?.length ?? 0));
  draft.put(file, { start, end: start }, offset === undefined ? `${text}\n\n` : `\n${text}`);
}

export function writeDestination(move: Move, spans: Span[]): void {
  const { host, source, destination, existing, rules, draft } = move;
  const code = spans.flatMap((span, at): Piece[] => (at > 0 ? [rules.gap, span] : [span]));
  const { length } = host.text(destination) ?? '';
  const exports = rules.listExports?.([...(move.exposed.get(destination) ?? [])], existing, move);
  if (existing) {
    const next = findLanding(move, existing);
    const start = next ? spanWithComments(next).start : existing.source.text.trimEnd().length;
    if (next) draft.put(destination, { start, end: start }, ...code, rules.gap);
    else draft.put(destination, { start, end: length }, rules.gap, ...code, '\n');
    if (exports) draft.put(destination, exports, exports.text);
    return;
  }
  const links = [...move.links.values()];
  const imports =
    links.length > 0 ? rules.writeLinks(links, { ...source, facts: { ...source.facts, bindings: [] } }) : [];
  const licence = readLicence(source);
  // The new file has the old one's encoding, and so needs the comment that declares it.
  const encoding = source.header.find((text) => /^#.*coding[:=]/.test(text) && !licence.includes(text));
  const head = [encoding, licence, rules.startFile(move), imports.join('\n')].filter(Boolean).join('\n\n');
  draft.put(
    destination,
    { start: 0, end: length },
    head && head + rules.gap,
    ...code,
    '\n',
    exports?.text ?? '',
  );
}
