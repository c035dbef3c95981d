// Schemas that are values, as Zod's are. The models give each the type `$Shape`, `$Text` or `$Harmless`.
import type { Span } from '../../ir/nodes.ts';
import { BIT } from '../models/kinds.ts';
import type { Operation } from '../models/schema.ts';
import type { Operate } from './conditions.ts';
import { createOpaque } from './externals.ts';
import { addToRest, createObject, findTaints, listFields, writeField } from './heap.ts';
import type { Machine } from './machine.ts';
import { deriveTaints } from './taint.ts';
import { isObject, UNKNOWN, unknownWith, valueOf, type HeapObject, type Value } from './values.ts';

const SHAPE = 'shape';

function findShape(schema: HeapObject | undefined): HeapObject | undefined {
  return schema && (schema.fields?.get(SHAPE)?.value?.atoms.find(isObject) ?? findShape(schema.maker));
}

function validate(machine: Machine, schema: Value, data: Value, at: Span): Value {
  const [object, other] = schema.atoms.filter(isObject);
  const type = other ? undefined : object?.type;
  if (type === '$Harmless') return UNKNOWN;
  if (type === '$Text') return unknownWith(deriveTaints(findTaints(data), undefined, BIT.text));
  const shape = type === '$Shape' ? findShape(object) : undefined;
  if (!shape) return data;
  const result = createObject(machine, 'map');
  if (shape.rest) addToRest(machine, result, unknownWith(findTaints(data)));
  for (const [key, inner] of listFields(shape))
    writeField(machine, result, key, validate(machine, inner, machine.readMember(data, key, at), at));
  return valueOf(result);
}

function wrap(machine: Machine, key: string, value: Value): Value {
  const holder = createOpaque(machine);
  for (const object of holder.atoms.filter(isObject)) writeField(machine, object, key, value);
  return holder;
}

export const VALIDATION_OPERATIONS: Partial<Record<Operation, Operate>> = {
  shape: (machine, [shape]) =>
    shape?.atoms.some((atom) => isObject(atom) && atom.form === 'map')
      ? wrap(machine, SHAPE, shape)
      : undefined,
  validate: (machine, [schema = UNKNOWN, data = UNKNOWN], { at }) => validate(machine, schema, data, at),
  'validate-into-data': (machine, [schema = UNKNOWN, data = UNKNOWN], { at }) =>
    wrap(machine, 'data', validate(machine, schema, data, at)),
};
