/** Moves top-level definitions to another file. */
import path from 'node:path';
import { LatheError } from '../../../shared/errors.ts';
import { nameSome, plural } from '../../../shared/text.ts';
import { listCodeWith } from '../equivalence/mentions.ts';
import type { SourceFile } from '../equivalence/source-file.ts';
import type { ProjectView } from '../index/project-view.ts';
import { resolverOf } from '../index/resolver.ts';
import { isTestFile } from '../index/spelling.ts';
import { findReferenceAt, NONE } from '../languages/facts.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import { describePlace, openSource, refactorRulesOf, refusal, spanWithComments } from './code.ts';
import { Draft, type Rendered, type Span } from './draft.ts';
import type { BindingTarget, SymbolInput } from './find-symbol.ts';
import { joinSpans } from './import-editor.ts';
import { declareDestination, writeDestination } from './move-destination.ts';
import { completeGroup, findStatement, listDeclared, listNamesOf } from './move-group.ts';
import { pruneImports, supplyMovedCode, supplyUnseen } from './move-needs.ts';
import { editorOf, type Move } from './move-state.ts';
import { redirectUsers } from './move-users.ts';
import { conclude, listRewritten, requireParsed, requireSameMeanings, type Refactoring } from './outcome.ts';
import { listBlindSpots, openTarget } from './rename-sites.ts';

const MAX_NAMED = 12;

export interface MoveInput extends SymbolInput {
  destination: string;
  alongWith: string[];
  keepsUsers: boolean;
}

export function startMove(
  source: SourceFile,
  statements: SyntaxNode[],
  destination: string,
  keepsUsers: boolean,
): { move: Move; spans: Span[] } {
  const { view: host } = source;
  const rules = refactorRulesOf(host, source.path).move;
  const existing = host.text(destination)?.trim() ? openSource(host, destination) : undefined;
  const staying = source.statements.filter(
    ({ node }) => !statements.includes(node) && source.rules.layout.readEffect(node, host) !== 'preamble',
  );
  const takesFile = Boolean(rules.namesFileAfterType) && !existing && staying.length === 0;
  const spans = takesFile ? [] : joinSpans(source.source.text, statements.map(spanWithComments));
  const move: Move = {
    host,
    source,
    destination,
    existing,
    rules,
    statements,
    takesFile,
    keepsUsers,
    moved: new Set(statements.flatMap((statement) => listDeclared(source, statement))),
    forwarded: new Set(),
    draft: new Draft(host, source.path, spans),
    editors: new Map(),
    links: new Map(),
    erased: new Map(),
    exposed: new Map(),
  };
  rules.checkDestination?.(move);
  return { move, spans };
}

function requireBuilt({ host, source, destination }: Move): void {
  const { listConditions } = source.rules.layout;
  const own = listConditions?.(source.path, host) ?? [];
  const extra = listConditions?.(destination, host).find((condition) => !own.includes(condition));
  if (extra)
    throw refusal(
      `Nothing was changed: ${host.label(destination)} is left out of some builds (${extra}), and the code would be too. Choose another file.`,
    );
}

function requireRoom({ host, source, destination, existing, statements, rules }: Move): void {
  const isOtherPackage = rules.sharesFolder && path.dirname(destination) !== path.dirname(source.path);
  const neighbours = isOtherPackage
    ? (host.filesIn(path.dirname(destination)) ?? [])
    : existing
      ? [destination]
      : [];
  const names = listNamesOf(source, statements);
  for (const file of neighbours) {
    const rival = host
      .facts(file)
      ?.bindings.find(({ name, scope, kind }) => scope === 0 && kind !== 'import' && names.includes(name));
    if (rival)
      throw refusal(
        `Nothing was changed: ${rival.name} is already defined at ${describePlace(host, file, rival.offset)}.`,
      );
  }
  const hasDefault = (file: SourceFile | undefined, among = file?.root.children): boolean =>
    Boolean(
      file?.facts.exports.some(
        ({ name, offset }) =>
          name === 'default' && among?.includes(findStatement(file, offset) as SyntaxNode),
      ),
    );
  if (hasDefault(source, statements) && hasDefault(existing))
    throw refusal(`Nothing was changed: ${host.label(destination)} already has a default export.`);
  const fence = statements.find((statement) => source.rules.layout.readEffect(statement, host) === 'fence');
  if (fence)
    throw refusal(
      `Nothing was changed: what is at ${describePlace(host, source.path, fence.startIndex)} is in view only below its definition.`,
    );
}

