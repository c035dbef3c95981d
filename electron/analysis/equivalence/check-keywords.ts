/** Where arguments can be passed by name, a parameter's name is part of every call that could reach it. */
import type { ProjectView } from '../index/project-view.ts';
import { targetKey } from '../index/resolve/meanings.ts';
import type { EquivalenceRules } from '../languages/equivalence-rules.ts';
import { findReferenceAt, NONE, type Definition, type Reference } from '../languages/facts.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import { couldBeLookedUp } from './check-strings.ts';
import { listFollowed, locate, type Comparison, type Declared, type Rename } from './comparison.ts';
import { findPryingDecorator } from './decorators.ts';
import { listKin } from './kin.ts';
import { isLocal, isMember, isOutside, keyOf, readMeaning } from './meanings.ts';
import { findMemberLookup } from './member-lookups.ts';
import {
  findMention,
  findReflection,
  findToken,
  listCode,
  listCodeOutsideTests,
  listCodeWith,
  listOccurrences,
} from './mentions.ts';
import { findScopeLookup } from './scope-lookups.ts';
import { declareBinding, listCallees, listSlots, listTakers } from './values/callees.ts';
import {
  couldHaveKey,
  findFunctionOf,
  hasParameter,
  listCallers,
  listForwardedKeywords,
  readMapping,
  type CallSite,
} from './values/keyword-calls.ts';
import { keyOfPlace, listReads } from './values/reads.ts';

/** Built-in functions that pass no keyword on. */
const keepsKeywords = (callee: Reference | undefined): boolean =>
  callee?.form === 'name' &&
  /^(open|print|sorted|min|max|int|str|round|enumerate|zip|sum)$/.test(callee.name);

/** A mock is asked how it was called with the keywords of the real function. */
const asksMock = (callee: Reference | undefined): boolean =>
  /^(assert_(called|awaited|any_)\w+|call)$/.test(callee?.name ?? '');

/** The function that has this parameter, and for a constructor also its class. */
function listOwners(parameter: Declared): Declared[] {
  const { file, facts } = parameter;
  const definition = findFunctionOf(parameter);
  const owners = /^__\w+__$/.test(definition?.name ?? '')
    ? [definition, facts.definitions[definition?.parent ?? NONE]]
    : [definition];
  return owners.flatMap((owner) => declareBinding(file, facts, owner?.binding ?? NONE) ?? []);
}

/** A keyword that kept its spelling, in a call that names the function or, with `isOpen`, that could be of anything. */
function findStrayKeyword(
  comparison: Comparison,
  parameter: Declared,
  name: string,
  isOpen: boolean,
  rules: EquivalenceRules,
): string | undefined {
  const { changed, before: view } = comparison;
  const followed = listFollowed(comparison);
  const definition = findFunctionOf(parameter);
  const owners = listOwners(parameter);
  const near = new Set([
    parameter.file,
    ...owners.flatMap((own) => listCodeWith(view, own.binding.name, rules)),
  ]);
  const stray = listOccurrences(view, name, rules).find(({ file, facts, index }) => {
    const reference = facts.references[index];
    if (reference?.form !== 'keyword' || followed.has(`${file} ${index}`)) return false;
    const meaning = readMeaning(view, file, index);
    const callee =
      reference.receiver?.kind === 'reference' ? facts.references[reference.receiver.reference] : undefined;
    if (!changed.has(file) && meaning.targets.some((target) => targetKey(target) === keyOf(parameter)))
      return true;
    const isNamesake =
      definition?.kind === 'method' && callee?.name === definition.name && callee.name !== '__init__';
    if (isNamesake ? !isOutside(meaning) : asksMock(callee)) return true;
    if (owners.some((own) => own.binding.name === callee?.name) && meaning.targets.length === 0) return true;
    return (
      isOpen &&
      (meaning.targets.length === 0 || (isOutside(meaning) && near.has(file) && !keepsKeywords(callee)))
    );
  });
  return stray && locate(view, stray.file, stray.facts.references[stray.index]?.offset ?? 0);
}

