// Rules out conditions that contradict each other by order alone, as in `n <= 2` and `n > 5`, or `a < b < c < a`.
// Most impossible paths are of this kind, and this takes a thousandth of the solver's time.
import { isConstant, type Term } from './terms.ts';

const MAX_POINTS = 30;
/** Stands for "strictly". It is so small that no cycle of strict steps adds up to a step between two offsets. */
const STRICTLY = 2 ** -16;

/** A term as a point plus an offset. Constants are offsets from the point `''`. */
type Position = [string, number];

const isSmall = (term: Term | undefined): term is Term =>
  !!term && isConstant(term) && term.high <= 28 && term.low <= 8;

function locate(term: Term): Position {
  if (isSmall(term) && term.sort !== 'bool' && term.sort !== 'text') return ['', Number(term.value)];
  const [first, second] = term.operands;
  if (term.operator === 'float' && first && first.high <= 53) return locate(first);
  const isExactSum =
    (term.operator === '+' || term.operator === '-') && (term.sort === 'int' || term.high + term.low <= 53);
  const [inner, offset] = isSmall(second) ? [first, second] : term.operator === '+' ? [second, first] : [];
  if (!isExactSum || !inner || !isSmall(offset)) return [term.key, 0];
  const [point, known] = locate(inner);
  const total = known + Number(offset.value) * (term.operator === '+' ? 1 : -1);
  return Math.abs(total) < 2 ** 29 ? [point, total] : [term.key, 0];
}

interface Facts {
  /** `left <= right + slack`. */
  limits: { left: Position; right: Position; slack: number }[];
  unequal: [Position, Position][];
}

function collect(condition: Term, holds: boolean, facts: Facts): void {
  const [left, right] = condition.operands;
  if (condition.operator === 'not' && left) return collect(left, !holds, facts);
  if (condition.operator === 'and' && holds)
    for (const part of condition.operands) collect(part, true, facts);
  if (!left || !right || !/^[<=]$/.test(condition.operator) || left.sort === 'bool' || left.sort === 'text')
    return;
  const [first, second] = [locate(left), locate(right)];
  const limit = (low: Position, high: Position, slack = 0): number =>
    facts.limits.push({ left: low, right: high, slack });
  if (condition.operator === '<' && holds) limit(first, second, left.low + right.low === 0 ? -1 : -STRICTLY);
  else if (condition.operator === '<') limit(second, first);
  else if (!holds) facts.unequal.push([first, second]);
  else {
    limit(first, second);
    limit(second, first);
  }
}

export function contradicts(conditions: readonly Term[], variables: readonly Term[]): boolean {
  const facts: Facts = { limits: [], unequal: [] };
  for (const condition of conditions.toReversed()) collect(condition, true, facts);
  for (const { key, variable } of variables) {
    if (variable?.minimum === 0n) facts.limits.push({ left: ['', 0], right: [key, 0], slack: 0 });
  }
  const points = [...new Set(['', ...facts.limits.flatMap(({ left, right }) => [left[0], right[0]])])].slice(
    0,
    MAX_POINTS,
  );
  const size = points.length;
  // The most by which one point can exceed another.
  const most = new Float64Array(size * size).fill(Infinity);
  const read = (from: number, to: number): number =>
    from < 0 || to < 0 ? Infinity : (most[from * size + to] ?? Infinity);
  for (const at of points.keys()) most[at * size + at] = 0;
  for (const { left, right, slack } of facts.limits) {
    const [from, to] = [points.indexOf(left[0]), points.indexOf(right[0])];
    if (from >= 0 && to >= 0) most[from * size + to] = Math.min(read(from, to), right[1] - left[1] + slack);
  }
  for (let via = 0; via < size; via++) {
    for (let from = 0; from < size; from++) {
      for (let to = 0; to < size; to++)
        most[from * size + to] = Math.min(read(from, to), read(from, via) + read(via, to));
      if (read(from, from) < 0) return true;
    }
  }
  return facts.unequal.some(([left, right]) => {
    const [from, to] = [points.indexOf(left[0]), points.indexOf(right[0])];
    return read(from, to) <= right[1] - left[1] && read(to, from) <= left[1] - right[1];
  });
}
