import { create } from 'zustand';
import type { RootMarks } from '../../shared/protocol/git.ts';
import type { WorkspaceInfo } from '../../shared/protocol/workspace.ts';
import { host } from '../host/client.ts';
import { attempt } from '../ui/index.ts';

interface WorkspaceState {
  /** Undefined until the host has answered, and null when no project is open. */
  workspace?: WorkspaceInfo | null;
  git: RootMarks[];
}

export const useWorkspace = create<WorkspaceState>(() => ({ git: [] }));

/** Calls `listener` each time another project opens, the first included. */
export function onProjectOpened(listener: (workspace: WorkspaceInfo) => void): void {
  useWorkspace.subscribe(({ workspace }, before) => {
    if (workspace && workspace.id !== before.workspace?.id) listener(workspace);
  });
}

/** A key under which something is remembered for the open project alone. */
export function projectKey(name: string): string {
  return `${name}:${useWorkspace.getState().workspace?.id}`;
}

let gitRead: 'idle' | 'running' | 'outdated' = 'idle';

/** One read at a time, so that a slow repository is neither swamped nor starved by a busy disk. */
async function refreshGit(): Promise<void> {
  const wasIdle = gitRead === 'idle';
  gitRead = 'outdated';
  if (!wasIdle) return;
  try {
    while (gitRead === 'outdated') {
      gitRead = 'running';
      useWorkspace.setState({ git: await host.call('git/marks', {}) });
    }
  } finally {
    gitRead = 'idle';
  }
}

function setWorkspace(workspace: WorkspaceInfo | null): void {
  useWorkspace.setState({ workspace });
  document.title = [workspace?.roots[0]?.alias, 'Lathe'].filter(Boolean).join(' — ');
  if (workspace) attempt(refreshGit());
}

export function startWorkspace(): void {
  host.on('workspace/changed', setWorkspace);
  host.on('git/changed', () => attempt(refreshGit()));
  attempt(host.call('workspace/get', {}).then(setWorkspace));
}
