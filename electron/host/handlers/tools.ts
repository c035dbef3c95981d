import type { Handlers } from '../../../shared/protocol/define.ts';
import type { toolCalls } from '../../../shared/protocol/tools.ts';
import { callTool } from '../../safety/gate/envelope.ts';
import { toInfo } from '../../tools/registry.ts';
import type { HostServices } from '../services.ts';

export function toolHandlers({ project, approvals }: HostServices): Handlers<typeof toolCalls> {
  return {
    'tools/list': async () => (await project().registry.list()).map(toInfo),
    'tools/call'({ name, input }, signal) {
      const { gate, mode } = project();
      return callTool(name, input, { mode, signal, approve: approvals.ask }, gate);
    },
  };
}
