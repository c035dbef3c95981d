/** Every name must still refer to the same thing, in the changed files and in all the others. */
import type { Link } from '../diff/align.ts';
import type { ProjectView } from '../index/project-view.ts';
import { targetKey } from '../index/resolve/meanings.ts';
import { resolverOf } from '../index/resolver.ts';
import { NONE, Space } from '../languages/facts.ts';
import type { Shape } from '../languages/shapes.ts';
import {
  logic,
  rejectSlot,
  unknown,
  type Comparison,
  type Declared,
  type Objection,
  type Rename,
} from './comparison.ts';
import {
  areSame,
  findDeclared,
  followModule,
  isInReach,
  isLocal,
  isMember,
  isOutside,
  keyOf,
  readMeaning,
  type Meaning,
} from './meanings.ts';
import { listFilesWith, stemOf } from './mentions.ts';
import { hasNewPath, type StatementPair } from './pairing.ts';
import { rulesOf, type SourceFile } from './source-file.ts';

function findOwnDeclared({ path: file, facts }: SourceFile, name: Shape | undefined): Declared | undefined {
  const reference = facts.references[name?.role === 'name' ? name.index : NONE];
  const binding = reference?.use === 'declare' ? facts.bindings[reference.binding] : undefined;
  return reference && binding && binding.kind !== 'import'
    ? { file, facts, index: reference.binding, binding }
    : undefined;
}

/** Two declarations in the same place declare the same thing. Those that keep their name have first choice. */
export function matchDeclarations(comparison: Comparison): void {
  const { successors, predecessors, renames, affected } = comparison;
  const renamed: [Declared, Declared][] = [];
  const join = (before: Declared, after: Declared): boolean => {
    const [old, current] = [keyOf(before), keyOf(after)];
    if (successors.has(old) || predecessors.has(current)) return false;
    successors.set(old, current);
    predecessors.set(current, old);
    return true;
  };
  for (const pair of comparison.pairs) {
    for (const link of pair.links) {
      const before = findOwnDeclared(pair.before.file, link.before.children.at(-1));
      const after = before && findOwnDeclared(pair.after.file, link.after.children.at(-1));
      if (!before || !after) continue;
      if (before.binding.name !== after.binding.name) renamed.push([before, after]);
      else if (join(before, after) && hasNewPath(pair) && !isLocal(before) && !isMember(before))
        affected.add(before.binding.name);
    }
  }
  for (const [before, after] of renamed) {
    if (!join(before, after)) continue;
    renames.set(keyOf(before), { before, after, uses: [] });
    if (!isLocal(before)) affected.add(before.binding.name).add(after.binding.name);
  }
}

function findRenames(comparison: Comparison, before: Meaning, after: Meaning): Rename[] {
  const keys = [
    ...before.targets.map(targetKey),
    ...after.targets.map((target) => comparison.predecessors.get(targetKey(target))),
  ];
  return [...new Set(keys)].flatMap((key) => comparison.renames.get(key ?? '') ?? []);
}

function describeTarget(view: ProjectView, { targets: [target] }: Meaning): string {
  const declared = findDeclared(view, target);
  if (declared)
    return `the one at ${view.label(declared.file)}:${view.source(declared.file)?.lineAt(declared.binding.offset)}`;
  return target?.kind === 'module' ? view.label(target.path) : 'nothing in the workspace';
}

/** Judges a name whose spelling stayed. A rename that is the cause of a fault is rejected with it. */
function judgeKept(comparison: Comparison, before: Meaning, after: Meaning): Objection | undefined {
  const { name, form } = before.reference;
  const isForeignMember = form !== 'name' && isOutside(before) && isOutside(after);
  const isMissing =
    form === 'name' &&
    after.targets.length === 0 &&
    comparison.affected.has(name) &&
    before.reference.use !== 'declare';
  if (isForeignMember || (areSame(comparison, before.targets, after.targets) && !isMissing)) return undefined;
  const culprits = findRenames(comparison, before, after);
  const isMissed = culprits.some((rename) => rename.before.binding.name === name);
  const [old, current] = [describeTarget(comparison.before, before), describeTarget(comparison.after, after)];
  const difference =
    old === current ? 'may now mean something else' : `meant ${old} and now means ${current}`;
  const objection = logic(
    isMissed
      ? `${name} was renamed, but not at ${comparison.after.label(after.file)}:${comparison.after.source(after.file)?.lineAt(after.reference.offset)}`
      : `${name} ${difference}`,
  );
  for (const rename of culprits) rename.objection ??= objection;
  return objection;
}

