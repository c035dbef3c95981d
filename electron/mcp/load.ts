/** For a face that can host the servers. It costs nothing at start unless they are switched on. */
import { describeError } from '../../shared/errors.ts';
import type { Host } from '../host/host.ts';
import type { Serving, ToolAccess } from '../host/outside-callers.ts';

export async function loadServing(access: ToolAccess): Promise<Serving> {
  return (await import('./serving.ts')).createServing(access);
}

/** Starts and stops the servers as the setting `mcpServe` says, now and whenever it is changed. */
export function followServeSetting({ client, events, tools }: Host): void {
  let wasOn = false;
  async function follow(): Promise<void> {
    try {
      if (tools.settings().mcpServe === wasOn) return;
      wasOn = !wasOn;
      if (!wasOn) await client.call('serving/stop', {});
      else if (!(await client.call('serving/status', {}))) await client.call('serving/start', {});
    } catch (error) {
      events.emit('app/notice', { level: 'warning', text: `MCP servers: ${describeError(error)}` });
    }
  }
  client.on('settings/changed', () => void follow());
  void follow();
}
