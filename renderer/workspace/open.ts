import { listUnsaved } from '../editor/files.ts';
import { bridge } from '../host/bridge.ts';
import { host } from '../host/client.ts';
import { showPicker } from '../palette/picker.tsx';
import { useSessions } from '../sessions/store.ts';
import { confirm } from '../ui/index.ts';
import { nameOf } from './paths.ts';

export async function openProject(path: string): Promise<void> {
  const unsaved = listUnsaved().map(nameOf).join(', ');
  const isBusy = useSessions.getState().sessions.some(({ status }) => status !== 'idle');
  const losses = [
    unsaved && `Unsaved edits to ${unsaved} will be lost.`,
    isBusy && 'The agent will be stopped.',
  ];
  const detail = losses.filter(Boolean).join(' ');
  if (detail && !(await confirm({ title: 'Leave this project?', detail, action: 'Leave', danger: true })))
    return;
  await host.call('workspace/open', { path });
}

async function chooseFolder(take: (path: string) => Promise<unknown>): Promise<void> {
  if (!bridge.chooseFolder) {
    return showPicker({
      placeholder: "Type a folder's path on the machine that runs Lathe",
      search: async (typed, signal) =>
        (await host.call('workspace/complete', { typed }, signal)).map((path) => ({
          id: path,
          label: nameOf(path) || path,
          detail: path,
          run: () => take(path),
        })),
    });
  }
  const path = await bridge.chooseFolder();
  if (path) await take(path);
}

export const chooseProject = (): Promise<void> => chooseFolder(openProject);
export const chooseExtraFolder = (): Promise<void> =>
  chooseFolder((path) => host.call('workspace/add', { path }));

export function showRecents(): void {
  showPicker({
    placeholder: 'Open a recent project',
    async search(query, signal) {
      const recents = await host.call('workspace/recents', {}, signal);
      return recents
        .filter(({ path, exists }) => exists && path.toLowerCase().includes(query.toLowerCase()))
        .map(({ path }) => ({ id: path, label: nameOf(path), detail: path, run: () => openProject(path) }));
    },
  });
}
