/**
 * A method is chosen when the program runs. Its rename is safe if all methods and calls of that name follow it, or
 * if those that do not can be shown to belong to unrelated types.
 */
import type { ProjectView } from '../index/project-view.ts';
import { engineOf } from '../index/resolve/engine.ts';
import { targetKey, type Thing } from '../index/resolve/meanings.ts';
import { resolverOf } from '../index/resolver.ts';
import type { EquivalenceRules, NamingRules } from '../languages/equivalence-rules.ts';
import { NONE, type Definition, type Facts, type Value } from '../languages/facts.ts';
import { locate, type Comparison, type Declared, type Rename } from './comparison.ts';
import { findDeclared, isMember, isOutside, readMeaning, type Meaning } from './meanings.ts';
import { findReflection, findToken, listCode, listCodeWith, listOccurrences } from './mentions.ts';

import { couldBeOneOf } from './receivers.ts';

const MAX_KIN = 500;

interface Kin {
  /** `file#scope` of each class that is joined to this one by inheritance, in either direction. */
  classes: Set<string>;
  files: Set<string>;
  definitions: Definition[];
  /** Bases from outside the workspace, which may call or define methods. */
  foreignBases: string[];
}

/** The bases of a scope, and the type that it adds members to. */
function listParents(
  view: ProjectView,
  file: string,
  scope: number,
): { things: Thing[]; isOwner: boolean }[] {
  const engine = engineOf(view);
  const unit = engine.unitOf(file);
  const { bases: written = [], owner, definition = NONE } = unit?.facts.scopes[scope] ?? {};
  // An interface with no bounds is recorded as having an unknown one.
  const isInterface = unit?.facts.definitions[definition]?.kind === 'interface';
  const bases = written.filter(({ kind }) => kind !== 'unknown' || !isInterface);
  const evaluate = (value: Value): Thing[] => (unit ? engine.evaluate(unit, value) : []);
  return [
    ...bases.map((base) => ({ things: evaluate(base), isOwner: false })),
    ...(owner ? [{ things: evaluate(owner), isOwner: true }] : []),
  ];
}

function listChildren(
  view: ProjectView,
  file: string,
  scope: number,
  rules: EquivalenceRules,
): [file: string, scope: number][] {
  const name = engineOf(view).unitOf(file)?.definitionOfScope(scope)?.name;
  const isThis = (thing: Thing): boolean =>
    thing.kind === 'scope' && thing.unit.file === file && thing.scope === scope;
  return (name ? listCodeWith(view, name, rules) : [file]).flatMap((other) =>
    (view.facts(other)?.scopes ?? []).flatMap(({ bases, owner }, at): [string, number][] =>
      (bases ?? owner) && listParents(view, other, at).some(({ things }) => things.some(isThis))
        ? [[other, at]]
        : [],
    ),
  );
}

function nameForeign(things: Thing[]): string | undefined {
  const foreign = things.find(({ kind }) => kind === 'external' || kind === 'unknown');
  if (foreign?.kind === 'external') return foreign.name;
  return foreign || things.length === 0 ? 'of unknown origin' : undefined;
}

export function listKin(view: ProjectView, home: string, start: number, rules: EquivalenceRules): Kin {
  return view.remember(`kin ${home}#${start}`, () => {
    const kin: Kin = { classes: new Set(), files: new Set(), definitions: [], foreignBases: [] };
    const visit = (file: string, scope: number): void => {
      if (kin.classes.size > MAX_KIN) kin.foreignBases.push('one of too many related types');
      if (kin.classes.has(`${file}#${scope}`) || kin.classes.size > MAX_KIN) return;
      kin.classes.add(`${file}#${scope}`);
      kin.files.add(file);
      kin.definitions.push(...[engineOf(view).unitOf(file)?.definitionOfScope(scope) ?? []].flat());
      // A Rust trait's methods are in the `impl` for it, and no concern of the type's other blocks.
      const inherits = !rules.layout.importsImplicitly || (file === home && scope === start);
      for (const { things, isOwner } of listParents(view, file, scope)) {
        for (const thing of things) if (thing.kind === 'scope') visit(thing.unit.file, thing.scope);
        const name = nameForeign(things);
        if (name && inherits && !isOwner && !rules.naming.inertBase.test(name)) kin.foreignBases.push(name);
      }
      for (const child of listChildren(view, file, scope, rules)) visit(...child);
    };
    visit(home, start);
    return kin;
  });
}

