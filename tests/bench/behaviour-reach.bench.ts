// Usage: npm run bench -- behaviour-reach FOLDER [FOLDER…]
// The share of a library's top-level functions for which the symbolic executor can predict anything.
import path from 'node:path';
import { analysePaths } from '../../electron/analysis/symbolic/paths.ts';
import { isModelled, listTargets, openSource } from '../../electron/analysis/symbolic/sources.ts';
import { settingOf } from '../analysis/symbolic/trial.ts';
import { viewOfFolder } from '../support/analysis.ts';

const setting = await settingOf({ usualEffort: 40, maxEffort: 300, seconds: 2 });

for (const folder of process.argv.slice(2)) {
  const project = await viewOfFolder(path.resolve(folder));
  const sources = project
    .files()
    .filter(isModelled)
    .flatMap((file) => openSource(project, file) ?? []);
  const targets = sources.flatMap(listTargets).filter(({ ir }) => !ir.owner);
  const reasons = new Map<string, number>();
  let [some, every] = [0, 0];
  for (const target of targets) {
    const { tried, unknown } = analysePaths(target, setting);
    const returns = tried.some(({ outcome }) => outcome.kind === 'returns');
    some += Number(returns);
    every += Number(returns && unknown.length === 0);
    const reason = unknown[0]?.reason ?? 'it only raises on the guessed types';
    if (!returns) reasons.set(reason, (reasons.get(reason) ?? 0) + 1);
  }
  console.log(folder, { functions: targets.length, withAResult: some, withoutUnknowns: every });
  console.log(
    [...reasons]
      .sort((a, b) => b[1] - a[1])
      .slice(0, 25)
      .map(([reason, count]) => `  ${count} ${reason}`)
      .join('\n'),
  );
}
