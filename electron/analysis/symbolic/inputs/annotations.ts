// The shapes of a function's inputs, from their annotations and else from their use.
import { listAnnotatedNames } from '../../ir/inspect.ts';
import { FREE, type ClassIr, type Expression, type Parameter, type Type } from '../../ir/nodes.ts';
import { nameOfParameter } from '../run/functions.ts';
import type { Machine, Source } from '../run/machine.ts';
import { findDefinition } from '../run/module-state.ts';
import { readGlobal } from '../run/names.ts';
import { getField, nameOf } from '../run/tables.ts';
import { knownText } from '../run/text.ts';
import { Stop } from '../run/trace.ts';
import { listAncestors, lookUp, Thrown, type Class, type Value } from '../run/values.ts';
import { readAlias } from './aliases.ts';
import { guessContainer, guessShape, type Guesser } from './guess.ts';
import { NULL_SHAPE, UNDEFINED_SHAPE, unionOf, type Field, type Input, type Shape } from './shapes.ts';
import { createUsage, scanFunction, type Usage } from './usage.ts';

const MAX_DEPTH = 4;

export interface Reader {
  machine: Machine;
  /** The classes that the shapes name. */
  classes: Map<string, Class>;
}

interface Position {
  reader: Reader;
  source: Source;
  usage: Usage;
  depth: number;
}

const SIMPLE: Record<string, Shape> = {
  int: { kind: 'int' },
  float: { kind: 'float' },
  number: { kind: 'float' },
  bool: { kind: 'bool' },
  boolean: { kind: 'bool' },
  str: { kind: 'text' },
  string: { kind: 'text' },
  undefined: UNDEFINED_SHAPE,
};
const LISTS = /^(list|List|Sequence|MutableSequence|Iterable|Collection|Array|ReadonlyArray)$/;
const SETS = /^(set|Set|ReadonlySet|AbstractSet)$/;
const MAPS = /^(dict|Dict|Mapping|MutableMapping|Record|Map|ReadonlyMap)$/;
const ANYTHING = /^(Any|any|unknown|object|[A-Z]\d?|_[A-Z])$/;

const isPython = ({ source }: Position): boolean => source.module.language === 'python';
const inside = (position: Position, usage: Usage | undefined): Position => ({
  ...position,
  usage: usage ?? createUsage(),
  depth: position.depth + 1,
});
const usageOfField = ({ usage }: Position, name: string): Usage | undefined =>
  usage.fields.get(name) ?? usage.attributes.get(name);

function guesserFor(position: Position): Guesser {
  return {
    isPython: isPython(position),
    readDeclared: ({ declared, ...usage }, depth) =>
      declared && readType(declared.type, { ...position, source: declared.source, usage, depth }),
  };
}

function readFields(
  members: { name: string; type?: Type; optional?: boolean }[],
  position: Position,
): Field[] {
  return members.flatMap(({ name, type, optional }): Field[] => {
    const usage = usageOfField(position, name);
    const shape = readType(type, inside(position, usage));
    if (shape.kind === 'unknown' && !usage) return [];
    return [{ name, shape, presence: optional ? (usage ? 'optional' : 'unread') : 'required' }];
  });
}

function readInterface(ir: ClassIr, position: Position): Shape {
  const inherited = ir.interfaces.map((base) => readType(base, { ...position, depth: position.depth + 1 }));
  if (
    inherited.some(({ kind }) => kind !== 'record') ||
    ir.methods.some((method) => usageOfField(position, method.function.name))
  ) {
    return { kind: 'unknown', what: `\`${ir.name}\`` };
  }
  const fields = [
    ...inherited.flatMap((base) => (base.kind === 'record' ? base.fields : [])),
    ...readFields(ir.fields, position),
  ];
  return {
    kind: 'record',
    form: 'object',
    fields: [...new Map(fields.map((field) => [field.name, field])).values()],
  };
}

