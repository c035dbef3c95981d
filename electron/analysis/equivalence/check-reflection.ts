/** A function or class carries its name at run time, where code can read it. */
import type { ProjectView } from '../index/project-view.ts';
import { findAncestor, isJavaScript, type EquivalenceRules } from '../languages/equivalence-rules.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import { checkPrinting, findPrinter } from './check-printing.ts';
import type { Declared } from './comparison.ts';
import { classOf, hasMetaclass, listAncestry, listKin } from './kin.ts';
import { isType } from './meanings.ts';
import { findReflection } from './mentions.ts';
import {
  followNamed,
  isErased,
  isFarError,
  isInErrorMessage,
  listNear,
  listReaders,
  placeOf,
  type Named,
} from './named.ts';
import { couldBeOneOf, evaluateAt, isSure, judgeReach } from './receivers.ts';
import { matchKey } from './scope-lookups.ts';
import { findEscape } from './uses.ts';
import { listOrigins } from './values/origins.ts';
import { listReads, type Place } from './values/reads.ts';

/** Where it was followed to a place that reads its name. */
function findFollowedRead({ view, rules, tracked }: Named): string | undefined {
  const { passing, naming } = rules;
  const reads = tracked.flow.visits.filter(({ use, form, depth, file }) => {
    if (form === 'instance' || (depth !== 0 && (depth !== 'any' || !isJavaScript(naming)))) return false;
    if (use.kind === 'member') return passing?.nameMembers.test(use.name);
    if (!isJavaScript(naming)) return false;
    if (use.kind === 'stored') return /^\{[^]*\bname\b/.test(use.target.text);
    const key = use.kind === 'indexed' && depth === 0 ? passing?.readItem(use.by)?.key : undefined;
    return key && matchKey(view, { file, node: key }, ['name'], rules);
  });
  const sure = reads.find(isSure);
  if (sure) return `${placeOf(view, sure)} reads its name`;
  // Elsewhere only a function or a class has such a member, and each place that reads one is judged by itself.
  return isJavaScript(naming) && reads[0] ? `${placeOf(view, reads[0])} may read its name` : undefined;
}

/** The member access or call that starts at this token, and what it is applied to. */
function findReceiver(
  token: SyntaxNode,
  { passing }: EquivalenceRules,
): { node: SyntaxNode; of: SyntaxNode } | undefined {
  const node = token.parent?.type === 'optional_chain' ? token.parent.parent : token.parent;
  const call = node && passing?.readCall(node);
  const of = call ? (call.receiver ?? call.arguments[0]?.value) : node && passing?.readName(node)?.of;
  return node && of ? { node, of } : undefined;
}

/** True if no class's own name is read here: much else has a `getName`, or a field called `name`. */
function isOtherMember({ view, rules }: Named, { file, node }: Place, of: SyntaxNode): boolean {
  const things = evaluateAt(view, { file, node: of });
  if (rules.naming.dynamic)
    return (
      things.length > 0 &&
      things.every(
        (thing) => thing.kind === 'scope' && thing.unit.bindingsIn(thing.scope, 'name', -1).length > 0,
      )
    );
  const use = rules.passing?.readUse(node);
  // A test of its package does not see its own name.
  if (use?.kind === 'member' && /\.startsWith\("[a-z.]+\."\)$/.test(use.by.text)) return true;
  if (
    !node.text.endsWith('getName()') ||
    things.some((thing) => thing.kind === 'external' && /(^|\.)Class$/.test(thing.name))
  )
    return false;
  const isListed =
    rules.naming.reflection.typeListing && of.text.search(rules.naming.reflection.typeListing) >= 0;
  return !isListed && !/[cC]lass\b/.test(of.text);
}

function findNameRead(
  named: Named,
  files: readonly string[],
  pattern: RegExp | undefined,
): string | undefined {
  const { view, rules, tracked, form } = named;
  return findReflection(view, files, pattern, (token, file) => {
    const { node, of } = findReceiver(token, rules) ?? {};
    if (!node || !of)
      return (
        tracked.flow.lost.size > 0 ||
        tracked.flow.visits.some(({ use }) => use.kind === 'stored' && use.target === token.parent)
      );
    // Python's generators and coroutines are named after their function.
    const isResult = (origin: Place): boolean =>
      rules.passing?.readCall(origin.node)?.name?.text === named.declared.binding.name;
    if (rules.naming.keywords && listOrigins(view, { file, node: of }, rules).some(isResult)) return true;
    return (
      !isOtherMember(named, { file, node }, of) &&
      judgeReach(view, tracked, { file, node: of }, form, rules) !== undefined &&
      !isFarError(named, { file, node })
    );
  });
}

/** The qualified name of whatever is defined inside it starts with its own. */
function findQualifiedNameRead(named: Named, files: readonly string[]): string | undefined {
  const { view, rules, declared, form } = named;
  if (
    !rules.naming.keywords ||
    !declared.facts.definitions.some(({ parent }) => parent === declared.binding.definition)
  )
    return undefined;
  return findReflection(view, files, /\.__qualname__\b/g, ({ parent: node }, file) => {
    const isOfClass = form === 'class' && /^(type\(\w+\)|\w+\.__class__|cls)\.__/.test(node?.text ?? '');
    return !node || (!isOfClass && !isFarError(named, { file, node }));
  });
}

function findClassExposure(named: Named, files: readonly string[]): string | undefined {
  const { view, rules, tracked, declared, near } = named;
  const { classes } = listKin(view, ...classOf(declared), rules);
  return findReflection(view, files, rules.naming.reflection.className, (token, file) => {
    if (!near.has(file) && isInErrorMessage(token, rules)) return false;
    // Only what extends a library's type can be serialised by Java.
    if (token.text === 'new') return tracked.hasForeignBase || declared.binding.kind === 'enum';
    const subject =
      /^(type|\.|getClass)$/.test(token.text) && !token.parent?.text.endsWith('mro')
        ? rules.naming.findSubject?.(token)
        : undefined;
    if (!subject || subject === 'own class')
      return couldBeOneOf(view, file, token, subject ? tracked.types : classes);
    return judgeReach(view, tracked, { file, node: subject }, 'instance', rules) !== undefined;
  });
}

function checkBases(view: ProjectView, declared: Declared, { naming }: EquivalenceRules): string | undefined {
  if (!naming.dynamic) return undefined;
  const { classes, foreignBases } = listAncestry(view, [classOf(declared)]);
  const base = foreignBases.find((name) => !naming.inertBase.test(name) && !naming.namelessBase?.test(name));
  if (base) return `its base ${base} may read its name`;
  return classes.some((each) => hasMetaclass(view, each)) ? 'its metaclass is given its name' : undefined;
}

/** For languages whose values are not followed: any reflection counts. */
function checkAnywhere(view: ProjectView, declared: Declared, rules: EquivalenceRules): string | undefined {
  const { className, nameRead } = rules.naming.reflection;
  const near = new Set(listNear(view, declared, rules));
  const pattern = isType(declared) ? className : findEscape(view, declared, rules) && nameRead;
  const place = findReflection(
    view,
    listReaders(view, declared, rules),
    pattern,
    (token, file) => near.has(file) || !findAncestor(token, rules.naming.isRaising),
  );
  if (place) return `${place} may read its name by reflection`;
  return isType(declared) ? findPrinter(view, declared, rules) : undefined;
}

function findPossibleRead(named: Named): string | undefined {
  const { view, rules, declared, form } = named;
  const { nameRead, anyName } = rules.naming.reflection;
  const files = listReaders(view, declared, rules);
  const place =
    findNameRead(named, files, nameRead) ??
    findNameRead(named, files, anyName) ??
    findQualifiedNameRead(named, files) ??
    (form === 'class' ? findClassExposure(named, files) : undefined);
  return place && `${place} may read its name by reflection`;
}

/** In JavaScript a function or class with no name takes that of the variable which it is given to. */
function namesItsValue(view: ProjectView, declared: Declared, rules: EquivalenceRules): boolean {
  const { naming, passing } = rules;
  if (!naming.dynamic || naming.keywords || !/^(variable|parameter)$/.test(declared.binding.kind))
    return false;
  return listReads(view, declared, rules).writes.some(({ node }) => {
    const value = node.parent?.lastNamedChild;
    return (
      value &&
      /^(right|value)$/.test(value.field ?? '') &&
      (value.type === 'class' || passing?.isFunction(value))
    );
  });
}

/** Why the program could see the name of a function or class, if it could. */
export function checkReflection(
  view: ProjectView,
  declared: Declared,
  rules: EquivalenceRules,
): string | undefined {
  const { kind, definition } = declared.binding;
  const isFunction = /^(function|method)$/.test(kind)
    ? !declared.facts.definitions[definition]?.accessor
    : namesItsValue(view, declared, rules);
  if ((!isFunction && !isType(declared)) || isErased(declared, rules)) return undefined;
  if (!rules.passing) return checkAnywhere(view, declared, rules);
  // A Java method is no value, and a type parameter no class.
  if (!rules.naming.dynamic && (isFunction || kind === 'type')) return undefined;
  const named = followNamed(view, declared, rules);
  return (
    findFollowedRead(named) ??
    (named.form === 'class' ? checkBases(view, declared, rules) : undefined) ??
    checkPrinting(named) ??
    findPossibleRead(named)
  );
}
