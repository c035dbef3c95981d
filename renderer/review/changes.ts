/** The project's applied changes. */
import { create } from 'zustand';
import type { ChangeInfo } from '../../shared/protocol/changes.ts';
import { host } from '../host/client.ts';
import { openView } from '../shell/tabs.ts';
import { attempt, toast } from '../ui/index.ts';
import { onProjectOpened, useWorkspace } from '../workspace/store.ts';

interface ChangesState {
  /** Newest first. */
  changes: ChangeInfo[];
  /** The one whose diff is shown; by default the newest. */
  selectedId?: string;
}

export const useChanges = create<ChangesState>(() => ({ changes: [] }));

export function showChange(selectedId: string): void {
  useChanges.setState({ selectedId });
  openView('changes');
}

export async function undoLastChange(): Promise<void> {
  const change = await host.call('changes/undo', {});
  toast(`Undone: ${change.title}`, { action: { label: 'Redo', run: () => toggleChange(change) } });
}

export async function toggleChange({ id, undone }: ChangeInfo): Promise<void> {
  await host.call(undone ? 'changes/redo' : 'changes/undo', { changeId: id });
}

async function refresh(): Promise<void> {
  if (useWorkspace.getState().workspace)
    useChanges.setState({ changes: await host.call('changes/list', {}) });
}

export function startChanges(): void {
  onProjectOpened(() => {
    useChanges.setState({ changes: [], selectedId: undefined });
    attempt(refresh());
  });
  host.on('changes/changed', ({ change }) =>
    useChanges.setState(({ changes }) => {
      const index = changes.findIndex(({ id }) => id === change.id);
      return index < 0
        ? { changes: [change, ...changes], selectedId: undefined }
        : { changes: changes.with(index, change) };
    }),
  );
  // The command line shares the store, and sends this window no events.
  addEventListener('focus', () => attempt(refresh()));
}
