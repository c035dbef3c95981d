import { createRef, type RefObject } from 'react';
import { flushSync } from 'react-dom';
import type { Layout, PanelImperativeHandle } from 'react-resizable-panels';
import { z } from 'zod';
import { create } from 'zustand';
import { recall, remember } from '../host/remember.ts';

export type Pane = 'sidebar' | 'terminal';

export const PANE_HANDLES: Record<Pane | 'chat', RefObject<PanelImperativeHandle | null>> = {
  sidebar: createRef(),
  chat: createRef(),
  terminal: createRef(),
};

/** Which panes are open, and whether the sidebar shows the project search. */
export const useLayout = create<Record<Pane | 'isSearching', boolean>>(() => ({
  sidebar: true,
  terminal: true,
  isSearching: false,
}));

export function setPaneOpen(pane: Pane, isOpen: boolean): void {
  const chat = PANE_HANDLES.chat.current;
  const chatShare = chat?.getSize().asPercentage;
  PANE_HANDLES[pane].current?.[isOpen ? 'expand' : 'collapse']();
  // The sidebar's room would go to its neighbour, and the main pane has more use for it.
  if (pane === 'sidebar') chat?.resize(`${chatShare}%`);
  useLayout.setState({ [pane]: isOpen });
}

/** Focuses the element whose `data-focus` is `name`, once what is pending has been drawn. */
export function focusPart(name: 'composer' | 'tree' | 'search' | 'tab'): void {
  queueMicrotask(() => document.querySelector<HTMLElement>(`[data-focus="${name}"]`)?.focus());
}

export function showInSidebar(part: 'tree' | 'search'): void {
  flushSync(() => {
    setPaneOpen('sidebar', true);
    useLayout.setState({ isSearching: part === 'search' });
  });
  focusPart(part);
}

/** Hides the sidebar and the terminal, or brings both back. */
export function toggleRoom(): void {
  const { sidebar, terminal } = useLayout.getState();
  for (const pane of ['sidebar', 'terminal'] as const) setPaneOpen(pane, !sidebar && !terminal);
}

/** The sidebar keeps its width in a window of another size, and the chat its share. */
const columns = z.object({ sidebarPixels: z.number().min(0), chat: z.number().min(0).max(100) });

export function rememberColumns({ sidebar = 0, chat }: Layout): void {
  remember('columns', { sidebarPixels: (sidebar * innerWidth) / 100, chat });
}

export function recallColumns(): Layout | undefined {
  const saved = recall('columns', columns);
  if (!saved) return undefined;
  const sidebar = (100 * saved.sidebarPixels) / innerWidth;
  return { sidebar, chat: saved.chat, work: Math.max(0, 100 - sidebar - saved.chat) };
}
