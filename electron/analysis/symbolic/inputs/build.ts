// Makes the values of a function's inputs, out of variables that are named by their place in the input.
import type { Constant } from '../../ir/nodes.ts';
import type { Machine } from '../run/machine.ts';
import { text } from '../run/text.ts';
import { count, decide, settle, Stop, unsupported } from '../run/trace.ts';
import {
  bool,
  float,
  int,
  itemsOf,
  list,
  NO_KEYWORDS,
  NULL,
  table,
  Thrown,
  UNDEFINED,
  type Class,
  type Table,
  type Value,
} from '../run/values.ts';
import { constant, variable, type Term } from '../solve/terms.ts';
import type { Input, Shape } from './shapes.ts';

const MAX_INTEGER = 10n ** 30n;
export const MAX_FLOAT = 1e18;
/** More than any program can hold. A run that has to read a long input ends as unknown. */
const MAX_LENGTH = 2 ** 32;
const USUAL_NUMBERS = [3, 2, 5, 4, 7];

export interface Maker {
  machine: Machine;
  classes: ReadonlyMap<string, Class>;
  /** Whether text may hold more than ASCII. */
  isWide: boolean;
  /** The arguments of each instance's constructor. */
  made: Map<Table, Argument[]>;
}

export interface Argument {
  input: Input;
  value: Value;
  /** Passed by name. */
  isNamed: boolean;
}

const lengthOf = (key: string, usual: bigint): Term =>
  variable(`${key}.length`, { role: 'length', usual, minimum: 0n, maximum: BigInt(MAX_LENGTH) });
const isPresent = (key: string): boolean =>
  decide(variable(`${key}.present`, { role: 'choice', usual: true, minimum: false, maximum: true }));

function fromConstant(given: Constant): Value {
  if (given.type === 'int') return int(constant(given.value));
  if (given.type === 'float') return float(given.value);
  if (given.type === 'boolean') return bool(given.value);
  return given.type === 'string' ? text(given.value) : given.type === 'null' ? NULL : UNDEFINED;
}

function makeText(key: string, seed: number, { isWide }: Maker): Value {
  const at = (index: number): Term =>
    variable(`${key}[${index}]`, {
      role: 'character',
      usual: BigInt(97 + ((seed * 2 + index) % 26)),
      minimum: 0n,
      maximum: isWide ? 0xd7ffn : 127n,
    });
  return text([{ key, length: lengthOf(key, 2n), at, isAscii: !isWide }]);
}

function makeMap(shape: Shape & { kind: 'map' }, key: string, seed: number, maker: Maker): Value {
  const { semantics } = maker.machine;
  const entries = Array.from({ length: count(lengthOf(key, 1n)) }, (_, at) => ({
    key: makeValue(shape.key, `${key}[${at}].key`, seed + at, maker),
    value: makeValue(shape.value, `${key}[${at}]`, seed + at, maker),
  }));
  if (shape.form !== 'map') return semantics.createRecord(entries);
  return construct('Map', [list(entries.map((entry) => list([entry.key, entry.value])))], maker);
}

function construct(name: string, values: Value[], { machine }: Maker): Value {
  return machine.semantics.construct(
    machine.semantics.findGlobal(name, machine) ?? NULL,
    values,
    NO_KEYWORDS,
  );
}

function makeInstance(shape: Shape & { kind: 'instance' }, key: string, seed: number, maker: Maker): Value {
  const type = maker.classes.get(shape.name) ?? unsupported(`an input of the class \`${shape.name}\``);
  try {
    const instance = maker.machine.semantics.construct(
      type,
      ...splitArguments(makeArguments(shape.inputs, maker, `${key}.`, seed)),
    );
    // A second copy, because the constructor may have changed the first.
    if (instance.kind === 'table')
      maker.made.set(instance, makeArguments(shape.inputs, maker, `${key}.`, seed));
    return instance;
  } catch (error) {
    throw error instanceof Thrown ? new Stop('outside', 'instances that their constructor accepts') : error;
  }
}

