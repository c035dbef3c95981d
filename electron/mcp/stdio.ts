import { once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { ToolAccess } from '../host/outside-callers.ts';
import { createDispatcher, type Dispatcher } from './dispatcher.ts';
import { createServer } from './server.ts';
import type { View } from './views.ts';

/** Serves until the client closes standard input and has its answers, or until `signal` aborts. */
export async function serveStdio(access: ToolAccess, view: View, signal: AbortSignal): Promise<void> {
  const { list, call } = createDispatcher(access);
  const running = new Set<Promise<unknown>>();
  function track<Result>(work: Promise<Result>): Promise<Result> {
    const settled: Promise<unknown> = work.catch(() => {}).finally(() => running.delete(settled));
    running.add(settled);
    return work;
  }
  async function drain(): Promise<void> {
    do {
      await Promise.all(running);
      await setImmediate();
    } while (running.size > 0);
  }

  const tracked: Dispatcher = { list: () => track(list()), call: (tool, given) => track(call(tool, given)) };
  const server = createServer(view, tracked);
  const ended = once(process.stdin, 'end').then(drain);
  await server.connect(new StdioServerTransport());
  await Promise.race([ended, signal.aborted || once(signal, 'abort')]);
  await server.close();
  await drain();
}
