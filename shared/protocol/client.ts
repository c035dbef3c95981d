import { LatheError } from '../errors.ts';
import { hostFrame, type Channel, type ClientFrame, type HostFrame } from './frames.ts';
import type { Client, Method, Params, Result } from './index.ts';

interface PendingCall {
  resolve(value: unknown): void;
  reject(error: Error): void;
}

type Listener = (payload: unknown, number: number) => void;

/** Speaks the protocol over `channel`. */
export function connectClient(channel: Channel<ClientFrame>): Client {
  const pending = new Map<number, PendingCall>();
  const listeners = new Map<string, Set<Listener>>();
  let lastId = 0;

  function receive(frame: HostFrame): void {
    if (frame.type === 'result') pending.get(frame.id)?.resolve(frame.value);
    else if (frame.type === 'error') pending.get(frame.id)?.reject(new LatheError(frame.message, frame));
    else for (const listener of listeners.get(frame.name) ?? []) listener(frame.payload, frame.number);
  }

  channel.onFrame((frame) => receive(hostFrame.parse(frame)));
  channel.send({ type: 'listen' });

  return {
    async call<Name extends Method>(
      method: Name,
      params: Params<Name>,
      signal?: AbortSignal,
    ): Promise<Result<Name>> {
      const id = ++lastId;
      const cancel = (): void => {
        channel.send({ type: 'cancel', id });
        pending.get(id)?.reject(new LatheError('Cancelled.', { code: 'cancelled' }));
      };
      try {
        return await new Promise<Result<Name>>((resolve, reject) => {
          pending.set(id, { resolve, reject });
          if (signal?.aborted) return cancel();
          signal?.addEventListener('abort', cancel);
          channel.send({ type: 'call', id, method, params });
        });
      } finally {
        pending.delete(id);
        signal?.removeEventListener('abort', cancel);
      }
    },
    on(name, listener) {
      const named = listeners.get(name) ?? new Set();
      listeners.set(name, named.add(listener as Listener));
      return () => named.delete(listener as Listener);
    },
  };
}
