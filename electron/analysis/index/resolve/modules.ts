/** How names pass between files. */
import path from 'node:path';
import { Space, type Import } from '../../languages/facts.ts';
import type { ModuleRules } from '../../languages/language.ts';
import {
  externalHit,
  findFirst,
  isInProject,
  moduleHit,
  preferProject,
  type Engine,
  type Hit,
  type Unit,
} from './meanings.ts';

export function locate(engine: Engine, unit: Unit, spelling: string): string[] {
  const { host } = engine;
  if (spelling === '' && !unit.rules.filesDeclaring) return [unit.file];
  return host.remember(`locate ${unit.file} ${spelling}`, () => unit.rules.locate(spelling, unit.file, host));
}

export function findModule(engine: Engine, unit: Unit, spelling: string): Hit[] {
  const found = locate(engine, unit, spelling).map((module) => moduleHit(module, unit.rules));
  return found.length > 0 ? found : [externalHit(spelling.replace(/^node:/, ''))];
}

/** The module, class or enum that an import takes its names from. */
export function findSource(engine: Engine, unit: Unit, { from, module }: Import): Hit[] {
  return from ? engine.hitsOf(unit, from, Space.type) : findModule(engine, unit, module);
}

/** After `module.exports = f`, the module is `f`, though it keeps any other exports too. */
function takeWhole(engine: Engine, source: Hit): Hit[] {
  const unit = source.target.kind === 'module' ? engine.unitOf(source.target.path) : undefined;
  const whole = unit?.facts.exports.findLast(({ name }) => name === '=');
  if (!unit || !whole) return [source];
  const hits = engine.guard(`whole ${unit.file}`, () => engine.hitsOf(unit, whole.value, Space.any));
  if (hits.length === 0) return [source];
  return hits.map((hit) => ({ ...hit, things: () => [...engine.thingsOf(source), ...engine.thingsOf(hit)] }));
}

export function resolveImport(engine: Engine, unit: Unit, imported: Import, space: number): Hit[] {
  const { name } = imported;
  return findSource(engine, unit, imported).flatMap((source) => {
    if (name === undefined) return takeWhole(engine, source);
    if (name === '*') return [source];
    const isDefault = name === 'default' && unit.rules.exports === 'listed';
    if (isDefault && !isInProject(source)) return [source];
    const hits = engine.thingsOf(source).flatMap((thing) => engine.findMember(thing, name, space));
    return hits.length === 0 && isDefault ? takeWhole(engine, source) : hits;
  });
}

function passesStar(engine: Engine, source: Hit, name: string): boolean {
  const unit = source.target.kind === 'module' ? engine.unitOf(source.target.path) : undefined;
  return unit?.rules.passesStar?.(unit.facts, name) ?? true;
}

/** Only sources in the project count, since what one outside it holds is not known. */
export function findInStarImports(
  engine: Engine,
  unit: Unit,
  scope: number,
  name: string,
  space: number,
): Hit[] {
  if (unit.starImports.length === 0 || unit.rules.exports === 'listed') return [];
  return engine.guard(`star ${unit.file} ${scope} ${name}`, () =>
    findFirst(unit.starImports, (imported) => {
      if (imported.scope !== scope) return [];
      return findSource(engine, unit, imported)
        .filter((source) => isInProject(source) && passesStar(engine, source, name))
        .flatMap((source) => engine.thingsOf(source))
        .flatMap((thing) =>
          engine.findMember(thing, name, space).filter((hit) => thing.kind === 'module' || isInProject(hit)),
        );
    }),
  );
}

export function findInScope(engine: Engine, unit: Unit, scope: number, name: string, space: number): Hit[] {
  const hits = preferProject(
    unit.bindingsIn(scope, name, space).flatMap((binding) => engine.follow(unit, binding, space)),
  );
  return hits.length > 0 ? hits : findInStarImports(engine, unit, scope, name, space);
}

function findInExports(engine: Engine, unit: Unit, name: string, space: number): Hit[] {
  const { exports } = unit.facts;
  const named = exports.filter((entry) => entry.name === name);
  if (named.length > 0) return named.flatMap(({ value }) => engine.hitsOf(unit, value, space));
  if (name === 'default') return [];
  return findFirst(exports, (entry) => {
    if (entry.name !== '*' && entry.name !== '=') return [];
    return engine.evaluate(unit, entry.value).flatMap((thing) => engine.findMember(thing, name, space));
  });
}

/** What the files of a package declare at their top level. `wanted` keeps a folder's test package apart. */
export function findInPackage(
  engine: Engine,
  folder: string,
  rules: ModuleRules,
  name: string,
  space: number,
  wanted?: string,
): Hit[] {
  const { host } = engine;
  const key = `declaring ${folder} ${rules.extensionsIn} ${name}`;
  return host
    .remember(key, () => rules.filesDeclaring?.(folder, name, host) ?? [])
    .flatMap((file) => {
      const unit = engine.unitOf(file);
      if (!unit || (wanted !== undefined && unit.facts.package !== wanted)) return [];
      return unit
        .bindingsIn(0, name, space)
        .filter((index) => unit.facts.bindings[index]?.kind !== 'import')
        .flatMap((binding) => engine.follow(unit, binding, space));
    });
}

export function findInModule(
  engine: Engine,
  module: string,
  rules: ModuleRules,
  name: string,
  space: number,
): Hit[] {
  if (rules.filesDeclaring) return findInPackage(engine, module, rules, name, space);
  const unit = engine.unitOf(module);
  if (unit && rules.exports === 'listed') {
    return engine.guard(`export ${module} ${name}`, () => findInExports(engine, unit, name, space));
  }
  const hits = unit ? findInScope(engine, unit, 0, name, space) : [];
  const submodule = hits.length === 0 && rules.submodule?.(module, name, engine.host);
  return submodule ? [moduleHit(submodule, rules)] : hits;
}

/** The files that an import names directly; it is not followed through their re-exports. */
export function listImportedFiles(engine: Engine, unit: Unit, imported: Import): string[] {
  const { host } = engine;
  const name = imported.name === '*' ? undefined : imported.name;
  const files = findSource(engine, unit, imported).flatMap(({ target }): readonly string[] => {
    if (target.kind !== 'module') return target.kind === 'binding' ? [target.file] : [];
    const inner =
      name && unit.rules.exports !== 'listed'
        ? findInModule(engine, target.path, unit.rules, name, Space.any)
        : [];
    if (unit.rules.filesDeclaring) {
      if (name) return inner.flatMap((hit) => (hit.target.kind === 'binding' ? hit.target.file : []));
      return (
        host.filesIn(target.path)?.filter((file) => path.extname(file) === path.extname(unit.file)) ?? []
      );
    }
    const submodules = inner.flatMap((hit) => (hit.target.kind === 'module' ? hit.target.path : []));
    return submodules.length > 0 ? submodules : [target.path];
  });
  return [...new Set(files)].filter((file) => file !== unit.file && host.has(file));
}