/** Whether loading a file leads back to it, or to its package. */
function isInCycle(view: ProjectView, file: string, sharesFolder: boolean): boolean {
  const resolver = resolverOf(view);
  const isShipped = (other: string): boolean => !sharesFolder || !isTestFile(path.basename(other));
  const own = sharesFolder ? (view.filesIn(path.dirname(file)) ?? []).filter(isShipped) : [file];
  const listLoaded = (from: string): string[] =>
    view
      .facts(from)
      ?.imports.flatMap(({ deferred }, index) =>
        deferred ? [] : resolver.importedFiles(from, index).filter(isShipped),
      ) ?? [];
  const reached = new Set(own.flatMap(listLoaded));
  for (const other of reached) for (const next of listLoaded(other)) reached.add(next);
  return own.some((each) => reached.has(each));
}

export function checkMove(
  move: Move,
  { texts, follow }: Rendered,
  users: string[],
  members: string[] = [],
): void {
  const { host, source, destination, rules, statements } = move;
  const after = requireParsed(host, texts);
  const fault =
    rules.namesFileAfterType && source.rules.layout.checkPlace?.(openSource(after, destination), after);
  if (fault) throw refusal(`Nothing was changed: ${fault}.`);
  const sharesFolder = Boolean(rules.sharesFolder);
  if (
    !rules.allowsCycles &&
    isInCycle(after, destination, sharesFolder) &&
    !isInCycle(host, destination, sharesFolder)
  ) {
    const own = listNamesOf(source, statements);
    const needed = listNamesOf(
      source,
      completeGroup(source, statements, () => true),
    ).filter((name) => !own.includes(name));
    const remedy =
      needed.length > 0
        ? ` It needs ${nameSome(needed, MAX_NAMED)}: give them as along_with, or move them first.`
        : '';
    throw new LatheError(
      `Nothing was changed: the move would put ${host.label(destination)} in a circle of imports.${remedy}`,
      { code: 'cycle' },
    );
  }
  const carry = (target: BindingTarget): BindingTarget | undefined => {
    const { binding } = openTarget(host, target);
    const place = texts.has(target.file) ? follow({ file: target.file, offset: binding.offset }) : undefined;
    const facts = place && after.facts(place.file);
    if (!place || !facts) return texts.has(target.file) ? undefined : target;
    const index = facts.bindings.findIndex(
      ({ offset, kind }) => offset === place.offset && kind === binding.kind,
    );
    return {
      kind: 'binding',
      file: place.file,
      binding:
        index === NONE ? (facts.references[findReferenceAt(facts, place.offset)]?.binding ?? NONE) : index,
    };
  };
  const names = listNamesOf(source, statements).concat(members);
  requireSameMeanings({
    before: host,
    after,
    follow,
    carry,
    files: [...texts.keys(), ...users],
    isWatched: ({ name, form, offset }, file) =>
      (names.includes(name) || (texts.has(file) && form === 'name')) &&
      // The name in an import says nothing that its uses do not.
      !(
        texts.has(file) &&
        host
          .facts(file)
          ?.imports.some(({ start, end, binding }) => binding !== NONE && start <= offset && offset < end)
      ),
  });
}

export async function moveStatements(
  source: SourceFile,
  statements: SyntaxNode[],
  destination: string,
  keepsUsers: boolean,
): Promise<Refactoring> {
  const { move, spans } = startMove(source, statements, destination, keepsUsers);
  const { host, draft, rules } = move;
  requireBuilt(move);
  requireRoom(move);
  supplyMovedCode(move);
  const users = redirectUsers(move);
  // Last, so that a plain import does not take the place of a re-export.
  supplyUnseen(move);

  for (const file of new Set([source.path, ...move.erased.keys()]))
    pruneImports(move, editorOf(move, file).file);
  const exports = rules.listExports?.([...(move.exposed.get(source.path) ?? [])], source, move);
  if (exports) draft.put(source.path, exports, exports.text);
  for (const [file, editor] of move.editors) editor.write(draft, file === source.path ? spans : []);
  if (move.takesFile) draft.moveFile(source.path, destination);
  else writeDestination(move, spans);
  declareDestination(move);
  const rendered = draft.render();
  checkMove(move, rendered, users);

  const names = listNamesOf(source, statements);
  const files = listRewritten(host, rendered.texts, source.path);
  const subject = nameSome(names, MAX_NAMED) || 'a method';
  const kept =
    move.forwarded.size > 0 && rules.forward ? `, which ${host.label(source.path)} still offers` : '';
  const summary = `Moved ${subject} to ${host.label(destination)}${kept}: ${plural(files.length, 'file')}`;
  const blind = names
    .filter((name) => listCodeWith(host, name, source.rules).length > 1)
    .flatMap((name) => listBlindSpots(host, source.path, name));
  return conclude(host, summary, files, blind);
}
