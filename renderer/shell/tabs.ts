import { z } from 'zod';
import { create } from 'zustand';
import { recall, remember } from '../host/remember.ts';
import { onProjectOpened, projectKey } from '../workspace/store.ts';

/** A file's id is its absolute path. */
const tab = z.object({ kind: z.enum(['view', 'file']), id: z.string() });
/** `opened` holds every tab that has been shown and not closed, pinned views included. */
const tabs = z.object({ opened: z.array(tab), active: tab });

export type Tab = z.output<typeof tab>;

const HOME: Tab = { kind: 'view', id: 'changes' };
const INITIAL = { opened: [HOME], active: HOME };

export const useTabs = create<z.output<typeof tabs>>(() => INITIAL);

/** The tabs that were shown before the active one, latest last. */
let visited: Tab[] = [];

export function isSameTab(a: Tab, b: Tab): boolean {
  return a.kind === b.kind && a.id === b.id;
}

export function showTab(next: Tab): void {
  const { opened, active } = useTabs.getState();
  visited = [...visited.filter((other) => !isSameTab(other, active)), active];
  useTabs.setState({
    active: next,
    opened: opened.some((other) => isSameTab(other, next)) ? opened : [...opened, next],
  });
}

export function openView(id: string): void {
  showTab({ kind: 'view', id });
}

export function removeTab(closed: Tab): void {
  const { opened, active } = useTabs.getState();
  visited = visited.filter((other) => !isSameTab(other, closed));
  useTabs.setState({
    opened: opened.filter((other) => !isSameTab(other, closed)),
    active: isSameTab(active, closed) ? (visited.pop() ?? HOME) : active,
  });
}

export function useActiveFile(): string | undefined {
  return useTabs(({ active }) => (active.kind === 'file' ? active.id : undefined));
}

export function startTabs(): void {
  onProjectOpened(() => {
    visited = [];
    useTabs.setState(recall(projectKey('tabs'), tabs) ?? INITIAL);
  });
  // Views may do heavy work, so only the one in front comes back at launch.
  useTabs.subscribe(({ opened, active }) => {
    const kept = opened.filter(
      (other) => other.kind === 'file' || isSameTab(other, active) || isSameTab(other, HOME),
    );
    remember(projectKey('tabs'), { opened: kept, active });
  });
}
