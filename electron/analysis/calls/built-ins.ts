// What the functions of the standard libraries do with functions, and with the containers that hold them.
import { iterate, readIndex, writeIndex } from './access.ts';
import { addBase, instanceOf } from './classes.ts';
import { copyFields, elementsOf, fieldOf, listOf, mirrorFields, tupleOf } from './containers.ts';
import { defineProperties, defineProperty } from './descriptors.ts';
import { findClass, storeIn } from './members.ts';
import { awaitAll, awaitAllSettled, createPromise, rejectWith } from './promises.ts';
import type { FunctionModel } from './rules.ts';
import { createCell } from './solver.ts';
import type { Cell, Container, Invocation, Operand, Routine, Site } from './values.ts';
import { createContainer, type World } from './world.ts';

export interface Use {
  world: World;
  site: Site;
  operands: Operand[];
  /** The arguments, with spreads opened. A missing one is an empty cell. */
  all: Cell[];
  first: Cell;
  second: Cell;
  last: Cell;
}

export function describeUse(world: World, { site, operands }: Invocation): Use {
  const all = operands.map(({ cell, spread }) => (spread ? elementsOf(world, cell) : cell));
  const [first = createCell(), second = createCell()] = all;
  return { world, site, operands, all, first, second, last: all.at(-1) ?? first };
}

/** Calls whichever arguments are functions. */
export function callBack({ world, site, all }: Use, given: Cell[]): Cell {
  const callable = world.derive(
    world.union(all),
    (value) => (value.kind === 'function' || value.kind === 'class') && value,
  );
  return world.apply(callable, site, given);
}

const listElements = ({ world, all, site }: Use): Cell[] => all.map((cell) => iterate(world, cell, site));

export function addTo(world: World, containers: Cell, elements: Cell): Cell {
  world.watch(containers, (value) => value.kind === 'container' && world.flow(elements, value.unkeyed));
  return containers;
}

export function mergeInto({ world, operands }: Use, target: Container): void {
  for (const { cell, name } of operands) {
    if (name) world.flow(cell, fieldOf(target, name));
    else copyFields(world, cell, target);
  }
}

export const listPairs = (world: World, values: Cell): Cell =>
  listOf(world, tupleOf(world, [world.opaque, values]));

