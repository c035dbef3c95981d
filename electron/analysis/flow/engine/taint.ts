import { BIT, HARMLESS } from '../models/kinds.ts';

/** A place in the code. `owner` is the id of the function around it. */
export interface Site {
  file: string;
  owner: string;
  line: number;
  start: number;
  end: number;
}

export interface Step {
  site: Site;
  note: string;
  previous?: Step;
}

export interface Origin {
  /** `local` is whoever runs the program; `parameter` is a caller that the scan cannot see. */
  kind: 'remote' | 'local' | 'parameter' | 'random';
  site: Site;
  /** What its model calls the data. */
  what?: string;
}

/**
 * One piece of untrusted data, however many variables hold it. A check is recorded here and not on a variable,
 * so it holds for every alias, for what was built from the data earlier, and after the checking function returns.
 */
export interface Datum {
  /** The bits that checks have established on the current path. */
  checked: number;
  parent?: Datum;
  /** By key, so that reading `query.id` twice gives the same datum. */
  parts?: Map<string, Datum>;
  /** What else is known once this is found to be an expected value: to check a URL's host is to check where it leads. */
  vouchesFor?: ReadonlyMap<Datum, number>;
  /** It stands for any element of its parent, so what holds for all such holds for the parent. */
  isElement?: boolean;
  /** A whole part of the input, such as the query or the body, whose keys the sender chooses. */
  isRequestPart?: boolean;
}

export interface Taint {
  origin: Origin;
  datum: Datum;
  /** The kinds of sink for which it is safe, and its marks. */
  safe: number;
  confidence: number;
  step: Step;
}

const MAX_TAINTS = 6;
const MAX_ANCESTORS = 24;
export const NO_TAINTS: readonly Taint[] = [];

export function partOf(parent: Datum, key?: string): Datum {
  if (key === undefined) return { checked: 0, parent };
  const known = parent.parts?.get(key);
  if (known) return known;
  const part = { checked: 0, parent };
  (parent.parts ??= new Map()).set(key, part);
  return part;
}

/** The bits of a taint with those that checks add. `path` overrides the current state of the checks. */
export function findSafety(taint: Taint, path?: ReadonlyMap<Datum, number>): number {
  let bits = taint.safe;
  let datum: Datum | undefined = taint.datum;
  for (let depth = 0; datum && depth < MAX_ANCESTORS; datum = datum.parent, depth++) {
    const checked = path?.get(datum) ?? datum.checked;
    // Text can be parsed into an object, so being text is not inherited.
    bits |= depth === 0 ? checked : checked & ~BIT.text;
  }
  if (bits & BIT.rooted && bits & BIT.hostless) bits |= BIT.redirect;
  return bits & BIT.quoted && bits & BIT.quoteless ? bits | BIT.sql | BIT.xpath : bits;
}

function addStep(step: Step, site: Site, note: string): Step {
  const isSameLine = step.site.line === site.line && step.site.file === site.file;
  return isSameLine ? step : { site, note, previous: step };
}

/** Not a spread, whose copies would each have a layout of their own in V8 and slow down all that reads a taint. */
export function alterTaint(taint: Taint, change: Partial<Omit<Taint, 'origin'>>): Taint {
  return {
    origin: taint.origin,
    datum: change.datum ?? taint.datum,
    safe: change.safe ?? taint.safe,
    confidence: change.confidence ?? taint.confidence,
    step: change.step ?? taint.step,
  };
}

/** The same data, seen at another place. */
export function moveTaint(taint: Taint, site: Site, note: string): Taint {
  return alterTaint(taint, { safe: findSafety(taint), step: addStep(taint.step, site, note) });
}

/** New data that is made from the old. */
export function deriveTaints(taints: readonly Taint[], key?: string, safe = 0): readonly Taint[] {
  if (taints.length === 0) return taints;
  return taints.map((taint) =>
    alterTaint(taint, { datum: partOf(taint.datum, key), safe: findSafety(taint) | safe }),
  );
}

/** The same data, made safe for more kinds of sink. */
export function addSafety(taints: readonly Taint[], safe: number): readonly Taint[] {
  return safe === 0 ? taints : taints.map((taint) => alterTaint(taint, { safe: taint.safe | safe }));
}

const ORIGIN_RANK = { remote: 0, local: 1, parameter: 2, random: 3 };

function countBits(bits: number): number {
  let count = 0;
  for (let rest = bits; rest; rest &= rest - 1) count++;
  return count;
}

const rank = (taint: Taint): number => ORIGIN_RANK[taint.origin.kind] * 32 + countBits(taint.safe & HARMLESS);

export function uniteTaints(left: readonly Taint[], right: readonly Taint[]): readonly Taint[] {
  if (left === right || right.length === 0) return left;
  if (left.length === 0) return right;
  const added = right.filter(
    (taint) => !left.some((other) => other.datum === taint.datum && (other.safe & ~taint.safe) === 0),
  );
  if (added.length === 0) return left;
  const all = [...left, ...added];
  if (all.length <= MAX_TAINTS) return all;
  // Keeps the most dangerous, and among equals one of each state before a second of any.
  const repeats = (taint: Taint, index: number): number =>
    all.findIndex((other) => other.safe === taint.safe && other.origin.kind === taint.origin.kind) < index
      ? 128
      : 0;
  return all
    .map((taint, index) => ({ taint, order: rank(taint) + repeats(taint, index) }))
    .sort((a, b) => a.order - b.order)
    .slice(0, MAX_TAINTS)
    .map(({ taint }) => taint);
}
