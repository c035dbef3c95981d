import type { Type } from '../ir/nodes.ts';
import { instanceOf } from './classes.ts';
import { fieldOf } from './containers.ts';
import type { Frame } from './frame.ts';
import { createCell, OPAQUE } from './solver.ts';
import type { Cell, Container } from './values.ts';
import { createContainer, indexKey, isOutside } from './world.ts';

const SAYS_NOTHING = /^(any|unknown|object|Any|Object)$/;

function declareContainer(
  frame: Frame,
  form: Container['form'],
  element?: Type,
  fields: [string, Type | undefined][] = [],
): Cell {
  const container = { ...createContainer(form), isDeclared: true };
  if (element) frame.world.flow(readType(frame, element), container.unkeyed);
  for (const [key, type] of fields)
    if (type) frame.world.flow(readType(frame, type), fieldOf(container, key));
  return frame.world.cellOf(container);
}

function readNamedType(frame: Frame, type: Type & { kind: 'named' }): Cell {
  const name = type.name.slice(type.name.lastIndexOf('.') + 1);
  const [first] = type.arguments;
  if (SAYS_NOTHING.test(name)) return createCell();
  if (first && frame.unit.rules.wrappers.has(name)) return readType(frame, first);
  const named = frame.evaluate(frame, type.path);
  // Any other generic type from outside is taken to be a collection of its last argument.
  const form = /map|dict|record/i.test(name) ? 'map' : 'list';
  const collection = first && declareContainer(frame, form, form === 'map' ? type.arguments.at(-1) : first);
  return frame.world.derive(named, (value) => {
    if (value.kind === 'class') return instanceOf(value, 'declared');
    if (value.kind === 'alias') return value.instances;
    return value.kind === 'external' && (collection ?? OPAQUE);
  });
}

/** What a value of this type may be. */
export function readType(frame: Frame, type: Type): Cell {
  switch (type.kind) {
    case 'named':
      return readNamedType(frame, type);
    case 'array':
      return declareContainer(frame, 'list', type.element);
    case 'map':
      return declareContainer(frame, 'map', type.value);
    case 'tuple':
      return declareContainer(
        frame,
        'list',
        undefined,
        type.items.map((item, position) => [indexKey(position), item]),
      );
    case 'record':
      return declareContainer(
        frame,
        'object',
        undefined,
        type.fields.map((field) => [field.name, field.type]),
      );
    case 'union':
      return frame.world.union(type.options.map((option) => readType(frame, option)));
    default:
      return createCell();
  }
}

/** Adds what the declared type allows to a parameter or a field, which code that is not seen may also fill. */
export function declareType(frame: Frame, cell: Cell, type: Type | undefined): void {
  if (!type) return;
  const { world } = frame;
  const instances = readType(frame, type);
  if (frame.unit.rules.isNominal) world.flow(instances, cell);
  else world.defer('declared', () => world.flow(instances, cell));
}

/** The value itself, or where nothing comes to be known of it, what its declared type allows. */
export function orDeclared(frame: Frame, value: Cell, type: Type | undefined): Cell {
  if (!type) return value;
  const { world } = frame;
  const result = world.union([value, createCell()]);
  const instances = readType(frame, type);
  world.defer(frame.unit.rules.isNominal ? 'settled' : 'declared', () => {
    if (result.values.every((each) => isOutside(each) || each.kind === 'container'))
      world.flow(instances, result);
  });
  return result;
}
