import type { ClassIr, Statement } from '../../ir/nodes.ts';
import { createFrame, type DefineFunction, type Frame } from '../run/machine.ts';
import { stateOf } from '../run/module-state.ts';
import { loadOnce } from '../run/names.ts';
import { setField } from '../run/tables.ts';
import { unsupported } from '../run/trace.ts';
import {
  findClassMember,
  listAncestors,
  markShared,
  NO_KEYWORDS,
  table,
  UNDEFINED,
  type Class,
  type Table,
  type Value,
} from '../run/values.ts';
import { isPrimitive, toText } from './core.ts';

const STATIC = 'static ';

export const findStatic = (type: Class, name: string): Value | undefined =>
  findClassMember(type, STATIC + name);

export function defineClass(ir: ClassIr, outer: Frame, define: DefineFunction): Class {
  const { evaluate } = outer.machine;
  const base = ir.bases[0] && evaluate(ir.bases[0], outer);
  const { changedMembers } = stateOf(outer.source.module);
  const isOrdinary =
    ir.decorators.length + ir.body.length === 0 &&
    !ir.methods.some(({ key }) => key) &&
    !changedMembers.has('prototype');
  if (outer.parent || !isOrdinary || (base && base.kind !== 'class')) return unsupported('this class');
  const created: Class = {
    kind: 'class',
    name: ir.name,
    base,
    members: new Map(),
    ir,
    file: outer.source.file,
    fields: [],
  };
  const addMember = (name: string, isStatic: boolean, load: () => Value): void => {
    const key = (isStatic ? STATIC : '') + name;
    const isUnclear = created.members.has(key) || (isStatic && changedMembers.has(name));
    let known: Value | undefined;
    created.members.set(key, () =>
      isUnclear ? unsupported(`\`${ir.name}.${name}\`, which changes,`) : (known ??= loadOnce(outer, load)),
    );
  };
  for (const { function: method } of ir.methods) {
    addMember(method.name, method.isStatic, () =>
      method.role === 'setter' ? unsupported('a setter') : define(method, outer, created),
    );
  }
  for (const { name, value, isStatic, decorators } of ir.fields) {
    if (decorators.length > 0) unsupported('a decorated field');
    const initial = (receiver: Value): Value =>
      value ? evaluate(value, { ...createFrame(outer, value), receiver, owner: created }) : UNDEFINED;
    if (isStatic) addMember(name, true, () => markShared(initial(created)));
    // Whether a field without a value exists depends on the compiler's settings. It reads the same either way.
    else if (value) created.fields?.push({ name, initial });
  }
  return created;
}

function addFields(instance: Table, type: Class): void {
  for (const { name, initial } of type.fields ?? [])
    setField(instance, name, initial?.(instance) ?? UNDEFINED);
}

function initialise(instance: Table, type: Class, values: Value[]): void {
  if (!type.ir) {
    const [message = UNDEFINED] = values;
    instance.message = message.kind === 'undefined' ? [] : [toText(message)];
    return;
  }
  const own = type.members.get('constructor')?.();
  if (type.base && !own) initialise(instance, type.base, values);
  if (!type.base || !own) addFields(instance, type);
  if (own?.kind !== 'function') return;
  if (type.base && own.ir && !startsWithSuper(own.ir.body))
    unsupported('a constructor that does not start with `super(…)`');
  if (!isPrimitive(own.call(values, NO_KEYWORDS, instance)))
    unsupported('a constructor that returns an object');
}

const startsWithSuper = ([first]: Statement[]): boolean =>
  first?.kind === 'expression' && first.value.kind === 'call' && first.value.callee.kind === 'super';

export function instantiate(type: Class, values: Value[]): Table {
  const instance: Table = { ...table('object'), class: type };
  if (listAncestors(type).some(({ ir }) => !ir)) instance.message = 'hidden';
  initialise(instance, type, values);
  return instance;
}

export function findSuper({ owner, receiver }: Frame): Value {
  const base = owner?.base;
  if (!base || receiver?.kind !== 'table') return unsupported('this `super`');
  return {
    kind: 'function',
    name: 'super',
    call(values) {
      initialise(receiver, base, values);
      addFields(receiver, owner);
      return receiver;
    },
    member(name) {
      const method = findClassMember(base, name);
      if (method?.kind !== 'function' || method.ir?.role !== 'method') return undefined;
      return { kind: 'function', name, call: (values) => method.call(values, NO_KEYWORDS, receiver) };
    },
  };
}
