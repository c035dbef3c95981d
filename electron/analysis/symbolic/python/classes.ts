// Classes with at most one base, dataclasses and enums.
import { spellPath } from '../../ir/inspect.ts';
import type { ClassIr, Expression, Statement } from '../../ir/nodes.ts';
import { spellDecorator } from '../run/functions.ts';
import { createFrame, type DefineFunction, type Frame } from '../run/machine.ts';
import { stateOf } from '../run/module-state.ts';
import { loadOnce } from '../run/names.ts';
import { getField, setField } from '../run/tables.ts';
import { text } from '../run/text.ts';
import { decide, unsupported } from '../run/trace.ts';
import {
  findClassMember,
  int,
  listAncestors,
  markShared,
  NO_KEYWORDS,
  NULL,
  table,
  type Callable,
  type Class,
  type Keywords,
  type Table,
  type Value,
} from '../run/values.ts';
import { callValue } from './collections.ts';
import { callSpecial, equals } from './compare.ts';
import { fail } from './core.ts';

const INTERFERING =
  /^(__(new|getattr|getattribute|setattr|init_subclass|slots|set_name|get|del)__|_missing_)$/;

function readAttribute(
  statement: Statement,
): { name: string; value?: Expression; isAnnotated: boolean } | undefined {
  if (statement.kind === 'declare' && statement.target.kind === 'name') {
    const isAnnotated =
      !!statement.type && !(statement.type.kind === 'named' && statement.type.name.endsWith('ClassVar'));
    return { name: statement.target.name, value: statement.value, isAnnotated };
  }
  const value = statement.kind === 'expression' ? statement.value : undefined;
  if (value?.kind === 'literal' || value?.kind === 'name') return undefined;
  const [target, another] = value?.kind === 'assign' ? value.targets : [];
  if (value?.kind !== 'assign' || target?.kind !== 'name' || another)
    return unsupported('this statement in a class');
  return { name: target.name, value: value.value, isAnnotated: false };
}

function readDataclassOptions(ir: ClassIr): { isFrozen: boolean } | undefined {
  const [decorator, another] = ir.decorators;
  if (!decorator) return undefined;
  const options = decorator.kind === 'call' ? decorator.arguments : [];
  const isKnown = options.every(({ name, value }) => name === 'frozen' && value.kind === 'literal');
  if (another || !isKnown || !/^(dataclasses\.)?dataclass$/.test(spellDecorator(decorator))) {
    unsupported(`the decorator \`${spellDecorator(decorator)}\``);
  }
  return { isFrozen: options.some(({ value }) => value.kind === 'literal' && value.value === true) };
}

function readDefault(value: Expression, frame: Frame): () => Value {
  const isField = value.kind === 'call' && /^(dataclasses\.)?field$/.test(spellPath(value.callee) ?? '');
  if (!isField) return () => markShared(frame.machine.evaluate(value, frame));
  const [option, another] = value.arguments;
  if (!option?.name?.startsWith('default') || another) return unsupported('this `field`');
  const evaluate = (): Value => frame.machine.evaluate(option.value, frame);
  return option.name === 'default' ? evaluate : () => callValue(evaluate(), []);
}

function makeChoices(created: Class, attributes: { name: string; value?: Expression }[], frame: Frame): void {
  const choices: Table[] = [];
  for (const { name, value: expression } of attributes) {
    if (!expression || expression.kind === 'function') continue;
    const isAutomatic =
      expression.kind === 'call' && /^(enum\.)?auto$/.test(spellPath(expression.callee) ?? '');
    const last = choices.at(-1);
    const previous = last ? (getField(last, 'value') ?? NULL) : int(0);
    const value = isAutomatic
      ? frame.machine.semantics.binary('+', previous, int(1))
      : frame.machine.evaluate(expression, frame);
    if (
      name.startsWith('_') ||
      created.members.has('__init__') ||
      choices.some((other) => decide(equals(getField(other, 'value') ?? NULL, value)))
    ) {
      unsupported('this enum');
    }
    const entries = [
      { key: text('name'), value: text(name) },
      { key: text('value'), value },
    ];
    const choice: Table = { ...table('object', entries), class: created, member: name, isShared: true };
    choices.push(choice);
    created.members.set(name, () => choice);
  }
  created.choices = choices;
}

function findBase(ir: ClassIr, frame: Frame): Class | 'enum' | undefined {
  const [expression, another] = ir.bases.filter((base) => spellPath(base) !== 'object');
  if (another || ir.keywords.length > 0) unsupported('a class with several bases or a metaclass');
  const base = expression && frame.machine.evaluate(expression, frame);
  if (base?.kind === 'handle' && base.name === 'enum.Enum') return 'enum';
  return !base || (base.kind === 'class' && !base.choices) ? base : unsupported('this base class');
}

