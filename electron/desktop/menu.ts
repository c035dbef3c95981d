import { app, Menu, type BrowserWindow, type MenuItemConstructorOptions as Item } from 'electron';
import { MENU_COMMANDS, type MenuCommand } from '../../shared/desktop-bridge.ts';
import { CHANNELS } from './channels.ts';

const SEPARATOR: Item = { type: 'separator' };
const CLIPBOARD_ITEMS: Item[] = [{ role: 'cut' }, { role: 'copy' }, { role: 'paste' }, { role: 'selectAll' }];

/** Reload and Close have no keys here: Ctrl+R and Ctrl+W belong to the terminal and the tabs. */
export function installMenus(window: BrowserWindow): void {
  const commands: readonly MenuCommand[] = MENU_COMMANDS;
  const menuOf = (label: MenuCommand['menu'], ...extras: Item[]): Item => ({
    label,
    submenu: [
      ...commands
        .filter(({ menu }) => menu === label)
        .map(({ id, title, shortcut }) => ({
          id,
          label: title,
          accelerator: shortcut,
          registerAccelerator: false,
          click: () => window.webContents.send(CHANNELS.menuCommand, id),
        })),
      ...(extras.length > 0 ? [SEPARATOR, ...extras] : []),
    ],
  });
  const zoom: Item[] = [{ role: 'zoomIn' }, { role: 'zoomOut' }, { role: 'resetZoom' }];
  const reload: Item = { label: 'Reload Window', click: () => window.webContents.reload() };
  const common: Item[] = [
    { role: 'editMenu' },
    menuOf('View', ...zoom, { role: 'togglefullscreen' }, SEPARATOR, reload, { role: 'toggleDevTools' }),
    menuOf('Go'),
    menuOf('Session'),
    menuOf('Terminal'),
  ];
  const template: Item[] =
    process.platform === 'darwin'
      ? [{ role: 'appMenu' }, menuOf('File'), ...common, { role: 'windowMenu' }]
      : [menuOf('File', { role: 'quit' }), ...common, { role: 'help', submenu: [{ role: 'about' }] }];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
  app.setAboutPanelOptions({ applicationName: app.name, applicationVersion: app.getVersion() });

  // Reached only where the page shows no menu of its own.
  window.webContents.on('context-menu', (_event, { isEditable, selectionText }) => {
    if (isEditable) Menu.buildFromTemplate(CLIPBOARD_ITEMS).popup({ window });
    else if (selectionText) Menu.buildFromTemplate([{ role: 'copy' }]).popup({ window });
  });
}
