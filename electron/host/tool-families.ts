import type { ToolFamily } from '../contracts/tool.ts';
import { defineSearchTools } from '../tools/search-tools.ts';
import { createGitDependencies } from './git-dependencies.ts';
import { listKeyVariables } from './models/endpoints.ts';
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
          jobs: project().jobs,
          keyVariables: () => listKeyVariables(project().settings()),
        }),
    },
    {
      name: 'agent',
      get summary() {
        return project().connections.summarise();
      },
      load: async () => [
        defineSearchTools(async (context) =>
          (await Promise.all([project().registry.list(), project().connections.listTools(context)])).flat(),
        ),
        ...(await import('../agent/session-tools.ts')).sessionTools(await project().extensions()),
      ],
    },
    {
      name: 'intel',
      summary: 'references, outlines, imports',
      load: async () => (await import('../tools/intel/index.ts')).intelTools(project().analysis),
    },
    {
      name: 'extraction',
      summary: 'one symbol’s code',
      load: async () => (await import('../tools/intel/index.ts')).extractionTools(project().analysis),
    },
    {
      name: 'review',
      summary: 'code health and complexity',
      load: async () => (await import('../tools/review/index.ts')).reviewTools(project().analysis),
    },
    {
      name: 'git',
      summary: 'git',
      load: async () => (await import('../tools/git/index.ts')).gitTools(createGitDependencies(app, project)),
    },
    {
      name: 'workspace',
      summary: 'several repositories at once',
      load: async () =>
        (await import('../tools/workspace/index.ts')).workspaceTools(
          project().roots,
          createGitDependencies(app, project),
          project().analysis,
          await project().registry.get('execute_command'),
        ),
    },
    {
      name: 'calls',
      summary: 'call graphs: callers, callees and paths between functions',
      load: async () => (await import('../tools/calls/index.ts')).callGraphTools(project().analysis),
    },
    {
      name: 'verify',
      summary: 'structural diffs, verifying refactors, two-phase commits',
      load: async () =>
        (await import('../tools/verify/index.ts')).verifyTools(
          project().analysis,
          createGitDependencies(app, project),
        ),
    },
    {
      name: 'symbolic',
      summary: 'paths through a function, generated tests, whether a change alters behaviour',
      load: async () => (await import('../tools/symbolic/index.ts')).symbolicTools(project().analysis),
    },
    {
      name: 'refactor',
      summary: 'renaming, moving and splitting code',
      load: async () =>
        (await import('../tools/refactor/index.ts')).refactorTools(
          project().analysis,
          createGitDependencies(app, project),
        ),
    },
    {
      name: 'memory',
      summary: 'memory between sessions',
      load: async () => (await import('../tools/memory/index.ts')).memoryTools(project().memories),
    },
    {
      name: 'security',
      summary: 'security scans of code and dependencies',
      load: async () => {
        const { analysis, registry, settings } = project();
        return (await import('../tools/security/index.ts')).securityTools({
          analysis,
          registry,
          home: app.home,
          openOsv: async () => (await import('./osv.ts')).connectOsv(settings().osvUrl, app),
        });
      },
    },
    ...listReadingFamilies(app, project),
    { name: 'custom', summary: '', load: async () => app.customTools },
  ];
}

/** What the agent can consult besides source files. */
function listReadingFamilies(app: AppServices, project: () => Project): ToolFamily[] {
  return [
    {
      name: 'web',
      summary: 'fetching and searching the web',
      load: async () => (await import('./web-tools.ts')).webTools(app, project()),
    },
    {
      name: 'notebooks',
      summary: 'Jupyter notebooks',
      load: async () => [
        (await import('../tools/notebooks/read.ts')).readNotebook,
        (await import('../tools/notebooks/edit.ts')).editNotebook,
      ],
    },
    {
      name: 'diagnostics',
      summary: 'type errors',
      load: async () => [
        (await import('../tools/diagnostics.ts')).defineGetDiagnostics(
          (await project().diagnostics()).diagnose,
        ),
      ],
    },
  ];
}
