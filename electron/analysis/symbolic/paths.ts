// The paths through one function, each with an input that takes it.
import type { UnknownPlace } from '../../../shared/protocol/behaviour.ts';
import { explore, type Exploration, type Run } from './explore.ts';
import type { Input } from './inputs/shapes.ts';
import { keyOfBranch } from './run/branches.ts';
import type { Branch } from './run/machine.ts';
import { createTrace, currentTrace, withTrace } from './run/trace.ts';
import { setOut, type Setting } from './setting.ts';
import { add } from './solve/arithmetic.ts';
import { enlarge } from './solve/search.ts';
import type { Solver } from './solve/solver.ts';
import { constant, equal, not, type Model, type Term } from './solve/terms.ts';
import type { Target } from './sources.ts';
import {
  callSubject,
  createSubject,
  inferInputs,
  listTooSmall,
  readExample,
  writeCall,
  type Example,
  type Subject,
} from './subject.ts';
import { dropRepeats, isSmallInput, listBounds, listGaps, listUntaken, rateInput } from './wording.ts';

const MAX_BOUNDARY_SITES = 24;
const MAX_PARTS = 6;
const MAX_ENLARGED = 40;

export interface Path extends Example {
  branches: Branch[];
  /** No loop or length depended on the input, so there are only so many paths. */
  isFinite?: boolean;
  tooSmall: Term[];
}

export interface PathAnalysis {
  subject: Subject;
  inputs: Input[];
  /** Every input tried, the most readable first. */
  tried: Path[];
  /** Inputs on which the two sides of a comparison are equal, or one apart. */
  boundaries: Path[];
  /** Sides of conditions that no input took. They are dead if `isExhaustive`. */
  untaken: Branch[];
  /** Every input of the stated types takes one of the paths, whatever its size. */
  isExhaustive: boolean;
  unknown: UnknownPlace[];
  bounds: string[];
}

/** The same for inputs that go the same ways and end alike. Rounds that depend on the input are not counted. */
export function keyOfPath({ branches, outcome, isFinite }: Path, withOperands = false): string {
  const all = branches.filter(({ kind }) => withOperands || kind !== 'operand').map(keyOfBranch);
  const ways = isFinite ? all : [...new Set(all)].sort();
  const ending =
    outcome.kind === 'returns'
      ? outcome.line
      : `${outcome.place.line} ${outcome.kind === 'throws' ? outcome.class?.name : ''}`;
  return [...ways, `${outcome.kind} ${ending}`].join('\n');
}

/** The first of each kind. */
export function keepDistinct(paths: readonly Path[], keyOf: (path: Path) => string): Path[] {
  const kept = new Map<string, Path>();
  for (const path of paths) if (!kept.has(keyOf(path))) kept.set(keyOf(path), path);
  return [...kept.values()];
}

function listEdges(condition: Term): Term[] {
  const inner = condition.operator === 'not' ? condition.operands[0] : condition;
  if (inner?.operator === 'and')
    return inner.operands.slice(0, MAX_PARTS).flatMap((part) => [not(part), ...listEdges(part)]);
  const [left, right] = inner?.operator === '<' ? inner.operands : [];
  if (!left || !right) return [];
  const next = (term: Term): Term => add(term, constant(term.sort === 'int' ? 1n : 1));
  return [equal(left, right), equal(next(left), right), equal(left, next(right))];
}

interface Reached {
  model: Model;
  /** What must go on holding, besides the decisions of its run. */
  kept: Term[];
}

/** Runs on the model, or on a larger one that takes the same path if that makes a better example. */
export function runTelling<Result>(
  { model, kept }: Reached,
  run: () => Result,
  listSmall: (result: Result) => Term[],
): Result {
  const trace = createTrace(model);
  const result = withTrace(trace, run);
  const larger = enlarge(
    [...trace.decisions.map(({ condition }) => condition), ...kept],
    model,
    listSmall(result),
  );
  return larger === model ? result : withTrace(createTrace(larger), run);
}

