/** Everything that has to take the new name together, and the places that spell it. */
import { listForwardedKeywords } from '../equivalence/values/keyword-calls.ts';
import { findDeclared } from '../equivalence/meanings.ts';
import { listCodeWith, listOccurrences } from '../equivalence/mentions.ts';
import { rulesOf } from '../equivalence/source-file.ts';
import type { ProjectView } from '../index/project-view.ts';
import { findOverrideFamily, findReferences, type FoundReference } from '../index/references.ts';
import { Confidence, resolverOf, targetKey, type Target } from '../index/resolver.ts';
import type { EquivalenceRules } from '../languages/equivalence-rules.ts';
import { findReferencesIn, NONE, type Binding, type Facts, type Reference } from '../languages/facts.ts';
import { findOwner, type BindingTarget } from './find-symbol.ts';
import type { Doubt } from './outcome.ts';

export interface Site {
  file: string;
  reference: Reference;
}

export interface Sites {
  family: BindingTarget[];
  sites: Site[];
  doubts: Doubt[];
}

/** Files with the same text share their facts, so a reference alone does not say where it is. */
const keyOfSite = ({ file, reference }: Site): string => `${file} ${reference.offset} ${reference.form}`;

const isBinding = (target: Target): target is BindingTarget => target.kind === 'binding';

export function openTarget(
  project: ProjectView,
  { file, binding }: BindingTarget,
): { facts: Facts; binding: Binding } {
  const facts = project.facts(file) as Facts;
  return { facts, binding: facts.bindings[binding] as Binding };
}

/** Where callers pass arguments by name, overrides and overloads must agree on their parameters' names. */
function listTwinParameters(project: ProjectView, target: BindingTarget): BindingTarget[] {
  const { facts, binding } = openTarget(project, target);
  const owner = findOwner(facts, binding.scope);
  if (!owner || owner.binding === NONE || !rulesOf(target.file)?.naming.keywords) return [];
  const own: BindingTarget = { ...target, binding: owner.binding };
  const functions = owner.name.startsWith('__') ? [own] : findOverrideFamily(project, own).filter(isBinding);
  return functions.flatMap((each) => {
    const other = openTarget(project, each).facts;
    return other.bindings.flatMap(({ name, kind, scope }, index) =>
      kind === 'parameter' && name === binding.name && findOwner(other, scope)?.binding === each.binding
        ? { ...each, binding: index }
        : [],
    );
  });
}

function listUses(project: ProjectView, target: BindingTarget): FoundReference[] {
  const { facts, binding } = openTarget(project, target);
  const isOwn =
    binding.kind === 'import' || (binding.kind === 'parameter' && !rulesOf(target.file)?.naming.keywords);
  if (!isOwn) return findReferences(project, target);
  return facts.references.flatMap((each, reference) =>
    each.binding === target.binding ? { file: target.file, reference, confidence: Confidence.certain } : [],
  );
}

/** Keywords that get to a parameter through another function's `**kwargs`. */
function listForwarded(project: ProjectView, target: BindingTarget): Site[] {
  const [parameter, rules] = [findDeclared(project, target), rulesOf(target.file)];
  if (!parameter || !rules?.naming.keywords) return [];
  return listForwardedKeywords(project, parameter, rules).flatMap(({ file, node }) =>
    findReferencesIn(project.facts(file) as Facts, node.startIndex, node.endIndex).map((reference) => ({
      file,
      reference,
    })),
  );
}

/** Whether no other member has this name, in the workspace or in anything outside it that the workspace calls. */
function ownsName(
  project: ProjectView,
  name: string,
  family: Map<string, Target>,
  rules: EquivalenceRules,
  space: number,
): boolean {
  if (rules.naming.builtinMembers.has(name) || rules.naming.protocolMembers.has(name)) return false;
  const resolver = resolverOf(project);
  return listOccurrences(project, name, rules).every(({ file, facts, index }) => {
    const reference = facts.references[index] as Reference;
    const isMember =
      reference.form === 'member' ||
      facts.scopes[facts.bindings[reference.binding]?.scope ?? 0]?.kind === 'class';
    if (!isMember || !(reference.space & space)) return true;
    return resolver
      .resolve(file, index)
      .targets.every(
        (target) =>
          family.has(targetKey(target)) ||
          (isBinding(target) && openTarget(project, target).binding.scope === 0),
      );
  });
}

