// Where TypeScript gives a type to data that nothing has checked.
import { BIT } from '../flow/models/kinds.ts';
import type { Expression, ModuleIr, Span, Type } from '../ir/nodes.ts';
import { walk } from '../ir/walk.ts';
import type { Datum } from '../flow/engine/taint.ts';
import { isPartOf, type Observation, type Sighting } from './observation.ts';
import { examines, findFunctionAt } from './syntax.ts';

const VAGUE_TYPES = /^(any|unknown|string|object|HTML\w*Element|Element|File)$/;
export interface Cast {
  at: Span;
  type: string;
  /** Where the data came from. */
  boundary: string;
  /** The data that it gives a type to. */
  typed: Sighting[];
}

function nameType(type: Type): string | undefined {
  if (type.kind === 'named') {
    const [inner] = type.arguments;
    if (type.name === 'Promise') return inner && nameType(inner);
    return VAGUE_TYPES.test(type.name) || (type.name === 'Record' && !type.arguments.some(nameType))
      ? undefined
      : type.name;
  }
  if (type.kind === 'array') return nameType(type.element)?.concat('[]') ?? 'an array';
  if (type.kind === 'constant')
    return type.value.value ? JSON.stringify(String(type.value.value)) : undefined;
  if (type.kind === 'union')
    return type.options.flatMap((option) => nameType(option) ?? []).join(' | ') || undefined;
  return type.kind === 'other' ? undefined : `a ${type.kind}`;
}

/** Every cast, and every value that a declared type of a variable or a result takes on trust. */
function listClaims(module: ModuleIr): { value: Expression; type: Type; at: Span }[] {
  const claims: ReturnType<typeof listClaims> = [];
  walk(module.main.body, (node) => {
    if ((node.kind !== 'cast' && node.kind !== 'declare' && node.kind !== 'return') || !node.value) return;
    const type = node.kind === 'return' ? findFunctionAt(module, node).returnType : node.type;
    if (type) claims.push({ value: node.value, type, at: node });
  });
  return claims;
}

/** Below full confidence, it has been through a library that has no model, which may be what checks it. */
const isUnchecked = ({ confidence, safe }: Sighting): boolean => confidence === 1 && !(safe & BIT.trust);

export function listCasts(module: ModuleIr, observation: Observation): Cast[] {
  return listClaims(module).flatMap(({ value, type: written, at }) => {
    const type = nameType(written);
    const typed = observation.findValue(value)?.text
      ? []
      : observation.listSightings(value).filter(isUnchecked);
    const isSubject = (expression: Expression): boolean =>
      observation
        .listSightings(expression)
        .some((seen) =>
          typed.some(
            ({ origin, datum }) =>
              seen.origin.site.start === origin.site.start &&
              (isPartOf(seen.datum, datum) || isPartOf(datum, seen.datum)),
          ),
        );
    if (!type || !typed[0] || examines(findFunctionAt(module, at).body, isSubject, at.start)) return [];
    return { at, type, boundary: typed[0].origin.what ?? 'a request', typed };
  });
}

/** Data that is given a type twice is reported where it first gets one. */
export function keepFirstCasts<Item extends Cast>(casts: Item[]): Item[] {
  const firstTyped = new Map<Datum, number>();
  for (const { datum, time } of casts.flatMap(({ typed }) => typed))
    firstTyped.set(datum, Math.min(time, firstTyped.get(datum) ?? time));
  const wasTyped = (datum: Datum | undefined, time: number): boolean =>
    datum !== undefined && ((firstTyped.get(datum) ?? time) < time || wasTyped(datum.parent, time));
  return casts.filter(({ typed }) => typed.some(({ datum, time }) => !wasTyped(datum, time)));
}
