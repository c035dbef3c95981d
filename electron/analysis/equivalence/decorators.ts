/** A decorator is handed the thing that it decorates, and can read its name, its parameters or its members. */
import type { ProjectView } from '../index/project-view.ts';
import { findAncestor, type EquivalenceRules } from '../languages/equivalence-rules.ts';
import { findReferencesIn } from '../languages/facts.ts';
import type { Declared } from './comparison.ts';
import { findDeclared, readMeaning } from './meanings.ts';
import { findReflection, findToken } from './mentions.ts';
import { declareBinding } from './values/callees.ts';
import { findFunctionAt, listReads } from './values/reads.ts';

/** The function of the workspace that a decorator names, if it names one. */
function findOwnDecorator(
  view: ProjectView,
  { file, facts, binding }: Declared,
  text: string,
): Declared | undefined {
  const { start = 0, nameOffset = 0 } = facts.definitions[binding.definition] ?? {};
  const spelling = /^[\w.$]+/.exec(text)?.[0] ?? '';
  const at = view.text(file)?.indexOf(`@${text}`, start) ?? -1;
  const last =
    at < 0 || at > nameOffset ? undefined : findReferencesIn(facts, at, at + 1 + spelling.length).at(-1);
  const [target] = last ? readMeaning(view, file, facts.references.indexOf(last)).targets : [];
  const declared = findDeclared(view, target);
  return declared && /^(function|class)$/.test(declared.binding.kind) ? declared : undefined;
}

function findFirstParameter({ file, facts, binding }: Declared): Declared | undefined {
  const own = facts.definitions[binding.definition];
  const index = facts.bindings.findIndex(({ kind, scope }) => kind === 'parameter' && scope === own?.scope);
  return own?.parameters?.[0]?.rest ? undefined : declareBinding(file, facts, index);
}

/**
 * True if a function only calls what it is given, gives it back, or lends its name to a wrapper that it gives back.
 * With `isFactory` it is the functions that it returns which are given it.
 */
function onlyWraps(
  view: ProjectView,
  decorator: Declared,
  isFactory: boolean,
  rules: EquivalenceRules,
): boolean {
  const { passing, naming } = rules;
  const { file, facts, binding } = decorator;
  const own = facts.definitions[binding.definition];
  if (!passing || !own || binding.kind !== 'function' || own.decorators) return false;
  const inner = facts.definitions.filter(
    ({ parent, parameters }) => parent === binding.definition && parameters,
  );
  const isOnlyReturned = (declared: Declared | undefined): boolean =>
    declared !== undefined &&
    listReads(view, declared, rules).reads.every(({ node }) => passing.readUse(node).kind === 'returned');
  if (isFactory) {
    const made = inner.length === 1 ? declareBinding(file, facts, inner[0]?.binding ?? -1) : undefined;
    const results = view.text(file)?.slice(inner[0]?.end, own.end).trim();
    return (
      made !== undefined &&
      results === `return ${made.binding.name}` &&
      own.returns?.length === 1 &&
      onlyWraps(view, made, false, rules)
    );
  }
  const given = findFirstParameter(decorator);
  const { reads = [], isComplete } = given ? listReads(view, given, rules) : { isComplete: false };
  const isInside = ({ startIndex }: { startIndex: number }): boolean =>
    own.start <= startIndex && startIndex < own.end;
  if (!isComplete || findReflection(view, [file], naming.reflection.nameRead, isInside)) return false;
  return reads.every(({ node }) => {
    const use = passing.readUse(node);
    const holder = findAncestor(node, passing.isFunction);
    if (use.kind === 'returned')
      return Boolean(holder && findFunctionAt(view, { file, node: holder })?.definition === own);
    if (use.kind !== 'argument') return use.kind === 'called' || use.kind === 'tested';
    const wrapper =
      /^(functools\.)?wraps$/.test(use.call.spelling) &&
      use.call.node.parent?.parent?.childForFieldName('definition');
    return (
      Boolean(wrapper) &&
      isOnlyReturned(wrapper ? findFunctionAt(view, { file, node: wrapper })?.declared : undefined)
    );
  });
}

/** False if a function only files its first argument in a table, reads plain members of it and gives it back. */
function handsOn(view: ProjectView, decorator: Declared, rules: EquivalenceRules): boolean {
  const given = findFirstParameter(decorator);
  return (
    !given ||
    listReads(view, given, rules).reads.some(({ node }) => {
      const use = rules.passing?.readUse(node);
      if (use?.kind === 'member')
        return use.name.startsWith('__') || rules.passing?.nameMembers.test(use.name);
      return use?.kind === 'stored'
        ? !rules.passing?.readItem(use.target)
        : use?.kind !== 'returned' && use?.kind !== 'tested';
    })
  );
}

/** The parameters through which the workspace's own decorators are given a definition. */
export function listDecoratorParameters(view: ProjectView, declared: Declared): Declared[] {
  const { decorators = [] } = declared.facts.definitions[declared.binding.definition] ?? {};
  return decorators.flatMap((text) => {
    const own = findOwnDecorator(view, declared, text);
    return (own && findFirstParameter(own)) ?? [];
  });
}

/** The first decorator that could see the given part of a definition, without its arguments. */
export function findPryingDecorator(
  view: ProjectView,
  declared: Declared,
  rules: EquivalenceRules,
  part: 'name' | 'parameters' | 'members',
): string | undefined {
  const { inertDecorator, dynamic } = rules.naming;
  const { facts, binding, index } = declared;
  const token = findToken(view, declared.file, binding.offset);
  const isPrying = (text: string): boolean => {
    const own = dynamic && token ? findOwnDecorator(view, declared, text) : undefined;
    if (own && binding.kind === 'class') return text.includes('(') || handsOn(view, own, rules);
    // A wrapper can pass arguments by name.
    if (own) return part !== 'name' || !onlyWraps(view, own, text.includes('('), rules);
    return (
      !inertDecorator.test(text) && !(dynamic && /^((dataclasses\.)?dataclass|(enum\.)?unique)\b/.test(text))
    );
  };
  const decorators = facts.definitions.flatMap((each) => (each.binding === index && each.decorators) || []);
  return decorators.find(isPrying)?.replace(/\([^]*/, '');
}
