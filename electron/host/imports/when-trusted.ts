import { existsSync } from 'node:fs';
import path from 'node:path';
import { isTrusted } from '../../config/trust.ts';
import type { AppServices, Project } from '../services.ts';

/** Imports the project's `.agent-memory/` now if it is trusted, and again whenever trust is given. */
export async function importWhenTrusted(
  project: Project,
  { store, events, home }: AppServices,
): Promise<void> {
  const { id: projectId, memories, workspace } = project;
  const { root } = workspace;
  const folder = path.join(root, '.agent-memory');
  if (!existsSync(folder)) return;
  const { importAgentMemory } = await import('./agent-memory.ts');

  function importIfTrusted(): void {
    if (!isTrusted(home, root, 'memory')) return;
    for (const text of importAgentMemory(folder, { store, memories, projectId, root })) {
      events.emit('app/notice', { level: 'warning', text });
    }
    project.roots.reload();
  }
  importIfTrusted();
  project.onClose(events.subscribe(({ name }) => name.startsWith('trust/') && importIfTrusted()));
}
