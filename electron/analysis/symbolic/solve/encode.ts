// Terms as SMT-LIB. Doubles become real numbers: Z3's own floating point takes seconds for one product.
import { toFraction } from './arithmetic.ts';
import { isConstant, type Concrete, type Term } from './terms.ts';

/** The size up to which whole numbers are tried, where doubles in general are too hard. */
export const WHOLE_LIMIT = 10_000_000;

export interface Encoding {
  /**
   * Allows each operation the error of its rounding, so that "unsatisfiable" holds for real doubles. Without it
   * arithmetic is ideal, which gives likelier inputs and proves nothing.
   */
  rounds: boolean;
  /** Gives float inputs whole values only. */
  whole: boolean;
}

export interface Query {
  script: string;
  variables: Map<string, Term>;
  /** False if a value might overflow or underflow, which the bound on rounding errors does not cover. */
  isSound: boolean;
}

const SORTS = { int: 'Int', text: 'Int', float: 'Real', bool: 'Bool' };
const PLAIN = new Set(['not', 'and', 'ite', '+', '-', '*', '/']);
const ROUNDED = new Set(['+', '-', '*', '/', 'float']);
const KEEPS_WHOLE = new Set(['+', '-', '*', 'ite', 'negate', 'absolute', 'remainder', 'min', 'max']);
const EXACT_LIMIT = `${2n ** 53n}.0`;

const floor = (real: string): string => `(to_int ${real})`;
const truncate = (real: string): string => `(ite (< ${real} 0.0) (- (to_int (- ${real}))) (to_int ${real}))`;
const size = (real: string): string => `(ite (< ${real} 0.0) (- ${real}) ${real})`;

const SPELLINGS: Record<string, (a: string, b: string) => string> = {
  negate: (a) => `(- ${a})`,
  absolute: size,
  min: (a, b) => `(ite (< ${a} ${b}) ${a} ${b})`,
  max: (a, b) => `(ite (< ${a} ${b}) ${b} ${a})`,
  quotient: (a, b) => `(ite (< ${b} 0) (div (- ${a}) (- ${b})) (div ${a} ${b}))`,
  modulo: (a, b) => `(ite (< ${b} 0) (- (mod (- ${a}) (- ${b}))) (mod ${a} ${b}))`,
  remainder: (a, b) => `(- ${a} (* ${b} (to_real ${truncate(`(/ ${a} ${b})`)})))`,
  float: (a) => `(to_real ${a})`,
  integer: truncate,
  floor: (a) => `(to_real ${floor(a)})`,
  ceil: (a) => `(- (to_real ${floor(`(- ${a})`)}))`,
  trunc: (a) => `(to_real ${truncate(a)})`,
  round: (a) => `(to_real ${floor(`(+ ${a} 0.5)`)})`,
};

function spellConstant(value: Concrete): string {
  if (typeof value === 'bigint') return value < 0n ? `(- ${-value})` : `${value}`;
  if (typeof value === 'string') return `${BigInt(`0x1${Buffer.from(value, 'utf16le').toString('hex')}`)}`;
  if (typeof value === 'boolean') return `${value}`;
  if (!Number.isFinite(value)) throw new RangeError('Only finite numbers can be encoded.');
  const [numerator, denominator] = toFraction(Math.abs(value));
  const real = denominator === 1n ? `${numerator}.0` : `(/ ${numerator}.0 ${denominator}.0)`;
  return value < 0 ? `(- ${real})` : real;
}

