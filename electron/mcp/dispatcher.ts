/** Runs the calls of every client of one process: a few at a time, each within a time limit. */
import pLimit from 'p-limit';
import type { Tool } from '../contracts/tool.ts';
import type { OutsideCall, ToolAccess } from '../host/outside-callers.ts';
import type { AnsweredCall } from '../safety/gate/envelope.ts';
import { createResultCache } from './cache.ts';

export interface Dispatcher {
  list: ToolAccess['list'];
  call(this: void, tool: Tool, call: Omit<OutsideCall, 'name' | 'wrap'>): Promise<AnsweredCall>;
}

export const runsCommands = ({ name, twinOf = name }: Tool): boolean => twinOf === 'execute_command';

export function createDispatcher(access: ToolAccess): Dispatcher {
  const { mcpWorkers, mcpTimeoutSeconds, mcpCacheSeconds } = access.settings();
  const wrap = createResultCache(mcpCacheSeconds);
  // Two edits prepared from the same bytes would leave the second stale, and git locks its index, so writers take
  // turns. Commands have a queue of their own, so that a long one holds up no other kind of call.
  const queues = { read: pLimit(mcpWorkers), command: pLimit(mcpWorkers), write: pLimit(1) };

  async function run(tool: Tool, call: Omit<OutsideCall, 'name' | 'wrap'>): Promise<AnsweredCall> {
    const controller = new AbortController();
    const abort = (): void => controller.abort();
    const timer = setTimeout(abort, mcpTimeoutSeconds * 1000);
    call.signal.addEventListener('abort', abort);
    if (call.signal.aborted) abort();
    try {
      const answer = await access.callConfirmed({
        ...call,
        name: tool.name,
        signal: controller.signal,
        wrap,
      });
      if (answer.envelope.success || !controller.signal.aborted || call.signal.aborted) return answer;
      const text = `${tool.name} was stopped after ${mcpTimeoutSeconds} s. The setting mcpTimeoutSeconds raises the limit.`;
      const { envelope } = answer;
      return {
        text,
        envelope: { ...envelope, status: 'error', metadata: { ...envelope.metadata, errors: [text] } },
      };
    } finally {
      clearTimeout(timer);
      call.signal.removeEventListener('abort', abort);
    }
  }

  return {
    list: access.list,
    call: (tool, call) =>
      queues['run' in tool ? 'read' : runsCommands(tool) ? 'command' : 'write'](run, tool, call),
  };
}