function judgeRespelt(
  comparison: Comparison,
  use: Rename['uses'][number],
  before: Meaning,
  after: Meaning,
): Objection | undefined {
  const [oldName, newName] = [before.reference.name, after.reference.name];
  const fits = (rename: Rename): boolean =>
    rename.before.binding.name === oldName && rename.after.binding.name === newName;
  if (before.targets.length > 0 && areSame(comparison, before.targets, after.targets)) {
    const renames = findRenames(comparison, before, after).filter(fits);
    // Without a rename, it is one thing under two names: an alias, or a module whose file was renamed.
    for (const rename of renames) rename.uses.push(before.confidence < 0.9 ? { ...use, isGuess: true } : use);
    return undefined;
  }
  const { form } = before.reference;
  const isUnplaced =
    before.targets.length + after.targets.length === 0 && form !== 'name' && form === after.reference.form;
  const couldBe = (rename: Rename): boolean =>
    form === 'keyword' ? rename.before.binding.kind === 'parameter' : isMember(rename.before);
  const guesses = isUnplaced
    ? [...comparison.renames.values()].filter((rename) => fits(rename) && couldBe(rename))
    : [];
  for (const rename of guesses) rename.uses.push({ ...use, isGuess: true });
  if (guesses.length > 0) return undefined;
  const captor = findRenames(comparison, before, after).find(fits);
  const objection = logic(
    captor
      ? `${newName} now means ${describeTarget(comparison.after, after)}`
      : `${oldName} became ${newName}`,
  );
  if (captor) captor.objection ??= objection;
  return objection;
}

/** The parts of a path that are left without the modules at its start. */
function dropQualifiers({ view, path }: SourceFile, parts: Shape[]): Shape[] {
  const isQualifier = (part: Shape): boolean => {
    const { targets } = part.role === 'name' ? readMeaning(view, path, part.index) : { targets: undefined };
    return !targets || (targets.length > 0 && targets.every(({ kind }) => kind === 'module'));
  };
  let first = 0;
  while (first < parts.length - 1 && isQualifier(parts[first] as Shape)) first++;
  return parts.slice(first);
}

/** A type-only import gives no value, and a function that is no longer called through its module gets another `this`. */
function judgeAccess(
  comparison: Comparison,
  pair: StatementPair,
  before: Meaning,
  after: Meaning,
): Objection | undefined {
  const { name, binding, space, form, use } = after.reference;
  if (isInReach(comparison.before, before) && !isInReach(comparison.after, after))
    return logic(`${name} is not visible from here`);
  const isTypeOnly = (file: SourceFile, index: number): boolean =>
    file.entries.some(({ imported }) => imported?.binding === index && index !== NONE && imported.deferred);
  if (
    space === Space.value &&
    isTypeOnly(pair.after.file, binding) &&
    !isTypeOnly(pair.before.file, before.reference.binding)
  ) {
    return logic(`${name} is imported only as a type`);
  }
  const declared =
    use === 'call' && form !== before.reference.form
      ? findDeclared(comparison.after, after.targets[0])
      : undefined;
  const definition =
    declared?.binding.kind === 'function'
      ? declared.facts.definitions[declared.binding.definition]
      : undefined;
  const body =
    declared && definition && comparison.after.text(declared.file)?.slice(definition.start, definition.end);
  const { dynamic, keywords } = pair.after.file.rules.naming;
  return body && dynamic && !keywords && /\bthis\b/.test(body)
    ? unknown(`${name} may get another this`)
    : undefined;
}

function judgePart(
  comparison: Comparison,
  pair: StatementPair,
  link: Link,
  old: Shape,
  current: Shape,
  isRequalified: boolean,
): Objection | undefined {
  if (old.role !== 'name' || current.role !== 'name')
    return old.text === current.text ? undefined : logic(`${old.text} became ${current.text}`);
  const before = readMeaning(comparison.before, pair.before.file.path, old.index);
  const after = readMeaning(comparison.after, pair.after.file.path, current.index);
  if (isRequalified && (before.targets.length === 0 || isOutside(before)))
    return logic(`${link.before.node.text} became ${link.after.node.text}`);
  const isKept = old.text === current.text;
  const objection = isKept
    ? judgeKept(comparison, before, after)
    : judgeRespelt(comparison, { pair, link, before: old.index, after: current.index }, before, after);
  return objection ?? judgeAccess(comparison, pair, before, after);
}

function judgeModule(
  comparison: Comparison,
  pair: StatementPair,
  { before, after }: Link,
): Objection | undefined {
  const [from, to] = [pair.before.file, pair.after.file];
  const old = resolverOf(comparison.before)
    .locate(from.path, before.text)
    .map((module) => followModule(comparison, module));
  const current = resolverOf(comparison.after).locate(to.path, after.text);
  const isSameOutsider = before.text === after.text && (!before.text.startsWith('.') || !hasNewPath(pair));
  if (old.join('\n') !== current.join('\n') || (old.length === 0 && !isSameOutsider))
    return logic(`${after.text} is another module`);
  const fault =
    before.text !== after.text &&
    to.rules.layout.checkSpelling?.(after.text, to.path, [before.text], comparison.after);
  return fault ? unknown(fault) : undefined;
}

