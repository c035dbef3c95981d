// What the rest of Python's semantics shares: its errors, conversions, and the way built-ins take arguments.
import { peek, unsupported } from '../run/trace.ts';
import {
  defineErrors,
  throwBuiltIn,
  type Callable,
  type Keywords,
  type Text,
  type Value,
} from '../run/values.ts';
import { toFloat } from '../solve/arithmetic.ts';
import { choose, isConstant, ONE, ZERO, type Term } from '../solve/terms.ts';

export const ERRORS = defineErrors({
  BaseException: '',
  Exception: 'BaseException',
  KeyboardInterrupt: 'BaseException',
  ArithmeticError: 'Exception',
  ZeroDivisionError: 'ArithmeticError',
  OverflowError: 'ArithmeticError',
  AssertionError: 'Exception',
  AttributeError: 'Exception',
  LookupError: 'Exception',
  IndexError: 'LookupError',
  KeyError: 'LookupError',
  NameError: 'Exception',
  UnboundLocalError: 'NameError',
  OSError: 'Exception',
  PermissionError: 'OSError',
  FileNotFoundError: 'OSError',
  RuntimeError: 'Exception',
  NotImplementedError: 'RuntimeError',
  StopIteration: 'Exception',
  TypeError: 'Exception',
  ValueError: 'Exception',
});

export function fail(name: string): never {
  return throwBuiltIn(ERRORS.get(name));
}

export function typeNameOf(value: Value): string {
  if (value.kind === 'list') return value.form;
  if (value.kind === 'table')
    return value.class?.name ?? (value.form === 'dict' ? 'dict' : 'SimpleNamespace');
  if (value.kind === 'handle') return value.name;
  return { text: 'str', null: 'NoneType', class: 'type' }[value.kind as string] ?? value.kind;
}

/** Of a built-in type, all of whose operations are known. */
export const isPlain = (value: Value): boolean =>
  value.kind === 'table' ? value.form === 'dict' : !['handle', 'class', 'function'].includes(value.kind);

export function refuse(...values: Value[]): never {
  const odd = values.find((value) => !isPlain(value));
  return odd ? unsupported(`this operation on ${typeNameOf(odd)}`) : fail('TypeError');
}

export function asNumber(value: Value): Term {
  if (value.kind === 'bool') return choose(value.term, ONE, ZERO);
  return value.kind === 'int' || value.kind === 'float' ? value.term : refuse(value);
}

export const asInteger = (value: Value): Term =>
  value.kind === 'float' ? fail('TypeError') : asNumber(value);

export function asFloat(value: Value): Term {
  const term = toFloat(asNumber(value));
  return value.kind === 'float' || Number.isFinite(peek(term))
    ? term
    : unsupported('an integer too large for a float');
}

export const asText = (value: Value): Text => (value.kind === 'text' ? value : refuse(value));

export function asKnownInteger(value: Value, what: string): number {
  const term = asInteger(value);
  return isConstant(term) ? Number(term.value) : unsupported(`${what} that depends on the input`);
}

export const isGiven = (value: Value | undefined): value is Value =>
  value !== undefined && value.kind !== 'null';

/**
 * Keyed by signature, as in `split(=sep?, =maxsplit?)`. A parameter is given by position; with `=` also by name,
 * and with `*` only by name. `?` makes it optional, and `...` takes the remaining positions as one tuple.
 */
export type Methods<Self> = Record<string, (self: Self, ...values: Value[]) => Value>;
export type Functions = Record<string, (...values: Value[]) => Value>;

function arrange(signature: string, values: Value[], keywords: Keywords): Value[] {
  const positional = [...values];
  let named = 0;
  let isComplete = true;
  const arranged = (signature.match(/(?<=[( ])[^,)]+/g) ?? []).map((parameter): Value | undefined => {
    if (parameter === '...') return { kind: 'list', form: 'tuple', items: positional.splice(0) };
    const byPosition = parameter.startsWith('*') ? undefined : positional.shift();
    const byName =
      !byPosition && /^[=*]/.test(parameter) ? keywords.get(parameter.replace(/\W/g, '')) : undefined;
    named += byName ? 1 : 0;
    isComplete &&= !!(byPosition ?? byName) || parameter.endsWith('?');
    return byPosition ?? byName;
  });
  if (!isComplete || positional.length > 0 || named < keywords.size) {
    unsupported(`\`${signature.split('(')[0]}\` with these arguments`);
  }
  return arranged as Value[];
}

const findSignature = (known: object, name: string): string | undefined =>
  Object.keys(known).find((signature) => signature.startsWith(`${name}(`));

export function findMethod<Self>(methods: Methods<Self>, self: Self, name: string): Callable | undefined {
  const signature = findSignature(methods, name);
  const method = signature && methods[signature];
  if (!method) return undefined;
  return {
    kind: 'function',
    name,
    call: (values, keywords) => method(self, ...arrange(signature, values, keywords)),
  };
}

export function defineFunctions(functions: Functions, prefix = ''): Record<string, Callable> {
  return Object.fromEntries(
    Object.entries(functions).map(([signature, run]) => {
      const name = prefix + signature.slice(0, signature.indexOf('('));
      const call: Callable['call'] = (values, keywords) => run(...arrange(signature, values, keywords));
      return [name, { kind: 'function', name, call }];
    }),
  );
}
