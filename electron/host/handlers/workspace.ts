import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Handlers } from '../../../shared/protocol/define.ts';
import type { workspaceCalls, WorkspaceInfo } from '../../../shared/protocol/workspace.ts';
import { completeFolder } from '../../files/complete-folder.ts';
import { resolveFolder } from '../../files/workspace.ts';
import type { HostServices, Project } from '../services.ts';

function toInfo({ id, workspace }: Project): WorkspaceInfo {
  return { id, roots: [...workspace.roots] };
}

export function workspaceHandlers(host: HostServices): Handlers<typeof workspaceCalls> {
  const { projects } = host.store;

  async function open(folder: string): Promise<WorkspaceInfo> {
    const info = toInfo(await host.openProject(resolveFolder(folder)));
    host.events.emit('workspace/changed', info);
    return info;
  }

  return {
    'workspace/get'() {
      const project = host.currentProject();
      project?.roots.reload();
      return project ? toInfo(project) : null;
    },
    'workspace/open': (params) => open(params.path),
    'workspace/add'(params) {
      const project = host.currentProject();
      if (!project) return open(params.path);
      project.roots.add({ ...params, path: resolveFolder(params.path) });
      return toInfo(project);
    },
    'workspace/remove'(params) {
      host.project().roots.remove(params.path);
      return toInfo(host.project());
    },
    'workspace/complete'({ typed }) {
      const root = host.currentProject()?.workspace.root;
      return completeFolder(typed, root ? path.dirname(root) : process.cwd());
    },
    'workspace/recents': () =>
      projects.listRecent().map((recent) => ({ ...recent, exists: existsSync(recent.path) })),
  };
}
