import { useEffect, useEffectEvent, useState } from 'react';
import { describeError } from '../../shared/errors.ts';
import type { EventName, Events, Method, Params, Result } from '../../shared/protocol/index.ts';
import { callTool, host } from './client.ts';

export interface Task<Data> {
  /** The latest result. It stays while a newer one is loading. */
  data: Data | undefined;
  error: string | undefined;
  loading: boolean;
  reload(this: void): void;
  cancel(this: void): void;
}

interface TaskOptions {
  /** Events after which it runs again. */
  refreshOn?: readonly EventName[];
  /** Milliseconds to wait first, so that typing or a burst of events starts one run. */
  delay?: number;
}

interface Outcome<Data> {
  run?: string;
  data?: Data;
  error?: string;
}

export function useHostEvent<Name extends EventName>(
  name: Name,
  listener: (payload: Events[Name]) => void,
): void {
  const onEvent = useEffectEvent(listener);
  useEffect(() => host.on(name, (payload) => onEvent(payload)), [name]);
}

/** Runs `work` whenever `key` changes, and aborts the run before. A null key runs nothing. */
export function useTask<Data>(
  key: string | null,
  work: (signal: AbortSignal) => Promise<Data>,
  { refreshOn = [], delay = 0 }: TaskOptions = {},
): Task<Data> {
  const [round, setRound] = useState(0);
  const [outcome, setOutcome] = useState<Outcome<Data>>({});
  const run = key === null ? undefined : `${round} ${key}`;
  const pending = run === outcome.run ? undefined : run;
  const start = useEffectEvent(work);

  useEffect(() => {
    if (pending === undefined) return undefined;
    const controller = new AbortController();
    const { signal } = controller;
    const timer = setTimeout(() => {
      start(signal).then(
        (data) => signal.aborted || setOutcome({ run: pending, data }),
        (error: unknown) => signal.aborted || setOutcome({ run: pending, error: describeError(error) }),
      );
    }, delay);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [pending, delay]);

  const events = refreshOn.join(' ');
  useEffect(() => {
    const names = events.split(' ').filter(Boolean) as EventName[];
    const stops = names.map((name) => host.on(name, () => setRound((count) => count + 1)));
    return () => stops.forEach((stop) => stop());
  }, [events]);

  return {
    data: run === undefined ? undefined : outcome.data,
    error: run === outcome.run ? outcome.error : undefined,
    loading: pending !== undefined,
    reload: () => setRound((count) => count + 1),
    cancel: () => setOutcome({ run, error: 'Cancelled.' }),
  };
}

export function useCall<Name extends Method>(
  method: Name,
  params: Params<Name> | null,
  options?: TaskOptions,
): Task<Result<Name>> {
  const key = params === null ? null : JSON.stringify([method, params]);
  return useTask(key, (signal) => host.call(method, params as Params<Name>, signal), options);
}

export function useTool<Data>(
  name: string,
  input: Record<string, unknown> | null,
  options?: TaskOptions,
): Task<Data> {
  const key = input && JSON.stringify([name, input]);
  return useTask(key, (signal) => callTool<Data>(name, input ?? {}, signal), options);
}
