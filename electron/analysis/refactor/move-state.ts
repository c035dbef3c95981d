/** One move under way, and the steps that both its sides take. */
import { findToken } from '../equivalence/mentions.ts';
import type { SourceFile } from '../equivalence/source-file.ts';
import type { ProjectView } from '../index/project-view.ts';
import { findOverrideFamily } from '../index/references.ts';
import { engineOf } from '../index/resolve/engine.ts';
import type { Target } from '../index/resolver.ts';
import { previousToken } from '../languages/equivalence-rules.ts';
import type { Reference } from '../languages/facts.ts';
import type { Home, Link, MoveRules, MoveSetting } from '../languages/refactor-rules.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import { describePlace, openSource, refusal } from './code.ts';
import type { Draft, Place, Span } from './draft.ts';
import type { BindingTarget } from './find-symbol.ts';
import { ImportEditor, keyOfLink } from './import-editor.ts';
import { findStatement } from './move-group.ts';
import { openTarget } from './rename-sites.ts';

export interface Move extends MoveSetting {
  host: ProjectView;
  source: SourceFile;
  /** The destination, unless it is new or empty. */
  existing?: SourceFile;
  rules: MoveRules;
  statements: SyntaxNode[];
  /** The source's bindings that move. */
  moved: Set<number>;
  /** The whole file goes, with its imports. */
  takesFile: boolean;
  /** Other files go on importing from the source. */
  keepsUsers: boolean;
  /** The moved bindings that the source must still offer. */
  forwarded: Set<number>;
  draft: Draft;
  editors: Map<string, ImportEditor>;
  /** The imports of a new destination. */
  links: Map<string, Link>;
  /** The spans of each file in which names were removed. */
  erased: Map<string, Span[]>;
  /** The names that each file must now export. */
  exposed: Map<string, Set<string>>;
}

export const isCarried = (move: Move, file: string, offset: number): boolean =>
  move.takesFile ? file === move.source.path : move.draft.isCarried(file, offset);

export const findNewFile = (move: Move, file: string, offset: number): string =>
  isCarried(move, file, offset) ? move.destination : file;

export function editorOf(move: Move, file: string): ImportEditor {
  const editor = move.editors.get(file) ?? new ImportEditor(openSource(move.host, file), move.rules);
  move.editors.set(file, editor);
  return editor;
}

export function homeOf(move: Move, target: BindingTarget): Home {
  const { facts, binding } = openTarget(move.host, target);
  const root = move.host.tree(target.file)?.rootNode as SyntaxNode;
  const statement = findStatement({ ...move.source, root }, binding.offset) ?? root;
  const isDefault = facts.exports.some(({ name, offset }) => name === 'default' && offset === binding.offset);
  return {
    file: findNewFile(move, target.file, binding.offset),
    name: binding.name,
    statement,
    ...(isDefault && { exportedAs: 'default' }),
  };
}

/** Imports a name into a file that does not have it. If the file's own is another thing, the last check says so. */
export function addLink(move: Move, file: string, link: Link): void {
  if (file === move.destination && !move.existing && !move.takesFile)
    return void move.links.set(keyOfLink(link), link);
  const editor = editorOf(move, move.takesFile && file === move.destination ? move.source.path : file);
  const { imports, bindings } = editor.file.facts;
  const isLeaving = (index: number): boolean => editor.file === move.source && move.moved.has(index);
  const isWhole = link.name === undefined || link.name === '*';
  const isThere = isWhole
    ? imports.some(
        ({ module, name, scope, binding }) =>
          scope === 0 &&
          module === link.module &&
          name === link.name &&
          bindings[binding]?.name === link.local,
      )
    : !link.forwards &&
      bindings.some(({ name, scope }, index) => scope === 0 && name === link.local && !isLeaving(index));
  if (!isThere) editor.add(link);
}

