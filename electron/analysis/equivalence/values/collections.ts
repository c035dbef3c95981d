/** What the language's collections, and libraries that take callbacks, do with a value that is being followed. */
import type { ProjectView } from '../../index/project-view.ts';
import type { EquivalenceRules } from '../../languages/equivalence-rules.ts';
import { NONE } from '../../languages/facts.ts';
import type { Call, PassingRules } from '../../languages/passing.ts';
import type { SyntaxNode } from '../../languages/syntax.ts';
import type { Declared } from '../comparison.ts';
import { findDeclared } from '../meanings.ts';
import { findReflection, listCode } from '../mentions.ts';
import { declareBinding, readMeaningAt } from './callees.ts';
import { listOrigins } from './origins.ts';
import type { Place } from './reads.ts';

const TAKES_CALLBACK = /^(find|filter|sort|toSorted|map|then|reduce|forEach|some|every|ifPresent|\w+Match)/;

/** The function that this method of a collection gives the items to. */
export const findCallback = (method: string, call: Call): SyntaxNode | undefined =>
  TAKES_CALLBACK.test(method) ? call.arguments[0]?.value : undefined;

/** The call that collects the results of a function which is its argument. */
export function findMapping(callback: SyntaxNode, passing: PassingRules): Call | undefined {
  const use = passing.readUse(callback);
  return use.kind === 'argument' && passing.collection.maps?.test(use.call.name?.text ?? '')
    ? use.call
    : undefined;
}

/** The scope of a function that is written here, or named here and never assigned to. */
function findFunctionScope(
  view: ProjectView,
  { file, node }: Place,
  passing: PassingRules,
): [file: string, scope: number] | undefined {
  if (passing.isFunction(node)) {
    const scope = view
      .facts(file)
      ?.scopes.findIndex(
        ({ kind, start, end }) => kind === 'function' && start === node.startIndex && end === node.endIndex,
      );
    return [file, scope ?? NONE];
  }
  const named = node.type === 'identifier' && findDeclared(view, readMeaningAt(view, file, node)?.targets[0]);
  if (!named || named.binding.kind !== 'function') return undefined;
  const { facts, index, binding } = named;
  const isAssigned = facts.references.some((each) => each.binding === index && each.use === 'write');
  return isAssigned ? undefined : [named.file, facts.definitions[binding.definition]?.scope ?? NONE];
}

/** The parameters of a callback, if each is a plain name. */
export function listParameters(
  view: ProjectView,
  callback: Place,
  passing: PassingRules,
): Declared[] | undefined {
  const [file = callback.file, scope = NONE] = findFunctionScope(view, callback, passing) ?? [];
  const facts = view.facts(file);
  const { start, end } = facts?.scopes[scope] ?? {};
  if (!facts || start === undefined) return undefined;
  if (/^[^)>]*[(,]\s*(\{|\[|\.\.\.)|\barguments\b/.test(view.text(file)?.slice(start, end) ?? ''))
    return undefined;
  return facts.bindings.flatMap((each, index) =>
    each.kind === 'parameter' && each.scope === scope ? (declareBinding(file, facts, index) ?? []) : [],
  );
}

/** True if a library only calls the function that it is given here, and no code asks for it back. */
export function isOnlyCalled(
  view: ProjectView,
  { file, node: callback }: Place,
  { spelling, name, receiver, arguments: values }: Call,
  rules: EquivalenceRules,
): boolean {
  const { isCallback, reflection } = rules.naming;
  if (/^(sorted|min|max)$/.test(spelling))
    return values.some(({ value, keyword }) => value === callback && keyword === 'key');
  if (!isCallback?.(callback)) return false;
  // An object of the workspace can have a method of any name.
  const targets = (name && readMeaningAt(view, file, name)?.targets) ?? [];
  const origins = receiver ? listOrigins(view, { file, node: receiver }, rules) : [];
  if (targets.some((each) => findDeclared(view, each)) || origins.some(({ node }) => node.type === 'object'))
    return false;
  return !view.remember(
    'lists callbacks',
    () => findReflection(view, listCode(view, rules), reflection.callbackListing) !== undefined,
  );
}

/** To assign to an item is to keep its key, and so is to read one from Python's `defaultdict`. */
export function keepsKey(
  view: ProjectView,
  { file, node: { parent: item } }: Place,
  collection: SyntaxNode,
  isText: boolean,
  rules: EquivalenceRules,
): boolean {
  if (item?.field === 'left' && item.parent?.type.includes('assignment')) return true;
  return (
    !isText &&
    listOrigins(view, { file, node: collection }, rules).some(({ node }) => /\bdefaultdict\(/.test(node.text))
  );
}

/** True for the member of a class, whose value is followed by the member's name and not with its object. */
export function isMemberOfClass(
  view: ProjectView,
  { file, node: name }: Place,
  { naming }: EquivalenceRules,
): boolean {
  const meaning = readMeaningAt(view, file, name);
  if (!meaning || meaning.targets.length === 0) return false;
  if (meaning.confidence < 0.9 && naming.builtinMembers.has(name.text)) return false;
  return meaning.targets.every((target) => {
    const { facts, binding } = findDeclared(view, target) ?? {};
    return facts?.definitions[facts.scopes[binding?.scope ?? NONE]?.definition ?? NONE]?.kind === 'class';
  });
}
