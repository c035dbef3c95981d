// Runs a function again and again, each time on an input that takes a side of a decision not yet taken. Short
// inputs and few rounds come first, so that wherever the budget ends, all smaller cases have been covered.
import { createTrace, withTrace, type Decision, type Place, type Trace } from './run/trace.ts';
import type { Solver } from './solve/solver.ts';
import { not, type Model } from './solve/terms.ts';

/** Below this size, an exploration counts as incomplete. */
const MIN_SIZE = 2;
/** How often a decision beyond the size reached is tried, in the hope of new code. */
const TRIES_PER_SITE = 2;

export interface Budget {
  /** The most rounds of a loop and items of a list or text to cover in full. */
  maxSize: number;
  /** In runs, or their worth in solving. Beyond this, only the small sizes go on. */
  usualEffort: number;
  maxEffort: number;
  seconds: number;
}

export const DEFAULT_BUDGET: Budget = { maxSize: 10, usualEffort: 200, maxEffort: 3000, seconds: 10 };

export interface Run<Result> {
  trace: Trace;
  result: Result;
}

export interface Exploration<Result> {
  runs: Run<Result>[];
  /** Every input up to this size was covered, apart from `undecided`. Infinite if size set no limit. */
  size: number;
  /** Why it ended before the smallest size that counts. */
  stoppedBy?: string;
  /** Decisions whose other side could be neither reached nor ruled out. */
  undecided: Place[];
  /** Some decisions were ruled out for whole numbers only. */
  isForWholeNumbers: boolean;
  assumptions: Set<string>;
}

export interface Plan<Result> {
  run(this: void): Result;
  solver: Solver;
  budget: Budget;
  /** `performance.now()` at which to stop. */
  deadline: number;
  /** Inputs to try besides those that the solver finds. */
  samples: readonly Model[];
  checkCancelled(this: void): void;
  isEnough?(this: void, runs: readonly Run<Result>[]): boolean;
}

/** The runs so far, as a tree of their conditions. */
type Node = Map<string, Node>;

interface Flip {
  parent: Node;
  trace: Trace;
  index: number;
  decision: Decision;
}

const isOpen = ({ parent, decision }: Flip): boolean => !parent.has(not(decision.condition).key);

function addToTree(root: Node, trace: Trace): Flip[] {
  const flips: Flip[] = [];
  let parent = root;
  for (const [index, decision] of trace.decisions.entries()) {
    let child = parent.get(decision.condition.key);
    if (!child) {
      parent.set(decision.condition.key, (child = new Map()));
      if (!decision.isFinal) flips.push({ parent, trace, index, decision });
    }
    parent = child;
  }
  return flips;
}

/** The sides not yet tried. */
interface Frontier {
  add(flips: Flip[]): void;
  /** One at a site that has seldom been tried, whatever its size. */
  takeNovel(this: void): Flip | undefined;
  takeUpTo(size: number): Flip | undefined;
  smallest(): number;
}

function createFrontier(): Frontier {
  const bySize: Flip[][] = [];
  const novel: Flip[] = [];
  const queued = new Map<string, number>();
  const taken = new Set<Flip>();
  const isWaiting = (flip: Flip): boolean => !taken.has(flip) && isOpen(flip);
  const take = (flips: Flip[] | undefined): Flip | undefined => {
    let flip = flips?.shift();
    while (flip && !isWaiting(flip)) flip = flips?.shift();
    if (flip) taken.add(flip);
    return flip;
  };
  const smallest = (): number => {
    const size = bySize.findIndex((flips: Flip[] | undefined) => {
      while (flips?.[0] && !isWaiting(flips[0])) flips.shift();
      return flips?.length;
    });
    return size < 0 ? Infinity : size;
  };
  return {
    add(flips) {
      for (const flip of flips) {
        const { site, size } = flip.decision;
        (bySize[Math.min(size, 1000)] ??= []).push(flip);
        queued.set(site, (queued.get(site) ?? 0) + 1);
        if ((queued.get(site) ?? 0) <= TRIES_PER_SITE) novel.push(flip);
      }
    },
    takeNovel: () => take(novel),
    takeUpTo: (size) => (smallest() <= size ? take(bySize[smallest()]) : undefined),
    smallest,
  };
}

export function explore<Result>(plan: Plan<Result>): Exploration<Result> {
  const { budget, deadline } = plan;
  const runs: Run<Result>[] = [];
  const root: Node = new Map();
  const frontier = createFrontier();
  const doubtful: (Flip & { isWholeOnly: boolean })[] = [];
  const hardSites = new Map<string, number>();
  const spent = (): number => runs.length + plan.solver.effort;

  function runOn(model: Model): void {
    plan.checkCancelled();
    const trace = createTrace(model);
    runs.push({ trace, result: withTrace(trace, plan.run) });
    frontier.add(addToTree(root, trace));
  }

  function attempt(flip: Flip): void {
    const { trace, index, decision } = flip;
    const given = trace.decisions.slice(0, index).map(({ condition }) => condition);
    const failures = hardSites.get(decision.site) ?? 0;
    const solution = plan.solver.solve(
      given,
      not(decision.condition),
      trace.model,
      failures >= TRIES_PER_SITE,
    );
    if (solution === 'undecided') hardSites.set(decision.site, failures + 1);
    if (typeof solution !== 'string') runOn(solution);
    if (solution !== 'impossible')
      doubtful.push({ ...flip, isWholeOnly: solution === 'impossible-if-whole' });
  }

  function findLimit(): string | undefined {
    if (plan.isEnough?.(runs)) return 'enough was found';
    if (performance.now() > deadline) return `the budget of ${budget.seconds} s was spent`;
    return spent() >= budget.maxEffort
      ? `the budget of ${budget.maxEffort} runs, or their worth in solving, was spent`
      : undefined;
  }

  function work(next: () => Flip | undefined): void {
    for (let flip; !findLimit() && (flip = next());) attempt(flip);
  }

  runOn(new Map());
  const minSize = Math.min(MIN_SIZE, budget.maxSize);
  const isEarly = (): boolean => spent() < budget.usualEffort;
  // One size more than the least is worth some extra effort.
  const findSize = (): number =>
    Math.min(budget.maxSize, isEarly() ? Infinity : MIN_SIZE + Number(spent() < 3 * budget.usualEffort));
  work(() => (isEarly() ? (frontier.takeUpTo(1) ?? frontier.takeNovel()) : undefined));
  for (const sample of plan.samples) if (!findLimit()) runOn(sample);
  const takeNovel = (): Flip | undefined =>
    spent() < 4 * budget.usualEffort ? frontier.takeNovel() : undefined;
  work(takeNovel);
  work(() => frontier.takeUpTo(findSize()) ?? takeNovel());

  const size = Math.min(frontier.smallest() - 1, ...runs.map(({ trace }) => (trace.cutAt ?? Infinity) - 1));
  const isSized = size < Infinity || runs.some(({ trace }) => trace.size > budget.maxSize);
  const covered = isSized ? Math.min(size, budget.maxSize) : Infinity;
  const open = doubtful.filter((flip) => isOpen(flip) && flip.decision.size <= covered);
  return {
    runs,
    size: covered,
    stoppedBy: covered < minSize ? (findLimit() ?? 'one run took too many decisions') : undefined,
    undecided: open.filter((flip) => !flip.isWholeOnly).map((flip) => flip.decision.place),
    isForWholeNumbers: open.some((flip) => flip.isWholeOnly),
    assumptions: new Set(runs.flatMap(({ trace }) => [...trace.assumptions])),
  };
}