/** Whether a receiver is known by how it was made, and not by a declared type that a look-alike could satisfy. */
function isExact(facts: Facts, value: Value | undefined, depth = 0): boolean {
  if (!value || depth > 8) return false;
  if (['members', 'super', 'builtin'].includes(value.kind)) return true;
  if (value.kind === 'call' || value.kind === 'instance') {
    const made = value.of.kind === 'reference' ? facts.references[value.of.reference] : undefined;
    return made ? made.use === 'call' && /^[A-Z_]/.test(made.name) : isExact(facts, value.of, depth + 1);
  }
  const binding =
    value.kind === 'reference'
      ? facts.bindings[facts.references[value.reference]?.binding ?? NONE]
      : undefined;
  if (binding?.kind === 'class' || binding?.kind === 'import') return true;
  return Boolean(binding?.values?.every((held) => isExact(facts, held, depth + 1)));
}

/** True if this part of the language's library is known to have no method of any of these names. */
function lacksMembers({ libraryMembers }: NamingRules, outsider: string, names: string[]): boolean {
  const members = libraryMembers?.get(outsider);
  return members !== undefined && !names.some((name) => members.has(name));
}

function findForeignImport(
  view: ProjectView,
  files: string[],
  member: string,
  { naming }: EquivalenceRules,
): string | undefined {
  const resolver = resolverOf(view);
  for (const file of files) {
    const foreign = view
      .facts(file)
      ?.imports.find(
        ({ module, name }, index) =>
          !naming.inertModule.test(module) &&
          ![module, `${module}.${name}`].some((outsider) => lacksMembers(naming, outsider, [member])) &&
          resolver.importedFiles(file, index).length + resolver.locate(file, module).length === 0,
      );
    if (foreign) return foreign.module;
  }
  return undefined;
}

const placeOf = (view: ProjectView, { file, reference }: Meaning): string =>
  locate(view, file, reference.offset);

/** The declarations and uses of members with either name that the change left as they were. */
function listBystanders(comparison: Comparison, rename: Rename, rules: EquivalenceRules): Meaning[] {
  const { before: view } = comparison;
  const followed = new Set(
    [...comparison.renames.values()].flatMap(({ uses }) =>
      uses.map((use) => `${use.pair.before.file.path} ${use.before}`),
    ),
  );
  return [rename.before, rename.after]
    .flatMap(({ binding }) => listOccurrences(view, binding.name, rules))
    .filter(({ file, index }) => !followed.has(`${file} ${index}`))
    .map(({ file, index }) => readMeaning(view, file, index))
    .filter(({ reference, targets }) => {
      if (!(reference.space & rename.before.binding.space)) return false;
      const declared = targets.flatMap((target) => findDeclared(view, target) ?? []);
      // A use of the renamed method that was not followed is in rewritten code, which is reviewed anyway.
      if (targets.length > 0 && targets.every((target) => comparison.renames.has(targetKey(target))))
        return false;
      return declared.length > 0 ? declared.some(isMember) : reference.form === 'member';
    });
}

