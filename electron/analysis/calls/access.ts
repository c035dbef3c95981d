// Operations that may run code of the project without a call being written: indexing, iteration, accessors.
import { allOf, fieldOf, readKey, tupleOf } from './containers.ts';
import { load, loadFrom, storeIn } from './members.ts';
import { createCell, OPAQUE } from './solver.ts';
import type { Cell, FunctionValue, Site, Value } from './values.ts';
import { isOutside, type World } from './world.ts';

/** The function of a getter or setter, written as one or defined by descriptor. */
function findAccessor(value: Value): { role: string; function: FunctionValue } | undefined {
  if (value.kind === 'accessor') return value;
  const role = value.kind === 'function' && value.routine.ir.role;
  return value.kind === 'function' && (role === 'getter' || role === 'setter')
    ? { role, function: value }
    : undefined;
}

const implyCall = ({ caller, line, rules }: Site): Site => ({ caller, line, rules, isImplied: true });

/** Calls the method that the language calls on this occasion, on those values that have it. */
export function callHook(
  world: World,
  object: Cell,
  occasion: string,
  site: Site,
  operands: Cell[] = [],
): Cell | undefined {
  const name = site.rules.hooks[occasion];
  if (!name || !world.functionNames.has(name)) return undefined;
  const hooks = createCell();
  world.watch(object, (value) => {
    if (value.kind === 'instance' || (value.kind === 'container' && value.form === 'object')) {
      loadFrom(world, value, name, site.rules, hooks);
    }
  });
  return world.apply(
    world.derive(hooks, (hook) => hook.kind === 'function' && hook),
    implyCall(site),
    operands,
  );
}

function callAccessor(
  world: World,
  member: Value,
  role: string,
  object: Cell,
  site: Site,
  operands: Cell[],
): Cell | undefined {
  const accessor = findAccessor(member);
  if (accessor?.role !== role) return undefined;
  if (member.kind === 'accessor') world.flow(object, accessor.function.routine.self);
  return world.apply(world.cellOf(accessor.function), site, operands);
}

export function readMember(world: World, object: Cell, name: string, site: Site): Cell {
  const members = load(world, object, name, site.rules);
  if (!world.accessors.has(name)) return members;
  return world.derive(members, (member) =>
    findAccessor(member) ? callAccessor(world, member, 'getter', object, implyCall(site), []) : member,
  );
}

export function writeMember(world: World, object: Cell, name: string, value: Cell, site: Site): void {
  if (value !== world.opaque || !site.rules.isNominal)
    world.watch(object, (each) => storeIn(world, each, name, value));
  if (!world.accessors.has(name)) return;
  const members = load(world, object, name, site.rules);
  world.watch(members, (member) => callAccessor(world, member, 'setter', object, site, [value]));
}

/** Calls `known` with each key that the cell holds, and `unknown` once if it may hold others. */
function watchKeys(world: World, keys: Cell, known: (key: string) => void, unknown: () => void): void {
  world.watch(keys, (key) => key.kind === 'constant' && known(key.key));
  const isUnknown = (): boolean =>
    keys.values.length === 0 || keys.values.some(({ kind }) => kind !== 'constant');
  world.defer('key', () => isUnknown() && unknown());
}

/** `object[key]`. With `byName`, the keys are the names of members, as they always are in JavaScript. */
export function readIndex(
  world: World,
  object: Cell,
  keys: Cell,
  site: Site,
  byName = site.rules.hasPrototypes,
): Cell {
  const result = createCell();
  world.watch(object, (value) => {
    if (isOutside(value)) return world.add(result, OPAQUE);
    if (value.kind !== 'container') {
      // Subscripting a class gives it type arguments.
      if (!byName && (value.kind === 'class' || value.kind === 'function')) world.add(result, value);
      if (byName)
        world.watch(
          keys,
          (key) => key.kind === 'constant' && loadFrom(world, value, key.key, site.rules, result),
        );
      return;
    }
    if (value.form !== 'object') world.flow(value.unkeyed, result);
    watchKeys(
      world,
      keys,
      (key) => readKey(world, value, key, result),
      () => world.flow(allOf(world, value), result),
    );
  });
  return result;
}

export function writeIndex(
  world: World,
  object: Cell,
  keys: Cell,
  value: Cell,
  site: Site,
  byName = site.rules.hasPrototypes,
): void {
  world.watch(object, (each) => {
    if (each.kind === 'container') {
      watchKeys(
        world,
        keys,
        (key) => world.flow(value, fieldOf(each, key)),
        () => world.flow(value, each.unkeyed),
      );
    } else if (byName && !isOutside(each)) {
      world.watch(keys, (key) => key.kind === 'constant' && storeIn(world, each, key.key, value));
    }
  });
}

/** What a loop over the cell's values is given. */
export function iterate(world: World, iterable: Cell, site: Site, isAsync = false): Cell {
  const { rules } = site;
  const suffix = isAsync ? 'Async' : '';
  const made = callHook(world, iterable, `iterate${suffix}`, site);
  const source = made ? world.union([iterable, made]) : iterable;
  let pairs: Cell | undefined;
  const pairUp = (): Cell =>
    tupleOf(world, [
      world.opaque,
      world.derive(
        source,
        (value) => value.kind === 'container' && value.form === 'map' && allOf(world, value),
      ),
    ]);
  const elements = world.derive(source, (value) => {
    if (value.kind !== 'container') return isOutside(value) && OPAQUE;
    if (value.form === 'list') return allOf(world, value);
    if (value.form === 'object') return undefined;
    return rules.hasExplicitSelf ? OPAQUE : (pairs ??= pairUp());
  });
  const iterator = rules.isNominal ? source : made;
  const step = iterator && callHook(world, iterator, `next${suffix}`, site);
  if (step) world.flow(rules.hasPrototypes ? load(world, step, 'value', rules) : step, elements);
  return elements;
}
