// Formulas over a function's inputs. Equal formulas are one object, and each can be evaluated exactly.
export type Sort = 'int' | 'float' | 'bool' | 'text';
export type Concrete = bigint | number | boolean | string;

export interface Variable {
  role: 'number' | 'length' | 'character' | 'choice';
  /** Its value in a model that does not name it. */
  usual: Concrete;
  minimum: Concrete;
  maximum: Concrete;
}

/** Every value is below 2^high in size, and a multiple of 2^-low. This tells when a double is exact. */
export interface Magnitude {
  high: number;
  low: number;
}

export interface Term extends Magnitude {
  key: string;
  sort: Sort;
  /** `constant`, `variable`, an operator that `encode` knows, or else a function that the solver cannot see into. */
  operator: string;
  operands: readonly Term[];
  depth: number;
  compute?: (...values: never[]) => Concrete;
  variable?: Variable;
  value: Concrete;
  /** The model under which `value` was computed. */
  model?: Model;
  variables?: readonly Term[];
}

/** Values of variables, by key. Never changed once a term has been evaluated under it. */
export type Model = ReadonlyMap<string, Concrete>;

const terms = new Map<string, Term>();
let nextId = 0;

/** Call between analyses, which share no terms but constants. */
export function forgetTerms(): void {
  terms.clear();
}

function measure(value: Concrete): Magnitude {
  if (typeof value !== 'bigint' && typeof value !== 'number') return { high: 0, low: 0 };
  const size = Math.abs(Number(value));
  const high = size < 1 ? 0 : Math.floor(Math.log2(size)) + 1;
  let low = 0;
  while (Number.isFinite(size) && !Number.isInteger(size * 2 ** low) && low < 1100) low++;
  return { high, low };
}

const SORTS: Record<string, Sort> = { bigint: 'int', number: 'float', boolean: 'bool', string: 'text' };
const NO_OPERANDS: readonly Term[] = [];

export function constant(value: Concrete): Term {
  const sort = SORTS[typeof value] ?? 'text';
  const key = sort === 'text' ? JSON.stringify(value) : `${sort[0]}${Object.is(value, -0) ? '-0' : value}`;
  const { high, low } = measure(value);
  return { key, sort, operator: 'constant', operands: NO_OPERANDS, depth: 0, value, high, low };
}

export const integer = (value: number): Term => constant(BigInt(value));
export const isConstant = (term: Term): boolean => term.operator === 'constant';
export const TRUE = constant(true);
export const FALSE = constant(false);
export const ZERO = integer(0);
export const ONE = integer(1);

export function variable(key: string, details: Variable): Term {
  let term = terms.get(key);
  if (!term) {
    const { sort, value } = constant(details.usual);
    const magnitude = { high: measure(details.maximum).high, low: sort === 'float' ? 113 : 0 };
    term = { key, sort, operator: 'variable', operands: NO_OPERANDS, depth: 0, value, ...magnitude };
    term.variable = details;
    terms.set(key, term);
  }
  return term;
}

export function evaluate(term: Term, model: Model): Concrete {
  if (term.model === model || term.operator === 'constant') return term.value;
  term.value = term.compute
    ? term.compute(...(term.operands.map((operand) => evaluate(operand, model)) as never[]))
    : (model.get(term.key) ?? term.variable?.usual ?? 0n);
  term.model = model;
  return term.value;
}

/** `operator` must determine `compute`. Constant operands give a constant. */
export function apply(
  operator: string,
  sort: Sort,
  operands: readonly Term[],
  compute: (...values: never[]) => Concrete,
  magnitude: Magnitude = { high: 0, low: 0 },
): Term {
  if (operands.every(isConstant))
    return constant(compute(...(operands.map(({ value }) => value) as never[])));
  const signature = `${operator} ${operands.map(({ key }) => key).join(' ')}`;
  let term = terms.get(signature);
  if (!term) {
    const depth = 1 + operands.reduce((deepest, operand) => Math.max(deepest, operand.depth), 0);
    term = { key: `t${nextId++}`, sort, operator, operands, depth, compute, value: false, ...magnitude };
    terms.set(signature, term);
  }
  return term;
}

export function listVariables(term: Term): readonly Term[] {
  term.variables ??= term.variable ? [term] : [...new Set(term.operands.flatMap(listVariables))];
  return term.variables;
}

export function not(term: Term): Term {
  if (term.operator === 'not' && term.operands[0]) return term.operands[0];
  return apply('not', 'bool', [term], (value: boolean) => !value);
}

export function all(conditions: readonly Term[]): Term {
  if (conditions.some((term) => isConstant(term) && !term.value)) return FALSE;
  const open = conditions.filter((term) => !isConstant(term));
  if (open.length <= 1) return open[0] ?? TRUE;
  return apply('and', 'bool', open, (...values: boolean[]) => !values.includes(false));
}

export const any = (conditions: readonly Term[]): Term => not(all(conditions.map(not)));

export function choose(condition: Term, whenTrue: Term, whenFalse: Term): Term {
  if (isConstant(condition)) return condition.value ? whenTrue : whenFalse;
  if (whenTrue.key === whenFalse.key) return whenTrue;
  return apply(
    'ite',
    whenTrue.sort,
    [condition, whenTrue, whenFalse],
    (test: boolean, first: Concrete, second: Concrete) => (test ? first : second),
    { high: Math.max(whenTrue.high, whenFalse.high), low: Math.max(whenTrue.low, whenFalse.low) },
  );
}

/** Only constants are ever infinite or NaN: an operation that gives one is split off by a decision. */
export const isSpecial = (term: Term): boolean =>
  isConstant(term) && typeof term.value === 'number' && !Number.isFinite(term.value);

/** For an operation whose operands may change places, so that both orders give one term. */
export const ordered = (left: Term, right: Term): Term[] =>
  left.key < right.key ? [left, right] : [right, left];

function relate(operator: string, operands: Term[], holds: (left: number, right: number) => boolean): Term {
  const comparable = operands.some(isSpecial)
    ? operands.map((term) => (isConstant(term) ? term : ZERO))
    : operands;
  return apply(operator, 'bool', comparable, holds);
}

/** Integers and floats compare exactly, with each other too. */
export function equal(left: Term, right: Term): Term {
  if (left.key === right.key && !isSpecial(left)) return TRUE;
  return relate(
    '=',
    ordered(left, right),
    (first, second) => ![first <= second, first >= second].includes(false),
  );
}

export function less(left: Term, right: Term): Term {
  return left.key === right.key ? FALSE : relate('<', [left, right], (first, second) => first < second);
}

export function atMost(left: Term, right: Term): Term {
  return [left, right].some((term) => isSpecial(term) && Number.isNaN(term.value))
    ? FALSE
    : not(less(right, left));
}

export const between = (term: Term, low: number, high: number): Term =>
  all([atMost(integer(low), term), atMost(term, integer(high))]);

export function compare(operator: string, left: Term, right: Term): Term {
  if (operator === '<') return less(left, right);
  if (operator === '>') return less(right, left);
  return operator === '<=' ? atMost(left, right) : atMost(right, left);
}
