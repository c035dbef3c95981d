import { createCell, OPAQUE } from './solver.ts';
import type { Cell, Container } from './values.ts';
import { createContainer, indexKey, obtain, type World } from './world.ts';

export function fieldOf(container: Container, key: string): Cell {
  let cell = container.fields.get(key);
  if (!cell) {
    container.fields.set(key, (cell = createCell()));
    for (const mirror of container.mirrors?.slice() ?? []) mirror(key, cell);
  }
  return cell;
}

export function mirrorFields(container: Container, mirror: (key: string, cell: Cell) => void): void {
  (container.mirrors ??= []).push(mirror);
  for (const [key, cell] of Array.from(container.fields)) mirror(key, cell);
}

export function allOf(world: World, container: Container): Cell {
  if (container.all) return container.all;
  const all = (container.all = createCell());
  world.flow(container.unkeyed, all);
  mirrorFields(container, (_key, cell) => world.flow(cell, all));
  return all;
}

/** The elements of every container in a cell; of a map, its values. */
export function elementsOf(world: World, cell: Cell): Cell {
  return world.derive(cell, (value) =>
    value.kind === 'container' ? allOf(world, value) : value === OPAQUE && value,
  );
}

export function listOf(world: World, elements: Cell, form: Container['form'] = 'list'): Cell {
  return world.cellOf({ ...createContainer(form), unkeyed: world.union([elements, createCell()]) });
}

export function tupleOf(world: World, items: Cell[]): Cell {
  const tuple = { ...createContainer('list'), length: items.length };
  items.forEach((item, position) => world.flow(item, fieldOf(tuple, indexKey(position))));
  return world.cellOf(tuple);
}

/** A negative position counts from the end. */
export function readKey(world: World, container: Container, key: string, into: Cell): void {
  const { length } = container;
  if (key.startsWith('#-') && container.form === 'list') {
    const position = length === undefined ? undefined : length + Number(key.slice(1));
    world.flow(
      position === undefined ? allOf(world, container) : fieldOf(container, indexKey(position)),
      into,
    );
  } else {
    world.flow(fieldOf(container, key), into);
  }
  world.flow(container.unkeyed, into);
}

/** The items from `start` up to `end`, renumbered where the positions are known. */
export function sliceOf(world: World, cell: Cell, start: number | undefined, end: number | undefined): Cell {
  // One for each length, which keeps their number finite where a slice is sliced in a loop.
  const slices = new Map<number | undefined, Container>();
  const sliceOfLength = (length?: number): Container =>
    obtain(slices, length, () => ({ ...createContainer('list'), length }));
  return world.derive(cell, (value) => {
    if (value.kind !== 'container') return value;
    if (value.length === undefined || start === undefined || end === undefined) {
      world.flow(allOf(world, value), sliceOfLength().unkeyed);
      return sliceOfLength();
    }
    const positions = Array.from({ length: value.length }, (_, position) => position).slice(start, end);
    const slice = sliceOfLength(positions.length);
    world.flow(value.unkeyed, slice.unkeyed);
    positions.forEach((from, to) => world.flow(fieldOf(value, indexKey(from)), fieldOf(slice, indexKey(to))));
    return slice;
  });
}

/** Copies each field of the containers in `source`, except those that `isHidden`. */
export function copyFields(
  world: World,
  source: Cell,
  target: Container,
  isHidden?: (key: string) => boolean,
): void {
  world.watch(source, (value) => {
    if (value.kind !== 'container' || value === target) return;
    world.flow(value.unkeyed, target.unkeyed);
    mirrorFields(value, (key, cell) => {
      if (!isHidden?.(key)) world.flow(cell, fieldOf(target, key));
    });
  });
}
