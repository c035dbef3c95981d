// Imports, exports and the names that a file does not declare.
import path from 'node:path';
import { NONE, type Import, type Value as Fact } from '../languages/facts.ts';
import { copyFields, fieldOf } from './containers.ts';
import { load, moduleOf, starsOf, variableOf } from './members.ts';
import { createCell } from './solver.ts';
import type { Cell, Container, Unit } from './values.ts';
import { createContainer, obtain, type World } from './world.ts';

/** The `module` object of a file whose exports are an object. */
function moduleObjectOf(world: World, file: string): Cell {
  return world.intern(`module object ${file}`, () => {
    const object = createContainer('object');
    world.add(fieldOf(object, 'exports'), createContainer('object'));
    return world.cellOf(object);
  });
}

function exportsOf(world: World, file: string): Cell {
  return fieldOf(moduleObjectOf(world, file).values[0] as Container, 'exports');
}

const namespaceOf = (world: World, file: string): Container => exportsOf(world, file).values[0] as Container;

export function importModule(world: World, unit: Unit, spelling: string): Cell {
  return world.intern(`import ${unit.file} ${spelling}`, () => {
    const isOwnFile = spelling === '' && !unit.modules.filesDeclaring;
    const found = isOwnFile ? [unit.file] : unit.modules.locate(spelling, unit.file, world.host);
    if (found.length === 0) return world.external(spelling.replace(/^node:/, ''));
    return world.union(
      found.map((file) => (unit.rules.hasPrototypes ? exportsOf(world, file) : moduleOf(world, unit, file))),
    );
  });
}

function readImport(world: World, unit: Unit, { module, name, from }: Import): Cell {
  const source = from ? readFact(world, unit, from) : importModule(world, unit, module);
  if (name === undefined || name === '*') return source;
  const named = load(world, source, name, unit.rules);
  if (name === 'default') {
    const isWhole = (file: string): boolean =>
      !world.units.get(file)?.facts.exports.some((each) => each.name === name);
    return unit.modules.locate(module, unit.file, world.host).every(isWhole)
      ? world.union([source, named])
      : named;
  }
  // Where paths are made of names, the models of the standard library go by the last of them.
  return from
    ? world.derive(named, (value) => (value.kind === 'external' ? world.external(name) : value))
    : named;
}

/** What a path in the file's facts names. */
export function readFact(world: World, unit: Unit, fact: Fact): Cell {
  if (fact.kind === 'module') return importModule(world, unit, fact.module);
  if (fact.kind === 'members') return moduleOf(world, unit, unit.file, fact.scope);
  const imported = fact.kind === 'import' && unit.facts.imports[fact.import];
  if (imported) return readImport(world, unit, imported);
  const reference = fact.kind === 'reference' && unit.facts.references[fact.reference];
  if (!reference) return createCell();
  const { binding, receiver, form, name } = reference;
  if (binding !== NONE) return variableOf(unit, binding);
  if (!receiver || form === 'name') return readFreeName(world, unit, name);
  const object = readFact(world, unit, receiver);
  return form === 'imported' ? object : load(world, object, name, unit.rules);
}

export function readFreeName(world: World, unit: Unit, name: string): Cell {
  return obtain(unit.freeNames, name, () => {
    if (unit.rules.hasPrototypes) {
      if (name === 'module') return moduleObjectOf(world, unit.file);
      if (name === 'exports') return exportsOf(world, unit.file);
      // Assigning to a name that is not declared makes a global.
      return world.intern(`global ${name}`, () => world.union([world.external(name), createCell()]));
    }
    const places = [starsOf(world, unit)];
    if (unit.modules.filesDeclaring) {
      places.push(moduleOf(world, unit, path.dirname(unit.file)), importModule(world, unit, ''));
    }
    const inside = world.derive(world.union(places), (place) => place.kind !== 'external' && place);
    const found = world.union([load(world, inside, name, unit.rules), createCell()]);
    const global = unit.modules.locateGlobal?.(name, unit.file, world.host);
    if (global) world.flow(moduleOf(world, unit, global), found);
    world.defer('hierarchy', () => {
      if (found.values.length === 0) world.flow(world.external(name), found);
    });
    return found;
  });
}

export function exportDefault(world: World, unit: Unit, value: Cell): void {
  const isNamed = unit.facts.exports.some(({ name }) => name === 'default');
  world.flow(
    value,
    isNamed ? fieldOf(namespaceOf(world, unit.file), 'default') : exportsOf(world, unit.file),
  );
}

/** Gives their values to the names that imports and namespaces make, and fills in the file's exports. */
export function linkModule(world: World, unit: Unit): void {
  const { imports, exports, definitions, bindings } = unit.facts;
  for (const imported of imports) {
    if (imported.name === '*' && !unit.rules.hasPrototypes) {
      world.flow(readImport(world, unit, imported), starsOf(world, unit));
    } else if (imported.binding !== NONE) {
      // `import a.b` binds `a`.
      const parent = bindings[imported.binding]?.values?.find(({ kind }) => kind === 'module');
      const value = parent ? readFact(world, unit, parent) : readImport(world, unit, imported);
      world.flow(value, variableOf(unit, imported.binding));
    }
  }
  for (const { kind, binding, scope } of definitions) {
    if (kind !== 'namespace' || binding === NONE || scope === NONE) continue;
    world.flow(moduleOf(world, unit, unit.file, scope), variableOf(unit, binding));
  }
  if (!unit.rules.hasPrototypes) return;
  const namespace = namespaceOf(world, unit.file);
  const own = new Set(['default', ...exports.map(({ name }) => name)]);
  for (const { name, value } of exports) {
    if (name === '=' || value.kind === 'members') continue;
    if (name === '*') copyFields(world, readFact(world, unit, value), namespace, (key) => own.has(key));
    else world.flow(readFact(world, unit, value), fieldOf(namespace, name));
  }
}
