// Properties that JavaScript defines by descriptor, as `Object.defineProperty` does.
import { spellPath } from '../ir/inspect.ts';
import { walk } from '../ir/walk.ts';
import { writeIndex } from './access.ts';
import { mirrorFields } from './containers.ts';
import { load } from './members.ts';
import type { Cell, Site, Unit } from './values.ts';
import type { World } from './world.ts';

export function defineProperty(world: World, object: Cell, keys: Cell, descriptor: Cell, site: Site): void {
  const read = (name: string): Cell => load(world, descriptor, name, site.rules);
  const accessors = (['getter', 'setter'] as const).map((role) =>
    world.derive(
      read(role.slice(0, 3)),
      (value) => value.kind === 'function' && { kind: 'accessor', role, function: value },
    ),
  );
  // A read by a computed key calls no accessor, so what the getter returns is stored as well.
  const returned = world.derive(
    read('get'),
    (getter) => getter.kind === 'function' && getter.routine.returns,
  );
  writeIndex(world, object, keys, world.union([read('value'), returned, ...accessors]), site);
}

export function defineProperties(world: World, object: Cell, descriptors: Cell, site: Site): void {
  world.watch(descriptors, (table) => {
    if (table.kind === 'container')
      mirrorFields(table, (key, descriptor) =>
        defineProperty(world, object, world.constant(key), descriptor, site),
      );
  });
}

/** The names that the file gives descriptors to. They must be known before any code that uses them is read. */
export function listDescribedNames({ ir, facts, rules }: Unit): string[] {
  const names: string[] = [];
  const mayDefine =
    rules.hasPrototypes && facts.references.some(({ name }) => /^(definePropert|create$)/.test(name));
  walk(mayDefine ? ir.main.body : [], (node) => {
    if (node.kind !== 'call') return;
    const model = rules.functions.get(spellPath(node.callee) ?? '');
    const given =
      model === 'define' || model === 'defineAll' || model === 'create'
        ? node.arguments[1]?.value
        : undefined;
    for (const key of given?.kind === 'record' ? given.entries.map((entry) => entry.key) : [given])
      if (key?.kind === 'literal') names.push(String(key.value));
  });
  return names;
}
