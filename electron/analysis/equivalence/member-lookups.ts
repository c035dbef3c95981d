/** Reflection that finds a method by a name which is computed. */
import type { ProjectView } from '../index/project-view.ts';
import { isTestFile } from '../index/spelling.ts';
import type { EquivalenceRules, Lookup } from '../languages/equivalence-rules.ts';
import type { PassingRules } from '../languages/passing.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import { locate, type Declared } from './comparison.ts';
import { listKin, listOwners } from './kin.ts';
import { findReflection, findToken, listCode, listCodeWith, listMatches } from './mentions.ts';
import { placeOf } from './named.ts';
import { isInsideOneOf, judgeReach, track, type Reach, type Tracked } from './receivers.ts';
import { couldAskFor, matchKey } from './scope-lookups.ts';
import { listCallees } from './values/callees.ts';
import { followClasses } from './values/follow-definition.ts';
import { followExpression, type Form, type Visit } from './values/follow-value.ts';
import type { Place } from './values/reads.ts';

/** False for a list of methods that are only called or searched for annotations. */
function readsListedNames(view: ProjectView, listing: Place, rules: EquivalenceRules): boolean {
  const { lost, visits } = followExpression(view, listing, 'function', rules, 1);
  return (
    lost.size > 0 ||
    visits.some(
      ({ use, isShown }) => isShown ?? (use.kind === 'member' && rules.passing?.nameMembers.test(use.name)),
    )
  );
}

function judgeSubject(
  view: ProjectView,
  site: Place,
  { subject, needsClass }: Lookup,
  tracked: Tracked,
  rules: EquivalenceRules,
): Reach {
  if (!subject) return 'perhaps';
  if (subject === 'own class') return isInsideOneOf(view, site, tracked.types) ? 'surely' : undefined;
  const forms: Form[] = needsClass ? ['class'] : ['instance', 'class'];
  const reaches = forms.map((form) =>
    judgeReach(view, tracked, { file: site.file, node: subject }, form, rules),
  );
  return reaches.includes('surely') ? 'surely' : reaches.find(Boolean);
}

const ANY_INDEX = /(?<=[\w)\].])\[(?=[a-zA-Z_])/g;

/** The language's own functions that take an object of hooks. */
const TAKES_HOOKS = /^(Proxy(\.revocable)?|\w+Stream|(Object|Reflect)\.definePropert(y|ies))$/;

/** How a JavaScript object is asked for a member here, if it is. */
function readFollowedLookup({ use, node }: Visit, passing: PassingRules): Lookup | undefined {
  switch (use.kind) {
    case 'indexed':
      return { key: passing.readItem(use.by)?.key };
    case 'tested':
      return node.parent?.childOfType('in') ? { key: node.parent.firstNamedChild ?? undefined } : undefined;
    case 'member':
      return /^(hasOwnProperty|propertyIsEnumerable)$/.test(use.name) ? {} : undefined;
    case 'stored':
      return /\]\s*:/.test(use.target.text) ? {} : undefined;
    case 'argument':
      return TAKES_HOOKS.test(use.call.spelling) ? {} : undefined;
    default:
      return undefined;
  }
}

/** In JavaScript any index can name a member, and the patterns find only those that are plainly called. */
function* listIndexLookups(
  view: ProjectView,
  declaration: SyntaxNode,
  tracked: () => Tracked,
  rules: EquivalenceRules,
): Generator<[Place, Lookup]> {
  const { naming, passing } = rules;
  if (!naming.dynamic || naming.keywords || !passing) return;
  // A getter is used without a call.
  const files = declaration.parent?.childOfType('get') ? listCode(view, rules) : [];
  for (const { file, token } of listMatches(view, files, ANY_INDEX)) {
    const item = token?.parent ? passing.readItem(token.parent) : undefined;
    if (item)
      yield [
        { file, node: item.of },
        { subject: item.of, key: item.key },
      ];
  }
  for (const visit of tracked().flow.visits) {
    const lookup = visit.depth === 0 ? readFollowedLookup(visit, passing) : undefined;
    if (lookup) yield [visit, { subject: visit.node, ...lookup }];
  }
}

