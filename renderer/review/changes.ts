/** The project's applied changes. */
import { createElement } from 'react';
import { create } from 'zustand';
import { errorCode } from '../../shared/errors.ts';
import type { ChangeInfo } from '../../shared/protocol/changes.ts';
import { openSession, useChat } from '../chat/store.ts';
import { host } from '../host/client.ts';
import { openView } from '../shell/tabs.ts';
import { attempt, showDialog, toast } from '../ui/index.ts';
import { onProjectOpened, useWorkspace } from '../workspace/store.ts';

interface ChangesState {
  /** Newest first. */
  changes: ChangeInfo[];
  /** The one whose diff is shown; by default the newest. */
  selectedId?: string;
  /** The changes of a turn that is being reviewed after the fact. */
  turn?: string[];
}

export const useChanges = create<ChangesState>(() => ({ changes: [] }));

export function showChange(selectedId: string): void {
  useChanges.setState({ selectedId, turn: undefined });
  openView('changes');
}

export function showTurn(turn: string[]): void {
  useChanges.setState({ turn });
  openView('changes');
}

async function previewUndo(change: ChangeInfo): Promise<void> {
  const { default: UndoDialog } = await import('./undo-dialog.tsx');
  showDialog((onClose) => createElement(UndoDialog, { change, onClose }));
}

/** True when it is done at once, and false when the user is first shown what it would do. */
export async function toggleChange(change: ChangeInfo): Promise<boolean> {
  const { id: changeId, undone, notCovered } = change;
  try {
    if (undone || !notCovered)
      return Boolean(await host.call(undone ? 'changes/redo' : 'changes/undo', { changeId }));
  } catch (error) {
    if (undone || errorCode(error) !== 'conflict') throw error;
  }
  await previewUndo(change);
  return false;
}

export async function undoLastChange(): Promise<void> {
  await refresh();
  const change = useChanges.getState().changes.find(({ undone }) => !undone);
  if (!change) return toast('There is nothing to undo in this project.');
  const redo = { label: 'Redo', run: () => toggleChange({ ...change, undone: true }) };
  if (await toggleChange(change)) toast(`Undone: ${change.title}`, { action: redo });
}

async function refresh(): Promise<void> {
  if (useWorkspace.getState().workspace)
    useChanges.setState({ changes: await host.call('changes/list', {}) });
}

export function startChanges(): void {
  onProjectOpened(() => {
    useChanges.setState({ changes: [], selectedId: undefined, turn: undefined });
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
  const isOpen = (sessionId: string): boolean => sessionId === useChat.getState().sessionId;
  host.on('changes/rewound', ({ sessionId }) => isOpen(sessionId) && attempt(openSession(sessionId)));
  host.on('sessions/entry', ({ sessionId, entry: { message } }) => {
    if (message.role !== 'notice' || !message.reviews || !isOpen(sessionId)) return;
    if (document.activeElement?.closest('.file-editor')) useChanges.setState({ turn: message.reviews });
    else showTurn(message.reviews);
  });
  // The command line shares the store, and sends this window no events.
  addEventListener('focus', () => attempt(refresh()));
}
