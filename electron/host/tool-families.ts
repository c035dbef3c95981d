import type { ToolFamily } from '../contracts/tool.ts';
import { PROVIDERS } from '../providers/catalog.ts';
import { defineSearchTools } from '../tools/search-tools.ts';
import type { AppServices, Project } from './services.ts';

/** Every tool there is. The families of the tools in each request come first, so that no other is loaded early. */
export function listToolFamilies(app: AppServices, project: () => Project): ToolFamily[] {
  return [
    {
      name: 'files',
      summary: 'appending to, moving and deleting files',
      load: async () => (await import('../tools/files/index.ts')).fileTools(),
    },
    {
      name: 'commands',
      summary: '',
      load: async () =>
        (await import('../tools/commands/index.ts')).commandTools({
          environment: app.shellEnvironment,
          keyVariables: () => PROVIDERS.map((provider) => provider.keyVariable),
        }),
    },
    { name: 'agent', summary: '', load: async () => [defineSearchTools(project().registry.list)] },
  ];
}
