// The values of one run as plain data, and as source code.
import type { Argument, Maker } from './inputs/build.ts';
import { listEntries } from './javascript/objects.ts';
import { representFloat } from './python/number-text.ts';
import { peekText } from './run/text.ts';
import { peek, step, unsupported } from './run/trace.ts';
import { itemsOf, type Class, type List, type Table, type Value } from './run/values.ts';
import type { Concrete } from './solve/terms.ts';

export type Language = 'python' | 'javascript';

export interface ClassName {
  name: string;
  /** Absent for a built-in. */
  file?: string;
}

export interface Given {
  /** Of the parameter. */
  name: string;
  isNamed: boolean;
  value: Datum;
}

export type Datum =
  | { type: 'plain'; value: Concrete | null | undefined }
  | { type: 'list'; form: List['form']; items: Datum[] }
  | { type: 'table'; form: Table['form']; entries: [Datum, Datum][] }
  /** `call` says how an equal one is made, where that is known. */
  | { type: 'instance'; class: ClassName; fields: [string, Datum][]; call?: Given[] }
  | { type: 'member'; class: ClassName; member: string };

export const nameClass = ({ name, file }: Class): ClassName => ({ name, file });

type Reading = Pick<Maker, 'machine'> & Partial<Pick<Maker, 'made'>>;

export const readArguments = (given: readonly Argument[], reading: Reading): Given[] =>
  given.map(({ input, isNamed, value }) => ({ name: input.name, isNamed, value: readDatum(value, reading) }));

function readTable(value: Table, reading: Reading, depth: number): Datum {
  const isPython = reading.machine.semantics.language === 'python';
  if (value.class && !value.class.ir)
    unsupported(value.message ? 'an exception as a result' : 'a bare `object` as a result');
  if (value.class && value.member)
    return { type: 'member', class: nameClass(value.class), member: value.member };
  const own = isPython || value.form === 'map' || value.class ? value.entries : listEntries(value);
  const entries = own.map(({ key, value: inner }): [Datum, Datum] => [
    readDatum(key, reading, depth + 1),
    readDatum(inner, reading, depth + 1),
  ]);
  if (!value.class) return { type: 'table', form: value.form, entries };
  const fields = entries.map(([key, inner]): [string, Datum] => [
    key.type === 'plain' ? `${key.value}` : '',
    inner,
  ]);
  const made = reading.made?.get(value);
  const isDataclass =
    isPython && value.class.fields?.length === fields.length && !value.class.members.has('__post_init__');
  const call = made
    ? readArguments(made, reading)
    : isDataclass
      ? fields.map(([name, inner]) => ({ name, isNamed: true, value: inner }))
      : undefined;
  return { type: 'instance', class: nameClass(value.class), fields, call };
}

export function readDatum(value: Value, reading: Reading, depth = 0): Datum {
  step();
  if (depth > 20) unsupported('a result that contains itself');
  switch (value.kind) {
    case 'null':
    case 'undefined':
      return value.isHole
        ? unsupported('an array with holes')
        : { type: 'plain', value: value.kind === 'null' ? null : undefined };
    case 'text':
      return { type: 'plain', value: peekText(value) };
    case 'list':
      if (value.isMatch) unsupported('a match as a result');
      return {
        type: 'list',
        form: value.form,
        items: itemsOf(value).map((item) => readDatum(item, reading, depth + 1)),
      };
    case 'table':
      return readTable(value, reading, depth);
    case 'function':
    case 'class':
    case 'handle':
      return unsupported(`${value.kind === 'handle' ? value.name : `a ${value.kind}`} as a result`);
    default:
      return { type: 'plain', value: peek(value.term) };
  }
}

function quote(value: string, mark: string): string {
  const escape = (character: string): string => {
    const code = character.codePointAt(0) ?? 0;
    return (
      { '\n': '\\n', '\t': '\\t', '\r': '\\r', '\\': '\\\\', [mark]: `\\${mark}` }[character] ??
      (/[\p{C}\p{Z}]/u.test(character) && code !== 32 && code < 0x10000
        ? `\\u${code.toString(16).padStart(4, '0')}`
        : character)
    );
  };
  return mark + Array.from(value, escape).join('') + mark;
}

