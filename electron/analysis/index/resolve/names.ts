/** What each form of reference means. */
import { NONE, Space, type Reference, type Value } from '../../languages/facts.ts';
import {
  bindingHit,
  Confidence,
  externalHit,
  findFirst,
  isInProject,
  moduleHit,
  preferProject,
  type Answer,
  type Engine,
  type Hit,
  type Thing,
  type Unit,
} from './meanings.ts';
import {
  findInPackage,
  findInScope,
  findInStarImports,
  findModule,
  locate,
  resolveImport,
} from './modules.ts';

export function hitsOf(engine: Engine, unit: Unit, value: Value, space: number): Hit[] {
  if (value.kind === 'reference') return engine.resolve(unit, value.reference).hits;
  if (value.kind === 'module') return findModule(engine, unit, value.module);
  if (value.kind === 'import') {
    const imported = unit.facts.imports[value.import];
    return imported ? resolveImport(engine, unit, imported, space) : [];
  }
  const binding = value.kind === 'members' ? (unit.definitionOfScope(value.scope)?.binding ?? NONE) : NONE;
  if (binding !== NONE) return [bindingHit(unit, binding)];
  // An exported expression has no name, so the nearest thing to its definition is its file.
  return [{ target: { kind: 'module', path: unit.file }, things: () => engine.evaluate(unit, value) }];
}

export function follow(engine: Engine, unit: Unit, index: number, space: number): Hit[] {
  const binding = unit.facts.bindings[index];
  if (binding?.kind !== 'import') return [bindingHit(unit, index)];
  // Python lets one name be imported and also assigned or defined, as a fallback. It is then both.
  const imported = new Set(unit.facts.imports.filter((entry) => entry.binding === index));
  const values = binding.values ?? [];
  const isOwn = (value: Value): boolean =>
    imported.size > 0 && value.kind !== 'import' && value.kind !== 'module';
  return engine.guard(`follow ${unit.file} ${index}`, () => [
    ...values.flatMap((value) => (isOwn(value) ? [] : engine.hitsOf(unit, value, space))),
    ...(values.some(isOwn) ? [bindingHit(unit, index)] : []),
  ]);
}

function listScopesAround(unit: Unit, from: number, until = NONE): number[] {
  const scopes = [];
  for (
    let scope = from;
    scope !== NONE && scope !== until;
    scope = unit.facts.scopes[scope]?.parent ?? NONE
  ) {
    scopes.push(scope);
  }
  return scopes;
}

/** An inherited member hides whatever the scopes outside its class have. */
function findInherited(engine: Engine, unit: Unit, { name, space, scope, binding }: Reference): Hit[] {
  return findFirst(listScopesAround(unit, scope, unit.facts.bindings[binding]?.scope), (at) =>
    unit.facts.scopes[at]?.bases?.length
      ? engine.findMember({ kind: 'scope', unit, scope: at, as: 'super' }, name, space).filter(isInProject)
      : [],
  );
}

/** A macro is in view wherever its definition comes earlier in the crate's text, whatever the modules. */
function findMacro(engine: Engine, name: string): Hit[] {
  const { host } = engine;
  return host.remember(`macro ${name}`, () =>
    host.files().flatMap((file) => {
      const unit = host.text(file)?.includes(`! ${name}`) ? engine.unitOf(file) : undefined;
      return (
        unit
          ?.bindingsIn(0, name, Space.macro)
          .flatMap((binding) => engine.follow(unit, binding, Space.macro)) ?? []
      );
    }),
  );
}

function findFree(engine: Engine, unit: Unit, { name, space, scope }: Reference): Hit[] {
  const { rules } = unit;
  const folders = rules.filesDeclaring ? locate(engine, unit, '') : [];
  const inPackage = findFirst(folders, (folder) =>
    findInPackage(engine, folder, rules, name, space, unit.facts.package),
  );
  if (inPackage.length > 0) return inPackage;
  const starred = findFirst(listScopesAround(unit, scope), (at) =>
    findInStarImports(engine, unit, at, name, space),
  );
  if (starred.length > 0) return starred;
  const global = space & Space.type && rules.locateGlobal?.(name, unit.file, engine.host);
  if (global) return [moduleHit(global, rules)];
  return space === Space.macro ? findMacro(engine, name) : [];
}

function findBound(engine: Engine, unit: Unit, { name, space, binding, use }: Reference): Hit[] {
  const bound = unit.facts.bindings[binding];
  if (!bound) return [];
  const hits = engine.follow(unit, binding, space);
  if (bound.kind !== 'import' || use === 'declare' || hits.some(isInProject)) return hits;
  // In `mod parse; use parse::parse;` an import shares its name with something in another space.
  const others = findInScope(engine, unit, bound.scope, name, space);
  return others.length > 0 ? others : hits;
}

