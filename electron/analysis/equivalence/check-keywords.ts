/** Where arguments can be passed by name, a parameter's name is part of every call that could reach it. */
import type { ProjectView } from '../index/project-view.ts';
import { targetKey } from '../index/resolve/meanings.ts';
import type { EquivalenceRules } from '../languages/equivalence-rules.ts';
import { NONE, type Definition } from '../languages/facts.ts';
import { locate, type Comparison, type Declared, type Rename } from './comparison.ts';
import { isOutside, keyOf, readMeaning } from './meanings.ts';
import {
  findMention,
  findReflection,
  findToken,
  listCode,
  listCodeWith,
  listOccurrences,
  type Occurrence,
} from './mentions.ts';
import { findEscape, findNamingDecorator, listUses } from './uses.ts';

interface Callable {
  definition: Definition;
  /** The function, and for a constructor also its class. */
  names: Declared[];
  /** It can be called by code that does not name it. */
  escapes: boolean;
}

function findCallable(
  view: ProjectView,
  { file, facts, binding }: Declared,
  rules: EquivalenceRules,
): Callable | undefined {
  const definition = facts.definitions[facts.scopes[binding.scope]?.definition ?? NONE];
  if (!definition) return undefined;
  const isImplied = /^__\w+__$/.test(definition.name);
  const owners = isImplied ? [definition, facts.definitions[definition.parent]] : [definition];
  const names = owners.flatMap((owner): Declared[] => {
    const own = facts.bindings[owner?.binding ?? NONE];
    return owner && own ? [{ file, facts, index: owner.binding, binding: own }] : [];
  });
  return {
    definition,
    names,
    escapes:
      names.length === 0 ||
      definition.name === '__call__' ||
      names.some((name) => findEscape(view, name, rules)),
  };
}

const placeOf = (view: ProjectView, { file, facts, index }: Occurrence): string =>
  locate(view, file, facts.references[index]?.offset ?? 0);

function findSpread(
  view: ProjectView,
  { names, escapes }: Callable,
  parameter: string,
  rules: EquivalenceRules,
): string | undefined {
  for (const use of names.flatMap((name) => listUses(view, name, rules))) {
    const reference = use.facts.references[use.index];
    const token = reference && reference.use !== 'declare' && findToken(view, use.file, reference.offset);
    if (token && rules.naming.spreadsKeywords?.(token)) return placeOf(view, use);
  }
  return escapes ? findMention(view, parameter, { rules, onlyText: true }) : undefined;
}

/** A keyword that kept its spelling, in a call that could reach the function unseen. */
function findUnseenCall(
  { renames, changed, before: view }: Comparison,
  { before }: Rename,
  callable: Callable,
  name: string,
  rules: EquivalenceRules,
): Occurrence | undefined {
  const followed = new Set(
    [...renames.values()].flatMap(({ uses }) =>
      uses.map((use) => `${use.pair.before.file.path} ${use.before}`),
    ),
  );
  const { definition, escapes, names } = callable;
  const near = new Set([before.file, ...names.flatMap((own) => listCodeWith(view, own.binding.name, rules))]);
  return listOccurrences(view, name, rules).find(({ file, facts, index }) => {
    const reference = facts.references[index];
    if (reference?.form !== 'keyword' || followed.has(`${file} ${index}`)) return false;
    const meaning = readMeaning(view, file, index);
    const callee =
      reference.receiver?.kind === 'reference' ? facts.references[reference.receiver.reference] : undefined;
    if (!changed.has(file) && meaning.targets.some((target) => targetKey(target) === keyOf(before)))
      return true;
    if (definition.kind === 'method' && callee?.name === definition.name && !isOutside(meaning)) return true;
    if (names.some((own) => own.binding.name === callee?.name) && meaning.targets.length === 0) return true;
    return escapes && (meaning.targets.length === 0 || (isOutside(meaning) && near.has(file)));
  });
}

/** A renamed keyword is right only if every function that the call could reach was renamed with it. */
function findLaggard(
  { renames, before: view }: Comparison,
  { before, uses }: Rename,
  { definition }: Callable,
  rules: EquivalenceRules,
): string | undefined {
  const keywords = uses.filter(
    (use) => use.pair.before.file.facts.references[use.before]?.form === 'keyword',
  );
  const guess = keywords.find(({ isGuess, pair, before: index }) => {
    const { facts } = pair.before.file;
    const receiver = facts.references[index]?.receiver;
    return (
      isGuess &&
      (definition.kind !== 'method' ||
        receiver?.kind !== 'reference' ||
        facts.references[receiver.reference]?.name !== definition.name ||
        rules.naming.builtinMembers.has(definition.name))
    );
  });
  if (guess)
    return `the call at ${locate(view, guess.pair.before.file.path, guess.link.before.start)} may reach another function`;
  if (keywords.length === 0 || definition.kind !== 'method') return undefined;
  for (const file of listCodeWith(view, definition.name, rules)) {
    const facts = view.facts(file);
    const other = facts?.bindings.find(
      ({ name, kind, scope }, index) =>
        kind === 'parameter' &&
        name === before.binding.name &&
        !renames.has(`${file}#${index}`) &&
        facts.definitions[facts.scopes[scope]?.definition ?? NONE]?.name === definition.name,
    );
    if (other) return `the method at ${locate(view, file, other.offset)} keeps the old name`;
  }
  return undefined;
}

export function checkKeywords(
  comparison: Comparison,
  rename: Rename,
  rules: EquivalenceRules,
): string | undefined {
  const { before: view } = comparison;
  const { before, after } = rename;
  const { naming } = rules;
  if (!naming.keywords) return undefined;
  const callable = findCallable(view, before, rules);
  if (!callable) return 'its function is not known';
  const { definition, names, escapes } = callable;
  if (definition.parameters?.some(({ name, rest }) => rest && name === before.binding.name)) return undefined;
  const decorator = names[0] && findNamingDecorator(names[0], rules);
  if (decorator) return `the decorator ${decorator.replace(/\([^]*/, '')} may pass it by name`;
  if (naming.readConvention(definition.name, false) && !definition.name.startsWith('_'))
    return 'a test runner passes it by name';
  const spread = findSpread(view, callable, before.binding.name, rules);
  if (spread) return `${spread} may pass it through a mapping`;
  const call = [before, after]
    .map(({ binding }) => findUnseenCall(comparison, rename, callable, binding.name, rules))
    .find(Boolean);
  if (call) return `the keyword at ${placeOf(view, call)} may be meant for it`;
  const reader = escapes && findReflection(view, listCode(view, rules), naming.reflection.parameterName);
  if (reader) return `${reader} reads parameters by reflection`;
  if (definition.exported && definition.parameters?.some(({ name }) => name === before.binding.name)) {
    comparison.notes.add(
      `${definition.qualifiedName} is exported: callers outside the workspace may pass ${before.binding.name} by name.`,
    );
  }
  return findLaggard(comparison, rename, callable, rules);
}
