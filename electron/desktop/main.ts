/** The desktop app's entry. It has no top-level `await`, since Electron is not ready until this module ends. */
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { app, dialog, Menu } from 'electron';
import { z } from 'zod';
import { describeError } from '../../shared/errors.ts';
import { resolveHome } from '../config/home.ts';
import { createHost } from '../host/host.ts';
import { serveChannel } from '../host/serve.ts';
import { followServeSetting, loadServing } from '../mcp/load.ts';
import { openFolders, readFolderArguments } from './folders.ts';
import { harden } from './hardening.ts';
import { connectWindow } from './ipc.ts';
import { installMenus } from './menu.ts';
import { notifyOfSessions } from './notifications.ts';
import { declarePageScheme, PAGE_URL, servePage } from './page.ts';
import { bringToFront, createWindow } from './window.ts';

const SHUTDOWN_TIMEOUT_MS = 5000;

const handover = z.object({ folders: z.array(z.string()) });

function configure(home: string): void {
  // The single-instance lock lives in this folder, so there is one instance for each home.
  const userData = path.join(home, 'desktop');
  mkdirSync(userData, { recursive: true, mode: 0o700 });
  app.setName('Lathe');
  app.setPath('userData', userData);
  // The page keeps no cookies or passwords, so Chromium has no cause to ask for the keychain.
  app.commandLine.appendSwitch('password-store', 'basic');
  app.commandLine.appendSwitch('use-mock-keychain');
  // Spares building Electron's default menu.
  Menu.setApplicationMenu(null);
  declarePageScheme();
}

async function start(): Promise<void> {
  const home = resolveHome(process.env);
  const folders = readFolderArguments();
  configure(home);
  if (!app.requestSingleInstanceLock({ folders })) return app.exit();

  // The page loads while the host starts, and is served once its folders are open.
  const windowReady = app.whenReady().then(() => {
    harden();
    servePage();
    const window = createWindow();
    connectWindow(window, async (channel) => serveChannel((await ready).host, channel));
    void window.loadURL(PAGE_URL).catch((error: unknown) => console.error(describeError(error)));
    installMenus(window);
    return window;
  });
  const ready = Promise.all([createHost({ home, loadServing }), windowReady]).then(async ([host, window]) => {
    await openFolders(host.client, window, folders, 'workspace/open');
    followServeSetting(host);
    notifyOfSessions(host, window);
    return { host, window };
  });

  async function receive(handed: string[]): Promise<void> {
    const { host, window } = await ready;
    if (window.isDestroyed()) return;
    bringToFront(window);
    await openFolders(host.client, window, handed, 'workspace/add');
  }
  app.on('second-instance', (_event, _argv, _cwd, data) => {
    void receive(handover.safeParse(data).data?.folders ?? []);
  });
  // A folder dropped on the Dock icon.
  app.on('open-file', (event, folder) => {
    event.preventDefault();
    void receive([folder]);
  });
  // Electron's own handler serves once, and Ctrl+C under npm arrives more than once.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => app.quit());
  app.on('window-all-closed', () => app.quit());
  app.on('will-quit', (event) => {
    event.preventDefault();
    const closing = ready.then(({ host }) => host.close()).catch(console.error);
    void Promise.race([closing, sleep(SHUTDOWN_TIMEOUT_MS)]).then(() => app.exit());
  });
  await ready;
}

start().catch((error: unknown) => {
  console.error(describeError(error));
  dialog.showErrorBox('Lathe could not start', describeError(error));
  app.exit(1);
});
