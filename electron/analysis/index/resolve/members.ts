/** What `thing.name` means. */
import path from 'node:path';
import { externalHit, isSameScope, type Engine, type Hit, type ScopeThing, type Thing } from './meanings.ts';
import { findInModule, findInScope } from './modules.ts';

export const BUILTIN_NAME = '<builtin>';
const MAX_LINEAGE = 100;

function listExtendingFiles({ host }: Engine, { unit, scope }: ScopeThing): readonly string[] {
  const name = unit.definitionOfScope(scope)?.name;
  if (unit.rules.extensionsIn === 'file' || !name) return [unit.file];
  const extension = path.extname(unit.file);
  const near = unit.rules.extensionsIn === 'folder' ? host.filesIn(path.dirname(unit.file)) : host.files();
  return near?.filter((file) => file.endsWith(extension) && host.text(file)?.includes(name)) ?? [];
}

/** The scopes that add members to a type from outside it: methods with a receiver, `impl` blocks, prototypes. */
function listExtensions(engine: Engine, type: ScopeThing): ScopeThing[] {
  const known = type.unit.extensions.get(type.scope);
  if (known) return known;
  const found: ScopeThing[] = [];
  type.unit.extensions.set(type.scope, found);
  for (const file of listExtendingFiles(engine, type)) {
    const unit = engine.unitOf(file);
    unit?.facts.scopes.forEach(({ owner }, scope) => {
      if (owner && engine.evaluate(unit, owner).some((thing) => isSameScope(thing, type))) {
        found.push({ kind: 'scope', unit, scope, as: 'itself' });
      }
    });
  }
  return found;
}

/** A type and its extensions, which together hold its own members. */
const listParts = (engine: Engine, type: ScopeThing): ScopeThing[] => [type, ...listExtensions(engine, type)];

/** A scope that only adds members stands for the type that it adds them to, if that is in the project. */
export function findOwners(engine: Engine, thing: ScopeThing): Thing[] {
  const owner = thing.unit.facts.scopes[thing.scope]?.owner;
  const owners = owner ? engine.evaluate(thing.unit, owner) : [];
  const inProject = owners.filter(({ kind }) => kind === 'scope' || kind === 'module');
  return inProject.length > 0 ? inProject : [thing];
}

/**
 * A type, then all that it inherits from, in the order in which members are looked for. A base that is reached
 * twice keeps its last place, which for the usual diamond is Python's order.
 */
export function listLineage(engine: Engine, type: ScopeThing): Thing[] {
  const known = type.unit.lineages.get(type.scope);
  if (known) return known;
  const self: Thing = { ...type, as: 'itself' };
  type.unit.lineages.set(type.scope, [self]);
  const inherited = listParts(engine, type)
    .flatMap(
      ({ unit, scope }) =>
        unit.facts.scopes[scope]?.bases?.flatMap((base) => engine.evaluate(unit, base)) ?? [],
    )
    .flatMap((base) => (base.kind === 'scope' ? findOwners(engine, base) : base))
    .flatMap((base) => (base.kind === 'scope' ? listLineage(engine, base) : base))
    .slice(0, MAX_LINEAGE);
  const isLast = (base: Thing, index: number): boolean =>
    base.kind !== 'scope' ||
    (!isSameScope(base, type) && !inherited.slice(index + 1).some((later) => isSameScope(later, base)));
  const lineage = [self, ...inherited.filter(isLast)];
  type.unit.lineages.set(type.scope, lineage);
  return lineage;
}

export function findOwnMember(engine: Engine, type: ScopeThing, name: string, space: number): Hit[] {
  return listParts(engine, type).flatMap(({ unit, scope }) =>
    unit.facts.scopes[scope]?.kind === 'function' ? [] : findInScope(engine, unit, scope, name, space),
  );
}

function findInType(engine: Engine, type: ScopeThing, name: string, space: number, isSuper: boolean): Hit[] {
  // Most members are the type's own, and finding those needs no other file.
  const own = isSuper ? [] : findOwnMember(engine, type, name, space);
  if (own.length > 0) return own;
  const bases = listLineage(engine, type).slice(1);
  for (const base of bases) {
    const hits = base.kind === 'scope' ? findOwnMember(engine, base, name, space) : [];
    if (hits.length > 0) return hits;
  }
  const outside = bases.find(({ kind }) => kind === 'external' || kind === 'collection');
  return outside ? findMember(engine, outside, name, space) : [];
}

export function findMember(engine: Engine, thing: Thing, name: string, space: number): Hit[] {
  switch (thing.kind) {
    case 'module':
      return findInModule(engine, thing.path, thing.rules, name, space);
    case 'external':
      return [externalHit(`${thing.name}.${name}`)];
    case 'collection':
    case 'tuple':
      return [externalHit(`${BUILTIN_NAME}.${name}`)];
    case 'unknown':
      return [];
    case 'scope':
      return findOwners(engine, thing).flatMap((owner) =>
        owner.kind === 'scope'
          ? findInType(engine, owner, name, space, thing.as === 'super')
          : findMember(engine, owner, name, space),
      );
  }
}
