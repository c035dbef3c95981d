/** What the menus, the palette and the keyboard run. */
import { MENU_COMMANDS, type MenuCommandId } from '../../shared/desktop-bridge.ts';
import { startNewSession, stopAgent } from '../chat/store.ts';
import { listUnsaved, saveFile } from '../editor/files.ts';
import { bridge } from '../host/bridge.ts';
import { showPalette, showQuickOpen } from '../palette/palette.ts';
import { showConnectDialog } from '../providers/connect.tsx';
import { COMMANDS } from '../registry/commands.ts';
import { SETTINGS_PAGES } from '../registry/settings-pages.ts';
import type { Command } from '../registry/types.ts';
import { VIEWS } from '../registry/views.ts';
import { undoLastChange } from '../review/changes.ts';
import { deleteSession, findActiveSession, renameSession, showSessionSearch } from '../sessions/actions.ts';
import { openSettings } from '../settings/store.ts';
import { openTerminal, toggleTerminal } from '../terminal/store.ts';
import { setTheme } from '../theme/store.ts';
import { attempt } from '../ui/index.ts';
import { IS_MAC, matchesShortcut } from '../ui/keys.ts';
import { hasOpenLayer } from '../ui/layers.tsx';
import { chooseExtraFolder, chooseProject, showRecents } from '../workspace/open.ts';
import { useWorkspace } from '../workspace/store.ts';
import { createFile } from '../workspace/tree-actions.ts';
import { focusPart, setPaneOpen, showInSidebar, toggleRoom, useLayout } from './layout.ts';
import { closeTab, stepTab } from './tab-order.ts';
import { openView, useTabs } from './tabs.ts';

function goToView(id: string): void {
  openView(id);
  focusPart('tab');
}

const MENU_ACTIONS: Record<MenuCommandId, () => unknown> = {
  'open-folder': chooseProject,
  'add-folder': chooseExtraFolder,
  'open-recent': showRecents,
  save: () => saveFile(useTabs.getState().active.id),
  'save-all': () => Promise.all(listUnsaved().map((path) => saveFile(path))),
  'close-tab': () => closeTab(useTabs.getState().active),
  'connect-model': showConnectDialog,
  settings: () => openSettings(),
  palette: openPalette,
  'show-changes': () => goToView('changes'),
  'toggle-sidebar': () => setPaneOpen('sidebar', !useLayout.getState().sidebar),
  'theme-dark': () => setTheme('dark'),
  'theme-light': () => setTheme('light'),
  'theme-green': () => setTheme('green'),
  'quick-open': showQuickOpen,
  search: () => showInSidebar('search'),
  'focus-chat': () => focusPart('composer'),
  'focus-tree': () => showInSidebar('tree'),
  'next-tab': () => stepTab(1),
  'previous-tab': () => stepTab(-1),
  'new-session': startNewSession,
  stop: stopAgent,
  'undo-change': undoLastChange,
  'new-terminal': () => openTerminal(),
  'toggle-terminal': toggleTerminal,
};

const PALETTE_COMMANDS: readonly Command[] = [
  { id: 'toggle-room', title: 'Toggle Sidebar and Terminal', shortcut: 'CmdOrCtrl+Shift+M', run: toggleRoom },
  { id: 'new-file', title: 'New File…', run: () => createFile() },
  { id: 'search-sessions', title: 'Search Sessions…', run: showSessionSearch },
  { id: 'rename-session', title: 'Rename Session…', run: () => renameSession(findActiveSession()) },
  { id: 'delete-session', title: 'Delete Session…', run: () => deleteSession(findActiveSession()) },
];

const NEEDS_NO_PROJECT = /^(open-|theme-|palette$|connect-model$)/;
/** Opens the palette from the terminal too, where Ctrl+K is the shell's. */
const SECOND_PALETTE_SHORTCUT = 'CmdOrCtrl+Shift+P';

function listCommands(): Command[] {
  const all: Command[] = [
    ...MENU_COMMANDS.map((command) => ({ ...command, run: MENU_ACTIONS[command.id] })),
    ...PALETTE_COMMANDS,
    ...VIEWS.slice(1).map(({ id, title }) => ({
      id: `show-${id}`,
      title: `Show ${title}`,
      run: () => goToView(id),
    })),
    ...SETTINGS_PAGES.slice(1).map(({ id, title }) => ({
      id: `settings-${id}`,
      title: `Settings: ${title}`,
      run: () => openSettings(id),
    })),
    ...COMMANDS,
  ];
  return useWorkspace.getState().workspace ? all : all.filter(({ id }) => NEEDS_NO_PROJECT.test(id));
}

export function openPalette(): void {
  showPalette(listCommands().filter(({ id }) => id !== 'palette'));
}

/** In a terminal, Ctrl and a letter is a control character. */
function belongsToShell({ target, ctrlKey, shiftKey, code }: KeyboardEvent): boolean {
  const isInTerminal = target instanceof Element && target.closest('.xterm') !== null;
  return isInTerminal && !IS_MAC && ctrlKey && !shiftKey && code.startsWith('Key');
}

function onKeyDown(event: KeyboardEvent): void {
  if (hasOpenLayer() || belongsToShell(event)) return;
  const run = matchesShortcut(event, SECOND_PALETTE_SHORTCUT)
    ? openPalette
    : listCommands().find(({ shortcut }) => shortcut && matchesShortcut(event, shortcut))?.run;
  if (!run) return;
  event.preventDefault();
  event.stopPropagation();
  attempt(run());
}

export function startCommands(): void {
  addEventListener('keydown', onKeyDown, { capture: true });
  bridge.onMenuCommand((id) =>
    attempt(
      listCommands()
        .find((command) => command.id === id)
        ?.run(),
    ),
  );
}
