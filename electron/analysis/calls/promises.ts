// JavaScript's promises. A promise is the value that it is fulfilled with, and a `rejection` beside that.
import { elementsOf, fieldOf, listOf } from './containers.ts';
import { createCell, OPAQUE } from './solver.ts';
import type { Cell, Invocation, Site } from './values.ts';
import { createContainer, isOutside, type World } from './world.ts';

const fulfilmentOf = (world: World, promise: Cell): Cell =>
  world.derive(promise, (value) => value.kind !== 'rejection' && value);

const rejectionsOf = (world: World, promise: Cell): Cell =>
  world.derive(promise, (value) => value.kind === 'rejection' && value);

const reasonsOf = (world: World, promise: Cell): Cell =>
  world.derive(promise, (value) => value.kind === 'rejection' && value.reasons);

/** Most promises are rejected with a library's error, which says nothing, so those get no `rejection`. */
export function rejectWith(world: World, reasons: Cell): Cell {
  const rejection = { kind: 'rejection', reasons } as const;
  const promise = world.derive(reasons, (reason) => !isOutside(reason) && rejection);
  world.add(promise, OPAQUE);
  return promise;
}

export function createPromise(world: World, executor: Cell, site: Site): Cell {
  const reasons = world.derive(
    executor,
    (value) => value.kind === 'function' && (value.routine.thrown ??= createCell()),
  );
  const promise = rejectWith(world, reasons);
  const functions = world.derive(executor, (value) => value.kind === 'function' && value);
  world.apply(
    functions,
    site,
    [promise, reasons].map((into) => world.cellOf({ kind: 'settle', into })),
  );
  return promise;
}

/** `Promise.all`. The list itself stands for that of the results, which keeps their positions. */
export function awaitAll(world: World, promises: Cell): Cell {
  return world.union([promises, rejectionsOf(world, elementsOf(world, promises))]);
}

export function awaitAllSettled(world: World, promises: Cell): Cell {
  const [each, outcome] = [elementsOf(world, promises), createContainer('object')];
  world.flow(fulfilmentOf(world, each), fieldOf(outcome, 'value'));
  world.flow(reasonsOf(world, each), fieldOf(outcome, 'reason'));
  return listOf(world, world.cellOf(outcome));
}

/** `then`, `catch` or `finally`. What is there only for a rejection is no surer to run than any other callback. */
export function continuePromise(
  world: World,
  method: string,
  promise: Cell,
  { site, operands, result }: Invocation,
): void {
  const [first, second] = operands.map(({ cell }) => cell);
  const [onFulfilled, onRejected] =
    method === 'then' ? [first, second] : [undefined, method === 'catch' ? first : undefined];
  const fulfilment = fulfilmentOf(world, promise);
  world.flow(onFulfilled ? world.apply(onFulfilled, site, [fulfilment]) : fulfilment, result);
  if (!onRejected) return world.flow(rejectionsOf(world, promise), result);
  world.defer('callback', () => {
    const functions = world.derive(onRejected, (value) => value.kind === 'function' && value);
    world.flow(world.apply(functions, site, [reasonsOf(world, promise)]), result);
  });
}
