/** For a face that can host the servers. It costs nothing at start unless they are switched on. */
import { describeError } from '../../shared/errors.ts';
import type { Host } from '../host/host.ts';
import type { Serving, ToolAccess } from '../host/outside.ts';

export async function loadServing(access: ToolAccess): Promise<Serving> {
  return (await import('./serving.ts')).createServing(access);
}

export async function resumeServing({ client, events, tools }: Host): Promise<void> {
  try {
    if (tools.settings().mcpServe && !(await client.call('serving/status', {})))
      await client.call('serving/start', {});
  } catch (error) {
    events.emit('app/notice', {
      level: 'warning',
      text: `The MCP servers did not start. ${describeError(error)}`,
    });
  }
}
