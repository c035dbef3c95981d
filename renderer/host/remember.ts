/** What the window remembers of itself between launches. Losing it is harmless, so nothing here fails. */
import type { z } from 'zod';

export function recall<Value>(key: string, schema: z.ZodType<Value>): Value | undefined {
  try {
    return schema.parse(JSON.parse(localStorage.getItem(key) ?? ''));
  } catch {
    return undefined;
  }
}

export function remember(key: string, value: unknown): void {
  try {
    localStorage.setItem(key, JSON.stringify(value ?? null));
  } catch {
    // The storage is full.
  }
}