const FUNCTIONS: Record<FunctionModel, (use: Use) => Cell> = {
  inert: ({ world }) => world.opaque,
  identity: ({ first }) => first,
  list: ({ world, all }) => listOf(world, elementsOf(world, world.union(all))),
  listOf: ({ world, all }) => listOf(world, world.union(all)),
  map(use) {
    const { world, site, first, operands } = use;
    const map = createContainer('map');
    const maps = world.derive(first, (value) => value.kind === 'container' && value.form !== 'list' && value);
    mergeInto({ ...use, operands: [{ cell: maps }, ...operands.filter(({ name }) => name)] }, map);
    const lists = world.derive(
      first,
      (value) => value.kind === 'container' && value.form === 'list' && value,
    );
    world.watch(elementsOf(world, lists), (pair) => {
      if (pair.kind === 'container')
        writeIndex(world, world.cellOf(map), fieldOf(pair, '#0'), fieldOf(pair, '#1'), site);
    });
    return world.cellOf(map);
  },
  element: ({ world, first, site }) => iterate(world, first, site),
  enumerate: ({ world, first, site }) => listPairs(world, iterate(world, first, site)),
  zip: (use) => listOf(use.world, tupleOf(use.world, listElements(use))),
  entries: ({ world, first }) => listPairs(world, elementsOf(world, first)),
  append({ world, first, all }) {
    const added = world.union(all.slice(1));
    return world.union([addTo(world, first, added), listOf(world, added)]);
  },
  assign({ world, first, all }) {
    world.watch(world.union(all.slice(1)), (source) => {
      // The methods written in a `class` are not enumerable.
      const fields =
        source.kind === 'instance' && source.form === 'prototype' && !source.class.ir
          ? source.class.members
          : source.kind === 'instance'
            ? source.fields
            : undefined;
      world.watch(first, (target) => {
        if (source.kind === 'container')
          mirrorFields(source, (key, cell) => storeIn(world, target, key, cell));
        for (const [key, cell] of fields ?? []) storeIn(world, target, key, cell);
      });
    });
    return first;
  },
  inherit({ world, first, second }) {
    world.watch(first, (child) => {
      if (child.kind === 'container') return copyFields(world, second, child);
      world.watch(second, (parent) => {
        const [below, above] = [findClass(world, child), findClass(world, parent)];
        if (below && above) addBase(world, below, above);
      });
    });
    return first;
  },
  create({ world, first, second, site }) {
    const object = createContainer('object');
    copyFields(world, first, object);
    const instances = world.derive(
      first,
      (value) => value.kind === 'instance' && instanceOf(value.class, 'exact'),
    );
    world.add(instances, object);
    defineProperties(world, world.cellOf(object), second, site);
    return instances;
  },
  transform(use) {
    const elements = use.world.union(listElements(use));
    return listOf(use.world, use.all.length > 1 ? callBack(use, [elements]) : elements);
  },
  select(use) {
    const elements = use.world.union(listElements(use));
    callBack(use, [elements]);
    return listOf(use.world, elements);
  },
  partial: ({ world, first, operands }) => applyPartially(world, first, operands.slice(1)),
  getAttribute: ({ world, first, second, all, site }) =>
    world.union([readIndex(world, first, second, site, true), ...all.slice(2)]),
  setAttribute({ world, first, second, last, site }) {
    writeIndex(world, first, second, last, site, true);
    return world.opaque;
  },
  classOf: ({ world, first }) => world.derive(first, (value) => value.kind === 'instance' && value.class),
  cast: ({ world, first, second }) =>
    world.union([
      second,
      world.derive(first, (value) => value.kind === 'class' && instanceOf(value, 'declared')),
    ]),
  promise: ({ world, first, site }) => createPromise(world, first, site),
  reject: ({ world, first }) => rejectWith(world, first),
  all: ({ world, first }) => awaitAll(world, first),
  allSettled: ({ world, first }) => awaitAllSettled(world, first),
  define({ world, first, second, last, site }) {
    defineProperty(world, first, second, last, site);
    return first;
  },
  defineAll({ world, first, second, site }) {
    defineProperties(world, first, second, site);
    return first;
  },
  schedule(use) {
    use.world.defer('callback', () => callBack({ ...use, all: [use.first] }, use.all.slice(2)));
    return use.world.opaque;
  },
};

/** The functions in `callee` with their first parameters given, but not yet called. */
export function applyPartially(world: World, callee: Cell, operands: Operand[]): Cell {
  const positional = operands.filter(({ name, spread }) => !name && !spread);
  const cells = positional.map(({ cell }) => cell);
  const made = new Set<Routine>();
  return world.derive(callee, (value) => {
    if (value.kind !== 'function' || operands.length === 0) return value;
    const { routine, skipped } = value;
    // A function that is bound in a loop would otherwise make new values for ever.
    if (made.has(routine)) return undefined;
    made.add(routine);
    routine.ir.parameters.forEach(({ target, passing }, position) => {
      const parameter = routine.parameters[position] as Cell;
      const named = operands.find(({ name }) => target.kind === 'name' && name === target.name);
      const given = named ?? positional[position - skipped];
      if (passing === 'rest')
        addTo(world, parameter, world.union(cells.slice(Math.max(0, position - skipped))));
      else if (given) world.flow(given.cell, parameter);
    });
    if (routine.arguments) world.flow(world.union(cells), routine.arguments.unkeyed);
    return { ...value, skipped: skipped + positional.length };
  });
}

export function callModelledFunction(world: World, model: FunctionModel, invocation: Invocation): void {
  world.flow(FUNCTIONS[model](describeUse(world, invocation)), invocation.result);
}
