import { flushSync } from 'react-dom';
import { create } from 'zustand';
import { preloadDiffEditor } from '../diff/load-editor.ts';
import { openView } from '../shell/tabs.ts';
import { onProjectOpened } from '../workspace/store.ts';

export interface Revision {
  /** A commit or a range. Absent for the uncommitted changes. */
  name?: string;
  title: string;
  /** Who made it, and when. */
  detail?: string;
  /** Its message says that it is mechanical. */
  tagged?: boolean;
}

/** `folder` is absent for the project's own repository, and `shown` while the list is. */
export const useHistory = create<{ folder?: string; shown?: Revision }>(() => ({}));

export const WORK_TREE: Revision = { title: 'Uncommitted changes' };

let openedFrom: Element | null = null;

/** The focus goes back to where the revision was chosen, so that the keyboard keeps its place. */
export function showList(): void {
  flushSync(() => useHistory.setState({ shown: undefined }));
  if (openedFrom instanceof HTMLElement) openedFrom.focus();
}

export function showCommits(folder?: string): void {
  useHistory.setState({ folder, shown: undefined });
  openView('history');
}

export function showRevision(folder: string | undefined, shown: Revision): void {
  preloadDiffEditor();
  openedFrom = document.activeElement;
  useHistory.setState({ folder, shown });
  openView('history');
}

onProjectOpened(() => useHistory.setState({}, true));
