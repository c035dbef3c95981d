import { describeError, errorCode } from '../../shared/errors.ts';
import { clientFrame, type Channel, type HostFrame } from '../../shared/protocol/frames.ts';
import type { Host } from './host.ts';

/** Answers one client over `channel`. The returned function ends the service and cancels its open calls. */
export function serveChannel(host: Host, channel: Channel<HostFrame>): () => void {
  const open = new Map<number, AbortController>();
  let unsubscribe: (() => void) | undefined;
  let isClosed = false;

  function send(frame: HostFrame): void {
    if (!isClosed) channel.send(frame);
  }

  async function answer(id: number, method: string, params: unknown): Promise<void> {
    const controller = new AbortController();
    open.set(id, controller);
    try {
      send({ type: 'result', id, value: await host.dispatch(method, params, controller.signal) });
    } catch (error) {
      send({ type: 'error', id, code: errorCode(error) ?? 'failed', message: describeError(error) });
    } finally {
      open.delete(id);
    }
  }

  channel.onFrame((raw) => {
    const frame = isClosed ? undefined : clientFrame.safeParse(raw).data;
    if (frame?.type === 'call') void answer(frame.id, frame.method, frame.params);
    else if (frame?.type === 'cancel') open.get(frame.id)?.abort();
    else if (frame?.type === 'listen')
      unsubscribe ??= host.events.subscribe((event) => send({ type: 'event', ...event }));
  });

  return () => {
    isClosed = true;
    unsubscribe?.();
    for (const controller of open.values()) controller.abort();
  };
}
