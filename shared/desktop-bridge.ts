/** What the window needs from whatever holds it. The desktop app's preload offers it as `window.lathe`. */
import type { Channel, ClientFrame } from './protocol/frames.ts';

export interface MenuCommand {
  id: string;
  title: string;
  menu: 'File' | 'View' | 'Go' | 'Session' | 'Terminal';
  /**
   * In Electron's accelerator syntax. The window handles the keys itself, so that they work in a browser and
   * can yield to the terminal: a native menu only shows them (`registerAccelerator: false`).
   */
  shortcut?: string;
}

/** The commands that the native menu and the palette share, in menu order. */
export const MENU_COMMANDS = [
  { id: 'open-folder', title: 'Open Folder…', menu: 'File', shortcut: 'CmdOrCtrl+O' },
  { id: 'add-folder', title: 'Add Folder to Workspace…', menu: 'File' },
  { id: 'open-recent', title: 'Open Recent…', menu: 'File' },
  { id: 'save', title: 'Save', menu: 'File', shortcut: 'CmdOrCtrl+S' },
  { id: 'save-all', title: 'Save All', menu: 'File', shortcut: 'CmdOrCtrl+Shift+S' },
  { id: 'close-tab', title: 'Close Tab', menu: 'File', shortcut: 'CmdOrCtrl+W' },
  { id: 'connect-model', title: 'Connect a Model…', menu: 'File' },
  { id: 'settings', title: 'Settings', menu: 'File', shortcut: 'CmdOrCtrl+,' },
  { id: 'palette', title: 'Command Palette…', menu: 'View', shortcut: 'CmdOrCtrl+K' },
  { id: 'show-changes', title: 'Show Changes', menu: 'View', shortcut: 'CmdOrCtrl+Shift+D' },
  { id: 'toggle-sidebar', title: 'Toggle Sidebar', menu: 'View', shortcut: 'CmdOrCtrl+B' },
  { id: 'theme-dark', title: 'Theme: Dark', menu: 'View' },
  { id: 'theme-light', title: 'Theme: Light', menu: 'View' },
  { id: 'theme-green', title: 'Theme: Green on Black', menu: 'View' },
  { id: 'quick-open', title: 'Go to File…', menu: 'Go', shortcut: 'CmdOrCtrl+P' },
  { id: 'search', title: 'Search in Project', menu: 'Go', shortcut: 'CmdOrCtrl+Shift+F' },
  { id: 'focus-chat', title: 'Go to Chat', menu: 'Go', shortcut: 'CmdOrCtrl+L' },
  { id: 'focus-tree', title: 'Go to Workspace Tree', menu: 'Go', shortcut: 'CmdOrCtrl+Shift+E' },
  { id: 'next-tab', title: 'Next Tab', menu: 'Go', shortcut: 'Ctrl+PageDown' },
  { id: 'previous-tab', title: 'Previous Tab', menu: 'Go', shortcut: 'Ctrl+PageUp' },
  { id: 'new-session', title: 'New Session', menu: 'Session', shortcut: 'CmdOrCtrl+N' },
  { id: 'stop', title: 'Stop the Agent', menu: 'Session', shortcut: 'CmdOrCtrl+.' },
  { id: 'undo-change', title: 'Undo Last Change', menu: 'Session' },
  { id: 'new-terminal', title: 'New Terminal', menu: 'Terminal', shortcut: 'Ctrl+Shift+`' },
  { id: 'toggle-terminal', title: 'Toggle Terminal', menu: 'Terminal', shortcut: 'Ctrl+`' },
] as const satisfies readonly MenuCommand[];

export type MenuCommandId = (typeof MENU_COMMANDS)[number]['id'];

export interface DesktopBridge {
  channel: Channel<ClientFrame>;
  /** Where a dropped `File` is on disk; empty when it is not there. */
  pathForFile(this: void, file: object): string;
  /** Null when the user cancels. Absent in a browser, whose dialogs cannot show the host's disk. */
  chooseFolder?(this: void): Promise<string | null>;
  /** Opens an http, https or mailto address outside the app, and refuses any other. */
  openExternal(this: void, url: string): Promise<void>;
  readClipboard(this: void): Promise<string>;
  writeClipboard(this: void, text: string): Promise<void>;
  onMenuCommand(this: void, listener: (id: MenuCommandId) => void): void;
}
