import { existsSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { LatheError } from '../../../shared/errors.ts';
import type { Handlers } from '../../../shared/protocol/define.ts';
import type { workspaceCalls, WorkspaceInfo } from '../../../shared/protocol/workspace.ts';
import type { HostServices, Project } from '../services.ts';

function resolveFolder(given: string): string {
  const folder = realpathSync.native(path.resolve(given));
  if (!statSync(folder).isDirectory())
    throw new LatheError(`${given} is a file. Open the folder that holds it.`);
  return folder;
}

function toInfo({ id, workspace }: Project): WorkspaceInfo {
  return { id, roots: [...workspace.roots] };
}

export function workspaceHandlers(host: HostServices): Handlers<typeof workspaceCalls> {
  const { projects } = host.store;

  function announce(project: Project): WorkspaceInfo {
    project.reloadRoots();
    const info = toInfo(project);
    host.events.emit('workspace/changed', info);
    return info;
  }

  const open = async (folder: string): Promise<WorkspaceInfo> =>
    announce(await host.openProject(resolveFolder(folder)));

  return {
    'workspace/get'() {
      const project = host.currentProject();
      return project ? toInfo(project) : null;
    },
    'workspace/open': (params) => open(params.path),
    'workspace/add'(params) {
      const project = host.currentProject();
      if (!project) return open(params.path);
      projects.addRoot(project.id, resolveFolder(params.path));
      return announce(project);
    },
    'workspace/remove'(params) {
      const project = host.project();
      if (params.path === project.workspace.root) {
        throw new LatheError("The project's own folder cannot be removed. Open another project instead.");
      }
      projects.removeRoot(project.id, params.path);
      return announce(project);
    },
    'workspace/recents': () =>
      projects.listRecent().map((recent) => ({ ...recent, exists: existsSync(recent.path) })),
  };
}