/** In `use name::name;` the first is not what the statement itself brings in. */
function isOwnImport(unit: Unit, { binding, offset, use }: Reference): boolean {
  if (use === 'declare' || unit.facts.bindings[binding]?.kind !== 'import') return false;
  return unit.facts.imports.some(
    (entry) => entry.binding === binding && entry.start <= offset && offset < entry.end,
  );
}

function describeOutside({ rules }: Unit, { name, space }: Reference): Hit {
  const mayBeVariable = rules.macrosDeclareVariables && space & Space.value;
  return mayBeVariable ? { ...externalHit(name), things: () => [] } : externalHit(name);
}

function resolveName(engine: Engine, unit: Unit, reference: Reference): Answer {
  const { name, space, receiver, use } = reference;
  const certain = (hits: Hit[]): Answer => ({
    hits,
    confidence: hits.length > 0 ? Confidence.certain : Confidence.none,
  });
  const constant = receiver && resolveMember(engine, unit, reference);
  if (constant?.hits.some(isInProject)) return constant;
  const inherited =
    unit.rules.inheritsBareNames && use !== 'declare' ? findInherited(engine, unit, reference) : [];
  if (inherited.length > 0) return certain(inherited);
  const bound = unit.facts.bindings[reference.binding];
  if (bound && isOwnImport(unit, reference)) {
    const others = unit.bindingsIn(bound.scope, name, space).filter((index) => index !== reference.binding);
    const hits = findFirst(others, (index) => engine.follow(unit, index, space));
    if (hits.length > 0) return certain(hits);
  } else if (bound) return certain(findBound(engine, unit, reference));
  const free = findFree(engine, unit, reference);
  return certain(free.length > 0 ? free : [describeOutside(unit, reference)]);
}

function isStatic(thing: Thing): boolean {
  if (thing.kind === 'scope') return thing.as !== 'instance';
  return thing.kind === 'module' || (thing.kind === 'external' && !thing.isInstance);
}

function lookInEach(things: Thing[], look: (thing: Thing) => Hit[]): Answer {
  const hits = preferProject(things.flatMap(look));
  if (hits.length === 0) return { hits, confidence: Confidence.none };
  if (things.some(({ kind }) => kind === 'unknown')) {
    // That it is sometimes a string says nothing of what else it may be.
    return hits.some(isInProject)
      ? { hits, confidence: Confidence.partial }
      : { hits: [], confidence: Confidence.none };
  }
  return { hits, confidence: things.every(isStatic) ? Confidence.certain : Confidence.inferred };
}

function resolveMember(engine: Engine, unit: Unit, { name, space, receiver }: Reference): Answer {
  return lookInEach(receiver ? engine.evaluate(unit, receiver) : [], (thing) =>
    engine.findMember(thing, name, space),
  );
}

function findParameter(engine: Engine, callee: Thing, name: string): Hit[] {
  if (callee.kind === 'external') return [externalHit(`${callee.name}(${name})`)];
  if (callee.kind !== 'scope') return [];
  const { unit, scope } = callee;
  if (unit.facts.scopes[scope]?.kind === 'function') {
    if (unit.definitionOfScope(scope)?.parameters?.some((each) => each.name === name && each.rest)) return [];
    const named = unit.bindingsIn(scope, name, Space.any);
    return named
      .filter((index) => unit.facts.bindings[index]?.kind === 'parameter')
      .map((index) => bindingHit(unit, index));
  }
  if (callee.as !== 'itself') return [];
  const constructors = engine
    .findMember(callee, unit.rules.constructorName ?? '', Space.any)
    .filter(isInProject);
  // A class with no constructor of its own, such as a dataclass, takes its fields.
  if (constructors.length === 0) return engine.findMember(callee, name, Space.any);
  return constructors
    .flatMap((hit) => engine.thingsOf(hit))
    .filter((thing) => thing.kind === 'scope' && thing.unit.facts.scopes[thing.scope]?.kind === 'function')
    .flatMap((thing) => findParameter(engine, thing, name));
}

export function resolveReference(engine: Engine, unit: Unit, reference: Reference): Answer {
  const { form, binding, receiver, name, space } = reference;
  if (form === 'name') return resolveName(engine, unit, reference);
  if (binding !== NONE) return { hits: [bindingHit(unit, binding)], confidence: Confidence.certain };
  if (!receiver) return { hits: [], confidence: Confidence.none };
  if (form === 'imported') {
    const hits = engine.hitsOf(unit, receiver, space);
    return { hits, confidence: hits.length > 0 ? Confidence.certain : Confidence.none };
  }
  const answer =
    form === 'member'
      ? resolveMember(engine, unit, reference)
      : lookInEach(engine.evaluate(unit, receiver), (callee) => findParameter(engine, callee, name));
  // A method's parameter is no surer than the method.
  const inner = receiver.kind === 'reference' ? engine.resolve(unit, receiver.reference).confidence : 1;
  return inner > 0 && inner < answer.confidence ? { ...answer, confidence: inner } : answer;
}
