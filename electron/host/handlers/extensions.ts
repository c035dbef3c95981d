import type { Handlers } from '../../../shared/protocol/define.ts';
import type { extensionCalls } from '../../../shared/protocol/extensions.ts';
import { settleSource } from '../../extensions/fetch-plugin.ts';
import { createPluginInstaller } from '../../extensions/install-plugins.ts';
import type { HostServices } from '../services.ts';

export function answerExtensionCalls(host: HostServices): Handlers<typeof extensionCalls> {
  const { project, events } = host;
  const installer = createPluginInstaller(host.home);
  return {
    async 'skills/list'() {
      const { items, warnings } = await (await project().extensions()).skills();
      return { skills: items.map(({ body: _body, folder: _folder, ...skill }) => skill), warnings };
    },
    async 'subagents/list'() {
      const { items, warnings } = await (await project().extensions()).subagents();
      return { subagents: items.map(({ prompt: _prompt, ...subagent }) => subagent), warnings };
    },
    'plugins/list': () => installer.list(project().workspace.root),
    'plugins/stage': async ({ source }, signal) =>
      installer.stage(settleSource(source, project().workspace.resolve), {
        env: await host.shellEnvironment(),
        signal,
      }),
    async 'plugins/install'({ id }) {
      const plugin = await installer.install(id);
      events.emit('extensions/changed', {});
      return plugin;
    },
    'plugins/discard': ({ id }) => installer.discard(id),
    async 'plugins/remove'({ name }) {
      await installer.remove(name);
      events.emit('extensions/changed', {});
    },
  };
}
