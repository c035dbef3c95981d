/** What the checks of a function's or class's name at run time share. */
import type { ProjectView } from '../index/project-view.ts';
import { isTestFile } from '../index/spelling.ts';
import {
  findAncestor,
  holds,
  isJavaScript,
  type EquivalenceRules,
  type Showing,
} from '../languages/equivalence-rules.ts';
import { Space } from '../languages/facts.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import { locate, type Declared } from './comparison.ts';
import { classOf, listAncestry, type Class } from './kin.ts';
import { isLocal, isType } from './meanings.ts';
import { findToken, listCode, listCodeWith } from './mentions.ts';
import { track, type Tracked } from './receivers.ts';
import { followClasses, followFunction } from './values/follow-definition.ts';
import { followExpression, type Visit } from './values/follow-value.ts';
import type { Place } from './values/reads.ts';

export interface Named {
  view: ProjectView;
  rules: EquivalenceRules;
  declared: Declared;
  form: 'class' | 'function';
  /** The files that spell its name. */
  near: ReadonlySet<string>;
  showing: Showing;
  tracked: Tracked;
}

export const placeOf = (view: ProjectView, { file, node }: Place): string =>
  locate(view, file, node.startIndex);

export const listNear = (view: ProjectView, declared: Declared, rules: EquivalenceRules): string[] =>
  isLocal(declared) ? [declared.file] : listCodeWith(view, declared.binding.name, rules);

/** The files whose reflection could matter, the nearest first. A test that never spells a name cannot expect it. */
export function listReaders(view: ProjectView, declared: Declared, rules: EquivalenceRules): string[] {
  const near = new Set(listNear(view, declared, rules));
  const isReader = (file: string): boolean => !near.has(file) && !isTestFile(view.label(file));
  return [...near, ...listCode(view, rules).filter(isReader)];
}

/** With their decorators. */
export function readClassTexts(view: ProjectView, classes: readonly Class[]): string {
  const texts = classes.map(([file, scope]) => {
    const { scopes = [], definitions = [] } = view.facts(file) ?? {};
    const { start = 0, end = 0 } = definitions[scopes[scope]?.definition ?? -1] ?? {};
    return view.text(file)?.slice(start, end);
  });
  return texts.join('\n');
}

/** A class and those written inside it, whose full names start with its own. */
function listNested(declared: Declared, { naming }: EquivalenceRules): Class[] {
  const own = classOf(declared);
  const { start = 0, end = 0 } = declared.facts.scopes[own[1]] ?? {};
  if (isJavaScript(naming)) return [own];
  const inner = declared.facts.scopes.flatMap((scope, at): Class[] =>
    scope.kind === 'class' && start < scope.start && scope.end <= end ? [[declared.file, at]] : [],
  );
  return [own, ...inner];
}

/** True inside an error that has a sentence for its message, and is not just a name. */
export function isInErrorMessage(node: SyntaxNode, { naming }: EquivalenceRules): boolean {
  const raising = findAncestor(node, naming.isRaising);
  return raising !== undefined && holds(raising, (part) => naming.isString(part) && /\s/.test(part.text));
}

/** The wording of an error is no more behaviour than a stack trace is, unless the thing was followed to it. */
export function isFarError({ view, rules, declared }: Named, site: Place): boolean {
  if (site.file === declared.file) return false;
  if (findAncestor(site.node, rules.naming.isRaising)) return isInErrorMessage(site.node, rules);
  const { lost, visits } = followExpression(view, site, 'text', rules);
  const isRaised = ({ node }: Visit): boolean => findAncestor(node, rules.naming.isRaising) !== undefined;
  const isUsed = (visit: Visit): boolean =>
    visit.use.kind === 'argument'
      ? !isRaised(visit) && !/format|gettext|^_$/.test(visit.use.call.spelling)
      : visit.use.kind === 'tested' || visit.use.kind === 'key';
  const isWorded = visits.some(({ use }) => use.kind === 'spelt');
  return lost.size === 0 && isWorded && visits.some(isRaised) && !visits.some(isUsed);
}

export function describeShowing(view: ProjectView, declared: Declared, rules: EquivalenceRules): Showing {
  const declaration = findToken(view, declared.file, declared.binding.offset);
  const { classes, foreignBases } = listAncestry(view, [classOf(declared)]);
  return (
    (declaration &&
      rules.naming.describeShowing?.(declaration, readClassTexts(view, classes), foreignBases)) ??
    {}
  );
}

/** True for a TypeScript interface or alias, of which nothing is left when the program runs. */
export const isErased = ({ binding }: Declared, { naming }: EquivalenceRules): boolean =>
  naming.dynamic === true &&
  !naming.keywords &&
  /^(interface|type)$/.test(binding.kind) &&
  !(binding.space & Space.value);

/** A function that is called with `new` counts as a class. */
export function followNamed(view: ProjectView, declared: Declared, rules: EquivalenceRules): Named {
  const isClass =
    isType(declared) ||
    followFunction(view, declared, rules).visits.some(
      ({ use, depth }) => depth === 0 && use.kind === 'called' && use.call.node.type === 'new_expression',
    );
  const classes = isClass ? listNested(declared, rules) : [];
  const showing = isClass ? describeShowing(view, declared, rules) : {};
  const flow = isClass
    ? followClasses(view, classes, rules, showing.isEnumeration)
    : followFunction(view, declared, rules);
  const near = new Set(listNear(view, declared, rules));
  return {
    view,
    rules,
    declared,
    form: isClass ? 'class' : 'function',
    near,
    showing,
    tracked: track(view, flow, classes),
  };
}
