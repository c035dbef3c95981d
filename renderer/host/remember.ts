/** What the window remembers of itself between launches. Losing it is harmless, so nothing here fails. */
import type { z } from 'zod';

export function recall<Value>(
  key: string,
  schema: z.ZodType<Value>,
  storage = localStorage,
): Value | undefined {
  try {
    return schema.parse(JSON.parse(storage.getItem(key) ?? ''));
  } catch {
    return undefined;
  }
}

export function remember(key: string, value: unknown, storage = localStorage): void {
  try {
    storage.setItem(key, JSON.stringify(value ?? null));
  } catch {
    // The storage is full.
  }
}
