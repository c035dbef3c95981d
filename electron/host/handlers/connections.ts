import { LatheError } from '../../../shared/errors.ts';
import type { connectionCalls } from '../../../shared/protocol/connections.ts';
import type { Handlers } from '../../../shared/protocol/define.ts';
import { resolveSettings, saveSettings } from '../../config/settings.ts';
import { parseServer } from '../../extensions/mcp/server-config.ts';
import type { OutsideServers } from '../../extensions/mcp/servers.ts';
import type { HostServices } from '../services.ts';

export function answerConnectionCalls(host: HostServices): Handlers<typeof connectionCalls> {
  const load = (): Promise<OutsideServers> => host.project().connections.load();
  const readOwn = (): Record<string, unknown> => resolveSettings(host).values.mcpServers;
  async function save(mcpServers: Record<string, unknown>): Promise<void> {
    saveSettings(host, () => ({ mcpServers }));
    await (await load()).update();
    host.events.emit('connections/changed', {});
  }

  return {
    'connections/list': async ({ start }, signal) => (await load()).list(start, signal),
    'connections/restart': async ({ name }) => (await load()).restart(name),
    'connections/add'({ name, server }) {
      parseServer(server);
      if (Object.hasOwn(readOwn(), name))
        throw new LatheError(`Your settings already have a server "${name}". Remove it first.`);
      return save({ ...readOwn(), [name]: server });
    },
    'connections/remove'({ name }) {
      if (!Object.hasOwn(readOwn(), name))
        throw new LatheError(
          `Your settings have no server "${name}". One of a project or a plugin is removed from its own file.`,
        );
      return save(Object.fromEntries(Object.entries(readOwn()).filter(([other]) => other !== name)));
    },
    'connections/sign-in': async ({ name }, signal) =>
      (await load()).signIn(name, (url) => host.events.emit('connections/sign-in-at', { name, url }), signal),
    'connections/sign-out': async ({ name }) => (await load()).signOut(name),
  };
}
