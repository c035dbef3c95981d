/** Where a function, a class or its instances can get to. */
import type { ProjectView } from '../../index/project-view.ts';
import { isTestFile } from '../../index/spelling.ts';
import { findAncestor, type EquivalenceRules } from '../../languages/equivalence-rules.ts';
import type { PassingRules } from '../../languages/passing.ts';
import type { Declared } from '../comparison.ts';
import { listDecoratorParameters } from '../decorators.ts';
import {
  declareClass,
  findClassNode,
  keyOfClass,
  listAncestry,
  listExtensions,
  type Ancestry,
  type Class,
} from '../kin.ts';
import { findDeclared, keyOf } from '../meanings.ts';
import { escapePattern, findReflection, findToken, listCode, listMatches } from '../mentions.ts';
import { findScopeLookup } from '../scope-lookups.ts';
import { declareBinding, readMeaningAt } from './callees.ts';
import { followValue, type Flow, type Follower, type Form } from './follow-value.ts';
import { listReads } from './reads.ts';

/** The types that many errors extend, and a variable that holds types. */
const WIDE_ERRORS = String.raw`(Base|Runtime|IO|Illegal\w+)?Exception|Throwable|(Lookup|Arithmetic|OS|Runtime|Value)?Error|([a-z_]\w*|[A-Z_]+) as`;
const LISTING = /\b(getmembers|dir|vars|__subclasses__|get_objects)\(|\b__dict__\b/;

export const followFunction = (view: ProjectView, declared: Declared, rules: EquivalenceRules): Flow =>
  followValue(view, keyOf(declared), rules, (follower, passing) => {
    follower.reachReads(declared, { form: 'function', depth: 0 });
    // A function expression is a value where it stands, whatever name it has for itself.
    const node = findToken(view, declared.file, declared.binding.offset)?.parent;
    if (node && passing.isFunction(node) && !/declaration|definition/.test(node.type))
      follower.reach({ file: declared.file, node }, { form: 'function', depth: 0 });
  });

/** Python's methods take their object or class as their first parameter. */
function reachFirstParameters(view: ProjectView, follower: Follower, [file, scope]: Class, form: Form): void {
  const facts = view.facts(file);
  for (const { kind, parent, name, decorators = [], scope: body } of facts?.definitions ?? []) {
    if (!facts || kind !== 'method' || parent !== facts.scopes[scope]?.definition) continue;
    const takesClass =
      decorators.includes('classmethod') || /^__(new|init_subclass|class_getitem)__$/.test(name);
    const index = facts.bindings.findIndex((each) => each.scope === body && each.kind === 'parameter');
    const first = declareBinding(file, facts, index);
    if (first && !decorators.includes('staticmethod') && takesClass === (form === 'class'))
      follower.reachReads(first, { form, depth: 0 });
  }
}

function reachThis(
  view: ProjectView,
  follower: Follower,
  owner: Class,
  form: Form,
  passing: PassingRules,
): void {
  findClassNode(view, owner)?.walk((node) => {
    const isOwnClass =
      node.type === 'meta_property'
        ? node.text === 'new.target'
        : node.type === 'method_invocation' && passing.readCall(node)?.spelling === 'getClass';
    if (node.type !== 'this' && !isOwnClass) return;
    const isStatic = findAncestor(node, ({ parent }) => parent?.type === 'class_body')?.childOfType('static');
    const whole = passing.findExpression(node);
    if (Boolean(isStatic) === (form === 'class'))
      follower.reach(
        { file: owner[0], node: whole },
        { form: isStatic || isOwnClass ? 'class' : 'instance', depth: 0 },
      );
  });
}

/** The first loader outside the tests. With `lists`, one whose file goes through all that it has loaded. */
function findLoader(view: ProjectView, lists: boolean, rules: EquivalenceRules): string | undefined {
  const { loaders } = rules.naming.reflection;
  const isReader = (file: string): boolean =>
    !isTestFile(view.label(file)) && (!lists || LISTING.test(view.text(file) ?? ''));
  return view.remember(`loader ${lists} ${loaders?.source}`, () =>
    findReflection(view, listCode(view, rules).filter(isReader), loaders),
  );
}

/** What code could get hold of without naming the class. If no code names it, something else makes its instances. */
function findUnnamedUse(view: ProjectView, own: Class, rules: EquivalenceRules): Form | undefined {
  const declared = declareClass(view, own);
  if (!declared) return undefined;
  if (findLoader(view, true, rules) ?? findScopeLookup(view, declared, declared.binding.name, rules))
    return 'class';
  const { reads } = listReads(view, declared, rules);
  const isNamed = reads.some(({ node }) => node.parent?.type !== 'constructor_declaration');
  return !isNamed || findLoader(view, false, rules) ? 'instance' : undefined;
}

function reachClass(view: ProjectView, follower: Follower, each: Class): void {
  const [file, scope] = each;
  const declared = declareClass(view, each);
  const node = findClassNode(view, each);
  if (declared) follower.reachReads(declared, { form: 'class', depth: 0 });
  const made = node?.type === 'class_body' ? node.parent : node;
  if (made?.type === 'class') follower.reach({ file, node: made }, { form: 'class', depth: 0 });
  else if (made && !declared && !view.facts(file)?.scopes[scope]?.owner)
    follower.reach({ file, node: made }, { form: 'instance', depth: 0 });
  for (const given of declared ? listDecoratorParameters(view, declared) : [])
    follower.reachReads(given, { form: 'class', depth: 0 });
  // The constants of a Java enum are made where they are declared.
  if (node?.type === 'enum_declaration') follower.lose({ form: 'instance', depth: 0 });
}

/** An error that is raised gets to every handler that does not name an unrelated type. */
function reachHandlers(
  view: ProjectView,
  follower: Follower,
  ancestry: Ancestry,
  rules: EquivalenceRules,
): void {
  const own = ancestry.classes.flatMap((each) => declareClass(view, each)?.binding.name ?? []);
  const names = [...own, ...ancestry.foreignBases.map((base) => base.replace(/.*\./, ''))];
  const fitting = new RegExp(`\\b(${[...names.map(escapePattern), WIDE_ERRORS].join('|')})\\b`);
  for (const { file, token } of listMatches(view, listCode(view, rules), rules.naming.reflection.caught)) {
    const clause = token && findAncestor(token, ({ type }) => /^(except|catch)_clause$/.test(type));
    const heading = clause?.source.text.slice(clause.startIndex, token?.startIndex) ?? '';
    if (
      !token ||
      !fitting.test(heading) ||
      (isTestFile(view.label(file)) && !own.some((name) => view.text(file)?.includes(name)))
    )
      continue;
    const variable = findDeclared(view, readMeaningAt(view, file, token)?.targets[0]);
    if (variable) follower.reachReads(variable, { form: 'instance', depth: 0 });
  }
}

/** The instances of exactly these classes, and the classes themselves. An object literal is its own one instance. */
export function followClasses(
  view: ProjectView,
  classes: Class[],
  rules: EquivalenceRules,
  isEnumeration = false,
): Flow {
  const key = `${isEnumeration} ${classes.map(keyOfClass).join(' ')}`;
  return followValue(view, key, rules, (follower, passing) => {
    const ancestry = listAncestry(view, classes);
    const reachReceivers = (form: Form): void => {
      for (const each of ancestry.classes.flatMap((own) => [own, ...listExtensions(view, own, rules)]))
        if (rules.naming.keywords) reachFirstParameters(view, follower, each, form);
        else reachThis(view, follower, each, form, passing);
    };
    for (const each of classes) reachClass(view, follower, each);
    for (const form of classes.flatMap((each) => findUnnamedUse(view, each, rules) ?? []))
      follower.lose({ form, depth: 0 });
    reachReceivers('class');
    const { visits, lost } = follower.run();
    for (const { file, use, form } of isEnumeration ? [...visits] : [])
      if (form === 'class' && (use.kind === 'member' || use.kind === 'indexed'))
        follower.reach({ file, node: use.by }, { form: 'instance', depth: 0 });
    if (!lost.has('instance') && !visits.some(({ form }) => form === 'instance')) return;
    reachReceivers('instance');
    if (ancestry.foreignBases.some((base) => /(Error|Exception|Throwable)$/.test(base)))
      reachHandlers(view, follower, ancestry, rules);
    const { inertBase, namelessBase } = rules.naming;
    if (ancestry.foreignBases.some((base) => !inertBase.test(base) && !namelessBase?.test(base)))
      follower.lose({ form: 'instance', depth: 0 });
  });
}