export function encode(conditions: readonly Term[], encoding: Encoding): Query {
  const lines = ['(declare-fun rounded (Real) Real)'];
  const query: Query = { script: '', variables: new Map(), isSound: encoding.rounds };
  const names = new Map<Term, string>();
  const functions = new Map<string, string>();
  const wholeTerms = new Set<Term>();
  const isWhole = (term: Term): boolean => term.low === 0 || wholeTerms.has(term);

  function declare(term: Term, name: string): string {
    const isNarrowed = encoding.whole && term.sort === 'float';
    const minimum = isNarrowed ? BigInt(-WHOLE_LIMIT) : (term.variable?.minimum ?? 0n);
    const maximum = isNarrowed ? BigInt(WHOLE_LIMIT) : (term.variable?.maximum ?? 0n);
    query.variables.set(name, term);
    lines.push(`(declare-const ${name} ${isNarrowed ? 'Int' : SORTS[term.sort]})`);
    if (term.sort !== 'bool')
      lines.push(`(assert (<= ${spellConstant(minimum)} ${name} ${spellConstant(maximum)}))`);
    if (isNarrowed) wholeTerms.add(term);
    return isNarrowed ? `(to_real ${name})` : name;
  }

  function spellOperation({ operator, operands, sort }: Term): string {
    const parts = operands.map(spell);
    const [first = '', second = ''] = parts;
    if (operator === '=' || operator === '<') {
      const isMixed = operands[0]?.sort !== operands[1]?.sort;
      const sides = parts.map((part, at) =>
        isMixed && operands[at]?.sort === 'int' ? `(to_real ${part})` : part,
      );
      return `(${operator} ${sides.join(' ')})`;
    }
    if (operator === 'remainder' && operands.every(isWhole)) {
      const rest = `(to_real (mod (to_int ${size(first)}) (to_int ${size(second)})))`;
      return `(ite (< ${first} 0.0) (- ${rest}) ${rest})`;
    }
    if (PLAIN.has(operator)) return `(${operator} ${parts.join(' ')})`;
    if (Object.hasOwn(SPELLINGS, operator)) return SPELLINGS[operator]?.(first, second) ?? '';
    const type = `(${operands.map((operand) => SORTS[operand.sort]).join(' ')}) ${SORTS[sort]}`;
    if (!functions.has(operator + type)) {
      functions.set(operator + type, `f${functions.size}`);
      lines.push(`(declare-fun ${functions.get(operator + type)} ${type})`);
    }
    return `(${functions.get(operator + type)} ${parts.join(' ')})`;
  }

  function round(term: Term, ideal: string): string {
    if (term.high > 1000 || term.low > 1000) query.isSound = false;
    const result = `(rounded ${ideal})`;
    const error = `(/ ${size(ideal)} ${EXACT_LIMIT})`;
    lines.push(`(assert (<= (- ${ideal} ${error}) ${result} (+ ${ideal} ${error})))`);
    const isSmall = `(<= (- ${EXACT_LIMIT}) ${ideal} ${EXACT_LIMIT})`;
    if (isWhole(term)) lines.push(`(assert (=> ${isSmall} (= ${result} ${ideal})))`);
    else if (term.operands.every(isWhole)) {
      lines.push(`(assert (=> (and ${isSmall} (is_int ${ideal})) (= ${result} ${ideal})))`);
    }
    return result;
  }

  function define(term: Term, name: string): string {
    lines.push(`(define-fun ${name} () ${SORTS[term.sort]} ${spellOperation(term)})`);
    if (KEEPS_WHOLE.has(term.operator) && term.operands.every(isWhole)) wholeTerms.add(term);
    const isRounded = term.sort === 'float' && ROUNDED.has(term.operator) && term.high + term.low > 53;
    return isRounded && encoding.rounds ? round(term, name) : name;
  }

  function spell(term: Term): string {
    if (isConstant(term)) return spellConstant(term.value);
    let spelling = names.get(term);
    if (spelling === undefined) {
      const name = `x${names.size}`;
      names.set(term, name);
      spelling = term.variable ? declare(term, name) : define(term, name);
      names.set(term, spelling);
    }
    return spelling;
  }

  for (const condition of conditions) {
    const name = spell(condition);
    lines.push(`(assert ${name})`);
  }
  query.script = lines.join('\n');
  return query;
}
