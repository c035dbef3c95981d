import type { Expression } from '../../ir/nodes.ts';
import type { Semantics } from '../run/machine.ts';
import { getField, setField } from '../run/tables.ts';
import { text } from '../run/text.ts';
import { unsupported } from '../run/trace.ts';
import {
  bool,
  listAncestors,
  NO_KEYWORDS,
  NULL,
  type Keywords,
  type Table,
  type Value,
} from '../run/values.ts';
import { toWhole } from '../solve/arithmetic.ts';
import { equal, isSpecial } from '../solve/terms.ts';
import { findGlobal, isInstance } from './builtins.ts';
import { defineClass, findSuper, instantiate, readClassMember } from './classes.ts';
import {
  deleteIndex,
  DICT_METHODS,
  getIndex,
  isDict,
  LIST_METHODS,
  SET_METHODS,
  setIndex,
  slice,
  toEntries,
  TUPLE_METHODS,
} from './collections.ts';
import { iterate, truth } from './compare.ts';
import { fail, findMethod, refuse, typeNameOf } from './core.ts';
import { format, formatFields } from './format.ts';
import { binary, toDict, toSet, unary } from './operators.ts';
import { TEXT_METHODS } from './strings.ts';

const METHODS_BY_FORM = { list: LIST_METHODS, tuple: TUPLE_METHODS, set: SET_METHODS };

function readInstance(instance: Table, name: string): Value | undefined {
  const found = getField(instance, name) ?? readClassMember(instance.class, instance, name);
  // Exceptions and enums have attributes of their own, and a private name is spelt with its class's.
  return (
    found ??
    (instance.message || instance.member || name.startsWith('_') ? undefined : fail('AttributeError'))
  );
}

function findMember(object: Value, name: string): Value | undefined {
  switch (object.kind) {
    case 'text':
      if (name === 'format')
        return { kind: 'function', name, call: (values, keywords) => formatFields(object, values, keywords) };
      return findMethod(TEXT_METHODS, object, name);
    case 'list':
      return findMethod(METHODS_BY_FORM[object.form], object, name);
    case 'table':
      return object.form === 'dict' ? findMethod(DICT_METHODS, object, name) : readInstance(object, name);
    case 'class':
      return name === '__name__' ? text(object.name) : readClassMember(object, object, name);
    case 'handle':
      return object.member?.(name);
    case 'function':
      return name === '__name__' && !object.ir && !object.name.includes('.') ? text(object.name) : undefined;
    case 'float':
      if (isSpecial(object.term)) return undefined;
      return findMethod(
        { 'is_integer()': () => bool(equal(object.term, toWhole('floor', object.term))) },
        object,
        name,
      );
    case 'null':
      return name.startsWith('__') ? undefined : fail('AttributeError');
    default:
      return undefined;
  }
}

function setMember(object: Value, name: string, value: Value): void {
  if (object.kind === 'null') fail('AttributeError');
  const isOrdinary =
    object.kind === 'table' && object.form === 'object' && !object.class?.isFrozen && name !== 'args';
  if (!isOrdinary) unsupported(`setting an attribute of ${typeNameOf(object)}`);
  const statements = listAncestors(object.class).flatMap(({ ir }) => ir?.body ?? []);
  const isMethod = (given?: Expression): boolean =>
    given?.kind === 'function' && given.function.name === name;
  if (statements.some((each) => each.kind === 'declare' && isMethod(each.value)))
    unsupported('setting a property');
  setField(object, name, value);
}

function call(callee: Value, values: Value[], keywords: Keywords): Value {
  if (callee.kind === 'class') return instantiate(callee, values, keywords);
  return callee.kind === 'function' ? callee.call(values, keywords) : refuse(callee);
}

export const PYTHON: Semantics = {
  language: 'python',
  nothing: NULL,
  truth,
  binary,
  unary,
  getMember: (object, name) =>
    findMember(object, name) ?? unsupported(`\`${name}\` of ${typeNameOf(object)}`),
  setMember,
  getIndex,
  setIndex,
  deleteIndex,
  slice,
  iterate,
  listEntries: (value) => (isDict(value) ? toEntries(value) : refuse(value)),
  createRecord: toDict,
  createSet: toSet,
  format,
  call,
  construct: call,
  findSuper,
  defineClass,
  findGlobal,
  isInstance,
  fail,
  toException(value) {
    const exception = value.kind === 'class' ? instantiate(value, [], NO_KEYWORDS) : value;
    if (exception.kind !== 'table' || !exception.message) return refuse(exception);
    return exception.class?.name === 'StopIteration' ? unsupported('`StopIteration`') : exception;
  },
};