function settleGuesses(
  project: ProjectView,
  target: BindingTarget,
  family: Map<string, Target>,
  guesses: Site[],
): Omit<Sites, 'family'> {
  const { facts, binding } = openTarget(project, target);
  const rules = rulesOf(target.file) as EquivalenceRules;
  const owner = findOwner(facts, binding.scope);
  const calleeOf = ({ file, reference: { receiver } }: Site): string | undefined =>
    receiver?.kind === 'reference' ? project.facts(file)?.references[receiver.reference]?.name : undefined;
  const relevant = guesses.filter(
    (site) => site.reference.form !== 'keyword' || calleeOf(site) === owner?.name,
  );
  if (relevant.length === 0) return { sites: [], doubts: [] };
  const isParameter = binding.kind === 'parameter' && owner;
  const methods = isParameter ? findOverrideFamily(project, { ...target, binding: owner.binding }) : [];
  const isSole = isParameter
    ? ownsName(
        project,
        owner.name,
        new Map(methods.map((each) => [targetKey(each), each])),
        rules,
        binding.space,
      )
    : ownsName(project, binding.name, family, rules, binding.space);
  const reason = isSole
    ? `renamed although its receiver is not known, because nothing else is called ${isParameter ? owner.name : binding.name}`
    : `not renamed: its receiver is not known, and something else is also called ${isParameter ? owner.name : binding.name}`;
  return {
    sites: isSole ? relevant : [],
    doubts: relevant.map(({ file, reference }) => ({
      file: project.label(file),
      line: project.source(file)?.lineAt(reference.offset) ?? 1,
      reason,
    })),
  };
}

export function findSites(project: ProjectView, target: BindingTarget): Sites {
  const { name, kind } = openTarget(project, target).binding;
  const resolver = resolverOf(project);
  const family = new Map<string, BindingTarget>([[targetKey(target), target]]);
  const [sure, guessed] = [new Map<string, Site>(), new Map<string, Site>()];
  const join = (targets: Target[]): void => {
    for (const each of kind === 'import' ? [] : targets.filter(isBinding))
      if (openTarget(project, each).binding.name === name) family.set(targetKey(each), each);
  };
  for (const member of family.values()) {
    join(
      openTarget(project, member).binding.kind === 'parameter'
        ? listTwinParameters(project, member)
        : findOverrideFamily(project, member),
    );
    for (const { file, reference: index, confidence } of listUses(project, member)) {
      const facts = project.facts(file) as Facts;
      const reference = facts.references[index] as Reference;
      if (reference.name !== name) continue;
      (confidence > Confidence.guessed ? sure : guessed).set(keyOfSite({ file, reference }), {
        file,
        reference,
      });
      if (confidence <= Confidence.guessed) continue;
      // One use may reach several definitions, and one token may declare two things, as an embedded type does.
      join(resolver.resolve(file, index).targets);
      for (const twin of findReferencesIn(facts, reference.offset, reference.offset + 1))
        if (
          twin.use === 'declare' &&
          (twin.shorthand !== 'property' || reference.use === 'declare') &&
          facts.bindings[twin.binding]?.kind !== 'import' &&
          twin.binding !== NONE
        )
          join([{ kind: 'binding', file, binding: twin.binding }]);
    }
  }
  for (const member of kind === 'parameter' ? family.values() : [])
    for (const site of listForwarded(project, member)) sure.set(keyOfSite(site), site);
  const { sites, doubts } = settleGuesses(
    project,
    target,
    family,
    [...guessed.values()].filter((site) => !sure.has(keyOfSite(site))),
  );
  return { family: [...family.values()], sites: [...sure.values(), ...sites], doubts };
}

/** Files that hold the name but could not be read, or only in part. */
export function listBlindSpots(project: ProjectView, home: string, name: string): Doubt[] {
  return listCodeWith(project, name, rulesOf(home) as EquivalenceRules).flatMap((file) => {
    const line = project.facts(file) ? project.facts(file)?.errorLines[0] : 1;
    const cause = project.whySkipped(file) ?? 'it has a syntax error';
    return line === undefined
      ? []
      : { file: project.label(file), line, reason: `a use of ${name} may have been missed: ${cause}` };
  });
}
