import type { Diagnostic } from './protocol/diagnostics.ts';
import { abbreviate } from './text.ts';

const MAX_MESSAGE_LENGTH = 400;

export interface Checked {
  text: string;
  errors: readonly Diagnostic[];
}

/** Takes out of `errors` one for each of `known` with the same key. Returns what is left of both. */
function cancel<Item>(errors: Item[], known: Item[], keyOf: (item: Item) => string): [Item[], Item[]] {
  const waiting = new Map<string, Item[]>();
  for (const item of known) {
    if (!waiting.get(keyOf(item))?.push(item)) waiting.set(keyOf(item), [item]);
  }
  return [errors.filter((item) => !waiting.get(keyOf(item))?.pop()), [...waiting.values()].flat()];
}

/** An error that only moved, or whose line was reworded, is not new. */
export function findNewErrors(before: Checked | undefined, after: Checked): Diagnostic[] {
  function describe({ text, errors }: Checked): { error: Diagnostic; code: string }[] {
    const lines = errors.length > 0 ? text.split('\n') : [];
    return errors.map((error) => ({ error, code: lines[error.line - 1]?.trim() ?? '' }));
  }
  const known = before ? describe(before) : [];
  const inexact = cancel(describe(after), known, ({ error, code }) => `${error.message}\n${code}`);
  return cancel(...inexact, ({ error }) => error.message)[0].map(({ error }) => error);
}

export function describeDiagnostic(label: string, { line, column, message }: Diagnostic): string {
  return `${label}:${line}:${column}: ${abbreviate(message, MAX_MESSAGE_LENGTH)}`;
}
