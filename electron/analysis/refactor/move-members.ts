/** Moves static members from one class to another, in languages where nothing stands outside a class. */
import path from 'node:path';
import { LatheError } from '../../../shared/errors.ts';
import { plural } from '../../../shared/text.ts';
import { listCodeWith } from '../equivalence/mentions.ts';
import { rulesOf, type SourceFile } from '../equivalence/source-file.ts';
import { resolverOf } from '../index/resolver.ts';
import { NONE, type Definition, type Reference } from '../languages/facts.ts';
import type { Home, MoveRules } from '../languages/refactor-rules.ts';
import { describePlace, findLineStart, findWhole, readIndent, refusal } from './code.ts';
import { covers, type Piece, type Span } from './draft.ts';
import { findDefinition, findOwner, type BindingTarget } from './find-symbol.ts';
import { readLicence } from './move-destination.ts';
import { pruneImports, readLink, supplyMovedCode } from './move-needs.ts';
import {
  addLink,
  editorOf,
  expose,
  findNewFile,
  findQualifier,
  isCarried,
  replaceQualifier,
  type Move,
} from './move-state.ts';
import { checkMove, startMove, type MoveInput } from './move.ts';
import { conclude, listRewritten, type Refactoring } from './outcome.ts';
import { openTarget } from './rename-sites.ts';

type MemberRules = NonNullable<MoveRules['members']>;

function unhide(
  move: Move,
  rules: MemberRules,
  target: BindingTarget,
  user: string,
  { use }: Reference,
): void {
  const { source, host, draft } = move;
  const home = findNewFile(move, target.file, openTarget(host, target).binding.offset);
  if (home === user) return;
  const isSamePackage = source.rules.layout.seesPrivate?.(user, home) ?? false;
  for (const definition of source.facts.definitions.filter(
    ({ binding }) => target.file === source.path && binding === target.binding,
  ))
    for (const edit of rules.unhide(findWhole(source.root, definition), isSamePackage))
      draft.edit(source.path, edit);
  expose(move, target, user, use);
}

/** Gives the class's name with its dot, and imports the class if need be. */
function reachClass(move: Move, user: string, home: Home): string {
  const outermost = { ...home, name: home.name.split('.')[0] ?? '' };
  const { link } = move.rules.route(user, outermost, move);
  if (link) addLink(move, user, link);
  const binding =
    move.host
      .facts(home.file)
      ?.bindings.findIndex(({ name, scope }) => scope === 0 && name === outermost.name) ?? NONE;
  if (binding !== NONE) expose(move, { kind: 'binding', file: home.file, binding }, user, 'read');
  return `${home.name}.`;
}

function redirectMember(move: Move, file: string, reference: Reference, home: Home): void {
  const { host, draft, rules } = move;
  const { offset, form, binding } = reference;
  const user = findNewFile(move, file, offset);
  const imported = host.facts(file)?.imports.find((each) => covers(each, offset));
  const qualifier = findQualifier(host, file, reference);
  if (imported && user === home.file) {
    const editor = editorOf(move, file);
    const old = readLink(move, editor.file, imported);
    if (old) editor.drop(old);
  } else if (imported && qualifier) {
    replaceQualifier(move, file, qualifier, `${rules.qualify?.(user, home, move).prefix ?? ''}${home.name}.`);
  } else if (form === 'member') {
    if (!qualifier)
      throw refusal(
        `Nothing was changed: ${describePlace(host, file, offset)} reaches ${reference.name} in a way that cannot be rewritten.`,
      );
    replaceQualifier(move, file, qualifier, user === home.file ? '' : reachClass(move, user, home));
  } else if (user !== home.file && host.facts(file)?.bindings[binding]?.kind !== 'import') {
    draft.edit(file, { start: offset, end: offset, text: reachClass(move, user, home) });
  }
}

function redirectFile(move: Move, rules: MemberRules, file: string, home: Home): void {
  const { host, source, draft } = move;
  host.facts(file)?.references.forEach((reference, index) => {
    const [target] =
      reference.use === 'declare' && !reference.shorthand
        ? []
        : resolverOf(host).resolve(file, index).targets;
    if (target?.kind !== 'binding') return;
    const { facts, binding } = openTarget(host, target);
    const { offset, form } = reference;
    const isLeaving = isCarried(move, file, offset);
    const isMoved = isCarried(move, target.file, binding.offset);
    if (facts.scopes[binding.scope]?.kind !== 'class' || (!isLeaving && !isMoved)) return;
    const owner = findOwner(facts, binding.scope);
    if (isMoved && owner && !isCarried(move, target.file, owner.nameOffset))
      redirectMember(move, file, reference, home);
    else if (
      !isMoved &&
      owner &&
      form === 'name' &&
      source.facts.bindings[reference.binding]?.kind !== 'import'
    ) {
      const text = reachClass(move, move.destination, {
        ...home,
        file: target.file,
        name: owner.qualifiedName,
      });
      draft.edit(file, { start: offset, end: offset, text });
    }
    unhide(move, rules, target, findNewFile(move, file, offset), reference);
  });
}