function readClass(type: Class, position: Position): Shape {
  const { reader } = position;
  reader.classes.set(type.name, type);
  if (type.choices)
    return unionOf(type.choices.map(({ member = '' }) => ({ kind: 'member', name: type.name, member })));
  const sourceOf = (owner: Class): Source =>
    [...reader.machine.modules.keys()].find(({ file }) => file === owner.file) ?? position.source;
  const ancestors = listAncestors(type);
  if (isPython(position) && type.fields) {
    const inputs = ancestors.toReversed().flatMap((owner) =>
      (owner.ir ? listAnnotatedNames(owner.ir) : []).map(({ name, type: declared, optional }): Input => {
        const shape = readType(declared, {
          ...inside(position, usageOfField(position, name)),
          source: sourceOf(owner),
        });
        return { name, shape, passing: 'name', isOptional: optional === true };
      }),
    );
    return {
      kind: 'instance',
      name: type.name,
      inputs: inputs.filter(({ name }) => type.fields?.some((field) => field.name === name)),
    };
  }
  const name = isPython(position) ? '__init__' : 'constructor';
  const owner = ancestors.find(({ members }) => members.has(name));
  const constructor = owner?.members.get(name)?.();
  if (!owner || constructor?.kind !== 'function' || !constructor.ir)
    return { kind: 'instance', name: type.name, inputs: [] };
  const skipped = Number(isPython(position));
  const usages = constructor.ir.parameters.map(
    (parameter) => usageOfField(position, nameOfParameter(parameter) ?? '') ?? createUsage(),
  );
  scanFunction(constructor.ir, sourceOf(owner), usages);
  const inputs = readInputs(
    constructor.ir.parameters.slice(skipped),
    usages.slice(skipped),
    reader,
    sourceOf(owner),
    position.depth + 1,
  );
  return { kind: 'instance', name: type.name, inputs };
}

function toConstant(value: Value): Shape {
  if (value.kind === 'text')
    return { kind: 'constant', constant: { type: 'string', value: knownText(value) ?? '' } };
  return value.kind === 'float'
    ? { kind: 'constant', constant: { type: 'float', value: Number(value.term.value) } }
    : { kind: 'unknown', what: 'this enum' };
}

function readDefinition(source: Source, binding: number, position: Position): Shape | undefined {
  const there = { ...position, source };
  const alias = source.module.aliases.find(({ name }) => name.binding === binding);
  if (alias) return readType(alias.type, { ...there, depth: position.depth + 0.5 });
  const defined = findDefinition(source.module, binding);
  if (defined && isPython(there) && /^(binary|index|name)$/.test(defined.kind))
    return readType(readAlias(defined), { ...there, depth: position.depth + 0.5 });
  return readDeclaration(defined?.kind === 'class' ? defined.class : undefined, binding, there);
}

function readDeclaration(ir: ClassIr | undefined, binding: number, there: Position): Shape | undefined {
  const { source, reader } = there;
  if (ir?.form === 'interface') return readInterface(ir, there);
  if (ir?.bases.some((base) => base.kind === 'name' && base.name === 'TypedDict') && ir.bases.length === 1) {
    const members = listAnnotatedNames(ir).map((member) => ({ ...member, optional: ir.keywords.length > 0 }));
    return { kind: 'record', form: 'dict', fields: readFields(members, there) };
  }
  if (!ir && source.facts.bindings[binding]?.kind !== 'enum') return undefined;
  const value = readGlobal(reader.machine, source, binding);
  if (value.kind === 'class') return readClass(value, there);
  return value.kind === 'table'
    ? unionOf(value.entries.map((entry) => toConstant(getField(value, nameOf(entry) ?? '') ?? entry.value)))
    : undefined;
}

function readOwnType(path: Expression, position: Position): Shape | undefined {
  const { source } = position;
  const isLocal =
    path.kind === 'name' && path.binding !== FREE && source.facts.bindings[path.binding]?.kind !== 'import';
  const origin = isLocal
    ? ({ kind: 'binding', source, binding: path.binding } as const)
    : source.resolve(path.end - 1);
  try {
    return origin?.kind === 'binding' ? readDefinition(origin.source, origin.binding, position) : undefined;
  } catch (error) {
    if (error instanceof Stop || error instanceof Thrown) return undefined;
    throw error;
  }
}

function readMap(name: string, [key, value]: Type[], position: Position): Shape {
  const { usage } = position;
  const readValue = (used: Usage | undefined): Shape => readType(value, inside(position, used));
  const form = isPython(position) ? 'dict' : name === 'Record' ? 'object' : 'map';
  const named = [...usage.fields, ...(form === 'object' ? usage.attributes : [])];
  if (named.length > 0 && form !== 'map' && !usage.hints.has('indexed') && !usage.element) {
    const presence = (used: Usage): Field['presence'] =>
      used.hints.has('absent') || used.hints.has('tested') ? 'optional' : 'required';
    return {
      kind: 'record',
      form,
      fields: named.map(([field, used]) => ({
        name: field,
        shape: readValue(used),
        presence: presence(used),
      })),
    };
  }
  if (!key && form !== 'map') return guessContainer('map', usage, guesserFor(position), position.depth);
  return {
    kind: 'map',
    form,
    key: readType(key, inside(position, usage.key)),
    value: readValue(usage.element),
  };
}