export function defineClass(ir: ClassIr, outer: Frame, define: DefineFunction): Class {
  if (outer.parent) unsupported('a class inside a function or a class');
  const base = findBase(ir, outer);
  const created: Class = {
    kind: 'class',
    name: ir.name,
    base: base === 'enum' ? undefined : base,
    members: new Map(),
    ir,
    file: outer.source.file,
  };
  const frame = { ...createFrame(outer, ir), lookUp: (name: string) => created.members.get(name)?.() };
  const attributes = ir.body.flatMap((statement) => readAttribute(statement) ?? []);
  const dataclass = readDataclassOptions(ir);
  const { changedMembers } = stateOf(outer.source.module);
  for (const { name, value } of attributes) {
    if (INTERFERING.test(name)) unsupported(`\`${name}\``);
    if (!value) continue;
    let known: Value | undefined;
    const isRedefined = created.members.has(name);
    const load = (): Value => {
      if (isRedefined || (changedMembers.has(name) && value.kind !== 'function'))
        unsupported(`\`${ir.name}.${name}\`, which changes,`);
      return value.kind === 'function'
        ? define(value.function, frame, created)
        : markShared(outer.machine.evaluate(value, frame));
    };
    created.members.set(name, () => (known ??= loadOnce(frame, load)));
  }
  if (base === 'enum') makeChoices(created, attributes, frame);
  const inherited = created.base?.fields ?? [];
  const own = attributes.filter(({ isAnnotated }) => isAnnotated && dataclass);
  if (own.some(({ name }) => inherited.some((field) => field.name === name)))
    unsupported('a field that is declared again');
  if (dataclass ?? created.base?.fields) {
    created.fields = [
      ...inherited,
      ...own.map(({ name, value }) => ({ name, initial: value && readDefault(value, frame) })),
    ];
    created.isFrozen = dataclass?.isFrozen ?? created.base?.isFrozen;
  }
  return created;
}

function fillFields(
  instance: Table,
  fields: NonNullable<Class['fields']>,
  values: Value[],
  keywords: Keywords,
): void {
  const unused = [...keywords.keys()].filter(
    (name) => fields.findIndex((field) => field.name === name) < values.length,
  );
  if (values.length > fields.length || unused.length > 0) fail('TypeError');
  for (const [at, { name, initial }] of fields.entries()) {
    setField(instance, name, values[at] ?? keywords.get(name) ?? initial?.(instance) ?? fail('TypeError'));
  }
  callSpecial(instance, '__post_init__');
}

function initialise(instance: Table, type: Class | undefined, values: Value[], keywords: Keywords): Value {
  const own = findClassMember(type, '__init__');
  if (own && type?.fields) return unsupported('a dataclass with `__init__`');
  if (own?.kind === 'function') own.call([instance, ...values], keywords);
  else if (type?.fields) fillFields(instance, type.fields, values, keywords);
  else if (keywords.size > 0 || (!instance.message && values.length > 0)) fail('TypeError');
  else if (instance.message) instance.message = values;
  return NULL;
}

export function instantiate(type: Class, values: Value[], keywords: Keywords): Value {
  if (type.choices) {
    const [wanted = unsupported('this call of an enum')] = values;
    return (
      type.choices.find((choice) => decide(equals(getField(choice, 'value') ?? NULL, wanted))) ??
      fail('ValueError')
    );
  }
  const builtIn = listAncestors(type).filter(({ ir }) => !ir);
  if (values.length > 1 && builtIn.some(({ name }) => name === 'OSError'))
    unsupported('an `OSError` with a number');
  const instance: Table = {
    ...table('object'),
    class: type,
    message: builtIn.length > 0 ? values : undefined,
  };
  initialise(instance, type, values, keywords);
  return instance;
}

const bindTo = (first: Value, method: Callable): Callable => ({
  kind: 'function',
  name: method.name,
  call: (values, keywords) => method.call([first, ...values], keywords),
});

/** An attribute of `type`, as seen through an instance or a class. */
export function readClassMember(
  type: Class | undefined,
  through: Table | Class,
  name: string,
): Value | undefined {
  const member = findClassMember(type, name);
  if (member?.kind !== 'function' || !member.ir || member.ir.isStatic) return member;
  if (member.ir.decorators.some((decorator) => spellDecorator(decorator) === 'classmethod')) {
    return bindTo(through.kind === 'class' ? through : (through.class ?? through), member);
  }
  if (through.kind === 'class') return member.ir.role === 'getter' ? undefined : member;
  return member.ir.role === 'getter' ? member.call([through], NO_KEYWORDS) : bindTo(through, member);
}

export function findSuper({ owner, receiver }: Frame): Value {
  if (!owner || receiver?.kind !== 'table') return unsupported('this `super()`');
  const initialiser: Callable = {
    kind: 'function',
    name: '__init__',
    call: (values, keywords) => initialise(receiver, owner.base, values, keywords),
  };
  return {
    kind: 'handle',
    name: 'super()',
    member: (name) => (name === '__init__' ? initialiser : readClassMember(owner.base, receiver, name)),
  };
}
