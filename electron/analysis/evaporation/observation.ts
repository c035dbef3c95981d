// What the taint engine saw each expression hold, for questions that its findings do not answer.
import { findOwnTaints } from '../flow/engine/heap.ts';
import { findSafety, type Datum, type Origin, type Taint } from '../flow/engine/taint.ts';
import type { Frame, Value } from '../flow/engine/values.ts';
import type { Expression, FunctionIr } from '../ir/nodes.ts';

/** An expression in a function that is called from many places holds other data each time. */
const MAX_SIGHTINGS = 24;

export interface Sighting extends Taint {
  /** Counts up as the program runs. */
  time: number;
}

export class Observation {
  readonly #latest = new Map<Expression, Value>();
  readonly #sightings = new Map<Expression, Sighting[]>();
  readonly #holders = new Map<Origin, Set<FunctionIr>>();
  #time = 0;

  record(expression: Expression, value: Value, { ir }: Frame): void {
    this.#latest.set(expression, value);
    for (const taint of findOwnTaints(value)) {
      const known = this.#sightings.get(expression) ?? [];
      if (taint.origin.kind !== 'remote' || known.length >= MAX_SIGHTINGS) continue;
      this.#sightings.set(expression, [...known, { ...taint, safe: findSafety(taint), time: this.#time++ }]);
      this.#holders.set(taint.origin, (this.#holders.get(taint.origin) ?? new Set()).add(ir));
    }
  }

  /** Its value when it was last evaluated. */
  findValue(expression: Expression | undefined): Value | undefined {
    return expression && this.#latest.get(expression);
  }

  /** The outside data that it has held, with what had been checked of it by then. */
  listSightings(expression: Expression): Sighting[] {
    return this.#sightings.get(expression) ?? [];
  }

  /** Each time that outside data was read, with the functions that it then reached. */
  listOrigins(): [Origin, Set<FunctionIr>][] {
    return [...this.#holders];
  }
}

/** Whether `part` is `whole`, or was read or made from it. */
export function isPartOf(part: Datum | undefined, whole: Datum): boolean {
  return part !== undefined && (part === whole || isPartOf(part.parent, whole));
}