function readTuple(items: Type[], position: Position): Shape {
  const isOpen = items.length === 0 || items.some((item) => item.kind === 'other' && item.text === '...');
  if (isOpen)
    return {
      kind: 'list',
      form: isPython(position) ? 'tuple' : 'list',
      element: readType(items[0], inside(position, position.usage.element)),
    };
  return {
    kind: 'tuple',
    items: items.map((item, at) => readType(item, inside(position, position.usage.fields.get(`${at}`)))),
  };
}

function readNamed(type: Type & { kind: 'named' }, position: Position): Shape {
  const own = readOwnType(type.path, position);
  if (own) return own;
  const name = type.name.replace(/^(typing|t|collections\.abc)\./, '');
  const [first] = type.arguments;
  const simple = lookUp(SIMPLE, name);
  if (simple?.kind === 'float' && position.usage.alternatives.has('nan'))
    return guessShape(position.usage, guesserFor(position), position.depth);
  if (simple) return simple;
  if (LISTS.test(name) || SETS.test(name)) {
    return {
      kind: 'list',
      form: SETS.test(name) ? 'set' : 'list',
      element: readType(first, inside(position, position.usage.element)),
    };
  }
  if (MAPS.test(name)) return readMap(name, type.arguments, position);
  if (/^[tT]uple$/.test(name)) return readTuple(type.arguments, position);
  if (/^(Annotated|Final|Readonly|Partial)$/.test(name) && first) {
    const shape = readType(first, position);
    if (name !== 'Partial' || shape.kind !== 'record') return shape;
    return { ...shape, fields: shape.fields.map((field) => ({ ...field, presence: 'optional' })) };
  }
  return ANYTHING.test(name) ? readType(undefined, position) : { kind: 'unknown', what: `\`${type.name}\`` };
}

function readType(type: Type | undefined, position: Position): Shape {
  if (position.depth > MAX_DEPTH) return { kind: 'unknown', what: 'a type nested this deeply' };
  if (!type) return guessShape(position.usage, guesserFor(position), position.depth);
  switch (type.kind) {
    case 'named':
      return readNamed(type, position);
    case 'array':
      return {
        kind: 'list',
        form: 'list',
        element: readType(type.element, inside(position, position.usage.element)),
      };
    case 'tuple':
      return readTuple(type.items, position);
    case 'union':
      return unionOf(type.options.map((option) => readType(option, position)));
    case 'record':
      return { kind: 'record', form: 'object', fields: readFields(type.fields, position) };
    case 'constant':
      return { kind: 'constant', constant: type.value };
    default:
      return { kind: 'unknown', what: type.kind === 'other' ? `\`${type.text}\`` : 'this type' };
  }
}

export function readInputs(
  parameters: readonly Parameter[],
  usages: readonly Usage[],
  reader: Reader,
  source: Source,
  depth = 0,
): Input[] {
  return parameters.map((parameter, at): Input => {
    const { passing, type } = parameter;
    const name = nameOfParameter(parameter) ?? `argument${at + 1}`;
    if (passing === 'keywords')
      return { name, shape: { kind: 'unknown', what: `\`**${name}\`` }, passing: 'name', isOptional: true };
    const shape = readType(type, { reader, source, usage: usages[at] ?? createUsage(), depth });
    const isOptional = !!parameter.default || !!parameter.optional;
    const takesNone = parameter.default?.kind === 'literal' && parameter.default.type === 'null';
    if (passing === 'rest')
      return { name, shape: { kind: 'list', form: 'list', element: shape }, passing, isOptional: false };
    return { name, shape: takesNone ? unionOf([shape, NULL_SHAPE]) : shape, passing, isOptional };
  });
}

/** The instance on which a method is called, made by its constructor. */
export function readReceiver(type: Class, usage: Usage, reader: Reader, source: Source): Input {
  return {
    name: 'self',
    shape: readClass(type, { reader, source, usage, depth: 0 }),
    passing: 'position',
    isOptional: false,
  };
}
