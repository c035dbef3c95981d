import type { Emit, NumberedEvent } from '../../shared/protocol/index.ts';

export interface EventLog {
  emit: Emit;
  /** The number of the latest event. A snapshot carries it, so that a page which has just loaded skips older events. */
  readonly number: number;
  /** Returns the function that unsubscribes. */
  subscribe(listener: (event: NumberedEvent) => void): () => void;
}

export function createEventLog(): EventLog {
  const listeners = new Set<(event: NumberedEvent) => void>();
  let latest = 0;
  return {
    get number() {
      return latest;
    },
    emit(name, payload) {
      const event = { number: ++latest, name, payload } as NumberedEvent;
      for (const listener of listeners) listener(event);
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
