import { answerCall } from '../safety/gate/envelope.ts';
import type { ToolAccess } from './outside-callers.ts';
import type { HostServices } from './services.ts';

export function createToolAccess({ project, currentProject, settings, home }: HostServices): ToolAccess {
  return {
    home,
    settings,
    root: () => currentProject()?.workspace.root,
    list: async () => project().registry.list(),
    async callConfirmed({ name, input, signal, onProgress, wrap = (tool) => tool }) {
      const { gate, roots, mode } = project();
      roots.reload();
      return answerCall(
        name,
        input,
        {
          mode: () => (mode() === 'plan' ? 'plan' : 'ask'),
          signal,
          name: 'mcp',
          clientConfirms: true,
          approve: async () => undefined,
          onProgress: (_call, row, message) => onProgress?.(message ?? `${row.verb} ${row.subject}`.trim()),
        },
        { ...gate, getTool: async (wanted) => wrap(await gate.getTool(wanted)) },
      );
    },
  };
}
