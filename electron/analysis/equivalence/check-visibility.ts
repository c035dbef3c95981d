/** A move may make things more visible, but who can see what decides overloads and overrides, and must not shift. */
import type { Difference } from '../diff/align.ts';
import { findOverrideFamily } from '../index/references.ts';
import { targetKey } from '../index/resolve/meanings.ts';
import type { EquivalenceRules } from '../languages/equivalence-rules.ts';
import { NONE } from '../languages/facts.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import {
  describeStatement,
  locate,
  logic,
  rejectPair,
  report,
  unknown,
  type Comparison,
  type Objection,
} from './comparison.ts';
import { asTarget, findPairAt, listDeclared } from './declarations.ts';
import { isImportedAnew } from './entries.ts';
import { findDeclared, readMeaning } from './meanings.ts';
import {
  findReflection,
  findToken,
  listCode,
  listCodeOutsideTests,
  listOccurrences,
  type Occurrence,
} from './mentions.ts';
import { hasNewPath, type StatementPair } from './pairing.ts';
import { listReferences, type Statement } from './source-file.ts';

function judgeVisibility(comparison: Comparison, pair: StatementPair): Objection | undefined {
  const [old = 0, current = 0] = [pair.before, pair.after].map(({ file, node }) =>
    file.rules.layout.readVisibility?.(node),
  );
  if (old === current) return undefined;
  const declared = listDeclared(pair.after);
  const isUsedByMoved = (): boolean =>
    comparison.pairs.some(
      (other) =>
        hasNewPath(other) &&
        other.before.file === pair.before.file &&
        listReferences(other.before).some(({ name }) => name === pair.before.name),
    );
  const isNeeded = hasNewPath(pair) || isImportedAnew(comparison, declared.map(asTarget)) || isUsedByMoved();
  // A default export is imported under any name, so only one that nothing could import before is safe.
  const isDefaulted = current === 2 && pair.after.file.rules.naming.dynamic && (old > 0 || !pair.moved);
  return current > old && isNeeded && !isDefaulted
    ? undefined
    : logic(`the visibility of ${describeStatement(pair.after)} changed`);
}

/** The names that this difference makes visible, if that is all it does and a move calls for it. */
export function listWidened(
  comparison: Comparison,
  pair: StatementPair,
  { before, after }: Difference,
): SyntaxNode[] | undefined {
  const names = after && !before ? pair.after.file.rules.layout.listWidened?.(after.node) : undefined;
  if (!names || hasNewPath(pair)) return names;
  const { rules } = pair.after.file;
  const isNamed = (statement: Statement): boolean =>
    listReferences(statement).some(({ name }) => names.some(({ text }) => text === name));
  // A module may offer a new package that moved code is in.
  const isInNewPackage = ({ file: { facts } }: Statement): boolean =>
    names.length === 0 &&
    Boolean(after?.node.text.split(/[\s;]/).includes(facts.package ?? '.')) &&
    !listCode(comparison.before, rules).some(
      (file) => comparison.before.facts(file)?.package === facts.package,
    );
  const isCalledFor = (other: StatementPair): boolean =>
    hasNewPath(other) && (isNamed(other.after) || isInNewPackage(other.after));
  return comparison.pairs.some(isCalledFor) ? names : undefined;
}

/** An occurrence of a name in the new code, and the file that it was in. */
interface Site extends Occurrence {
  token: SyntaxNode;
  oldFile: string;
  pair?: StatementPair;
}

function listSites(comparison: Comparison, name: string, rules: EquivalenceRules): Site[] {
  return listOccurrences(comparison.after, name, rules).flatMap((occurrence) => {
    const { file, facts, index } = occurrence;
    const offset = facts.references[index]?.offset ?? 0;
    const pair = findPairAt(comparison, file, offset);
    const token = findToken(comparison.after, file, offset);
    // Imports and new code are judged elsewhere.
    if (!token || (!pair && comparison.changed.has(file))) return [];
    return { ...occurrence, token, pair, oldFile: pair?.before.file.path ?? file };
  });
}

/** Whether a use that cannot see the member would silently get another of its name. */
function hasRival(
  { after: view }: Comparison,
  member: Site,
  sites: Site[],
  rules: EquivalenceRules,
): boolean {
  const { facts, index, token, file } = member;
  const scope = facts.scopes[facts.bindings[facts.references[index]?.binding ?? NONE]?.scope ?? NONE];
  const isRival = (other: Site): boolean => {
    const { use, binding = NONE } = other.facts.references[other.index] ?? {};
    const owner = other.facts.scopes[other.facts.bindings[binding]?.scope ?? NONE];
    const isShared = other.facts.definitions[owner?.definition ?? NONE]?.kind === 'interface';
    return other !== member && use === 'declare' && (owner === scope || isShared);
  };
  return (
    sites.some(isRival) ||
    Boolean(scope?.bases?.length) ||
    rules.naming.protocolMembers.has(token.text) ||
    /\b(Deref|\w*Iterator|Read|Write|Future|Stream) for\b/.test(view.text(file) ?? '')
  );
}