function findBoundaries(runs: readonly Run<Path>[], solver: Solver, deadline: number): Reached[] {
  const seen = new Set<string>();
  const models: Reached[] = [];
  for (const { trace } of runs) {
    for (const [index, { condition, site, isCounting }] of trace.decisions.entries()) {
      const [place = ''] = site.split(' ');
      const edges =
        isCounting || seen.has(place) || seen.size >= MAX_BOUNDARY_SITES ? [] : listEdges(condition);
      if (edges.length === 0 || performance.now() > deadline) continue;
      seen.add(place);
      const given = trace.decisions.slice(0, index).map((decision) => decision.condition);
      for (const edge of edges) {
        const model = solver.solve(given, edge, trace.model);
        if (typeof model !== 'string') models.push({ model, kept: [edge] });
      }
    }
  }
  return models;
}

function listUnknown(
  subject: Subject,
  tried: readonly Path[],
  exploration: Exploration<Path>,
): UnknownPlace[] {
  const stops = tried.flatMap(({ outcome, given }) => {
    if (outcome.kind !== 'unknown' || outcome.cause === 'outside') return [];
    const reason =
      outcome.cause === 'unfinished'
        ? `${writeCall(subject, given)} was stopped: ${outcome.reason}`
        : outcome.reason;
    return [{ ...outcome.place, reason }];
  });
  return dropRepeats([...stops, ...listGaps(exploration, subject)]);
}

export function analysePaths(
  target: Target,
  setting: Setting,
  options: { maxPaths?: number; withBoundaries?: boolean } = {},
): PathAnalysis {
  const subject = createSubject(target);
  const [inputs = []] = inferInputs([subject]);
  const plan = setOut([subject], inputs, setting);
  const run = (): Path => {
    const call = callSubject(subject, inputs, plan.isWide);
    return {
      ...readExample(subject, inputs, plan.isWide, call),
      branches: call.branches,
      tooSmall: listTooSmall(call),
      isFinite: currentTrace().size === 0,
    };
  };
  const keys = new Set<string>();
  let counted = 0;
  const isEnough = (runs: readonly Run<Path>[]): boolean => {
    for (const { result } of runs.slice(counted)) keys.add(keyOfPath(result));
    counted = runs.length;
    return keys.size > (options.maxPaths ?? Infinity);
  };
  const exploration = explore({ ...plan, run, isEnough });
  const isOutside = ({ trace, result: { outcome, given } }: Run<Path>): boolean =>
    outcome.kind === 'unknown' &&
    (outcome.cause === 'outside' ||
      (outcome.cause === 'unfinished' && trace.size > exploration.size && !isSmallInput(given)));
  const runs = exploration.runs.filter((each) => !isOutside(each));
  runs.sort((a, b) => rateInput(a.result.given) - rateInput(b.result.given));
  const tell = (reached: Reached): Path => runTelling(reached, run, (path) => path.tooSmall);
  const tried = runs.map(({ result, trace }, at) =>
    result.tooSmall.length > 0 && trace.size === 0 && at < MAX_ENLARGED
      ? tell({ model: trace.model, kept: [] })
      : result,
  );
  const unknown = listUnknown(subject, tried, exploration);
  const models = options.withBoundaries ? findBoundaries(runs, plan.solver, plan.deadline + 1000) : [];
  return {
    subject,
    inputs,
    tried,
    boundaries: models.map(tell),
    untaken: listUntaken(
      subject,
      exploration.runs.flatMap(({ result }) => result.branches),
    ),
    isExhaustive:
      exploration.size === Infinity &&
      unknown.length === 0 &&
      !exploration.isForWholeNumbers &&
      exploration.assumptions.size === 0,
    unknown,
    bounds: listBounds(inputs, subject.language, exploration, plan.isWide),
  };
}
