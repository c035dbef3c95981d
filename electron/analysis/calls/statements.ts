import type { Each, Expression, Span, Statement } from '../ir/nodes.ts';
import { callHook, iterate } from './access.ts';
import { elementsOf, tupleOf } from './containers.ts';
import { branch, forget, siteAt, type Frame } from './frame.ts';
import { exportDefault } from './modules.ts';
import { createCell } from './solver.ts';
import { declareType, orDeclared, readType } from './types.ts';
import type { Cell } from './values.ts';
import { isOutside } from './world.ts';

const read = (frame: Frame, node: Expression | undefined): Cell =>
  node ? frame.evaluate(frame, node) : createCell();

/** Reads parts that may run in any order and any number of times. */
function runInAnyOrder(frame: Frame, whole: Span, parts: (() => void)[]): void {
  forget(frame, whole);
  for (const part of parts) branch(frame, part);
}

function readItem(frame: Frame, node: Each): Cell {
  const { world } = frame;
  const iterable = read(frame, node.iterable);
  if (node.over === 'keys') return world.opaque;
  if (node.over === 'entries') return tupleOf(world, [world.opaque, elementsOf(world, iterable)]);
  return orDeclared(frame, iterate(world, iterable, siteAt(frame, node), node.isAsync), node.type);
}

function runReturn(frame: Frame, value: Expression | undefined): void {
  const { world, routine } = frame;
  const cell = read(frame, value);
  if (frame.yields?.generator) return world.flow(cell, frame.yields.generator.returned);
  const position = routine.ir.parameters.findIndex(
    ({ target, passing, default: fallback }) =>
      value?.kind === 'name' &&
      target.kind === 'name' &&
      target.binding === value.binding &&
      !frame.writes.has(value.binding) &&
      !fallback &&
      (passing === 'either' || passing === 'position'),
  );
  const isReceiver = routine.parameters[position] === routine.self && routine.owner;
  if (position >= 0 && !isReceiver) routine.returnedParameters.push(position);
  else if (routine.rules.isNominal && routine.ir.returnType) world.flowUntyped(cell, routine.returns);
  else world.flow(cell, routine.returns);
}

type Runners = { [Kind in Statement['kind']]: (frame: Frame, node: Statement & { kind: Kind }) => unknown };

const RUNNERS: Runners = {
  expression: (frame, node) => read(frame, node.value),
  defer: (frame, node) => read(frame, node.value),
  return: (frame, node) => runReturn(frame, node.value),
  assert: (frame, node) => [read(frame, node.test), read(frame, node.message)],
  export: (frame, node) => exportDefault(frame.world, frame.unit, read(frame, node.value)),
  import() {},
  continue() {},
  break: (frame, node) =>
    frame.world.flow(read(frame, node.value), frame.exits.get(node.target) ?? createCell()),
  declare(frame, { target, type, value }) {
    const cell = read(frame, value);
    if (!value) declareType(frame, cell, type);
    frame.assign(frame, target, value ? orDeclared(frame, cell, type) : cell);
    // `var x;` leaves a variable as it was.
    if (!value && target.kind === 'name') frame.latest.delete(target.binding);
  },
  if(frame, node) {
    read(frame, node.test);
    branch(frame, () => run(frame, node.consequent));
    branch(frame, () => run(frame, node.alternate));
    forget(frame, node);
  },
  block(frame, node) {
    run(frame, node.body);
    forget(frame, node);
  },
  loop: (frame, node) =>
    runInAnyOrder(frame, node, [
      () => [read(frame, node.test), run(frame, node.body)],
      () => run(frame, node.update),
      () => run(frame, node.otherwise ?? []),
    ]),
  each(frame, node) {
    const item = readItem(frame, node);
    runInAnyOrder(frame, node, [
      () => [frame.assign(frame, node.target, item), run(frame, node.body)],
      () => run(frame, node.otherwise ?? []),
    ]);
  },
  switch(frame, node) {
    const subject = read(frame, node.subject);
    const parts = node.cases.map(({ pattern, guard, body }) => () => {
      if (pattern) frame.assign(frame, pattern, subject);
      read(frame, guard);
      run(frame, body);
    });
    runInAnyOrder(frame, node, parts);
  },
  try(frame, node) {
    branch(frame, () => run(frame, [...node.body, ...(node.otherwise ?? [])]));
    const handlers = node.handlers.map(({ types, target, body }) => () => {
      if (target) frame.assign(frame, target, frame.world.union(types.map((type) => readType(frame, type))));
      run(frame, body);
    });
    runInAnyOrder(frame, node, [...handlers, () => run(frame, node.finalizer ?? [])]);
  },
  throw(frame, node) {
    const { world } = frame;
    const thrown = world.union([read(frame, node.value), read(frame, node.cause)]);
    if (frame.unit.rules.hasPrototypes) world.flow(thrown, (frame.routine.thrown ??= createCell()));
    // Raising a class makes an instance of it.
    if (frame.unit.rules.hasExplicitSelf) {
      world.apply(
        world.derive(thrown, (value) => value.kind === 'class' && value),
        siteAt(frame, node),
        [],
      );
    }
  },
  with(frame, node) {
    const { world } = frame;
    const site = siteAt(frame, node);
    const suffix = node.isAsync ? 'Async' : '';
    const manager = orDeclared(frame, read(frame, node.value), node.type);
    const entered = callHook(world, manager, `enter${suffix}`, site) ?? manager;
    callHook(world, manager, `exit${suffix}`, site);
    // A generator used as a manager gives what it yields.
    const yielded = world.derive(manager, (value) =>
      value.kind === 'container' ? value.unkeyed : isOutside(value) && value,
    );
    if (node.target) frame.assign(frame, node.target, world.union([entered, yielded]));
    run(frame, node.body);
  },
};

export function run(frame: Frame, statements: Statement[]): void {
  for (const node of statements)
    (RUNNERS[node.kind] as (frame: Frame, node: Statement) => unknown)(frame, node);
}
