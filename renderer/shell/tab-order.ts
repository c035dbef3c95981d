import { closeFile } from '../editor/files.ts';
import { VIEWS } from '../registry/views.ts';
import { isSameTab, removeTab, showTab, useTabs, type Tab } from './tabs.ts';

/** The tabs as the strip shows them. */
export function orderTabs(opened: readonly Tab[]): Tab[] {
  const views = VIEWS.map(({ id }): Tab => ({ kind: 'view', id })).filter(
    (view) => !isClosable(view) || opened.some((other) => isSameTab(other, view)),
  );
  return views.toSpliced(1, 0, ...opened.filter(({ kind }) => kind === 'file'));
}

export function isClosable({ kind, id }: Tab): boolean {
  return kind === 'file' || !VIEWS.find((view) => view.id === id)?.pinned;
}

export async function closeTab(tab: Tab): Promise<void> {
  if (tab.kind === 'file') await closeFile(tab.id);
  else if (isClosable(tab)) removeTab(tab);
}

export function stepTab(step: number): void {
  const { opened, active } = useTabs.getState();
  const tabs = orderTabs(opened);
  const next = tabs.at((tabs.findIndex((tab) => isSameTab(tab, active)) + step) % tabs.length);
  if (next) showTab(next);
}
