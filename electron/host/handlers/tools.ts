import type { Handlers } from '../../../shared/protocol/define.ts';
import type { toolCalls } from '../../../shared/protocol/tools.ts';
import { callTool } from '../../safety/gate/envelope.ts';
import { toInfo } from '../../tools/registry.ts';
import type { HostServices } from '../services.ts';

export function toolHandlers({ project, approvals, events }: HostServices): Handlers<typeof toolCalls> {
  return {
    async 'tools/list'({ withOutside }, signal) {
      const { registry, connections } = project();
      const warn = (text: string): void => events.emit('app/notice', { level: 'warning', text });
      const outside = withOutside ? await connections.listTools({ warn, signal }) : [];
      return [...(await registry.list()), ...outside].map(toInfo);
    },
    'tools/call'({ name, input }, signal) {
      const { gate, mode } = project();
      return callTool(name, input, { mode, signal, approve: approvals.ask }, gate);
    },
  };
}