function couldMean(comparison: Comparison, site: Site, member: Site, isRivalled: boolean): boolean {
  const { after: view } = comparison;
  const [own] = readMeaning(view, member.file, member.index).targets;
  const { targets, reference } = readMeaning(view, site.file, site.index);
  if (!own) return false;
  const isAmong = (all: typeof targets): boolean =>
    all.some((target) => targetKey(target) === targetKey(own));
  // A constructor spells its class, and only `new` and a subclass reach it.
  if (member.facts.references[member.index]?.use !== 'declare')
    return (
      isAmong(targets) &&
      (reference.use === 'call' || /^(superclass|method_reference)$/.test(site.token.parent?.type ?? ''))
    );
  if (reference.use !== 'declare')
    return targets.length > 0 ? isAmong(targets) : isRivalled && reference.form === 'member';
  const [declared] = targets;
  if (!declared || findDeclared(view, declared)?.binding.kind !== 'method') return false;
  const isInInterface = ({ token }: Site): boolean => token.parent?.parent?.type === 'interface_type';
  return isInInterface(site) || isInInterface(member) || isAmong(findOverrideFamily(view, declared));
}

function checkName(
  comparison: Comparison,
  name: string,
  rules: EquivalenceRules,
  widened: Set<SyntaxNode>,
): void {
  const { readAccess, seesPrivate } = rules.layout;
  const sites = listSites(comparison, name, rules);
  for (const member of sites) {
    const access = readAccess?.(member.token);
    if (!seesPrivate || (!access && !widened.has(member.token))) continue;
    let isRivalled: boolean | undefined;
    const shifted = sites.find((site) => {
      const { form, use } = site.facts.references[site.index] ?? {};
      const isMade = use === 'call' && member.facts.references[member.index]?.use !== 'declare';
      const isInherited =
        access === 'heirs' &&
        (form === 'name' ? !isMade : /^(super|this)\./.test(site.token.parent?.text ?? ''));
      const [old, current] = [
        seesPrivate(site.oldFile, member.oldFile),
        !access || seesPrivate(site.file, member.file),
      ];
      if (old === current || isInherited) return false;
      return couldMean(comparison, site, member, (isRivalled ??= hasRival(comparison, member, sites, rules)));
    });
    const blamed = [member.pair, shifted?.pair].find((pair) => pair && hasNewPath(pair)) ?? member.pair;
    if (!shifted || !blamed) continue;
    const [from, to] = [shifted, member].map(({ file, token }) =>
      locate(comparison.after, file, token.startIndex),
    );
    const verb = seesPrivate(shifted.oldFile, member.oldFile) ? 'can no longer' : 'can now';
    rejectPair(comparison, unknown(`${from} ${verb} see the ${name} at ${to}`), blamed);
  }
}

function listWidenedNames(comparison: Comparison, pair: StatementPair): SyntaxNode[] {
  const { file, node } = pair.after;
  const { readVisibility } = file.rules.layout;
  const members = pair.differences.flatMap((difference) => listWidened(comparison, pair, difference) ?? []);
  const isOpened = readVisibility?.(pair.before.node) === 0 && readVisibility(node) > 0;
  const own = isOpened && node.childForFieldName('name');
  return own ? [own, ...members] : members;
}

export function checkVisibility(comparison: Comparison): void {
  const names = new Map<string, EquivalenceRules>();
  const widened = new Set<SyntaxNode>();
  for (const pair of comparison.pairs) {
    const { file, shape } = pair.after;
    const { seesPrivate, observers } = file.rules.layout;
    const objection = judgeVisibility(comparison, pair);
    if (objection) {
      comparison.rejected.slots.set(pair.slot, pair);
      report(comparison, objection, file, shape.start);
    }
    if (!seesPrivate) continue;
    const opened = listWidenedNames(comparison, pair);
    for (const token of opened) {
      widened.add(token);
      names.set(token.text, file.rules);
    }
    const shipped = (): string[] => listCodeOutsideTests(file.view, file.rules);
    const lister =
      opened.some(({ parent }) => parent !== pair.after.node) &&
      findReflection(file.view, shipped(), observers.publicMembers);
    if (lister) rejectPair(comparison, unknown(`${lister} can list what has become public`), pair);
    const isAsNear =
      seesPrivate(file.path, pair.before.file.path) && seesPrivate(pair.before.file.path, file.path);
    if (!isAsNear) for (const { name } of listReferences(pair.after)) names.set(name, file.rules);
  }
  for (const [name, rules] of names) checkName(comparison, name, rules, widened);
}
