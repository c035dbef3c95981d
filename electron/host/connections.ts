/** Joins a project to its outside MCP servers. The client's code is loaded only once there is a use for it. */
import { abbreviate } from '../../shared/text.ts';
import type { ToolContext } from '../contracts/tool.ts';
import { listPluginServers } from '../config/plugins.ts';
import { listServerEntries, type ServerEntry } from '../config/server-files.ts';
import type { OutsideServers } from '../extensions/mcp/servers.ts';
import type { RegisteredTool } from '../tools/registry.ts';
import { listKeyVariables } from './models/endpoints.ts';
import type { AppServices, Project } from './services.ts';

const IN_SETTINGS = 'settings';
const SUMMARY_LENGTH = 200;
const CHANGES = ['trust/changed', 'settings/changed', 'extensions/changed'];

export interface Connections {
  load(this: void): Promise<OutsideServers>;
  getTool: OutsideServers['getTool'];
  listTools(this: void, context: Pick<ToolContext, 'warn' | 'signal'>): Promise<RegisteredTool[]>;
  /** Their names, for the model to know what it can search for. */
  summarise(this: void): string;
  close(this: void): Promise<void>;
}

export function createConnections(root: string, app: AppServices, project: () => Project): Connections {
  const { home, events } = app;
  function listEntries(): ServerEntry[] {
    const { origin } = project().workspace;
    const set = Object.entries(project().settings().mcpServers);
    return listServerEntries(home, origin, [
      ...listPluginServers(home, origin),
      ...set.map(([name, config]) => ({ name, file: IN_SETTINGS, config })),
    ]);
  }

  let loading: Promise<OutsideServers> | undefined;
  const load = (): Promise<OutsideServers> =>
    (loading ??= import('../extensions/mcp/servers.ts').then(({ createOutsideServers }) =>
      createOutsideServers({
        home,
        root,
        listEntries,
        environment: app.shellEnvironment,
        keyVariables: () => listKeyVariables(project().settings()),
        onChange: () => events.emit('connections/changed', {}),
      }),
    ));
  const unsubscribe = events.subscribe(({ name }) => {
    if (CHANGES.includes(name)) loading?.then((servers) => servers.update()).catch(() => {});
  });

  return {
    load,
    getTool: async (name, signal) => (await load()).getTool(name, signal),
    listTools: async (context) => (listEntries().length > 0 ? (await load()).listTools(context) : []),
    summarise() {
      const names = listEntries().flatMap(({ name, isUntrusted, fault }) =>
        isUntrusted || fault ? [] : name,
      );
      return names.length > 0 ? abbreviate(`the MCP servers ${names.join(', ')}`, SUMMARY_LENGTH) : '';
    },
    async close() {
      unsubscribe();
      await (await loading)?.close();
    },
  };
}
