import path from 'node:path';
import { LatheError } from '../../../shared/errors.ts';
import { plural } from '../../../shared/text.ts';
import { escapePattern, findToken, listCodeWith } from '../equivalence/mentions.ts';
import { rulesOf } from '../equivalence/source-file.ts';
import type { ProjectView } from '../index/project-view.ts';
import { findOverrideFamily } from '../index/references.ts';
import { engineOf } from '../index/resolve/engine.ts';
import { findInPackage, locate } from '../index/resolve/modules.ts';
import type { Target } from '../index/resolver.ts';
import type { JobContext } from '../jobs/job.ts';
import type { EquivalenceRules } from '../languages/equivalence-rules.ts';
import { NONE, type Binding, type Facts } from '../languages/facts.ts';
import { groupBy, insertAt, type RefactorRules } from '../languages/refactor-rules.ts';
import { describePlace, findWhole, refactorRulesOf, refusal, spanWithComments } from './code.ts';
import { Draft } from './draft.ts';
import { findBinding, findOwner, type BindingTarget, type SymbolInput } from './find-symbol.ts';
import { conclude, listRewritten, requireParsed, requireSameMeanings, type Refactoring } from './outcome.ts';
import { findSites, listBlindSpots, openTarget, type Site, type Sites } from './rename-sites.ts';
import { listLinks, listLookedUpNames } from './rename-spellings.ts';

const isMember = (facts: Facts, { scope }: Binding): boolean => facts.scopes[scope]?.kind === 'class';

function requireFreeToRename(
  project: ProjectView,
  family: BindingTarget[],
  newName: string,
  rules: RefactorRules,
): void {
  const [target] = family as [BindingTarget];
  const { facts, binding } = openTarget(project, target);
  const { name, kind } = binding;
  if (newName === name) throw new LatheError(`It is already called ${name}.`);
  const isLooseKeyword =
    isMember(facts, binding) &&
    rulesOf(target.file)?.naming.dynamic &&
    !rulesOf(target.file)?.naming.keywords;
  if (!rules.identifier.test(newName) || (rules.keywords.has(newName) && !isLooseKeyword))
    throw new LatheError(`${JSON.stringify(newName)} cannot be a name in ${project.label(target.file)}.`);
  if (
    kind === 'method' &&
    (name === engineOf(project).unitOf(target.file)?.rules.constructorName || /^__\w+__$/.test(name))
  )
    throw refusal(`The language calls ${name} by that name, so it cannot be renamed.`);
  const overrides = (each: BindingTarget): boolean => {
    const token = findToken(project, each.file, openTarget(project, each).binding.offset);
    return Boolean(token && rules.overrides?.(token));
  };
  if (isMember(facts, binding) && family.every(overrides))
    throw refusal(
      `${name} overrides or implements a member from outside the workspace, so it must keep its name.`,
    );
}

function listScopesToFunction({ scopes }: Facts, from: number, crossesLambdas: boolean): number[] {
  const around = [];
  for (let at = from; at > 0 && scopes[at]?.kind !== 'class'; at = scopes[at]?.parent ?? NONE) {
    around.push(at);
    if (scopes[at]?.kind === 'function' && !crossesLambdas) break;
  }
  return around;
}

/** What already has the new name, in a place where the two could not both have it. */
function listRivals(project: ProjectView, target: BindingTarget, newName: string): Target[] {
  const engine = engineOf(project);
  const unit = engine.unitOf(target.file);
  if (!unit) return [];
  const { facts, binding } = openTarget(project, target);
  const { scope, space } = binding;
  const holds = (outer: number, inner: number): boolean =>
    listScopesToFunction(facts, inner, Boolean(rulesOf(target.file)?.naming.forbidsShadowing)).includes(
      outer,
    );
  const near = unit.bindingsNamed(newName).filter((index) => {
    const other = facts.bindings[index] as Binding;
    return (
      other.space & space && (other.scope === scope || holds(other.scope, scope) || holds(scope, other.scope))
    );
  });
  const folders = scope === 0 && unit.rules.filesDeclaring ? locate(engine, unit, '') : [];
  const hits = isMember(facts, binding)
    ? engine.findMember({ kind: 'scope', unit, scope, as: 'instance' }, newName, space)
    : folders.flatMap((folder) => findInPackage(engine, folder, unit.rules, newName, space, facts.package));
  // Go lets no file of a package import under a name that the package declares.
  const imports = (rulesOf(target.file)?.layout.refusesUnusedImports ? folders : [])
    .flatMap((folder) => project.filesIn(folder) ?? [])
    .flatMap(
      (file) =>
        engine
          .unitOf(file)
          ?.bindingsIn(0, newName, space)
          .map((index): Target => ({ kind: 'binding', file, binding: index })) ?? [],
    );
  return [
    ...near.map((index) => ({ ...target, binding: index })),
    ...hits.map((hit) => hit.target),
    ...imports,
  ];
}