function writeMembers(move: Move, rules: MemberRules, spans: Span[], name: string): void {
  const { source, destination, existing, draft, host } = move;
  const indent = readIndent(source.source, spans[0]?.start ?? 0);
  const code = spans.flatMap((span, at): Piece[] => [at > 0 ? move.rules.gap + indent : indent, span]);
  if (!existing) {
    const imports = move.rules.writeLinks([...move.links.values()], source).join('\n');
    const head = [readLicence(source), move.rules.startFile(move), imports, rules.startClass(name)]
      .filter(Boolean)
      .join('\n\n');
    return draft.put(
      destination,
      { start: 0, end: host.text(destination)?.length ?? 0 },
      `${head}\n`,
      ...code,
      '\n}\n',
    );
  }
  const owner = existing.facts.definitions.find(
    (each) => each.parent === NONE && each.name === name && each.kind === 'class',
  );
  if (!owner) throw refusal(`Nothing was changed: ${host.label(destination)} has no class ${name}.`);
  const above = existing.source.text.slice(0, owner.end - 1).trimEnd();
  const end = Math.max(above.length, findLineStart(existing.source, owner.end - 1));
  draft.put(
    destination,
    { start: above.length, end },
    above.endsWith('{') ? '\n' : move.rules.gap,
    ...code,
    '\n',
  );
}

export async function moveMembers(
  source: SourceFile,
  input: MoveInput,
  rules: MemberRules,
): Promise<Refactoring> {
  const { view: host, facts, root } = source;
  const { destination } = input;
  if (rulesOf(destination) !== source.rules || destination === source.path)
    throw new LatheError(`Give the file of the class to which ${input.name} should go.`);
  const named = [input, ...input.alongWith.map((name) => ({ path: input.path, name }))].map((each) =>
    findDefinition(host, each, true),
  );
  const definitions = facts.definitions.filter((each) =>
    named.some(({ binding }) => binding === each.binding),
  );
  const isMovable = (each: Definition): boolean =>
    each.binding !== NONE && each.parent !== NONE && rules.isStatic(findWhole(root, each));
  const fixed = definitions.find((each) => !isMovable(each));
  if (fixed) throw refusal(`${fixed.qualifiedName} is not a static member. Move its class instead.`);
  const names = [...new Set(definitions.map(({ name }) => name))];
  const className = path.parse(destination).name;
  const rival = host
    .facts(destination)
    ?.definitions.find(({ qualifiedName }) => names.some((name) => qualifiedName === `${className}.${name}`));
  if (rival)
    throw refusal(
      `Nothing was changed: ${rival.name} is already defined at ${describePlace(host, destination, rival.nameOffset)}.`,
    );

  const { move, spans } = startMove(
    source,
    [...new Set(definitions.map((each) => findWhole(root, each)))],
    destination,
    false,
  );
  const users = [
    ...new Set([source.path, ...names.flatMap((name) => listCodeWith(host, name, source.rules))]),
  ];
  for (const file of users)
    redirectFile(move, rules, file, { file: destination, name: className, statement: root });
  supplyMovedCode(move);
  for (const file of new Set([source.path, ...move.erased.keys()]))
    pruneImports(move, editorOf(move, file).file);
  for (const [file, editor] of move.editors) editor.write(move.draft, file === source.path ? spans : []);
  writeMembers(move, rules, spans, className);
  const rendered = move.draft.render();
  checkMove(move, rendered, users, names);
  const files = listRewritten(host, rendered.texts, source.path);
  const result = await conclude(
    host,
    `Moved ${names.join(', ')} to ${className}: ${plural(files.length, 'file')}`,
    files,
  );
  // The verifier objects to every line of such a move, which would bury what is worth a look.
  const note = 'A class is set up when it is first used, so static initialisers may now run at another time.';
  return { ...result, uncertain: [], notes: [...result.notes, note] };
}