function makeContainer(
  shape: Shape & { kind: 'list' | 'tuple' | 'record' },
  key: string,
  seed: number,
  maker: Maker,
): Value {
  const isPython = maker.machine.semantics.language === 'python';
  if (shape.kind === 'tuple') {
    return list(
      shape.items.map((item, at) => makeValue(item, `${key}[${at}]`, seed + at, maker)),
      isPython ? 'tuple' : 'list',
    );
  }
  if (shape.kind === 'record') {
    const present = shape.fields.filter(
      ({ name, presence }) =>
        presence === 'required' || isPresent(presence === 'unread' ? `${key}.*` : `${key}.${name}`),
    );
    const entries = present.map((field) => ({
      key: text(field.name),
      value: makeValue(field.shape, `${key}.${field.name}`, seed + shape.fields.indexOf(field), maker),
    }));
    return table(shape.form, entries);
  }
  const make = (at: number): Value => makeValue(shape.element, `${key}[${at}]`, seed + at, maker);
  const items = {
    ...list([], shape.form === 'set' ? 'list' : shape.form),
    pending: { key, length: lengthOf(key, 2n), make },
  };
  return shape.form === 'set' ? construct(isPython ? 'set' : 'Set', [items], maker) : items;
}

function makeValue(shape: Shape, key: string, seed: number, maker: Maker): Value {
  const usual = USUAL_NUMBERS[seed % USUAL_NUMBERS.length] ?? 1;
  switch (shape.kind) {
    case 'int':
      return int(
        variable(key, { role: 'number', usual: BigInt(usual), minimum: -MAX_INTEGER, maximum: MAX_INTEGER }),
      );
    case 'float':
      return float(variable(key, { role: 'number', usual, minimum: -MAX_FLOAT, maximum: MAX_FLOAT }));
    case 'bool':
      return bool(variable(key, { role: 'choice', usual: true, minimum: false, maximum: true }));
    case 'text':
      return makeText(key, seed, maker);
    case 'constant':
      return fromConstant(shape.constant);
    case 'union': {
      const last = shape.options.length - 1;
      const choice = settle(
        variable(`${key}.option`, { role: 'choice', usual: 0n, minimum: 0n, maximum: BigInt(last) }),
        0,
        last,
      );
      return makeValue(shape.options[choice] ?? shape, `${key}|${choice}`, seed, maker);
    }
    case 'map':
      return makeMap(shape, key, seed, maker);
    case 'instance':
      return makeInstance(shape, key, seed, maker);
    case 'member':
      return (
        maker.classes.get(shape.name)?.choices?.find(({ member }) => member === shape.member) ??
        unsupported(`\`${shape.name}.${shape.member}\``)
      );
    case 'unknown':
      return unsupported(`an input that is ${shape.what}`);
    default:
      return makeContainer(shape, key, seed, maker);
  }
}

/** The arguments of one call. An optional one may be left out, after which Python's go by name. */
export function makeArguments(inputs: readonly Input[], maker: Maker, prefix = '', seed = 0): Argument[] {
  const given: Argument[] = [];
  let hasGap = false;
  for (const [at, input] of inputs.entries()) {
    const key = `${prefix}${at}`;
    const isJavaScript = maker.machine.semantics.language === 'javascript';
    if (
      (hasGap && !isJavaScript && (input.passing === 'position' || input.passing === 'rest')) ||
      (input.isOptional && !isPresent(key))
    ) {
      hasGap = true;
      if (isJavaScript) given.push({ input, value: UNDEFINED, isNamed: false });
      continue;
    }
    const value = makeValue(input.shape, key, seed + at, maker);
    const values = input.passing === 'rest' && value.kind === 'list' ? itemsOf(value) : [value];
    for (const each of values)
      given.push({ input, value: each, isNamed: !isJavaScript && (hasGap || input.passing === 'name') });
  }
  while (given.at(-1)?.input.isOptional && given.at(-1)?.value === UNDEFINED) given.pop();
  return given;
}

export function splitArguments(given: readonly Argument[]): [Value[], Map<string, Value>] {
  const named = given
    .filter(({ isNamed }) => isNamed)
    .map(({ input, value }) => [input.name, value] as const);
  return [given.filter(({ isNamed }) => !isNamed).map(({ value }) => value), new Map(named)];
}
