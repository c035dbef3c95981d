/** A star can overwrite what a file has already defined, or clash with another star. Scopes show neither. */
import type { ProjectView } from '../index/project-view.ts';
import { engineOf } from '../index/resolve/engine.ts';
import { findInStarImports, findSource } from '../index/resolve/modules.ts';
import { Space } from '../languages/facts.ts';
import { unknown, type Comparison } from './comparison.ts';
import { listFilesWith } from './mentions.ts';
import { rulesOf } from './source-file.ts';

/** The line of a star import that may replace the file's own `name`. */
function findOverwriting(view: ProjectView, file: string, name: string): number | undefined {
  const engine = engineOf(view);
  const unit = view.text(file)?.includes('*') ? engine.unitOf(file) : undefined;
  const own = unit?.facts.bindings[unit.bindingsIn(0, name, Space.any)[0] ?? -1];
  if (!unit || !own || unit.rules.exports === 'listed') return undefined;
  const isBrought = findInStarImports(engine, unit, 0, name, Space.any).length > 0;
  return unit.starImports.find(
    (star) =>
      star.start > own.offset &&
      (isBrought || findSource(engine, unit, star).some(({ target }) => target.kind === 'external')),
  )?.line;
}

/** How many of a module's `export *` would pass `name` on. Two cancel each other. */
function countSuppliers(view: ProjectView, file: string, name: string): number {
  const engine = engineOf(view);
  const unit = engine.unitOf(file);
  const stars = unit?.facts.exports.filter((entry) => entry.name === '*') ?? [];
  return stars.filter(
    ({ value }) =>
      unit &&
      engine
        .evaluate(unit, value)
        .some((thing) => thing.kind === 'module' && engine.findMember(thing, name, Space.any).length > 0),
  ).length;
}

function checkStarExports({ before, after, affected, findings }: Comparison): void {
  const barrels =
    affected.size === 0
      ? []
      : after.files().filter((file) => (after.text(file)?.split('export * from').length ?? 0) > 2);
  for (const file of barrels) {
    const name = [...affected].find(
      (each) => countSuppliers(after, file, each) > Math.max(1, countSuppliers(before, file, each)),
    );
    if (name) findings.push({ ...unknown(`two of its star exports now give ${name}`), file, line: 1 });
  }
}

export function checkStarImports(comparison: Comparison): void {
  const { before, after, affected, findings } = comparison;
  checkStarExports(comparison);
  for (const name of affected) {
    for (const file of new Set([before, after].flatMap((view) => listFilesWith(view, name)))) {
      if (!rulesOf(file)?.naming.dynamic) continue;
      const [old, current] = [before, after].map((view) => findOverwriting(view, file, name));
      const line = current ?? old;
      if (line && !(old && current))
        findings.push({ ...unknown(`this star import may replace ${name}`), file, line });
    }
  }
}