function checkBystanders(
  comparison: Comparison,
  rename: Rename,
  kin: Kin,
  rules: EquivalenceRules,
): string | undefined {
  const { before: view } = comparison;
  const bystanders = listBystanders(comparison, rename, rules);
  const declarations = bystanders.filter(({ reference }) => reference.use === 'declare');
  const ownerOf = ({ file, reference }: Meaning): number =>
    view.facts(file)?.bindings[reference.binding]?.scope ?? NONE;
  const relative = declarations.find((meaning) => kin.classes.has(`${meaning.file}#${ownerOf(meaning)}`));
  if (relative)
    return `a related type has ${relative.reference.name} at ${placeOf(view, relative)}, so what overrides what changes`;
  const unplaced = bystanders.find(({ confidence }) => confidence < 0.9);
  if (unplaced)
    return `the receiver of ${unplaced.reference.name} at ${placeOf(view, unplaced)} is not known`;
  const [other] = declarations;
  if (!other) return undefined;
  const mixin = findReflection(
    view,
    [...new Set([...kin.files, other.file])],
    rules.naming.reflection.mixins,
  );
  if (mixin) return `${mixin} may put the ${other.reference.name} at ${placeOf(view, other)} in its place`;
  const renamed = rename.uses.map((use) => readMeaning(view, use.pair.before.file.path, use.before));
  const isInterface = (meaning: Meaning): boolean => {
    const facts = view.facts(meaning.file);
    const scope = meaning.reference.use === 'declare' ? facts?.scopes[ownerOf(meaning)] : undefined;
    return Boolean(scope && !scope.owner && facts?.definitions[scope.definition]?.kind !== 'class');
  };
  const isLoose = (meaning: Meaning): boolean =>
    meaning.reference.use !== 'declare' &&
    !isOutside(meaning) &&
    !isExact(view.facts(meaning.file) as Facts, meaning.reference.receiver);
  const matchesByShape = rules.naming.dynamic
    ? isLoose
    : engineOf(view).unitOf(other.file)?.rules.impliesInterfaces && isInterface;
  const isAmbiguous =
    rename.uses.some(({ isGuess }) => isGuess) ||
    (matchesByShape && [...bystanders, ...renamed].some(matchesByShape));
  return isAmbiguous
    ? `another type has ${other.reference.name} at ${placeOf(view, other)}, and a call could reach either`
    : undefined;
}

/** No library can call, define or supply a Go method in lower case, or a private one in Java. */
function isSealed(
  view: ProjectView,
  { file, facts, binding }: Declared,
  { naming, layout }: EquivalenceRules,
): boolean {
  const definition = facts.definitions[binding.definition];
  if (!definition || naming.dynamic || layout.importsImplicitly) return false;
  return naming.compiled
    ? !definition.exported
    : /\bprivate\b/.test(view.text(file)?.slice(definition.start, definition.nameOffset) ?? '');
}

function checkOutsiders(
  view: ProjectView,
  { before, after, uses }: Rename,
  kin: Kin,
  near: string[],
  rules: EquivalenceRules,
): string | undefined {
  const { naming } = rules;
  const base = kin.foreignBases.find(
    (name) => !lacksMembers(naming, name, [before.binding.name, after.binding.name]),
  );
  if (base) return `its type has a base, ${base}, that may call or define it`;
  const decorator = kin.definitions
    .flatMap(({ decorators = [] }) => (naming.compiled ? [] : decorators))
    .find((text) => !naming.inertDecorator.test(text) && !/^(\w+\.)?dataclass\b/.test(text));
  if (decorator) return `the decorator ${decorator.replace(/\([^]*/, '')} of its type may look for it`;
  const guess = uses.find(({ isGuess }) => isGuess);
  const foreign =
    guess &&
    (naming.builtinMembers.has(before.binding.name)
      ? 'the language'
      : findForeignImport(view, near, before.binding.name, rules));
  return (
    foreign &&
    `the receiver at ${locate(view, guess.pair.before.file.path, guess.link.before.start)} is not known, and could come from ${foreign}`
  );
}

export function checkMethod(
  comparison: Comparison,
  rename: Rename,
  rules: EquivalenceRules,
): string | undefined {
  const { before: view } = comparison;
  const { before, after } = rename;
  const { naming } = rules;
  const special = [before, after].find(({ binding }) => naming.protocolMembers.has(binding.name));
  if (special) return `the language or its library calls ${special.binding.name} by name`;
  const kin = listKin(view, before.file, before.binding.scope, rules);
  const near = [...new Set([...kin.files, ...listCodeWith(view, before.binding.name, rules)])];
  const sealed = isSealed(view, before, rules);
  const users = new Set([...near, ...kin.definitions.flatMap(({ name }) => listCodeWith(view, name, rules))]);
  const declaration = findToken(view, before.file, before.binding.offset);
  const reflection =
    !(naming.compiled && sealed) &&
    findReflection(
      view,
      naming.compiled ? listCode(view, rules) : [...users],
      naming.reflection.members,
      (token, file) =>
        (!declaration || naming.canFindMethod?.(token, declaration) !== false) &&
        couldBeOneOf(view, file, token, kin.classes),
    );
  if (reflection) return `${reflection} reaches members by a computed name`;
  return (
    (sealed ? undefined : checkOutsiders(view, rename, kin, near, rules)) ??
    checkBystanders(comparison, rename, kin, rules)
  );
}
