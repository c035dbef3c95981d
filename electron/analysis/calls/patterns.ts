import type { Expression, Name, Pattern } from '../ir/nodes.ts';
import { NONE } from '../languages/facts.ts';
import { callHook, iterate, readIndex, readMember, writeIndex, writeMember } from './access.ts';
import { declareMember } from './classes.ts';
import { readKey, sliceOf } from './containers.ts';
import { readName, siteAt, spellAccess, type Frame } from './frame.ts';
import { variableOf } from './members.ts';
import { createCell, OPAQUE } from './solver.ts';
import { readType } from './types.ts';
import type { Cell } from './values.ts';
import { indexKey, isOutside } from './world.ts';

function assignName(frame: Frame, target: Name, value: Cell): void {
  const { world, unit, defining } = frame;
  const { binding, name } = target;
  if (binding === NONE) {
    // A global, or a variable of the package that another file declares.
    if (name !== 'exports') world.flow(value, readName(frame, target));
    return;
  }
  world.flow(value, variableOf(unit, binding));
  if (frame.writes.get(binding)?.length) frame.latest.set(binding, value);
  const scope = unit.facts.scopes[unit.facts.bindings[binding]?.scope ?? 0];
  if (defining && scope?.kind === 'class') declareMember(world, defining, name, value);
}

function assignItems(frame: Frame, pattern: Pattern & { kind: 'items' }, value: Cell): void {
  const { world } = frame;
  const { items } = pattern;
  const rest = items.findIndex(({ kind }) => kind === 'rest');
  const others = world.derive(value, (each) => each.kind === 'instance' && each);
  // Go's `value, ok := …` gives the value itself first.
  const iterated = frame.unit.rules.isNominal ? undefined : iterate(world, others, siteAt(frame, pattern));
  items.forEach((item, position) => {
    if (item.kind === 'rest') {
      return assign(
        frame,
        item.target,
        sliceOf(world, value, position, position + 1 - items.length || Infinity),
      );
    }
    const key = indexKey(rest >= 0 && position > rest ? position - items.length : position);
    const cell = createCell();
    if (iterated ?? position === 0) world.flow(iterated ?? others, cell);
    world.watch(value, (each) => {
      if (each.kind === 'container') readKey(world, each, key, cell);
      else if (isOutside(each)) world.add(cell, OPAQUE);
      else if (each.kind === 'function' && !iterated && position === 0) world.add(cell, each);
    });
    assign(frame, item, cell);
  });
}

function readProperty(frame: Frame, object: Cell, key: Expression, byName?: true): Cell {
  const site = siteAt(frame, key);
  return key.kind === 'literal' && key.type === 'string' && (byName ?? site.rules.hasPrototypes)
    ? readMember(frame.world, object, key.value, site)
    : readIndex(frame.world, object, frame.evaluate(frame, key), site);
}

function assignInstance(frame: Frame, pattern: Pattern & { kind: 'instance' }, value: Cell): void {
  // `Some(x)` and the like are transparent, as their types are.
  const isWrapper =
    pattern.type.kind === 'named' && frame.unit.rules.functions.get(pattern.type.name) === 'identity';
  for (const item of pattern.items) assign(frame, item, isWrapper ? value : createCell());
  const object = pattern.fields.length > 0 ? readType(frame, pattern.type) : value;
  for (const field of pattern.fields)
    assign(frame, field.pattern, readProperty(frame, object, field.key, true));
}

function assignPlace(frame: Frame, place: Pattern & { kind: 'member' | 'index' }, value: Cell): void {
  const { world } = frame;
  const site = siteAt(frame, place);
  const object = frame.evaluate(frame, place.object);
  if (place.kind === 'member') {
    writeMember(world, object, place.name, value, site);
  } else {
    const key = frame.evaluate(frame, place.index);
    writeIndex(world, object, key, value, site);
    callHook(world, object, 'setItem', site, [key, value]);
  }
  const isPlain = place.kind === 'index' || (!world.accessors.has(place.name) && place.name !== 'prototype');
  const path = isPlain ? spellAccess(place) : undefined;
  frame.stored = path ? new Map([[path, value]]) : undefined;
}

export function assign(frame: Frame, pattern: Pattern, value: Cell): void {
  frame.stored = undefined;
  switch (pattern.kind) {
    case 'name':
      return assignName(frame, pattern, value);
    case 'member':
    case 'index':
      return assignPlace(frame, pattern, value);
    case 'items':
      return assignItems(frame, pattern, value);
    case 'fields':
      for (const field of pattern.fields) assign(frame, field.pattern, readProperty(frame, value, field.key));
      return pattern.rest && assign(frame, pattern.rest, value);
    case 'default':
      return assign(frame, pattern.target, frame.world.union([value, frame.evaluate(frame, pattern.value)]));
    case 'rest':
      return assign(frame, pattern.target, value);
    case 'either':
      return pattern.options.forEach((option) => assign(frame, option, value));
    case 'alias': {
      const inner = pattern.pattern;
      assign(frame, inner, value);
      return assign(frame, pattern.target, inner.kind === 'instance' ? readType(frame, inner.type) : value);
    }
    case 'instance':
      return assignInstance(frame, pattern, value);
    case 'equals':
      return void frame.evaluate(frame, pattern.value);
    case 'ignore':
      return;
    default:
      frame.evaluate(frame, pattern);
  }
}
