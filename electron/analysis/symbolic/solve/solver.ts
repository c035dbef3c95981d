import { contradicts } from './differences.ts';
import { encode, type Encoding } from './encode.ts';
import { createRandom, holds, search, simplify } from './search.ts';
import { evaluate, listVariables, type Model, type Term } from './terms.ts';
import type { Answer, Z3 } from './z3.ts';

/** `impossible-if-whole`: no whole numbers fit, and for fractions the solver cannot tell. */
export type Solution = Model | 'impossible' | 'impossible-if-whole' | 'undecided';

/** Roughly in units of one run of the interpreter. */
const EFFORT = { asked: 0.1, answered: 4, unanswered: 40 };

export interface Solver {
  /**
   * Finds a model of `goal` and `given`. `start` is a model of `given`, and is changed as little as need be.
   * `isHasty` leaves Z3 out.
   */
  solve(given: readonly Term[], goal: Term, start: Model, isHasty?: boolean): Solution;
  /** The work done so far, which unlike time is the same on every machine. */
  effort: number;
}

/** The conditions that share a variable with the goal, however indirectly. The rest go on holding. */
function keepRelated(given: readonly Term[], goal: Term): Term[] {
  const variables = new Set(listVariables(goal));
  const related = new Set<Term>();
  for (let before = -1; before < variables.size;) {
    before = variables.size;
    for (const condition of given) {
      if (related.has(condition) || !listVariables(condition).some((term) => variables.has(term))) continue;
      related.add(condition);
      for (const term of listVariables(condition)) variables.add(term);
    }
  }
  return [...given.filter((condition) => related.has(condition)), goal];
}

function usesFloats(conditions: readonly Term[]): boolean {
  const seen = new Set(conditions);
  for (const term of seen) {
    if (term.sort === 'float') return true;
    for (const operand of term.operands) seen.add(operand);
  }
  return false;
}

function ask(z3: Z3, conditions: readonly Term[], encoding: Encoding): Answer {
  try {
    const query = encode(conditions, encoding);
    const answer = z3(query);
    return answer === 'unsatisfiable' && !query.isSound ? 'unknown' : answer;
  } catch (error) {
    if (error instanceof RangeError) return 'unknown';
    throw error;
  }
}

/** A model is believed only once the conditions have been evaluated under it, exactly. */
function askZ3(z3: Z3, conditions: readonly Term[], start: Model, deadline: number): Solution {
  const hasFloatInput = conditions.some((term) => listVariables(term).some(({ sort }) => sort === 'float'));
  const encodings: Encoding[] = [{ rounds: true, whole: false }];
  if (hasFloatInput) encodings.push({ rounds: true, whole: true });
  if (usesFloats(conditions)) encodings.push({ rounds: false, whole: false });
  let failure: Solution = 'undecided';
  for (const encoding of encodings) {
    if (performance.now() > deadline) return 'undecided';
    const answer = ask(z3, conditions, encoding);
    if (answer === 'unsatisfiable') {
      if (!encoding.whole) return 'impossible';
      failure = 'impossible-if-whole';
    } else if (answer !== 'unknown') {
      const model = new Map([...start, ...answer]);
      if (holds(conditions, model)) return simplify(conditions, model);
    }
  }
  return failure;
}

/** `samples` are whole inputs that are worth trying. */
export function createSolver(z3: Z3, deadline: number, samples: readonly Model[]): Solver {
  const random = createRandom();
  const known = new Map<string, Solution>();
  const counted: Z3 = (query) => {
    const answer = z3(query);
    solver.effort += answer === 'unknown' ? EFFORT.unanswered : EFFORT.answered;
    return answer;
  };

  function find(conditions: readonly Term[], start: Model, isHasty: boolean): Solution {
    const variables = [...new Set(conditions.flatMap(listVariables))];
    if (contradicts(conditions, variables)) return 'impossible';
    const restrict = (model: Model): Model =>
      new Map(variables.map((term) => [term.key, evaluate(term, model)]));
    const own = restrict(start);
    const goalFirst = conditions.toReversed();
    const found = search(conditions, own, random) ?? samples.find((sample) => holds(goalFirst, sample));
    if (found) return restrict(found);
    return isHasty ? 'undecided' : askZ3(counted, conditions, own, deadline);
  }

  const solver: Solver = {
    effort: 0,
    solve(given, goal, start, isHasty = false) {
      const conditions = keepRelated(given, goal);
      const key = conditions.map((term) => term.key).join(' ');
      const solution = known.get(key) ?? find(conditions, start, isHasty);
      if (!isHasty) known.set(key, solution);
      solver.effort += EFFORT.asked;
      return typeof solution === 'string' ? solution : new Map([...start, ...solution]);
    },
  };
  return solver;
}
