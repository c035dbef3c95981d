// Schemas, as values (Zod's) or as classes (Django's forms). The models give a schema or a field one of the types
// `$Shape`, `$List`, `$Text` and `$Harmless`.
import type { Span } from '../../ir/nodes.ts';
import { BIT, HARMLESS } from '../models/kinds.ts';
import type { Operation } from '../models/schema.ts';
import { findSafetyOfMatch } from './characters.ts';
import { listLineage } from './classes.ts';
import type { Operate } from './conditions.ts';
import { createOpaque, listTypes } from './externals.ts';
import { conditionOf } from './guards.ts';
import { addToRest, createObject, findTaints, listFields, listOf, readAny, writeField } from './heap.ts';
import type { Machine } from './machine.ts';
import { deriveTaints, type Datum, type Taint } from './taint.ts';
import {
  findConstant,
  isObject,
  joinAll,
  UNKNOWN,
  unknownWith,
  valueOf,
  type ClassRef,
  type HeapObject,
  type Value,
} from './values.ts';

/** The fields in which a schema keeps what it was made from, and the bits that its pattern establishes. */
const INNER = 'shape';
const SAFE = 'safe';

/** A schema keeps what those before it in a chain of calls were given. */
function findInChain(schema: HeapObject | undefined, key: string): Value | undefined {
  return schema && (schema.fields?.get(key)?.value ?? findInChain(schema.maker, key));
}

/** The schema that was given to an earlier call of the chain, as in `procedure.input(schema).query(…)`. */
export function findSchema(receiver: Value | undefined): Value | undefined {
  return findInChain(receiver?.atoms.find(isObject), INNER);
}

/** Gives what the schema makes of the data, and adds to `checks` what is known of the data itself if it passes. */
export function validate(
  machine: Machine,
  schema: Value,
  data: Value,
  at: Span,
  checks = new Map<Datum, number>(),
): Value {
  const [object, other] = schema.atoms.filter(isObject);
  const type = other ? undefined : object?.type;
  if (type === '$Harmless' || type === '$Text') {
    const bits =
      type === '$Text' ? BIT.text | Number(findConstant(findInChain(object, SAFE)) ?? 0) : HARMLESS;
    for (const { datum } of data.taints) checks.set(datum, bits);
    return type === '$Text' ? unknownWith(deriveTaints(findTaints(data), undefined, bits)) : UNKNOWN;
  }
  const inner = findInChain(object, INNER);
  if (inner && type === '$List') return listOf(machine, validate(machine, inner, readAny(machine, data), at));
  const shape = type === '$Shape' ? inner?.atoms.find(isObject) : undefined;
  if (shape?.form !== 'map') return data;
  const result = createObject(machine, 'map');
  if (shape.rest) addToRest(machine, result, unknownWith(findTaints(data)));
  for (const [key, field] of listFields(shape))
    writeField(machine, result, key, validate(machine, field, machine.readMember(data, key, at), at, checks));
  return valueOf(result);
}

/** What a form or serialiser has validated: its input, less the fields that it converts to numbers or the like. */
export function readValidated(machine: Machine, owner: ClassRef, taints: readonly Taint[]): Value {
  const data = createObject(machine, 'map');
  addToRest(machine, data, unknownWith(taints));
  for (const { statics } of listLineage(machine, owner).toReversed()) {
    for (const [name, field] of listFields(statics)) {
      const [type] = listTypes(field);
      if (type === '$Harmless') writeField(machine, data, name, UNKNOWN);
      if (type === '$Text')
        writeField(machine, data, name, unknownWith(deriveTaints(taints, name, BIT.text)));
    }
  }
  return valueOf(data);
}

function createHolder(machine: Machine, fields: Record<string, Value>): Value {
  const holder = createOpaque(machine);
  for (const object of holder.atoms.filter(isObject))
    for (const [key, value] of Object.entries(fields)) writeField(machine, object, key, value);
  return holder;
}

export const VALIDATION_OPERATIONS: Partial<Record<Operation, Operate>> = {
  shape: (machine, operands) => createHolder(machine, { [INNER]: operands.at(-1) ?? UNKNOWN }),
  pattern(machine, [, pattern]) {
    const regex = pattern?.atoms.find(isObject)?.regex;
    return (
      regex && createHolder(machine, { [SAFE]: valueOf(findSafetyOfMatch(machine.catalog, regex, 'none')) })
    );
  },
  validate(machine, [schema = UNKNOWN, data = UNKNOWN], { at }) {
    const checks = new Map<Datum, number>();
    const result = validate(machine, schema, data, at, checks);
    machine.store.establish(checks);
    return result;
  },
  // The result has the fields of both Zod's and Joi's.
  'validate-into-data'(machine, [schema = UNKNOWN, given = UNKNOWN], { at }) {
    const checks = new Map<Datum, number>();
    const data = validate(machine, schema, given, at, checks);
    const [success, error] = [conditionOf({ whenTrue: checks }), conditionOf({ whenFalse: checks })];
    return createHolder(machine, { data, value: data, success, error });
  },
  validated(machine, [schema = UNKNOWN, ...data]) {
    const owner = schema.atoms.find(isObject)?.class;
    return owner && readValidated(machine, owner, findTaints(joinAll(data)));
  },
};