export function writePlain(value: Concrete | null | undefined, language: Language): string {
  if (typeof value === 'string') return quote(value, language === 'python' ? '"' : "'");
  if (language === 'javascript') return Object.is(value, -0) ? '-0' : `${value}`;
  if (typeof value === 'number')
    return Number.isFinite(value) ? representFloat(value) : `float("${representFloat(value)}")`;
  return typeof value === 'bigint' ? `${value}` : value === null ? 'None' : value ? 'True' : 'False';
}

function writeList(form: List['form'], items: string[], language: Language): string {
  const inner = items.join(', ');
  if (form === 'tuple') return `(${inner}${items.length === 1 ? ',' : ''})`;
  if (form === 'list') return `[${inner}]`;
  return language === 'javascript' ? `new Set([${inner}])` : items.length > 0 ? `{${inner}}` : 'set()';
}

function writeTable({ form, entries }: Datum & { type: 'table' }, language: Language): string {
  const write = (datum: Datum): string => writeDatum(datum, language);
  const writeName = (key: Datum): string => write(key).replace(/^['"]([A-Za-z_]\w*)['"]$/, '$1');
  if (form === 'map')
    return `new Map([${entries.map(([key, value]) => `[${write(key)}, ${write(value)}]`).join(', ')}])`;
  if (form === 'dict')
    return `{${entries.map(([key, value]) => `${write(key)}: ${write(value)}`).join(', ')}}`;
  if (language === 'python')
    return `SimpleNamespace(${entries.map(([key, value]) => `${writeName(key)}=${write(value)}`).join(', ')})`;
  return entries.length > 0
    ? `{ ${entries.map(([key, value]) => `${writeName(key)}: ${write(value)}`).join(', ')} }`
    : '{}';
}

export const writeArguments = (given: readonly Given[], language: Language): string =>
  given
    .map(({ name, isNamed, value }) => `${isNamed ? `${name}=` : ''}${writeDatum(value, language)}`)
    .join(', ');

/** As source code, unless it holds an instance without a `call`. */
export function writeDatum(datum: Datum, language: Language): string {
  switch (datum.type) {
    case 'plain':
      return writePlain(datum.value, language);
    case 'list':
      return writeList(
        datum.form,
        datum.items.map((item) => writeDatum(item, language)),
        language,
      );
    case 'table':
      return writeTable(datum, language);
    case 'member':
      return `${datum.class.name}.${datum.member}`;
    default:
      if (datum.call)
        return `${language === 'python' ? '' : 'new '}${datum.class.name}(${writeArguments(datum.call, language)})`;
      return `${datum.class.name} {${datum.fields.map(([name, value]) => `${name}: ${writeDatum(value, language)}`).join(', ')}}`;
  }
}

/** It and everything in it. */
export function listParts(datum: Datum): Datum[] {
  if (datum.type === 'list') return [datum, ...datum.items.flatMap(listParts)];
  if (datum.type === 'table') return [datum, ...datum.entries.flat().flatMap(listParts)];
  if (datum.type !== 'instance') return [datum];
  return [
    datum,
    ...(datum.call?.map(({ value }) => value) ?? datum.fields.map(([, value]) => value)).flatMap(listParts),
  ];
}

/** The nearest JSON. What it has no form for is given as source code. */
export function toJson(datum: Datum, language: Language): unknown {
  if (datum.type === 'list') return datum.items.map((item) => toJson(item, language));
  if (datum.type === 'table' || datum.type === 'instance') {
    const nameOf = (key: Datum | string): string =>
      typeof key === 'string'
        ? key
        : key.type === 'plain' && typeof key.value === 'string'
          ? key.value
          : writeDatum(key, language);
    return Object.fromEntries(
      (datum.type === 'table' ? datum.entries : datum.fields).map(([key, value]) => [
        nameOf(key),
        toJson(value, language),
      ]),
    );
  }
  if (datum.type === 'member') return writeDatum(datum, language);
  const { value } = datum;
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : `${value}`;
  return typeof value === 'number' && !Number.isFinite(value) ? writePlain(value, language) : (value ?? null);
}
