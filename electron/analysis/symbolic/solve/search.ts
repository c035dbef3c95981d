// Finds inputs by trying readable values. It settles most questions sooner than the solver does, and it can see
// into every operation, because it only evaluates.
import { evaluate, isConstant, listVariables, type Concrete, type Model, type Term } from './terms.ts';

const RANDOM_TRIES = 60;
const ROUND_NUMBER = 200;
const INTEGERS = [1, 2, 3, 0, -1, 4, 5, 7, 10, -2, -3, 20, 50, 100, -10, 200, 1000];
const FRACTIONS = [0.5, 1.5, 2.5, -0.5, -1.5, 0.1, 0.2, 0.3, 0.7, 9.99];
const CHARACTERS = 'abAZz190 _-.,';

export type Random = <Item>(items: readonly Item[]) => Item;

/** Seeded, so that the same code always gets the same answer. */
export function createRandom(seed = 1): Random {
  let state = seed;
  return <Item>(items: readonly Item[]) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return items[Math.floor((state / 2 ** 32) * items.length)] as Item;
  };
}

export function holds(conditions: readonly Term[], model: Model): boolean {
  try {
    return conditions.every((condition) => evaluate(condition, model));
  } catch {
    // An operation was tried outside the values that it is defined or modelled for.
    return false;
  }
}

function listConstants(conditions: readonly Term[]): number[] {
  const seen = new Set<Term>(conditions);
  const found = new Set<number>();
  for (const term of seen) {
    if (isConstant(term) && (term.sort === 'int' || term.sort === 'float')) found.add(Number(term.value));
    for (const operand of term.operands) seen.add(operand);
  }
  return [...found].filter(Number.isFinite).slice(0, 24);
}

/** Values worth trying for a variable, the most readable first. */
function listCandidates({ variable, sort }: Term, constants: readonly number[]): Concrete[] {
  if (!variable || sort === 'bool') return [false, true];
  const near = constants.flatMap((value) => [value, Math.floor(value) + 1, Math.ceil(value) - 1]);
  near.sort((a, b) => Math.abs(a) - Math.abs(b));
  let numbers = [...INTEGERS.slice(0, 5), ...near, ...INTEGERS];
  if (variable.role === 'character') {
    const printable = constants.concat(near).filter((code) => code >= 32 && code !== 127);
    numbers = [
      ...Array.from(CHARACTERS, (letter) => letter.charCodeAt(0)),
      ...printable,
      10,
      9,
      ...constants,
    ];
  } else if (sort === 'float') {
    numbers.push(...FRACTIONS, ...constants.flatMap((value) => [value + 0.5, value - 0.5]));
  }
  const allowed = [...new Set(numbers)].filter(
    (value) => value >= Number(variable.minimum) && value <= Number(variable.maximum),
  );
  return sort === 'float' ? allowed : allowed.filter(Number.isInteger).map(BigInt);
}

const withValue = (model: Model, term: Term, value: Concrete): Model => new Map(model).set(term.key, value);

/** Gives each text and list the content that an equality of its parts asks for, which no single change can. */
function satisfyEqualities(goal: Term, model: Map<string, Concrete>): void {
  if (goal.operator === 'and') for (const part of goal.operands) satisfyEqualities(part, model);
  if (goal.operator !== '=') return;
  const [target, ...others] = listVariables(goal);
  const wanted = goal.operands.find(isConstant);
  if (!target?.variable || others.length > 0 || wanted?.sort !== target.sort) return;
  if (wanted.value >= target.variable.minimum && wanted.value <= target.variable.maximum) {
    model.set(target.key, Object.is(wanted.value, -0) ? 0 : wanted.value);
  }
}

/** The last condition is the one that `start` fails. */
export function search(conditions: readonly Term[], start: Model, random: Random): Model | undefined {
  const goal = conditions.at(-1);
  if (!goal) return start;
  const goalFirst = [goal, ...conditions];
  const direct = new Map(start);
  satisfyEqualities(goal, direct);
  if (holds(goalFirst, direct)) return direct;

  const constants = listConstants(conditions.toReversed());
  const variables = [...new Set(goalFirst.flatMap(listVariables))].slice(0, 12);
  const options = variables.map((term) => ({ term, values: listCandidates(term, constants) }));
  for (const { term, values } of options.slice(0, Math.min(4, listVariables(goal).length))) {
    for (const value of values) {
      const model = withValue(start, term, value);
      if (holds(goalFirst, model)) return model;
    }
  }
  for (let attempt = 0; attempt < RANDOM_TRIES && options.length > 1; attempt++) {
    const model = new Map(start);
    for (const { term, values } of options)
      if (random([true, true, false])) model.set(term.key, random(values));
    if (holds(goalFirst, model)) return model;
  }
  return undefined;
}

/** Lower for values that are easier to read. */
function rateAwkwardness(value: Concrete, role: string | undefined): number {
  if (role === 'character')
    return /[a-z]/.test(String.fromCharCode(Number(value)))
      ? 0
      : Number(value) < 32 || Number(value) > 126
        ? 9
        : 1;
  if (role === 'length') return Number(value) * 2;
  return typeof value === 'boolean' ? 0 : String(value).replace(/0+$/, '0').replace('-', '---').length;
}

function listRoundings(value: Concrete): Concrete[] {
  const rounded = [1, 2, 3, 4, 6].map((digits) => Number(Number(value).toPrecision(digits)));
  return typeof value === 'bigint' ? rounded.map(BigInt) : typeof value === 'number' ? rounded : [];
}

/** Replaces the solver's values by more readable ones wherever the conditions still hold. */
export function simplify(conditions: readonly Term[], found: Model): Model {
  const constants = listConstants(conditions);
  let model = found;
  for (const term of [...new Set(conditions.flatMap(listVariables))].slice(0, 24)) {
    const { role, minimum = 0, maximum = 0 } = term.variable ?? {};
    const current = evaluate(term, model);
    const better = [...listCandidates(term, constants), ...listRoundings(current)].find(
      (value) =>
        rateAwkwardness(value, role) < rateAwkwardness(current, role) &&
        value >= minimum &&
        value <= maximum &&
        holds(conditions, withValue(model, term, value)),
    );
    if (better !== undefined) model = withValue(model, term, better);
  }
  return model;
}

/** Gives these variables a round, larger value wherever the conditions still hold. */
export function enlarge(conditions: readonly Term[], found: Model, variables: readonly Term[]): Model {
  return variables.reduce((model, term) => {
    const larger = withValue(model, term, term.sort === 'int' ? BigInt(ROUND_NUMBER) : ROUND_NUMBER);
    return holds(conditions, larger) ? larger : model;
  }, found);
}
