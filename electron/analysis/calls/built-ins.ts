// What the standard libraries do with functions, and with the containers that hold them.
import { iterate, readIndex, writeIndex } from './access.ts';
import { addBase, instanceOf } from './classes.ts';
import {
  allOf,
  copyFields,
  elementsOf,
  fieldOf,
  listOf,
  mirrorFields,
  sliceOf,
  tupleOf,
} from './containers.ts';
import { findClass, load, storeIn } from './members.ts';
import type { FunctionModel, MethodModel } from './rules.ts';
import { createCell, OPAQUE } from './solver.ts';
import type { Cell, Container, Invocation, Operand, Routine, Site } from './values.ts';
import { createContainer, type World } from './world.ts';

interface Use {
  world: World;
  site: Site;
  operands: Operand[];
  /** The arguments, with spreads opened. A missing one is an empty cell. */
  all: Cell[];
  first: Cell;
  second: Cell;
  last: Cell;
}

function describeUse(world: World, { site, operands }: Invocation): Use {
  const all = operands.map(({ cell, spread }) => (spread ? elementsOf(world, cell) : cell));
  const [first = createCell(), second = createCell()] = all;
  return { world, site, operands, all, first, second, last: all.at(-1) ?? first };
}

/** Calls whichever arguments are functions. */
function callBack({ world, site, all }: Use, given: Cell[]): Cell {
  const callable = world.derive(
    world.union(all),
    (value) => (value.kind === 'function' || value.kind === 'class') && value,
  );
  return world.apply(callable, site, given);
}

const listElements = ({ world, all, site }: Use): Cell[] => all.map((cell) => iterate(world, cell, site));

function addTo(world: World, containers: Cell, elements: Cell): Cell {
  world.watch(containers, (value) => value.kind === 'container' && world.flow(elements, value.unkeyed));
  return containers;
}

function mergeInto({ world, operands }: Use, target: Container): void {
  for (const { cell, name } of operands) {
    if (name) world.flow(cell, fieldOf(target, name));
    else copyFields(world, cell, target);
  }
}

const listPairs = (world: World, values: Cell): Cell => listOf(world, tupleOf(world, [world.opaque, values]));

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
  create({ world, first }) {
    const object = createContainer('object');
    copyFields(world, first, object);
    const instances = world.derive(
      first,
      (value) => value.kind === 'instance' && instanceOf(value.class, 'exact'),
    );
    world.add(instances, object);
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
  promise(use) {
    const promise = use.world.cellOf(OPAQUE);
    callBack(use, [use.world.cellOf({ kind: 'fulfil', promise }), use.world.opaque]);
    return promise;
  },
  define({ world, first, second, last, site }) {
    const read = (name: string): Cell => load(world, last, name, site.rules);
    const getters = world.derive(
      read('get'),
      (getter) => getter.kind === 'function' && getter.routine.returns,
    );
    writeIndex(world, first, second, world.union([read('value'), getters]), site);
    return first;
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

const METHODS: Record<MethodModel, (use: Use, receiver: Cell, elements: Cell) => Cell> = {
  add: ({ world, all }, receiver) => addTo(world, receiver, world.union(all)),
  addAll: ({ world, all }, receiver) => addTo(world, receiver, elementsOf(world, world.union(all))),
  put({ world, first, last, site }, receiver) {
    writeIndex(world, receiver, first, last, site);
    return site.rules.hasPrototypes ? receiver : world.union([last, readIndex(world, receiver, first, site)]);
  },
  merge(use, receiver) {
    use.world.watch(receiver, (value) => value.kind === 'container' && mergeInto(use, value));
    return use.world.opaque;
  },
  get: ({ world, first, second, site }, receiver) =>
    world.union([readIndex(world, receiver, first, site), second]),
  element: (_use, _receiver, elements) => elements,
  slice({ world, all }, receiver) {
    const [start, end] = [0, Infinity].map((absent, position) => {
      const [only, other] = all[position]?.values ?? [];
      if (!all[position]) return absent;
      return only?.kind === 'constant' && !other && only.key.startsWith('#')
        ? Number(only.key.slice(1))
        : undefined;
    });
    return sliceOf(world, receiver, start, end);
  },
  same: (_use, receiver) => receiver,
  values: ({ world }, _receiver, elements) => listOf(world, elements),
  entries: ({ world }, _receiver, elements) => listPairs(world, elements),
  enumerate: ({ world }, _receiver, elements) => listPairs(world, elements),
  transform: (use, _receiver, elements) => listOf(use.world, callBack(use, [elements])),
  select(use, _receiver, elements) {
    callBack(use, [elements]);
    return listOf(use.world, elements);
  },
  find(use, _receiver, elements) {
    callBack(use, [elements]);
    return elements;
  },
  reduce(use, _receiver, elements) {
    const total = use.world.union([use.all[1] ?? elements, createCell()]);
    use.world.flow(callBack({ ...use, all: [use.first] }, [total, elements]), total);
    return total;
  },
  step({ world }, _receiver, elements) {
    const step = createContainer('object');
    world.flow(elements, fieldOf(step, 'value'));
    return world.cellOf(step);
  },
};

export function callModelledFunction(world: World, model: FunctionModel, invocation: Invocation): void {
  world.flow(FUNCTIONS[model](describeUse(world, invocation)), invocation.result);
}

/** Applies the model to the built-in containers among the receivers, if there come to be any. */
export function callModelledMethod(
  world: World,
  model: MethodModel,
  object: Cell,
  invocation: Invocation,
): void {
  let receiver: Cell | undefined;
  world.watch(object, (value) => {
    if (value.kind !== 'container' || value.form === 'object') return;
    if (!receiver) {
      receiver = createCell();
      const elements = world.derive(receiver, (each) => each.kind === 'container' && allOf(world, each));
      world.flow(METHODS[model](describeUse(world, invocation), receiver, elements), invocation.result);
    }
    world.add(receiver, value);
  });
}
