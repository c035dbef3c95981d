/** Reflection that finds a method by a name which is computed. */
import type { ProjectView } from '../index/project-view.ts';
import { isTestFile } from '../index/spelling.ts';
import type { EquivalenceRules, Lookup } from '../languages/equivalence-rules.ts';
import { locate, type Declared } from './comparison.ts';
import { listKin, listOwners } from './kin.ts';
import { findReflection, findToken, listCode, listCodeWith, listMatches } from './mentions.ts';
import { isInsideOneOf, isSure, judgeReach, track, type Reach, type Tracked } from './receivers.ts';
import { couldAskFor, matchKey } from './scope-lookups.ts';
import { followClasses } from './values/follow-definition.ts';
import { followExpression, type Form } from './values/follow-value.ts';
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
  // Code that is evaluated has to spell the name, and the strings that do are judged by themselves.
  const isRemote = ({ file, node }: Place, isTest: boolean): boolean =>
    !related.has(file) && (isTest || (!near.has(file) && /^(eval|exec)$/.test(node.text)));
  const describe = (site: Place, lookup: Lookup): string | undefined => {
    const { file } = site;
    const isTest = !near.has(file) && isTestFile(view.label(file));
    if (isRemote(site, isTest)) return undefined;
    const key = lookup.key ? matchKey(view, { file, node: lookup.key }, names, rules) : 'any';
    const reach = key && judgeSubject(view, site, lookup, tracked(), rules);
    // A test that never spells a name cannot expect it, unless it makes the name or lists the very class.
    if (!reach || (isTest && key === 'any' && reach !== 'surely')) return undefined;
    if (lookup.table && !couldAskFor(view, { file, node: lookup.table }, names, rules)) return undefined;
    // Nearly every table of attributes is an instance's, which has no methods.
    if (lookup.table && reach !== 'surely' && !near.has(file) && !related.has(file)) return undefined;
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
  // Where any index can name a member, the patterns find only those that are called at once.
  const indexed = naming.dynamic && !naming.keywords ? tracked().flow.visits.filter(isSure) : [];
  for (const { file, use } of indexed) {
    const item = use.kind === 'indexed' ? passing.readItem(use.by) : undefined;
    const reason = item && describe({ file, node: item.of }, { subject: item.of, key: item.key });
    if (reason) return reason;
  }
  return undefined;
}