function listDeclarations(project: ProjectView, target: Target): Place[] {
  if (target.kind !== 'binding') return [];
  return openTarget(project, target)
    .facts.references.filter(({ binding, use }) => binding === target.binding && use === 'declare')
    .map(({ offset }) => ({ file: target.file, offset }));
}

/** Makes a declaration visible to the code that will be in `user`. */
export function expose(
  move: Move,
  target: BindingTarget,
  user: string,
  use: Reference['use'],
  isGuess = false,
): void {
  const { host, source, rules } = move;
  const { facts, binding } = openTarget(host, target);
  const { seesPrivate } = source.rules.layout;
  const home = findNewFile(move, target.file, binding.offset);
  if (home === user || (seesPrivate ? seesPrivate(user, home) : binding.scope !== 0)) return;
  if (binding.scope === 0)
    move.exposed.set(home, (move.exposed.get(home) ?? new Set<string>()).add(binding.name));
  const definition = facts.definitions[binding.definition];
  if (!definition && binding.kind !== 'import') return;
  const family =
    binding.kind === 'method' && !definition?.exported ? findOverrideFamily(host, target) : [target];
  for (const { file, offset } of family.flatMap((each) => listDeclarations(host, each))) {
    const edits = rules.widen(findToken(host, file, offset) as SyntaxNode, use, move);
    if (!edits && !definition?.exported && !isGuess) {
      throw refusal(
        `Nothing was changed: ${binding.name} (${describePlace(host, file, offset)}) would not be visible from ${host.label(user)}. Export it, or move it along.`,
      );
    }
    for (const edit of edits ?? []) move.draft.edit(file, edit);
  }
}

/** The modules that the receiver of `module.name` stands for. */
export function listReceivingModules(
  project: ProjectView,
  file: string,
  { form, receiver }: Reference,
): string[] {
  const engine = engineOf(project);
  const unit = form === 'member' ? engine.unitOf(file) : undefined;
  return unit && receiver
    ? engine.evaluate(unit, receiver).flatMap((thing) => (thing.kind === 'module' ? thing.path : []))
    : [];
}

/** What stands in front of a name, if that is only other names. */
export function findQualifier(project: ProjectView, file: string, { offset }: Reference): Span | undefined {
  let first = findToken(project, file, offset);
  const isJoint = (node: SyntaxNode | undefined): boolean => node?.type === '.' || node?.type === '::';
  // Inside a macro a path is a row of tokens.
  while (first && isJoint(previousToken(first))) first = previousToken(previousToken(first) as SyntaxNode);
  const text = first && first.source.text.slice(first.startIndex, offset);
  return first && text && /^[\p{L}\p{N}_$.:\s]+$/u.test(text)
    ? { start: first.startIndex, end: offset }
    : undefined;
}

export function replaceQualifier(move: Move, file: string, qualifier: Span, text: string): void {
  // Within a package the qualifier stays, and so must the import behind it.
  const staysAsItIs = move.host.text(file)?.slice(qualifier.start, qualifier.end) === text;
  if (staysAsItIs && !isCarried(move, file, qualifier.start)) return;
  move.draft.edit(file, { ...qualifier, text });
  move.erased.set(file, [...(move.erased.get(file) ?? []), qualifier]);
}

/** Lets the reference at this place reach a top-level name that will be in another file. */
export function connect(
  move: Move,
  file: string,
  reference: Reference,
  target: BindingTarget,
  qualifier?: Span,
): void {
  const { offset, use } = reference;
  const [user, home] = [findNewFile(move, file, offset), homeOf(move, target)];
  const spell = (qualifier && move.rules.qualify) ?? move.rules.route;
  const { prefix, link } =
    user === home.file && !(qualifier && move.rules.qualify)
      ? { prefix: '', link: undefined }
      : spell(user, home, move);
  if (qualifier) replaceQualifier(move, file, qualifier, prefix);
  else if (prefix) move.draft.edit(file, { start: offset, end: offset, text: prefix });
  if (link) addLink(move, user, link);
  expose(move, target, user, use);
}
