import type { z } from 'zod';

export interface CallDefinition<Params extends z.ZodType = z.ZodType, Result = unknown> {
  params: Params;
  /** Carries the type only. */
  result?: Result;
}

/** `call(schema).returns<T>()` is one row of the protocol's table. */
export function call<Params extends z.ZodType>(
  params: Params,
): { returns<Result = void>(): CallDefinition<Params, Result> } {
  return { returns: () => ({ params }) };
}

export type ResultOf<Definition> =
  Definition extends CallDefinition<z.ZodType, infer Result> ? Result : never;

/** The host's side of a table of calls. `signal` aborts when the caller cancels or goes away. */
export type Handlers<Table extends Record<string, CallDefinition>> = {
  [Name in keyof Table]: (
    params: z.output<Table[Name]['params']>,
    signal: AbortSignal,
  ) => ResultOf<Table[Name]> | Promise<ResultOf<Table[Name]>>;
};
