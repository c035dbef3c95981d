/** What the tree's menu does. Moving and deleting pass through the gate, so they are reviewed and can be undone. */
import { AtSign, Copy, FilePlus, FolderMinus, Pencil, SquareTerminal, Trash2 } from 'lucide-react';
import { errorCode } from '../../shared/errors.ts';
import { draftMessage } from '../chat/store.ts';
import { closeFile, listUnsaved, openFile } from '../editor/files.ts';
import { bridge } from '../host/bridge.ts';
import { host } from '../host/client.ts';
import { offerTool } from '../review/offer.ts';
import { openTerminal } from '../terminal/store.ts';
import { askText, type MenuItem } from '../ui/index.ts';
import { nameOf, parentOf, toAbsolute, toLabel, toMention } from './paths.ts';
import { editRoot } from './root-dialog.tsx';
import type { TreeRow } from './tree-store.ts';

/** A file that is there already is only opened. */
export async function createFile(folder = toAbsolute('.')): Promise<void> {
  const name = await askText({
    title: `New file in ${nameOf(folder)}`,
    label: 'Name, or a path with /',
    action: 'Create',
  });
  if (!name) return;
  const path = toAbsolute(name, folder);
  const isAbsent = await host.call('files/read', { path }).then(
    () => false,
    (error: unknown) => errorCode(error) === 'not-found',
  );
  if (isAbsent) await host.call('files/save', { path, text: '' });
  openFile(path);
}

/** Runs a tool that takes the file at `path` away, and closes its tab unless that would lose edits. */
async function removeWith(tool: string, input: Record<string, string>, path: string): Promise<void> {
  if ((await offerTool(tool, input, `Reading ${nameOf(path)}…`)) && !listUnsaved().includes(path))
    await closeFile(path);
}

async function moveFile(source: string): Promise<void> {
  const initial = toLabel(source);
  const destination = await askText({
    title: `Rename ${nameOf(source)}`,
    label: 'New path',
    action: 'Rename',
    initial,
  });
  if (destination && destination !== initial) await removeWith('move_file', { source, destination }, source);
}

export function listActions({ path, kind, depth }: TreeRow): MenuItem[] {
  const folder = kind === 'folder' ? path : parentOf(path);
  const items: MenuItem[] = [
    { label: 'Mention in chat', icon: AtSign, run: () => draftMessage(`${toMention(path)} `) },
    { label: 'New file…', icon: FilePlus, run: () => createFile(folder) },
    { label: 'Open a terminal here', icon: SquareTerminal, run: () => openTerminal(folder) },
    { label: 'Copy path', icon: Copy, run: () => bridge.writeClipboard(path) },
    { label: 'Copy relative path', icon: Copy, run: () => bridge.writeClipboard(toLabel(path)) },
  ];
  if (depth === 0) items.push({ label: 'Alias and role…', icon: Pencil, run: () => editRoot(path) });
  if (kind === 'file') {
    items.push(
      { label: 'Rename…', icon: Pencil, run: () => moveFile(path) },
      {
        label: 'Delete',
        icon: Trash2,
        danger: true,
        run: () => removeWith('delete_file', { file_path: path }, path),
      },
    );
  } else if (depth === 0 && toLabel(path) !== '.') {
    items.push({
      label: 'Remove from workspace',
      icon: FolderMinus,
      run: () => host.call('workspace/remove', { path }),
    });
  }
  return items;
}
