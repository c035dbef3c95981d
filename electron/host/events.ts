import type { Emit, NumberedEvent } from '../../shared/protocol/index.ts';

/** Enough for a client to catch up after a dropped connection. Past it, the client loads its state afresh. */
const KEPT_EVENTS = 1000;

export interface EventLog {
  emit: Emit;
  /** The number of the latest event. */
  readonly number: number;
  /** Returns the function that unsubscribes. */
  subscribe(listener: (event: NumberedEvent) => void): () => void;
  /** The events after `number`, or undefined when some of them are no longer kept. */
  since(number: number): NumberedEvent[] | undefined;
}

export function createEventLog(): EventLog {
  const listeners = new Set<(event: NumberedEvent) => void>();
  const kept: NumberedEvent[] = [];
  let latest = 0;
  return {
    get number() {
      return latest;
    },
    emit(name, payload) {
      const event = { number: ++latest, name, payload } as NumberedEvent;
      if (kept.push(event) > KEPT_EVENTS) kept.shift();
      for (const listener of listeners) listener(event);
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    since: (number) =>
      number > latest || latest - number > kept.length
        ? undefined
        : kept.slice(kept.length - (latest - number)),
  };
}
