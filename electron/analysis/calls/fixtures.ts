import path from 'node:path';
import { spellPath } from '../ir/inspect.ts';
import type { FunctionIr } from '../ir/nodes.ts';
import { listAncestors } from '../languages/folders.ts';
import { elementsOf } from './containers.ts';
import type { Cell, Unit } from './values.ts';
import { obtain, type World } from './world.ts';

function listFixtures({ ir, rules }: Unit): FunctionIr[] {
  return ir.functions.filter(({ decorators }) =>
    decorators.some((each) =>
      rules.fixtures?.decorator.test(spellPath(each.kind === 'call' ? each.callee : each) ?? ''),
    ),
  );
}

/** Gives each parameter of a test or a fixture what the nearest fixture of that name returns or yields. */
export function injectFixtures(world: World): void {
  const known = new Map<Unit, FunctionIr[]>();
  const fixturesOf = (unit?: Unit): FunctionIr[] =>
    unit ? obtain(known, unit, () => listFixtures(unit)) : [];
  for (const unit of world.units.values()) {
    const { fixtures: rules } = unit.rules;
    if (!rules) continue;
    const shared = listAncestors(unit.file).map((folder) =>
      world.units.get(path.join(folder, rules.sharedFile)),
    );
    const fixtures = [unit, ...shared].flatMap(fixturesOf);
    for (const user of unit.ir.functions.filter(
      (each) => rules.test.test(each.name) || fixtures.includes(each),
    )) {
      user.parameters.forEach(({ target }, position) => {
        const fixture = fixtures.find(
          (each) => each !== user && target.kind === 'name' && each.name === target.name,
        );
        const [giver, taker] = [fixture && world.routines.get(fixture), world.routines.get(user)];
        if (!giver || !taker) return;
        const given = giver.ir.isGenerator ? elementsOf(world, giver.returns) : giver.returns;
        world.defer('declared', () => world.flow(given, taker.parameters[position] as Cell));
      });
    }
  }
}
