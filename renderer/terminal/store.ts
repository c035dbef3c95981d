import { create } from 'zustand';
import type { TerminalInfo } from '../../shared/protocol/terminals.ts';
import { host } from '../host/client.ts';
import { focusPart, setPaneOpen, useLayout } from '../shell/layout.ts';
import { attempt } from '../ui/index.ts';
import { useWorkspace } from '../workspace/store.ts';

interface TerminalState {
  terminals: TerminalInfo[];
  activeId?: string;
  /** Grows each time the user asks for the active terminal, which then takes the focus. */
  focusRequests: number;
}

/** A screen gives the true size as soon as it is drawn. */
const FIRST_SIZE = { columns: 100, rows: 12 };

export const useTerminals = create<TerminalState>(() => ({ terminals: [], focusRequests: 0 }));

export function showTerminal(activeId?: string): void {
  setPaneOpen('terminal', true);
  useTerminals.setState(({ focusRequests }) => ({ activeId, focusRequests: focusRequests + 1 }));
}

async function addTerminal(cwd?: string): Promise<string> {
  const terminal = await host.call('terminals/create', { ...FIRST_SIZE, cwd });
  useTerminals.setState(({ terminals }) => ({ terminals: [...terminals, terminal], activeId: terminal.id }));
  return terminal.id;
}

export async function openTerminal(cwd?: string): Promise<void> {
  showTerminal(await addTerminal(cwd));
}

export function forgetTerminal(id: string): void {
  useTerminals.setState(({ terminals: before, activeId }) => {
    const terminals = before.filter((terminal) => terminal.id !== id);
    return { terminals, activeId: activeId === id ? terminals.at(-1)?.id : activeId };
  });
}

/** The agent's tab never takes the place of the one that the user is looking at. */
export function noteOpened(terminal: TerminalInfo): void {
  useTerminals.setState(({ terminals, activeId }) => ({
    terminals: [...terminals.filter(({ id }) => id !== terminal.id), terminal],
    activeId: activeId ?? terminal.id,
  }));
}

/** A command that is being watched keeps its tab, so that its last lines can be read. */
export function noteExited(id: string): void {
  const { terminals, activeId } = useTerminals.getState();
  if (id !== activeId || !terminals.find((terminal) => terminal.id === id)?.isAgent) forgetTerminal(id);
}

/** By project: the shell that it was given when it opened. */
const firstShells = new Map<string | undefined, string>();

/** A reloaded page finds its shells again. A project that opens gets one in its own folder, unless it still has it. */
export async function restoreTerminals(): Promise<void> {
  const project = useWorkspace.getState().workspace?.id;
  const terminals = await host.call('terminals/list', {});
  const shells = terminals.filter(({ isAgent }) => !isAgent);
  const own =
    firstShells.size === 0 ? shells.at(-1) : shells.find(({ id }) => id === firstShells.get(project));
  useTerminals.setState({ terminals, activeId: own?.id, focusRequests: 0 });
  firstShells.set(project, own?.id ?? (await addTerminal()));
}

/** Goes to the terminal, or shuts the pane when the focus is there already. */
export function toggleTerminal(): void {
  const { activeId } = useTerminals.getState();
  if (useLayout.getState().terminal && document.activeElement?.closest('.terminal-pane')) {
    setPaneOpen('terminal', false);
    focusPart('composer');
  } else if (activeId) showTerminal(activeId);
  else attempt(openTerminal());
}
