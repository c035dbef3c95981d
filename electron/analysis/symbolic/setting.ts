// What an exploration is given: the solver, a budget and sample inputs.
import type { JobContext } from '../jobs/job.ts';
import { DEFAULT_BUDGET, type Budget, type Plan } from './explore.ts';
import { collectConstants, sampleInputs } from './inputs/samples.ts';
import type { Input } from './inputs/shapes.ts';
import { createRandom } from './solve/search.ts';
import { createSolver } from './solve/solver.ts';
import { forgetTerms } from './solve/terms.ts';
import { loadZ3, type Z3 } from './solve/z3.ts';
import type { Subject } from './subject.ts';

const SAMPLES = 40;
export interface Setting {
  z3: Z3;
  budget: Budget;
  checkCancelled(this: void): void;
}

export function setOut(
  subjects: readonly Subject[],
  inputs: readonly Input[],
  setting: Setting,
): Omit<Plan<never>, 'run'> & { isWide: boolean } {
  forgetTerms();
  const { z3, budget, checkCancelled } = setting;
  const deadline = performance.now() + budget.seconds * 1000;
  const constants = collectConstants(subjects);
  const random = createRandom();
  const samples = Array.from({ length: inputs.length > 0 ? SAMPLES : 0 }, () =>
    sampleInputs(inputs, constants, random),
  );
  return {
    solver: createSolver(z3, deadline, samples),
    budget,
    deadline,
    samples,
    checkCancelled,
    isWide: constants.isWide,
  };
}

export async function createSetting(
  { checkCancelled }: JobContext,
  budget: Partial<Budget> = {},
): Promise<Setting> {
  const given = Object.entries(budget).filter(([, value]) => value !== undefined);
  return { z3: await loadZ3(), budget: { ...DEFAULT_BUDGET, ...Object.fromEntries(given) }, checkCancelled };
}