/** A library may call a method that its own classes have on any object that it is given. */
function findHandover(
  view: ProjectView,
  names: string[],
  tracked: () => Tracked,
  rules: EquivalenceRules,
): string | undefined {
  const { dynamic, libraryMembers } = rules.naming;
  if (!dynamic || ![...(libraryMembers?.values() ?? [])].some((set) => names.some((name) => set.has(name))))
    return undefined;
  const known = Object.values(rules.passing?.library ?? {});
  const handed = tracked().flow.visits.find(
    ({ file, use, depth }) =>
      use.kind === 'argument' &&
      depth === 0 &&
      !known.some((pattern) => pattern.test(use.call.spelling)) &&
      listCallees(view, file, use.call, rules).callees.length === 0,
  );
  return handed && `${placeOf(view, handed)} gives its object to a library that may call it`;
}

/** Nearly every table of attributes is an instance's, which has no methods. */
const readsOwnFields = ({ table, subject }: Lookup): boolean =>
  table !== undefined && !(typeof subject === 'object' && /^type\(|^cls$|__class__$/.test(subject.text));

/** Why a computed name could find a method under its old name or its new one, if it could. */
export function findMemberLookup(
  view: ProjectView,
  method: Declared,
  newName: string,
  rules: EquivalenceRules,
): string | undefined {
  const { naming, passing } = rules;
  const names = [method.binding.name, newName];
  const declaration = findToken(view, method.file, method.binding.offset);
  if (!passing || !declaration) {
    const place = findReflection(view, listCode(view, rules), naming.reflection.members);
    return place && `${place} may reach it by a computed name`;
  }
  const classes = listOwners(view, method, rules);
  const tracked = (): Tracked =>
    view.remember(`tracked ${method.file}#${method.binding.scope}`, () =>
      track(view, followClasses(view, classes, rules), classes),
    );
  const near = new Set(names.flatMap((name) => listCodeWith(view, name, rules)));
  const related = new Set(
    listKin(view, method.file, method.binding.scope, rules).declared.flatMap(({ binding }) =>
      listCodeWith(view, binding.name, rules),
    ),
  );
  const describe = (site: Place, lookup: Lookup): string | undefined => {
    const { file } = site;
    const isTest = !near.has(file) && isTestFile(view.label(file));
    if (isTest && !related.has(file)) return undefined;
    const key = lookup.key ? matchKey(view, { file, node: lookup.key }, names, rules) : 'any';
    const reach = key && judgeSubject(view, site, lookup, tracked(), rules);
    // A test that never spells a name cannot expect it, unless it makes the name or lists the very class.
    if (!reach || (isTest && key === 'any' && reach !== 'surely')) return undefined;
    if (lookup.table && !couldAskFor(view, { file, node: lookup.table }, names, rules)) return undefined;
    if (readsOwnFields(lookup) && reach !== 'surely' && !near.has(file) && !related.has(file))
      return undefined;
    if (lookup.listing && !readsListedNames(view, { file, node: lookup.listing }, rules)) return undefined;
    return `${locate(view, file, site.node.startIndex)} ${reach === 'surely' ? 'looks up the members of its type' : 'may reach it'} by a computed name`;
  };
  for (const { file, offset, token } of listMatches(view, listCode(view, rules), naming.reflection.members)) {
    if (!token) {
      if (near.has(file) || related.has(file))
        return `${locate(view, file, offset)} may reach it by a computed name`;
      continue;
    }
    const lookup = naming.readLookup?.(token, declaration);
    const reason = lookup && describe({ file, node: token }, lookup);
    if (reason) return reason;
  }
  for (const [site, lookup] of listIndexLookups(view, declaration, tracked, rules)) {
    const reason = describe(site, lookup);
    if (reason) return reason;
  }
  return findHandover(view, names, tracked, rules);
}