/** Where data of any shape is spread into a call of something unknown, as in `handler(**request)`. */
function findBlindSpread(view: ProjectView, rules: EquivalenceRules): string | undefined {
  const files = listCodeOutsideTests(view, rules);
  const isBlind = (token: SyntaxNode, file: string): boolean => {
    const value = token.parent?.type === 'dictionary_splat' && token.parent.lastNamedChild;
    const use = value ? rules.passing?.readUse(value) : undefined;
    if (!value || use?.kind !== 'argument') return false;
    const { reach, callees } = listCallees(view, file, use.call, rules);
    return (
      reach === 'partial' &&
      callees.length === 0 &&
      !use.call.receiver &&
      !readMapping(view, { file, node: value }, rules)
    );
  };
  return view.remember('blind spread', () => findReflection(view, files, /(?<=[(,]\s*)\*\*/g, isBlind));
}

/** What can pass a keyword to a function whose callers are not all known. */
function checkUnknownCallers(
  view: ProjectView,
  name: string,
  isOld: boolean,
  rules: EquivalenceRules,
): string | undefined {
  const string = findMention(view, name, {
    rules,
    onlyText: true,
    acceptString: (node, file) => couldBeLookedUp(view, { file, node }, rules),
    acceptText: (file) => !file.endsWith('.sh'),
  });
  const spread = string ?? (isOld ? findBlindSpread(view, rules) : undefined);
  return spread && `${spread} may pass it through a mapping`;
}

/** True for a function that a lookup, or a library's base class, can call. */
function isFoundByName(view: ProjectView, owner: Declared, rules: EquivalenceRules): boolean {
  const { name, scope } = owner.binding;
  if (isLocal(owner) || /^__\w+__$/.test(name)) return false;
  const isNamed = (node: SyntaxNode, file: string): boolean => couldBeLookedUp(view, { file, node }, rules);
  const isFound = isMember(owner)
    ? listKin(view, owner.file, scope, rules).foreignBases.length > 0 ||
      findMemberLookup(view, owner, name, rules)
    : findScopeLookup(view, owner, name, rules);
  return (
    Boolean(isFound) ||
    findMention(view, name, { rules, isCode: true, onlyText: true, acceptString: isNamed }) !== undefined
  );
}

/** A call that works cannot pass one parameter twice. */
function fills(
  view: ProjectView,
  { file, call }: CallSite,
  parameter: Declared,
  rules: EquivalenceRules,
): boolean {
  const definition = findFunctionOf(parameter) as Definition;
  const slots = listSlots(view, file, call, { ...parameter, definition, isSure: true }, rules);
  return call.arguments.some((_, at) => {
    const [taker, other] = listTakers(slots, call, at);
    return !other && !call.arguments[at]?.spread && taker?.declared?.index === parameter.index;
  });
}

/** A keyword that kept its spelling, and is not known to name the parameter: one that does is reported as missed. */
function findKeptKeyword(
  comparison: Comparison,
  { file, call }: CallSite,
  parameter: Declared,
  name: string,
): string | undefined {
  const { before: view } = comparison;
  const facts = view.facts(file);
  const offset = call.arguments.find(({ keyword }) => keyword === name)?.value.parent?.startIndex;
  const index = facts && offset !== undefined ? findReferenceAt(facts, offset) : NONE;
  if (index === NONE || listFollowed(comparison).has(`${file} ${index}`)) return undefined;
  const isNamed = readMeaning(view, file, index).targets.some(
    (target) => targetKey(target) === keyOf(parameter),
  );
  return isNamed ? undefined : locate(view, file, offset ?? 0);
}

/** Why a keyword of this name could get to the parameter's function without having followed the rename. */
function checkCallers(
  comparison: Comparison,
  parameter: Declared,
  name: string,
  rules: EquivalenceRules,
): string | undefined {
  const { before: view } = comparison;
  const isOld = name === parameter.binding.name;
  // Only a function that takes any keyword could have been given the new name before.
  const couldTake = isOld || findFunctionOf(parameter)?.parameters?.some(({ rest }) => rest);
  // The parameter, then each `**kwargs` that is handed on to it.
  const receivers = new Map([[keyOf(parameter), parameter]]);
  const checkCall = (site: CallSite, isDirect: boolean): string | undefined => {
    const kept = findKeptKeyword(comparison, site, parameter, name);
    if (kept) return `the keyword at ${kept} may be meant for it`;
    if (isOld && isDirect && site.isSure && fills(view, site, parameter, rules)) return undefined;
    for (const { value } of site.call.arguments.filter(({ spread }) => spread === 'mapping')) {
      const mapping = readMapping(view, { file: site.file, node: value }, rules);
      if (mapping ? couldHaveKey(view, mapping, name, rules) : couldTake)
        return `${locate(view, site.file, value.startIndex)} may pass it through a mapping`;
      if (mapping?.rest && !hasParameter(mapping.rest, name))
        receivers.set(keyOf(mapping.rest), mapping.rest);
    }
    return undefined;
  };
  for (const receiver of receivers.values()) {
    const [owner] = listOwners(receiver);
    const decorator = owner && findPryingDecorator(view, owner, rules, 'parameters');
    if (decorator) return `the decorator ${decorator} may pass it by name`;
    const { calls, isOpen } = listCallers(view, receiver, rules);
    const findStray = (isAny: boolean): string | undefined => {
      const place = findStrayKeyword(comparison, receiver, name, isAny, rules);
      return place && `the keyword at ${place} may be meant for it`;
    };
    let reason = findStray(false);
    for (const site of calls) reason ??= checkCall(site, receiver === parameter);
    if (!reason && (isOpen || !owner || isFoundByName(view, owner, rules)))
      reason = findStray(true) ?? checkUnknownCallers(view, name, isOld, rules);
    if (reason) return reason;
  }
  return undefined;
}

/** A renamed keyword is right only if every function that the call could reach was renamed with it. */
function findLaggard(
  { renames, before: view }: Comparison,
  { before, uses }: Rename,
  definition: Definition,
  rules: EquivalenceRules,
): string | undefined {
  const keywords = uses.filter(
    (use) => use.pair.before.file.facts.references[use.before]?.form === 'keyword',
  );
  const guesses = keywords.filter(({ isGuess }) => isGuess);
  const forwarded = new Set(
    guesses.length > 0 ? listForwardedKeywords(view, before, rules).map(keyOfPlace) : [],
  );
  const guess = guesses.find(({ pair, before: index }) => {
    const { facts, path: file } = pair.before.file;
    const { receiver, offset = 0 } = facts.references[index] ?? {};
    const node = findToken(view, file, offset);
    if (node && forwarded.has(keyOfPlace({ file, node }))) return false;
    return (
      definition.kind !== 'method' ||
      definition.name === '__init__' ||
      receiver?.kind !== 'reference' ||
      facts.references[receiver.reference]?.name !== definition.name ||
      rules.naming.builtinMembers.has(definition.name)
    );
  });
  if (guess)
    return `the call at ${locate(view, guess.pair.before.file.path, guess.link.before.start)} may reach another function`;
  const recorder =
    keywords.length > 0 &&
    findReflection(view, listCodeWith(view, definition.name, rules), /\.(call_args|mock_calls)/g);
  if (recorder) return `${recorder} may read the keyword from a mock`;
  if (keywords.length === 0 || definition.kind !== 'method') return undefined;
  // A constructor is chosen by its class. Only a class that is handed about can be swapped for another.
  const isByName = ({ pair, before: index }: Rename['uses'][number]): boolean => {
    const { facts, path: file } = pair.before.file;
    const receiver = facts.references[index]?.receiver;
    const callee = receiver?.kind === 'reference' ? readMeaning(view, file, receiver.reference) : undefined;
    const [target] = callee?.targets ?? [];
    return (
      callee?.reference.name === '__init__' ||
      (target?.kind === 'binding' && view.facts(target.file)?.bindings[target.binding]?.kind === 'class')
    );
  };
  if (definition.name === '__init__' && keywords.every(isByName) && !listCallers(view, before, rules).isOpen)
    return undefined;
  const renamed = new Set(
    [...renames.values()].map(({ before: { file, binding } }) => `${file}#${binding.scope}`),
  );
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
    const gatherer = facts?.bindings.findIndex(
      ({ kind, scope, offset }) =>
        kind === 'parameter' &&
        view.text(file)?.startsWith('**', offset - 2) &&
        facts.definitions[facts.scopes[scope]?.definition ?? NONE]?.name === definition.name &&
        !renamed.has(`${file}#${scope}`),
    );
    const mapping = facts && definition.name !== '__init__' && declareBinding(file, facts, gatherer ?? NONE);
    const reads = mapping ? listReads(view, mapping, rules).reads : [];
    const read = reads.find(({ node }) => node.parent?.type !== 'dictionary_splat');
    if (read) return `${locate(view, file, read.node.startIndex)} may find the keyword in a mapping`;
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
  const { name } = before.binding;
  const definition = findFunctionOf(before);
  if (definition?.parameters?.some((each) => each.rest && each.name === name)) return undefined;
  if (definition && naming.readConvention(definition.name, false) && !definition.name.startsWith('_'))
    return 'a test runner passes it by name';
  const reason =
    checkCallers(comparison, before, name, rules) ??
    checkCallers(comparison, before, after.binding.name, rules);
  if (reason) return reason;
  const reader =
    listCallers(view, before, rules).isOpen &&
    findReflection(view, listCode(view, rules), naming.reflection.parameterName);
  if (reader) return `${reader} may read its name by reflection`;
  if (definition?.exported && hasParameter(before, name))
    comparison.notes.add(
      `${definition.qualifiedName} is exported: callers outside the workspace may pass ${name} by name.`,
    );
  return definition && findLaggard(comparison, rename, definition, rules);
}
