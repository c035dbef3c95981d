/** Tables of names, such as `globals()`, and the keys that they are asked for. */
import type { ProjectView } from '../index/project-view.ts';
import type { EquivalenceRules } from '../languages/equivalence-rules.ts';
import type { PassingRules } from '../languages/passing.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import type { Declared } from './comparison.ts';
import { isLocal } from './meanings.ts';
import { findReflection, listCodeWith, stemOf } from './mentions.ts';
import { listUses } from './uses.ts';
import { followExpression, type Visit } from './values/follow-value.ts';
import { describeText, listOrigins } from './values/origins.ts';
import type { Place } from './values/reads.ts';

/** `any` if nothing is known of the key, and `some` if what is known fits one of the names. */
export function matchKey(
  view: ProjectView,
  key: Place,
  names: string[],
  rules: EquivalenceRules,
): 'any' | 'some' | undefined {
  const pattern = describeText(view, key, rules);
  if (!pattern) return 'any';
  return names.some((name) => pattern.test(name)) ? 'some' : undefined;
}

/** The key that this use asks a table for. `none` if it asks for nothing, and undefined if it may see every key. */
function readAskedKey(
  { use, node, isShown, depth }: Visit,
  passing: PassingRules,
): SyntaxNode | 'none' | undefined {
  if (isShown || depth !== 0) return undefined;
  if (use.kind === 'indexed') return passing.readItem(use.by)?.key;
  if (use.kind === 'member') {
    const call = /^(get|pop|setdefault)$/.test(use.name) && use.by.parent;
    return call ? passing.readCall(call)?.arguments[0]?.value : undefined;
  }
  if (use.kind === 'tested') {
    const other = node.parent?.firstNamedChild ?? node;
    return other !== node && passing.readUse(other).kind === 'key' ? other : 'none';
  }
  const isHandedOn =
    use.kind === 'stored' ? passing.readName(use.target) : /^(passed|dropped)$/.test(use.kind);
  return isHandedOn ? 'none' : undefined;
}

/** False where a table of variables, such as `globals()`, is only asked for other names. */
export function couldAskFor(
  view: ProjectView,
  table: Place,
  names: string[],
  rules: EquivalenceRules,
): boolean {
  const { lost, visits } = followExpression(view, table, 'instance', rules);
  return (
    lost.size > 0 ||
    visits.some((visit) => {
      const key = rules.passing && readAskedKey(visit, rules.passing);
      return key !== 'none' && (!key || matchKey(view, { file: visit.file, node: key }, names, rules));
    })
  );
}

function findTable(token: SyntaxNode, { passing }: EquivalenceRules): SyntaxNode | undefined {
  if (!/^(globals|locals|vars|f_\w+|globalThis|window|global|self|exports)$/.test(token.text))
    return undefined;
  const name = passing?.findExpression(token);
  return name?.field === 'function' && name.parent ? name.parent : name;
}

/** Whether the reflection on variables that matched at this place could reach any of these names. */
export function couldLookUp(
  view: ProjectView,
  { file, node: token }: Place,
  names: string[],
  rules: EquivalenceRules,
): boolean {
  if (hasOwnScope(view, { file, node: token }, rules)) return false;
  const node = findTable(token, rules);
  return !node || couldAskFor(view, { file, node }, names, rules);
}

/** `eval(code, table)` sees that table, and nothing around the call. */
function hasOwnScope(
  view: ProjectView,
  { file, node: { text, parent } }: Place,
  rules: EquivalenceRules,
): boolean {
  const call =
    rules.naming.keywords && /^(eval|exec)$/.test(text) && parent
      ? rules.passing?.readCall(parent)
      : undefined;
  const table = call?.arguments[1];
  if (!table || table.spread || table.keyword) return false;
  return listOrigins(view, { file, node: table.value }, rules).every(
    ({ node }) => node.type === 'dictionary',
  );
}

/** Where a string could find a variable, function or class among those in scope. */
export function findScopeLookup(
  view: ProjectView,
  declared: Declared,
  newName: string,
  rules: EquivalenceRules,
): string | undefined {
  const { scope } = rules.naming.reflection;
  if (!scope) return undefined;
  const { start = 0, end = Infinity } = isLocal(declared)
    ? (declared.facts.scopes[declared.binding.scope] ?? {})
    : {};
  const isInView = (token: SyntaxNode, file: string): boolean => {
    const isGlobal = /^(sys|modules?|__main__|\w*glob\w+|window|self|exports|new)$/.test(token.text);
    // A function's code and its frame show its variables to code outside it.
    const seesIn = /^(co_\w+|f_locals|__type_params__)$/.test(token.text);
    const isOutside = token.startIndex < start || end <= token.startIndex;
    if ((isOutside && !seesIn) || (isGlobal && isLocal(declared))) return false;
    return couldLookUp(view, { file, node: token }, [declared.binding.name, newName], rules);
  };
  const starred = isLocal(declared)
    ? []
    : listCodeWith(view, stemOf(declared.file), rules).filter((file) =>
        view.text(file)?.includes('import *'),
      );
  const files = new Set([
    declared.file,
    ...starred,
    ...listUses(view, declared, rules).map(({ file }) => file),
  ]);
  return findReflection(view, [...files], scope, isInView);
}
