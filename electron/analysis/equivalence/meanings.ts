/** What a name stands for on each side of a change, and whether the two are the same thing. */
import path from 'node:path';
import type { ProjectView } from '../index/project-view.ts';
import { engineOf } from '../index/resolve/engine.ts';
import { targetKey, type Target } from '../index/resolve/meanings.ts';
import { NONE, type Facts, type Import, type Reference } from '../languages/facts.ts';
import type { Comparison, Declared } from './comparison.ts';
import { rulesOf } from './source-file.ts';

export interface Meaning {
  file: string;
  reference: Reference;
  targets: Target[];
  confidence: number;
}

export function findDeclared(view: ProjectView, target: Target | undefined): Declared | undefined {
  const facts = target?.kind === 'binding' ? view.facts(target.file) : undefined;
  const binding = target?.kind === 'binding' ? facts?.bindings[target.binding] : undefined;
  return target?.kind === 'binding' && facts && binding
    ? { file: target.file, facts, index: target.binding, binding }
    : undefined;
}

export const keyOf = ({ file, index }: Declared): string =>
  targetKey({ kind: 'binding', file, binding: index });

export const isMember = ({ facts, binding }: Declared): boolean =>
  facts.scopes[binding.scope]?.kind === 'class' &&
  !isExportedProperty(facts, binding.offset) &&
  (binding.kind !== 'type' || binding.definition !== NONE);

/** `exports.name = …` declares a name of the module, although it is written as a member. */
const isExportedProperty = (facts: Facts, offset: number): boolean =>
  facts.exports.some((entry) => entry.offset === offset);

export const isType = ({ binding }: Declared): boolean => /^(class|interface|enum|type)$/.test(binding.kind);

export function isLocal({ facts, binding }: Declared): boolean {
  const kind = facts.scopes[binding.scope]?.kind;
  return (
    kind === 'function' ||
    kind === 'block' ||
    (binding.kind === 'type' && binding.definition === NONE && kind === 'class')
  );
}

/** The same spelling of something outside the project can mean two things in two folders. */
export function nameOutsider(file: string, { module, name, from }: Import, resolved: string): string {
  // `use a::b::{self}` is `use a::b`.
  const nameless = from ? 'named' : 'whole';
  const form = name === undefined || name === 'default' || name === '*' ? (name ?? nameless) : 'named';
  return `${form} ${module.startsWith('.') ? `${path.join(path.dirname(file), module)} ${name}` : resolved}`;
}

export function readMeaning(view: ProjectView, file: string, index: number): Meaning {
  const engine = engineOf(view);
  const unit = engine.unitOf(file);
  const reference = unit?.facts.references[index];
  if (!unit || !reference) throw new Error(`${file} has no reference ${index}.`);
  const binding = unit.facts.bindings[reference.binding];
  if (binding && binding.kind !== 'import' && reference.use === 'declare') {
    return {
      file,
      reference,
      targets: [{ kind: 'binding', file, binding: reference.binding }],
      confidence: 1,
    };
  }
  const { hits, confidence } = engine.resolve(unit, index);
  const imported = binding && unit.facts.imports.find((entry) => entry.binding === reference.binding);
  const targets = hits.map(({ target }): Target => {
    if (target.kind !== 'external' || !imported) return target;
    return { kind: 'external', name: nameOutsider(file, imported, target.name) };
  });
  return { file, reference, targets, confidence };
}

/** A module is a file, or for some languages a folder. */
export function followModule(comparison: Comparison, module: string): string {
  const renamed = comparison.before.remember('renamed modules', () => {
    const paths = new Map<string, string>();
    for (const { before, after } of comparison.files) {
      if (!before || !after || before.path === after.path) continue;
      paths.set(before.path, after.path);
      const folder = path.dirname(before.path);
      if (!comparison.after.filesIn(folder)?.length) paths.set(folder, path.dirname(after.path));
    }
    return paths;
  });
  return renamed.get(module) ?? module;
}

/** A binding whose declaration was rewritten, or is only implied, is still the one of that name in that place. */
function adoptByName(comparison: Comparison, old: Target, candidates: Target[]): string | undefined {
  const before = findDeclared(comparison.before, old);
  for (const candidate of candidates) {
    const after = findDeclared(comparison.after, candidate);
    if (
      !before ||
      !after ||
      comparison.predecessors.has(keyOf(after)) ||
      before.binding.name !== after.binding.name
    )
      continue;
    const isSamePlace =
      followModule(comparison, before.file) === after.file && isMember(before) === isMember(after);
    if (isLocal(before) !== isLocal(after) || !(isLocal(before) || isSamePlace)) continue;
    comparison.successors.set(keyOf(before), keyOf(after));
    comparison.predecessors.set(keyOf(after), keyOf(before));
    return keyOf(after);
  }
  return undefined;
}

/** The key that an old target has after the change. */
export function follow(comparison: Comparison, target: Target, candidates: Target[] = []): string {
  if (target.kind === 'module') return followModule(comparison, target.path);
  const key = targetKey(target);
  if (target.kind === 'external' || !comparison.changed.has(target.file)) return key;
  return comparison.successors.get(key) ?? adoptByName(comparison, target, candidates) ?? `gone ${key}`;
}

export function areSame(comparison: Comparison, before: Target[], after: Target[]): boolean {
  const wanted = new Set(after.map(targetKey));
  const followed = new Set(before.map((target) => follow(comparison, target, after)));
  return followed.size === wanted.size && [...followed].every((key) => wanted.has(key));
}

export const isOutside = ({ targets }: Pick<Meaning, 'targets'>): boolean =>
  targets.length > 0 && targets.every(({ kind }) => kind === 'external');

/** False where the language would refuse the use: the name is private to another package or module. */
export function isInReach(view: ProjectView, { file, targets }: Pick<Meaning, 'file' | 'targets'>): boolean {
  const seesPrivate = rulesOf(file)?.layout.seesPrivate;
  return targets.every((target) => {
    const declared = findDeclared(view, target);
    if (!seesPrivate || !declared || seesPrivate(file, declared.file)) return true;
    const { facts, binding } = declared;
    const scope = facts.scopes[binding.scope];
    // The methods of a trait and the variants of an enum are as visible as their owner.
    const isShared =
      (scope?.owner && scope.bases?.length) ||
      /^(interface|enum|field)$/.test(facts.definitions[scope?.definition ?? NONE]?.kind ?? '');
    return Boolean(isShared) || facts.definitions[binding.definition]?.exported !== false;
  });
}
