// What the methods of built-in lists, maps and generators do with the functions that they hold or are given.
import { readIndex, writeIndex } from './access.ts';
import { addTo, callBack, describeUse, listPairs, mergeInto, type Use } from './built-ins.ts';
import { allOf, elementsOf, fieldOf, listOf, sliceOf } from './containers.ts';
import type { MethodModel } from './rules.ts';
import { createCell } from './solver.ts';
import type { Cell, Invocation } from './values.ts';
import { createContainer, type World } from './world.ts';

/** Calls a method's callback on the elements. JavaScript takes its `this` from the next argument. */
function visit(use: Use, elements: Cell): Cell {
  const { world, first, all, site } = use;
  const self = site.rules.hasPrototypes && all[1];
  if (self) world.watch(first, (value) => value.kind === 'function' && world.flow(self, value.routine.self));
  return callBack(use, [elements]);
}

/** Opens the lists among the values, one level deep. */
function flatten(world: World, values: Cell): Cell {
  return world.derive(values, (value) =>
    value.kind === 'container' && value.form === 'list' ? allOf(world, value) : value,
  );
}

/** Sends the argument to the generators among the receivers, and gives what they return at their end. */
function resume({ world, first }: Use, receiver: Cell): Cell {
  return world.derive(receiver, (value) => {
    const generator = value.kind === 'container' ? value.generator : undefined;
    if (generator) world.flow(first, generator.sent);
    return generator?.returned;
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
  transform: (use, _receiver, elements) => listOf(use.world, visit(use, elements)),
  transformFlat: (use, _receiver, elements) => listOf(use.world, flatten(use.world, visit(use, elements))),
  flatten: ({ world }, _receiver, elements) => listOf(world, flatten(world, elements)),
  concatenate: ({ world, all }, _receiver, elements) =>
    listOf(world, world.union([elements, flatten(world, world.union(all))])),
  select(use, _receiver, elements) {
    visit(use, elements);
    return listOf(use.world, elements);
  },
  find(use, _receiver, elements) {
    visit(use, elements);
    return elements;
  },
  reduce(use, _receiver, elements) {
    const total = use.world.union([use.all[1] ?? elements, createCell()]);
    use.world.flow(callBack({ ...use, all: [use.first] }, [total, elements]), total);
    return total;
  },
  send(use, receiver, elements) {
    resume(use, receiver);
    return elements;
  },
  step(use, receiver, elements) {
    const step = createContainer('object');
    use.world.flow(use.world.union([elements, resume(use, receiver)]), fieldOf(step, 'value'));
    return use.world.cellOf(step);
  },
};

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
