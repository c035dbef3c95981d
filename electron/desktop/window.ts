import { BrowserWindow, dialog } from 'electron';
import { installPath } from '../config/install.ts';
import { loadPlacement, savePlacement } from './placement.ts';

/** Shown until the page paints, so it is the default theme's background. */
const BACKGROUND = '#0f1115';

function confirmDiscard(window: BrowserWindow): boolean {
  const choice = dialog.showMessageBoxSync(window, {
    type: 'warning',
    message: 'Some files have edits that are not saved.',
    detail: 'They will be lost if you go on.',
    buttons: ['Discard Edits', 'Cancel'],
    defaultId: 1,
    cancelId: 1,
  });
  return choice === 0;
}

async function offerReload(window: BrowserWindow, reason: string): Promise<void> {
  const { response } = await dialog.showMessageBox(window, {
    type: 'error',
    message: `The window stopped working (${reason}).`,
    detail: 'Your sessions and terminals are still running.',
    buttons: ['Reload', 'Quit'],
  });
  if (window.isDestroyed()) return;
  if (response === 0) window.webContents.reload();
  else window.destroy();
}

export function createWindow(): BrowserWindow {
  const { bounds, maximized } = loadPlacement();
  const window = new BrowserWindow({
    ...bounds,
    minWidth: 800,
    minHeight: 500,
    title: 'Lathe',
    icon: installPath('resources', 'icon.png'),
    backgroundColor: BACKGROUND,
    webPreferences: {
      preload: installPath('dist', 'preload.cjs'),
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      spellcheck: false,
      // A throttled page would stop acknowledging output, and so pause the terminals' programs.
      backgroundThrottling: false,
    },
  });
  if (maximized) window.maximize();
  window.on('close', () => savePlacement(window));
  window.webContents.on('will-prevent-unload', (event) => {
    // What is prevented here is the page's refusal.
    if (confirmDiscard(window)) event.preventDefault();
  });
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason !== 'clean-exit' && !window.isDestroyed()) void offerReload(window, reason);
  });
  return window;
}

export function bringToFront(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore();
  window.focus();
}
