// One run of the interpreter, on the inputs that a model gives. Whenever what happens next depends on an input,
// the interpreter calls `decide`, which takes the side that this model takes and notes the condition. Other
// models for the other sides are the explorer's business. A run is synchronous, so there is one current trace.
import type { Span } from '../../ir/nodes.ts';
import {
  apply,
  atMost,
  constant,
  equal,
  evaluate,
  integer,
  isConstant,
  not,
  type Concrete,
  type Magnitude,
  type Model,
  type Sort,
  type Term,
} from '../solve/terms.ts';

const MAX_STEPS = 60_000;
const MAX_SIZE = 5000;
const MAX_DECISIONS = 400;
const MAX_TERM_DEPTH = 1200;
const MAX_COUNTED = 40;

export interface Place {
  file: string;
  line: number;
}

export interface Decision {
  /** As it held on this run. */
  condition: Term;
  /** The longest text or list read, or the most rounds of a loop, up to this point. */
  size: number;
  place: Place;
  /** Tells this decision from others that are likely to lead to different code. */
  site: string;
  /** The other side is outside the bounds, and is not to be looked for. */
  isFinal: boolean;
  /** A step in finding a length or a position, and no comparison that the code makes. */
  isCounting: boolean;
}

export interface Trace {
  model: Model;
  decisions: Decision[];
  /** Keys of the conditions in `decisions`. */
  known: Set<string>;
  /** Counts every decision on an input, noted or not. */
  consulted: number;
  size: number;
  steps: number;
  file: string;
  at: Span;
  lastBranch: string;
  /** Limits on the inputs that this run relied on, in words. */
  assumptions: Set<string>;
  /** The size at which decisions were no longer noted. */
  cutAt?: number;
}

/** Ends a run without a prediction. It is no `Error`, because capturing a stack would cost more than the run. */
export class Stop {
  readonly kind: 'unsupported' | 'unfinished' | 'outside';
  readonly reason: string;
  readonly place: Place;

  constructor(kind: Stop['kind'], reason: string, place = here()) {
    this.place = place;
    this.kind = kind;
    this.reason = reason;
  }
}

export function createTrace(model: Model): Trace {
  const at = { line: 1, start: 0, end: 0 };
  const counts = { consulted: 0, size: 0, steps: 0 };
  return {
    model,
    decisions: [],
    known: new Set(),
    ...counts,
    file: '',
    at,
    lastBranch: '',
    assumptions: new Set(),
  };
}

let trace = createTrace(new Map());

export const currentTrace = (): Trace => trace;
export const here = (): Place => ({ file: trace.file, line: trace.at.line });

export function withTrace<Result>(next: Trace, work: () => Result): Result {
  const outer = trace;
  trace = next;
  try {
    return work();
  } finally {
    trace = outer;
  }
}

export function unsupported(what: string): never {
  throw new Stop('unsupported', `${what} is not modelled`);
}

export function unfinished(reason: string): never {
  throw new Stop('unfinished', reason);
}

export function step(count = 1): void {
  trace.steps += count;
  if (trace.steps > MAX_STEPS) unfinished(`it did not end within ${MAX_STEPS} steps`);
}

export function checkSize(size: number): void {
  if (size > MAX_SIZE) unfinished(`a value grew beyond ${MAX_SIZE} items`);
}

export function grow(size: number): void {
  trace.size = Math.max(trace.size, size);
}

/** The value on this run. What the interpreter does next must not depend on it, unless through `decide`. */
export function peek(term: Term): Concrete {
  if (term.depth > MAX_TERM_DEPTH) unfinished(`it did not end within ${MAX_TERM_DEPTH} dependent operations`);
  return evaluate(term, trace.model);
}

function note(term: Term, finalIf?: boolean, isCounting = false): boolean {
  if (isConstant(term)) return term.value === true;
  const taken = peek(term) === true;
  const condition = taken ? term : not(term);
  trace.consulted++;
  if (trace.known.has(condition.key)) return taken;
  if (trace.decisions.length >= MAX_DECISIONS) {
    trace.cutAt ??= trace.size;
    return taken;
  }
  trace.known.add(condition.key);
  const site = `${trace.file}:${trace.at.start}-${trace.at.end} ${taken} ${trace.lastBranch}`;
  trace.decisions.push({
    condition,
    size: trace.size,
    place: here(),
    site,
    isFinal: taken === finalIf,
    isCounting,
  });
  return taken;
}

export const decide = (term: Term): boolean => note(term);
const isAtMost = (term: Term, value: number): boolean => note(atMost(term, integer(value)), undefined, true);

/** Leaves out the inputs for which `term` is false, and adds `bound` to the bounds of the result. */
export function assume(term: Term, bound: string, otherwise: string): void {
  if (isConstant(term)) {
    if (!term.value) unsupported(otherwise);
    return;
  }
  trace.assumptions.add(bound);
  if (!note(term, true)) throw new Stop('outside', bound);
}

/** The value of an integer, held to the range from `low` to `high`. */
export function settle(term: Term, low: number, high: number): number {
  if (isConstant(term)) return Math.max(low, Math.min(high, Number(term.value)));
  let value = low;
  while (value < high && !isAtMost(term, value)) value++;
  return value;
}

/** The value of a length or a number of repeats, or 0 if it is negative. Small ones are explored first. */
export function count(term: Term): number {
  for (let value = 0; value <= MAX_COUNTED && !isConstant(term); value++) {
    grow(value);
    if (isAtMost(term, value)) return value;
  }
  const value = peek(term);
  if (!isConstant(term)) grow(Number(value));
  checkSize(Number(value));
  note(equal(term, constant(value)), true);
  return Math.max(0, Number(value));
}

/**
 * A pure operation that is computed exactly, and of which the solver knows only that equal operands give equal
 * results. `name` must determine `compute`.
 */
export function opaque(
  name: string,
  sort: Sort,
  operands: readonly Term[],
  compute: (...values: never[]) => Concrete,
  magnitude: Magnitude = { high: 200, low: sort === 'float' ? 200 : 0 },
): Term {
  const term = apply(`opaque ${name}`, sort, operands, compute, magnitude);
  peek(term);
  return term;
}