function judgeLink(comparison: Comparison, pair: StatementPair, link: Link): Objection | undefined {
  if (link.before.role === 'module') return judgeModule(comparison, pair, link);
  const old = dropQualifiers(pair.before.file, link.before.children);
  const current = dropQualifiers(pair.after.file, link.after.children);
  if (old.length !== current.length) return logic(`${link.before.node.text} became ${link.after.node.text}`);
  const qualifier = link.after.children.slice(0, -current.length).map(({ text }) => text);
  const isRequalified =
    link.before.children.length !== link.after.children.length ||
    qualifier.some((part, at) => link.before.children[at]?.text !== part);
  const { facts, rules } = pair.after.file;
  const isLoaded = ({ module }: { module: string }): boolean =>
    `${module}.`.startsWith(`${qualifier.join('.')}.`);
  const wasLoaded = !pair.moved && !isRequalified;
  // A package has a submodule only once something has imported it.
  if (rules.layout.listEnclosing && qualifier.length > 1 && !wasLoaded && !facts.imports.some(isLoaded))
    return unknown(`${qualifier.join('.')} may not have been imported`);
  const objections = old.map((part, at) =>
    judgePart(comparison, pair, link, part, current[at] as Shape, isRequalified && at === 0),
  );
  return objections.find((objection) => objection);
}

/** Most names are spelt as they were, in a statement that stayed, and nothing of that name was touched. */
function isUntouched(
  comparison: Comparison,
  pair: StatementPair,
  { before, after }: Link,
  isSuspect: (name: string) => boolean,
): boolean {
  if (before.role === 'module')
    return before.text === after.text && comparison.affected.size === 0 && !hasNewPath(pair);
  const isSame = (part: Shape, at: number): boolean =>
    part.text === after.children[at]?.text && !isSuspect(part.text);
  return before.children.length === after.children.length && before.children.every(isSame);
}

export function checkLinks(comparison: Comparison): void {
  const suspects = new Set(comparison.affected);
  for (const { before, after } of comparison.renames.values())
    suspects.add(before.binding.name).add(after.binding.name);
  for (const pair of comparison.pairs) {
    const imported = comparison.unsettled.get(pair.after.file);
    const isSettled = !hasNewPath(pair) && !imported?.has('*');
    const isSuspect = (name: string): boolean => suspects.has(name) || Boolean(imported?.has(name));
    for (const link of pair.links) {
      const objection =
        isSettled && isUntouched(comparison, pair, link, isSuspect)
          ? undefined
          : judgeLink(comparison, pair, link);
      if (objection) rejectSlot(comparison, objection, pair, link);
    }
  }
}

function checkUnchangedFile(comparison: Comparison, file: string, names: ReadonlySet<string>): void {
  const { before, after, findings } = comparison;
  const facts = before.facts(file);
  const add = (objection: Objection, line: number): void => void findings.push({ ...objection, file, line });
  if (!facts || facts.errorLines.length > 0) {
    const couldReach = ({ before: declared }: Rename): boolean =>
      isMember(declared) ||
      !rulesOf(file)?.naming.dynamic ||
      Boolean(before.text(file)?.includes(stemOf(declared.file)));
    const touched = [...comparison.renames.values()].filter(
      (rename) => names.has(rename.before.binding.name) && couldReach(rename),
    );
    const objection = unknown(`${before.label(file)} mentions ${[...names][0]} and cannot be analysed`);
    for (const rename of touched) rename.objection ??= objection;
    if (!facts) return add(objection, 1);
  }
  const lineAt = (offset: number): number => before.source(file)?.lineAt(offset) ?? 1;
  facts.references.forEach(({ name, offset }, index) => {
    if (!names.has(name)) return;
    const [old, current] = [readMeaning(before, file, index), readMeaning(after, file, index)];
    const isHidden = isInReach(before, old) && !isInReach(after, current);
    const isUnplaced = old.targets.length + current.targets.length === 0;
    const objection = isHidden
      ? logic(`${name} is no longer visible from here`)
      : !isUnplaced && judgeKept(comparison, old, current);
    if (objection) add(objection, lineAt(offset));
  });
  for (const { module, line, from } of facts.imports) {
    if (from || ![...names].some((name) => module.includes(name))) continue;
    const [old, current] = [before, after].map((view) => resolverOf(view).locate(file, module));
    const followed = old?.map((found) => followModule(comparison, found));
    if (followed?.join('\n') !== current?.join('\n'))
      add(logic(`${module} is no longer the same module`), line);
  }
}

export function checkUnchangedFiles(comparison: Comparison): void {
  const languages = new Set(comparison.files.map(({ before, after }) => (before ?? after)?.rules));
  const namesByFile = new Map<string, Set<string>>();
  for (const name of comparison.affected) {
    for (const file of listFilesWith(comparison.before, name)) {
      if (comparison.changed.has(file) || !languages.has(rulesOf(file))) continue;
      namesByFile.set(file, (namesByFile.get(file) ?? new Set<string>()).add(name));
    }
  }
  for (const [file, names] of namesByFile) checkUnchangedFile(comparison, file, names);
}
