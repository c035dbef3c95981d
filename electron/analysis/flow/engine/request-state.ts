// What middleware leaves on a request, for handlers that the framework runs after it.
import { findTaints } from './heap.ts';
import type { Entry } from './machine.ts';
import { join, NOTHING, open, type Value } from './values.ts';

const fileOf = (entry: Entry): string => entry.closure.frame.unit.file;

function countSharedParts(left: string, right: string): number {
  const [a = [], b = []] = [left, right].map((file) => file.split(/[/\\]/));
  const index = a.findIndex((part, at) => part !== b[at]);
  return index < 0 ? a.length : index;
}

/**
 * Which middleware precedes which handler is often settled in configuration. So a reader is given what the writers
 * nearest to it in the tree wrote, which keeps apart the applications of one repository.
 */
export class RequestState {
  readonly #written = new Map<string, Map<Entry, Value>>();
  /** Undefined until the reader is given untrusted data under that key. */
  readonly #given = new Map<string, Map<Entry, Value | undefined>>();

  write(key: string, writer: Entry, value: Value): void {
    this.#written.set(key, (this.#written.get(key) ?? new Map<Entry, Value>()).set(writer, value));
  }

  read(key: string, reader: Entry): Value | undefined {
    const readers = this.#given.get(key) ?? new Map<Entry, Value | undefined>();
    const value = readers.get(reader);
    this.#given.set(key, readers.set(reader, value));
    return value;
  }

  /** Gives untrusted data to the readers that have not had it, and returns them to be run again. */
  deliver(): Set<Entry> {
    const outdated = new Set<Entry>();
    for (const [key, readers] of this.#given) {
      for (const [reader, given] of readers) {
        const value = given ? NOTHING : this.#joinNearest(key, reader);
        if (!findTaints(value).some(({ origin }) => origin.kind === 'remote')) continue;
        readers.set(reader, open(value));
        outdated.add(reader);
      }
    }
    return outdated;
  }

  #joinNearest(key: string, reader: Entry): Value {
    let [nearest, joined] = [0, NOTHING];
    for (const [writer, value] of this.#written.get(key) ?? []) {
      const shared = writer === reader ? -1 : countSharedParts(fileOf(writer), fileOf(reader));
      if (shared > nearest) [nearest, joined] = [shared, value];
      else if (shared === nearest) joined = join(joined, value);
    }
    return joined;
  }
}
