import type { CallDefinition, Handlers } from '../../../shared/protocol/define.ts';

/** Handlers for `table` whose code is loaded at the first call, to keep it out of start-up. */
export function loadLazily<Table extends Record<string, CallDefinition>>(
  table: Table,
  load: () => Promise<Handlers<Table>>,
): Handlers<Table> {
  let loading: Promise<Handlers<Table>> | undefined;
  const entries = Object.keys(table).map((name: keyof Table) => [
    name,
    async (params: never, signal: AbortSignal) => (await (loading ??= load()))[name](params, signal),
  ]);
  return Object.fromEntries(entries) as Handlers<Table>;
}
