/** The classes that inheritance joins to one. */
import type { ProjectView } from '../index/project-view.ts';
import { engineOf } from '../index/resolve/engine.ts';
import type { Thing } from '../index/resolve/meanings.ts';
import type { EquivalenceRules } from '../languages/equivalence-rules.ts';
import { NONE, type Value } from '../languages/facts.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import type { Declared } from './comparison.ts';
import { findDeclared } from './meanings.ts';
import { listCodeWith } from './mentions.ts';

const MAX_KIN = 500;

export interface Kin {
  /** `file#scope` of each class that is joined to this one by inheritance, in either direction. */
  classes: Set<string>;
  files: Set<string>;
  declared: Declared[];
  /** Bases from outside the workspace, which may call or define methods. */
  foreignBases: string[];
}

/** The bases of a scope, and the type that it adds members to. */
function listParents(
  view: ProjectView,
  file: string,
  scope: number,
): { things: Thing[]; isOwner: boolean }[] {
  const engine = engineOf(view);
  const unit = engine.unitOf(file);
  const { bases: written = [], owner, definition = NONE } = unit?.facts.scopes[scope] ?? {};
  // An interface with no bounds is recorded as having an unknown one.
  const isInterface = unit?.facts.definitions[definition]?.kind === 'interface';
  const bases = written.filter(({ kind }) => kind !== 'unknown' || !isInterface);
  const evaluate = (value: Value): Thing[] => (unit ? engine.evaluate(unit, value) : []);
  return [
    ...bases.map((base) => ({ things: evaluate(base), isOwner: false })),
    ...(owner ? [{ things: evaluate(owner), isOwner: true }] : []),
  ];
}

function listChildren(
  view: ProjectView,
  file: string,
  scope: number,
  rules: EquivalenceRules,
): [file: string, scope: number][] {
  const name = engineOf(view).unitOf(file)?.definitionOfScope(scope)?.name;
  const isThis = (thing: Thing): boolean =>
    thing.kind === 'scope' && thing.unit.file === file && thing.scope === scope;
  return view.remember(`children ${file}#${scope}`, () =>
    (name ? listCodeWith(view, name, rules) : [file]).flatMap((other) =>
      (view.facts(other)?.scopes ?? []).flatMap(({ bases, owner }, at): [string, number][] =>
        (bases ?? owner) && listParents(view, other, at).some(({ things }) => things.some(isThis))
          ? [[other, at]]
          : [],
      ),
    ),
  );
}

function nameForeign(things: Thing[]): string | undefined {
  const foreign = things.find(({ kind }) => kind === 'external' || kind === 'unknown');
  if (foreign?.kind === 'external') return foreign.name;
  return foreign || things.length === 0 ? 'of unknown origin' : undefined;
}

export function listKin(view: ProjectView, home: string, start: number, rules: EquivalenceRules): Kin {
  return view.remember(`kin ${home}#${start}`, () => {
    const kin: Kin = { classes: new Set(), files: new Set(), declared: [], foreignBases: [] };
    const visit = (file: string, scope: number): void => {
      if (kin.classes.size > MAX_KIN) kin.foreignBases.push('one of too many related types');
      if (kin.classes.has(`${file}#${scope}`) || kin.classes.size > MAX_KIN) return;
      kin.classes.add(`${file}#${scope}`);
      kin.files.add(file);
      kin.declared.push(...[declareClass(view, [file, scope]) ?? []].flat());
      // A Rust trait's methods are in the `impl` for it, and no concern of the type's other blocks.
      const inherits = !rules.layout.importsImplicitly || (file === home && scope === start);
      for (const { things, isOwner } of listParents(view, file, scope)) {
        for (const thing of things) if (thing.kind === 'scope') visit(thing.unit.file, thing.scope);
        const name = nameForeign(things);
        if (name && inherits && !isOwner && !rules.naming.inertBase.test(name)) kin.foreignBases.push(name);
      }
      for (const child of listChildren(view, file, scope, rules)) visit(...child);
    };
    visit(home, start);
    return kin;
  });
}

/** A class, by the scope of its members. */
export type Class = readonly [file: string, scope: number];

export const keyOfClass = ([file, scope]: Class): string => `${file}#${scope}`;

/** Undefined for an object literal or a class with no name. */
export function declareClass(view: ProjectView, [file, scope]: Class): Declared | undefined {
  const binding = engineOf(view).unitOf(file)?.definitionOfScope(scope)?.binding ?? NONE;
  return findDeclared(view, { kind: 'binding', file, binding });
}

export const classOf = ({ file, facts, binding }: Declared): Class => [
  file,
  facts.definitions[binding.definition]?.scope ?? NONE,
];

export function hasMetaclass(view: ProjectView, owner: Class): boolean {
  const heading = findClassNode(view, owner)?.childForFieldName('superclasses');
  return /\bmetaclass\s*=(?!\s*(abc\.)?ABCMeta\b)/.test(heading?.text ?? '');
}

export function findClassNode(view: ProjectView, [file, scope]: Class): SyntaxNode | undefined {
  const { start = 0, end = 0 } = view.facts(file)?.scopes[scope] ?? {};
  return view.tree(file)?.rootNode.descendantForIndex(start, end);
}

function close(start: readonly Class[], listNext: (each: Class) => Class[]): Class[] {
  const found = new Map(start.map((each) => [keyOfClass(each), each]));
  for (const each of found.values()) for (const next of listNext(each)) found.set(keyOfClass(next), next);
  return [...found.values()];
}

/** A class and all that inherit from it. */
export const listHeirs = (view: ProjectView, start: Class, rules: EquivalenceRules): Class[] =>
  close([start], (each) => listChildren(view, ...each, rules));

/** The classes that have a member: the one that it is written in or added to, and their heirs. */
export function listOwners(view: ProjectView, { file, binding }: Declared, rules: EquivalenceRules): Class[] {
  const extended = listParents(view, file, binding.scope)
    .flatMap(({ things, isOwner }) => (isOwner ? things : []))
    .flatMap((thing): Class[] => (thing.kind === 'scope' ? [[thing.unit.file, thing.scope]] : []));
  return close([[file, binding.scope], ...extended], (each) => listChildren(view, ...each, rules));
}

/** The scopes that add members to a class from outside it, as an assignment to its prototype does. */
export function listExtensions(view: ProjectView, own: Class, rules: EquivalenceRules): Class[] {
  if (!rules.naming.dynamic || rules.naming.keywords) return [];
  return listChildren(view, ...own, rules).filter(([file, scope]) => view.facts(file)?.scopes[scope]?.owner);
}

export interface Ancestry {
  /** Those whose methods can run on an instance: the classes themselves, and all that they inherit from. */
  classes: Class[];
  foreignBases: string[];
}

export function listAncestry(view: ProjectView, start: readonly Class[]): Ancestry {
  const foreignBases: string[] = [];
  const classes = close(start, ([file, scope]) => {
    const parents = listParents(view, file, scope);
    foreignBases.push(...parents.flatMap(({ things, isOwner }) => (!isOwner && nameForeign(things)) || []));
    return parents
      .flatMap(({ things }) => things)
      .flatMap((thing): Class[] => (thing.kind === 'scope' ? [[thing.unit.file, thing.scope]] : []));
  });
  return { classes, foreignBases };
}