function writeNames(
  project: ProjectView,
  draft: Draft,
  sites: Site[],
  newName: string,
  rules: RefactorRules,
): number {
  const tokens = groupBy(sites, ({ file, reference }) => `${file} ${reference.offset}`);
  for (const [{ file, reference }, twin] of tokens.values() as Iterable<[Site, Site?]>) {
    const { offset, name, form, shorthand } = reference;
    const token = shorthand === 'property' && !twin ? findToken(project, file, offset) : undefined;
    if (token)
      draft.edit(
        file,
        insertAt(rules.findShorthandStart?.(token) ?? offset, `${form === 'name' ? name : newName}: `),
      );
    if (!token || form === 'name')
      draft.edit(file, { start: offset, end: offset + name.length, text: newName }, true);
  }
  return tokens.size;
}

/** Returns how many of them the program depends on. */
function writeSpellings(
  project: ProjectView,
  draft: Draft,
  found: Sites,
  name: string,
  newName: string,
): number {
  const lookedUp = listLookedUpNames(project, found, name);
  for (const { file, offset } of [...lookedUp, ...listLinks(project, found, name)])
    draft.edit(file, { start: offset, end: offset + name.length, text: newName }, true);
  return lookedUp.length;
}

/** The comment above a definition may start with its name, and may list its parameters. */
function updateComment(project: ProjectView, draft: Draft, target: BindingTarget, newName: string): void {
  const { facts, binding } = openTarget(project, target);
  const isParameter = binding.kind === 'parameter';
  const definition = isParameter ? findOwner(facts, binding.scope) : facts.definitions[binding.definition];
  const root = project.tree(target.file)?.rootNode;
  if (!definition || !root) return;
  const { start } = spanWithComments(findWhole(root, definition));
  const lead = isParameter ? String.raw`@param\s+(\{[^}\n]*\}\s*)?\[?` : String.raw`^//+ `;
  const found = new RegExp(`(?<=${lead})${escapePattern(binding.name)}(?![\\w$])`).exec(
    root.source.text.slice(start, Math.max(start, definition.start)),
  );
  if (found)
    draft.edit(target.file, {
      start: start + found.index,
      end: start + found.index + binding.name.length,
      text: newName,
    });
}

export async function renameSymbol(
  input: SymbolInput & { newName: string },
  { project }: JobContext,
): Promise<Refactoring> {
  const { newName } = input;
  const target = findBinding(project, input);
  const rules = refactorRulesOf(project, target.file);
  const { facts, binding } = openTarget(project, target);
  const found = findSites(project, target);
  const { family, sites } = found;
  requireFreeToRename(project, family, newName, rules);
  const collide = (view: ProjectView, rival: BindingTarget): Error =>
    refusal(
      `Nothing was changed: ${newName} is already defined at ${describePlace(view, rival.file, openTarget(view, rival).binding.offset)}.`,
    );
  for (const rival of family.flatMap((member) => listRivals(project, member, newName)))
    if (rival.kind === 'binding') throw collide(project, rival);

  const draft = new Draft(project);
  const count =
    writeNames(project, draft, sites, newName, rules) +
    writeSpellings(project, draft, found, binding.name, newName);
  for (const member of family) updateComment(project, draft, member, newName);
  const { dir, name: stem, ext } = path.parse(target.file);
  const takesFile = rules.move.namesFileAfterType && binding.scope === 0 && stem === binding.name;
  const home = takesFile ? path.join(dir, newName + ext) : target.file;
  if (takesFile && project.text(home) !== undefined)
    throw refusal(`Nothing was changed: ${project.label(home)} already exists.`);
  if (takesFile) draft.moveFile(target.file, home);

  const { texts, follow } = draft.render();
  const after = requireParsed(project, texts);
  const carry = (each: BindingTarget): BindingTarget =>
    each.file === target.file ? { ...each, file: home } : each;
  for (const file of texts.keys()) {
    const [old, current] = [project.facts(file), after.facts(file === target.file ? home : file)];
    if (old && current && old.bindings.length > current.bindings.length)
      throw refusal(`Nothing was changed: ${project.label(file)} already has something called ${newName}.`);
  }
  const isNew = (each: Target): each is BindingTarget =>
    each.kind === 'binding' &&
    project.facts(each.file === home ? target.file : each.file)?.bindings[each.binding]?.name === newName;
  const overridden = family.flatMap((member) => findOverrideFamily(after, carry(member))).find(isNew);
  if (overridden) throw collide(after, overridden);
  requireSameMeanings({
    before: project,
    after,
    follow,
    carry,
    files: [...texts.keys(), ...listCodeWith(project, newName, rulesOf(home) as EquivalenceRules)],
    isWatched: ({ name }) => name === binding.name || name === newName,
  });

  const files = listRewritten(project, texts, target.file);
  const subject = facts.definitions[binding.definition]?.qualifiedName ?? binding.name;
  const summary = `Renamed ${subject} to ${newName}: ${plural(count, 'place')} in ${plural(files.length - Number(Boolean(takesFile)), 'file')}`;
  const isLocal = binding.definition === NONE && binding.scope !== 0;
  return conclude(project, summary, files, [
    ...found.doubts,
    ...(isLocal ? [] : listBlindSpots(project, target.file, binding.name)),
  ]);
}
