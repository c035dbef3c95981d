/** The files in the editor, as far as the rest of the window needs them. Their text is in models.ts. */
import { create } from 'zustand';
import { removeTab, showTab } from '../shell/tabs.ts';
import { confirm } from '../ui/index.ts';
import { nameOf, toAbsolute } from '../workspace/paths.ts';
import { onProjectOpened } from '../workspace/store.ts';

export interface FileState {
  encoding: string;
  lineEnding: string;
  isDirty: boolean;
  /** What has happened on disk that the editor's text does not show. */
  conflict?: 'changed' | 'deleted';
}

interface FilesState {
  files: Readonly<Record<string, FileState | undefined>>;
  /** Where the editor is asked to go. It clears this on arrival. */
  destination?: { path: string; line?: number; column?: number; askedFrom: Element | null };
  cursor?: { line: number; column: number };
}

export const useFiles = create<FilesState>(() => ({ files: {} }));

/** `path` is absolute, or relative to the project. Lines and columns count from 1. */
export function openFile(path: string, line?: number, column?: number): void {
  const id = toAbsolute(path);
  showTab({ kind: 'file', id });
  useFiles.setState({ destination: { path: id, line, column, askedFrom: document.activeElement } });
}

export function listUnsaved(): string[] {
  return Object.entries(useFiles.getState().files).flatMap(([path, file]) => (file?.isDirty ? [path] : []));
}

export async function saveFile(path: string): Promise<void> {
  if (useFiles.getState().files[path]) await (await import('./models.ts')).saveModel(path);
}

async function release(path: string): Promise<void> {
  if (useFiles.getState().files[path]) (await import('./models.ts')).releaseModel(path);
}

export async function closeFile(path: string): Promise<void> {
  const question = {
    title: `Close ${nameOf(path)} without saving?`,
    detail: 'Your edits will be lost.',
    action: 'Discard edits',
    danger: true,
  };
  if (listUnsaved().includes(path) && !(await confirm(question))) return;
  removeTab({ kind: 'file', id: path });
  await release(path);
}

export function startFiles(): void {
  onProjectOpened(() => Object.keys(useFiles.getState().files).forEach((path) => void release(path)));
  addEventListener('beforeunload', (event) => {
    if (listUnsaved().length > 0) event.preventDefault();
  });
}
