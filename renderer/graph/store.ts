import { create } from 'zustand';
import { openView } from '../shell/tabs.ts';
import { onProjectOpened } from '../workspace/store.ts';

/** What the Graph view is centred on. With nothing more said, it picks a place to start. */
export type Focus =
  /** A function's id; failing that, the function at a line of a file. */
  | { kind: 'calls'; id?: string; file?: string; line?: number }
  /** A file or a folder. */
  | { kind: 'imports'; path?: string };

const MAX_HISTORY = 50;
const INITIAL = { focus: { kind: 'calls' } as Focus, history: [] as Focus[] };

export const useGraph = create(() => INITIAL);
onProjectOpened(() => useGraph.setState(INITIAL));

export function showInGraph(next: Focus): void {
  useGraph.setState(({ focus, history }) => ({
    focus: next,
    history: [...history, focus].slice(-MAX_HISTORY),
  }));
  openView('graph');
}

export function goBack(): void {
  useGraph.setState(({ focus, history }) => ({
    focus: history.at(-1) ?? focus,
    history: history.slice(0, -1),
  }));
}
