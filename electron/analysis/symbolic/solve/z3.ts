import type { Query } from './encode.ts';
import type { Concrete } from './terms.ts';

/** Z3's own count of work, so that answers do not depend on the machine's load. */
const WORK_LIMIT = 80_000;
/** Some non-linear searches count no work. */
const TIMEOUT_MILLISECONDS = 1000;

export type Answer = Map<string, Concrete> | 'unsatisfiable' | 'unknown';
export type Z3 = (query: Query) => Answer;

interface Emscripten {
  ccall(name: string, returns: 'string', types: string[], values: unknown[]): string;
}

type Expression = string | Expression[];

function parseExpressions(text: string): Expression[] {
  const stack: Expression[][] = [[]];
  for (const [token] of text.matchAll(/[()]|[^\s()]+/g)) {
    const item = token === ')' ? stack.pop() : token;
    if (item === '(') stack.push([]);
    else if (item) stack.at(-1)?.push(item);
  }
  return stack[0] ?? [];
}

function readNumber(expression: Expression | undefined): bigint | number {
  if (typeof expression === 'string')
    return /^\d+$/.test(expression) ? BigInt(expression) : parseFloat(expression);
  const [operator, first, second] = expression ?? [];
  if (operator === '-') return -readNumber(first);
  return operator === '/' ? Number(readNumber(first)) / Number(readNumber(second)) : 0;
}

function readModel(text: string, { variables }: Query): Map<string, Concrete> {
  const model = new Map<string, Concrete>();
  for (const [name, value] of parseExpressions(text)[0] ?? []) {
    const term = typeof name === 'string' ? variables.get(name) : undefined;
    if (term?.sort === 'bool') model.set(term.key, value === 'true');
    else if (term)
      model.set(term.key, term.sort === 'float' ? Number(readNumber(value)) + 0 : readNumber(value));
  }
  return model;
}

async function start(): Promise<Z3> {
  const { init } = await import('z3-solver');
  const loaded = await init();
  const context = loaded.Z3.mk_context(loaded.Z3.mk_config());
  // The package's own wrapper starts a thread for each call. We are in a worker already, and may block.
  const run = (script: string): string =>
    (loaded.em as Emscripten).ccall(
      'Z3_eval_smtlib2_string',
      'string',
      ['number', 'string'],
      [context, script],
    );
  run(`(set-option :rlimit ${WORK_LIMIT})(set-option :timeout ${TIMEOUT_MILLISECONDS})`);
  return (query) => {
    try {
      const verdict = run(`(push)${query.script}(check-sat)`).trim();
      if (verdict !== 'sat') return verdict === 'unsat' ? 'unsatisfiable' : 'unknown';
      return readModel(run(`(get-value (${[...query.variables.keys()].join(' ')}))`), query);
    } finally {
      run('(pop)');
    }
  };
}

let starting: Promise<Z3> | undefined;

export function loadZ3(): Promise<Z3> {
  return (starting ??= start());
}
