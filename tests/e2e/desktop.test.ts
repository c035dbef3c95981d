import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import type { Page } from 'playwright';
import { expect, onTestFinished, test } from 'vitest';
import { installPath } from '../../electron/config/install.ts';
import { signalGroup } from '../../electron/shell/process-groups.ts';
import { launchApp, prepareLaunch } from '../support/electron.ts';
import { makeFolder } from '../support/folders.ts';
import { waitForPid, waitUntilEnded } from '../support/processes.ts';

const PATIENT = { timeout: 20_000 };
/** Far from the numbers that the page's own client uses. */
let lastCallId = 1_000_000;

/** Calls the host through the preload's bridge, and returns the frame that answers. */
function call(page: Page, method: string, params: unknown = {}) {
  const id = ++lastCallId;
  return page.evaluate<{ type: string; value: never }>(`new Promise((resolve) => {
    lathe.channel.onFrame((frame) => frame.id === ${id} && resolve(frame));
    lathe.channel.send(${JSON.stringify({ type: 'call', id, method, params })});
  })`);
}

async function listRoots(page: Page) {
  const { roots }: { roots: { path: string }[] } = (await call(page, 'workspace/get')).value;
  return roots.map((root) => root.path);
}

test('folders come from the command line, and a second launch hands over its own', async () => {
  const [first, second, parent] = [makeFolder(), makeFolder(), makeFolder({ 'my shop/file': '' })];
  const { page, home } = await launchApp({ folders: [first, second] });
  expect(await listRoots(page)).toEqual([first, second]);
  expect(existsSync(path.join(home, 'desktop'))).toBe(true);

  const { executablePath, args, env } = await prepareLaunch({ home, folders: ['my shop'] });
  await promisify(execFile)(executablePath, args, { env, cwd: parent, timeout: 40_000 });
  await expect.poll(() => listRoots(page), PATIENT).toEqual([first, second, path.join(parent, 'my shop')]);

  await page.reload();
  expect(await listRoots(page)).toHaveLength(3);
  expect((await call(page, 'workspace/add', { path: 7 })).type).toBe('error');
});

test('closing asks about unsaved edits, ends the terminals, and remembers where the window was', async () => {
  const folder = makeFolder();
  const { app, page, home } = await launchApp({ folders: [folder] });
  const { id }: { id: string } = (await call(page, 'terminals/create', { columns: 80, rows: 24 })).value;
  await call(page, 'terminals/write', { terminalId: id, data: 'sleep 600 & echo $! > pid\r' });
  const job = await waitForPid(folder);

  await page.evaluate(`lathe.onMenuCommand((id) => (window.chosen = id))`);
  await app.evaluate(({ Menu }) => Menu.getApplicationMenu()!.getMenuItemById('toggle-sidebar')!.click());
  await expect.poll(() => page.evaluate('window.chosen'), PATIENT).toBe('toggle-sidebar');

  // Electron answers this dialog; with no listener Playwright would try to as well.
  page.on('dialog', () => {});
  await page.evaluate(`addEventListener('beforeunload', (event) => event.preventDefault())`);
  const bounds = { x: 40, y: 50, width: 1000, height: 640 };
  const window = await app.browserWindow(page);
  await window.evaluate((target, wanted) => target.setBounds(wanted), bounds);
  const closeAndChoose = (button: string) =>
    app.evaluate(
      ({ BrowserWindow, dialog }, label) =>
        new Promise((resolve) => {
          const answer = (_parent: unknown, { buttons }: { buttons: string[] }) => {
            resolve(undefined);
            return buttons.indexOf(label);
          };
          Object.assign(dialog, { showMessageBoxSync: answer });
          BrowserWindow.getAllWindows()[0]!.close();
        }),
      button,
    );
  await closeAndChoose('Cancel');
  expect(await listRoots(page)).toEqual([folder]);

  const exit = once(app.process(), 'exit');
  await closeAndChoose('Discard Edits');
  expect(await exit).toEqual([0, null]);
  await waitUntilEnded(job);

  const again = await launchApp({ home });
  const restored = await again.app.browserWindow(again.page);
  expect(await restored.evaluate((target) => target.getBounds())).toEqual(bounds);
});

test('`lathe app` opens the window, and Ctrl+C shuts it down cleanly', async () => {
  const home = makeFolder();
  const { env } = await prepareLaunch({ home });
  const lathe = spawn(process.execPath, [installPath('dist/cli.js'), 'app', makeFolder()], {
    env,
    stdio: 'ignore',
    detached: true,
  });
  const exit = once(lathe, 'exit');
  onTestFinished(() => void signalGroup(lathe.pid!, 'SIGKILL'));
  await expect.poll(() => existsSync(path.join(home, 'desktop/Local Storage')), PATIENT).toBe(true);
  signalGroup(lathe.pid!, 'SIGINT');
  expect(await exit).toEqual([0, null]);
  expect(existsSync(path.join(home, 'desktop/window.json'))).toBe(true);
});

test('the caret stops blinking when typing has paused, and starts again with a key', async () => {
  const { page } = await launchApp({ folders: [makeFolder()] });
  const composer = page.getByRole('textbox', { name: 'Message' });
  const readAnimation = () => page.evaluate('getComputedStyle(document.activeElement).caretAnimation');
  await composer.waitFor();
  await page.clock.install();
  await composer.press('a');
  await page.clock.fastForward(11_000);
  expect(await readAnimation()).toBe('manual');
  await composer.press('b');
  expect(await readAnimation()).toBe('auto');
});
