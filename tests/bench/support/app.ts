import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { installPath } from '../../../electron/config/install.ts';
import { median } from './measure.ts';

// These find files beside their own source, so they stay out of the benchmark's bundle.
const { _electron } = createRequire(import.meta.url)('playwright');
const loadScript = (name: string) => import(pathToFileURL(installPath('scripts', name)).href);

/** Builds the window and provides a display. `close` also removes the folders that were made. */
export async function prepareDesktop() {
  await (await loadScript('bundle-renderer.mjs')).bundleRenderer();
  const executablePath = (await loadScript('setup/electron.mjs')).ensureElectron();
  const { hasDisplay, startVirtualDisplay } = await loadScript('setup/display.mjs');
  const display = hasDisplay() ? undefined : await startVirtualDisplay();
  const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), 'lathe-bench-')));
  const makeFolder = () => mkdtempSync(path.join(scratch, 'folder-'));
  const home = makeFolder();

  /** Resolves once a text box named Message has taken a click. */
  async function launch(args: string[], env = {}) {
    const quiet = ['--disable-gpu', '--disable-background-networking', '--disable-component-update'];
    const { PATH, DISPLAY } = process.env;
    const app = await _electron.launch({
      executablePath,
      args: [...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), ...quiet, ...args],
      env: {
        PATH,
        DISPLAY,
        HOME: home,
        TERM: 'xterm',
        LATHE_HOME: home,
        LATHE_KEYCHAIN: 'off',
        LATHE_DISCOVERY: 'off',
        ...display?.env,
        ...env,
      },
    });
    const page = await app.firstWindow();
    await page.getByRole('textbox', { name: 'Message' }).click();
    return { app, page };
  }

  function close() {
    display?.stop();
    rmSync(scratch, { recursive: true, force: true });
  }
  return { home, makeFolder, launch, close };
}

/** Presses a key in the composer until `work` ends, and gives how long each took to be drawn, in milliseconds. */
export async function typeDuring(page, work: Promise<unknown>) {
  const times: number[] = [];
  let isDone = false;
  void work.finally(() => (isDone = true));
  await page.getByRole('textbox', { name: 'Message' }).focus();
  while (!isDone) {
    const start = performance.now();
    await page.keyboard.press('a');
    await page.evaluate(() => new Promise(requestAnimationFrame));
    times.push(performance.now() - start);
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  const worst = Math.max(...times);
  const which = `key ${times.indexOf(worst) + 1} of ${times.length}`;
  return `a key takes ${median(times).toFixed(0)} ms, and at worst ${worst.toFixed(0)} ms (${which})`;
}
