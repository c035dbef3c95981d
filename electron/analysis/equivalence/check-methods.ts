/**
 * A method is chosen when the program runs. Its rename is safe if all methods and calls of that name follow it, or
 * if those that do not can be shown to belong to unrelated types.
 */
import type { ProjectView } from '../index/project-view.ts';
import { engineOf } from '../index/resolve/engine.ts';
import { isInProject, targetKey } from '../index/resolve/meanings.ts';
import { resolverOf } from '../index/resolver.ts';
import type { EquivalenceRules, NamingRules } from '../languages/equivalence-rules.ts';
import { NONE, Space, type Facts, type Value } from '../languages/facts.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import { listFollowed, locate, type Comparison, type Declared, type Rename } from './comparison.ts';
import { findPryingDecorator } from './decorators.ts';
import { classOf, hasMetaclass, listAncestry, listKin, type Kin } from './kin.ts';
import { findDeclared, isMember, isOutside, readMeaning, type Meaning } from './meanings.ts';
import { findMemberLookup } from './member-lookups.ts';
import { findReflection, findToken, listCode, listCodeWith, listOccurrences, stemOf } from './mentions.ts';
import { isInstanceOf } from './values/instances.ts';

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
          (name === 'mock' || naming.couldHandOut?.(module, member) !== false) &&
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
  const followed = listFollowed(comparison);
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

/** A member that seems to be a library's may be one that the receiver's `__getattr__` fetches from elsewhere. */
function isForwarded(view: ProjectView, meaning: Meaning): boolean {
  const engine = engineOf(view);
  const [unit, { receiver }] = [engine.unitOf(meaning.file), meaning.reference];
  const things = unit && receiver && isOutside(meaning) ? engine.evaluate(unit, receiver) : [];
  return things.some((thing) => engine.findMember(thing, '__getattr__', Space.any).some(isInProject));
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
  const unplaced = bystanders.find((meaning) => meaning.confidence < 0.9 || isForwarded(view, meaning));
  if (unplaced)
    return `the receiver of ${unplaced.reference.name} at ${placeOf(view, unplaced)} is not known`;
  // A protocol asks for its members by name, and a class whose base is a parameter may be mixed into any other.
  const stranger = declarations.find((meaning) => {
    const { foreignBases } = listAncestry(view, [[meaning.file, ownerOf(meaning)]]);
    return rules.naming.dynamic && foreignBases.some((base) => /\.Protocol$|^of unknown/.test(base));
  });
  if (stranger) return `the type at ${placeOf(view, stranger)} may describe or extend its own`;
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
  const decorator = (naming.compiled ? [] : kin.declared)
    .map((type) => findPryingDecorator(view, type, rules, 'members'))
    .find(Boolean);
  if (decorator) return `the decorator ${decorator} of its type may look for it`;
  if (kin.declared.some((type) => hasMetaclass(view, classOf(type))))
    return 'the metaclass of its type is given its name';
  const isOwn = ({ pair, before: index }: Rename['uses'][number]): boolean => {
    const { path: file, facts } = pair.before.file;
    const token = findToken(view, file, facts.references[index]?.offset ?? 0);
    const member = token && rules.passing?.findExpression(token);
    const node = member && rules.passing?.readName(member)?.of;
    return node !== undefined && isInstanceOf(view, { file, node }, kin.classes, rules);
  };
  const guess = uses.find((use) => use.isGuess && !isOwn(use));
  // What stands in for an object passes for its declared type.
  const loose = uses.filter(({ isGuess, pair, before: index }) => {
    const { facts } = pair.before.file;
    const reference = facts.references[index];
    return (
      isGuess || (naming.dynamic && reference?.use !== 'declare' && !isExact(facts, reference?.receiver))
    );
  });
  const guessed = new Set(loose.map(({ pair }) => pair.before.file.path));
  // An interceptor counts beside such a use, or in a class that its file names.
  const isBeside = ({ startIndex }: SyntaxNode, file: string): boolean => {
    const owner = view
      .facts(file)
      ?.definitions.find(({ start, end }) => start <= startIndex && startIndex < end);
    return (
      guessed.has(file) ||
      listCodeWith(view, owner?.name ?? stemOf(file), rules).some((user) => guessed.has(user))
    );
  };
  const [first] = loose;
  const interceptor =
    first && findReflection(view, listCode(view, rules), naming.reflection.interceptor, isBeside);
  if (interceptor)
    return `the receiver at ${locate(view, first.pair.before.file.path, first.link.before.start)} is not known, and ${interceptor} sees the names that it is asked for`;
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

/** As in `SimpleNamespace(total=…)`, which makes an object that can stand in for another. */
function findMakingKeyword(view: ProjectView, names: string[], rules: EquivalenceRules): string | undefined {
  for (const { file, facts, index } of rules.naming.keywords
    ? names.flatMap((name) => listOccurrences(view, name, rules))
    : []) {
    const { form, receiver, offset = 0 } = facts.references[index] ?? {};
    const callee = receiver?.kind === 'reference' ? facts.references[receiver.reference]?.name : undefined;
    const isMaker =
      /(Namespace|Mock)$|^(multiple|configure_mock|create_autospec)$/.test(callee ?? '') ||
      (callee === 'dict' && /\btype\([^()]+,/.test(view.text(file) ?? ''));
    if (form === 'keyword' && isMaker) return locate(view, file, offset);
  }
  return undefined;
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
  const lookup = !(naming.compiled && sealed) && findMemberLookup(view, before, after.binding.name, rules);
  if (lookup) return lookup;
  const maker = findMakingKeyword(view, [before.binding.name, after.binding.name], rules);
  if (maker) return `the keyword at ${maker} may make a member of that name`;
  return (
    (sealed ? undefined : checkOutsiders(view, rename, kin, near, rules)) ??
    checkBystanders(comparison, rename, kin, rules)
  );
}
