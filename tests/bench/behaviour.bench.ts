// Usage: npm run bench -- behaviour [LANGUAGE] [COUNT] [FIRST_SEED]
// Puts every prediction about seeded random programs, and about a rewritten copy of each, to CPython and Node.
import { findFaults, type Claim } from '../analysis/symbolic/oracle.ts';
import type { Language } from '../analysis/symbolic/programs.ts';
import { tryProgram } from '../analysis/symbolic/trial.ts';

const [only, count = '1000', first = '1'] = process.argv.slice(2);
/** A fraction of the usual budget: the figure is about being right, and a wrong claim can come at any size. */
const BUDGET = { usualEffort: 25, maxEffort: 120, seconds: 1 };

for (const language of (only ? [only] : ['python', 'javascript']) as Language[]) {
  const claims: Claim[] = [];
  const verdicts = { equivalent: 0, differs: 0, unknown: 0 };
  const reasons = new Map<string, number>();
  let [differences, unparsed] = [0, 0];
  for (let seed = Number(first); seed < Number(first) + Number(count) + unparsed; seed++) {
    // TypeScript's grammar takes a few comparisons for type arguments. Such a program is replaced by the next.
    const trial = await tryProgram(language, seed, BUDGET).catch((error: Error) => {
      if (!error.message.includes('has a syntax error')) throw error;
      unparsed++;
    });
    if (!trial) continue;
    claims.push(...trial.claims);
    verdicts[trial.verdict]++;
    differences += trial.differences.length;
    for (const { reason } of trial.unknown.slice(0, 1)) reasons.set(reason, (reasons.get(reason) ?? 0) + 1);
  }
  const faults = findFaults(language, claims);
  const predictions = claims.reduce((sum, claim) => sum + (claim.predictions?.length ?? 0), 0);
  for (const fault of faults.slice(0, 8)) console.log(fault);
  console.log(language, {
    programs: Number(count),
    unparsed,
    predictions,
    ...verdicts,
    differences,
    faults: faults.length,
  });
  console.log('commonest reasons for unknown', [...reasons].sort((a, b) => b[1] - a[1]).slice(0, 6));
  if (faults.length > 0) process.exitCode = 1;
}
