import type { Page } from 'playwright';
import { expect, test } from 'vitest';
import { launchApp } from '../support/electron.ts';
import { makeFolder, makeRepository, writeFiles } from '../support/folders.ts';
import {
  button,
  expectFile,
  expectText,
  PATIENT,
  pick,
  runCommand,
  runInTerminal,
} from '../support/window.ts';

/** As the system's file manager does it. */
async function drop(page: Page, ...files: string[]) {
  const devtools = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await devtools.send('Input.dispatchDragEvent', {
      type,
      x: 300,
      y: 300,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
}

test('with no model, a dropped folder is browsed, searched and edited, and the window remembers itself', async () => {
  const root = makeRepository({
    'src/cart.py': '\uFEFFdef total():\r\n    return 1\r\n# a stray \r stays\r\n',
    'notes.txt': 'a needle\n',
    'logo.png': Uint8Array.of(137, 80, 0, 0, 0),
  });
  const { app, page, errors } = await launchApp();
  const { keyboard } = page;
  const row = (name: string) => page.getByRole('treeitem', { name });
  const editor = page.locator('.file-editor .view-lines');
  await page.getByText('Drop a project’s folder here').waitFor();
  await drop(page, root, makeFolder({ 'other.txt': '' }));
  await expect.poll(() => page.getByRole('treeitem', { level: 1 }).count(), PATIENT).toBe(2);

  await keyboard.press('ControlOrMeta+P');
  await pick(page, 'cart:2');
  await page.getByText('Ln 2, Col 1').waitFor();
  await keyboard.press('End');
  await keyboard.type('0');
  await keyboard.press('ControlOrMeta+S');
  await expectFile(root, 'src/cart.py', '\uFEFFdef total():\r\n    return 10\r\n# a stray \r stays\r\n');
  await expectText(row('cart.py'), /M$/);

  writeFiles(root, { 'src/cart.py': 'from_disk = 1\n', 'fresh.txt': '' });
  await expectText(editor, 'from_disk = 1');
  await expectText(row('fresh.txt'), /U$/);
  await keyboard.press('ControlOrMeta+Home');
  await keyboard.type('mine_');
  await button(page, 'Close cart.py (unsaved)').waitFor();
  writeFiles(root, { 'src/cart.py': 'theirs = 2\n' });
  await expectText(page.getByRole('alert'), 'changed on disk');
  await keyboard.press('ControlOrMeta+S');
  await button(page, 'Dismiss').click();
  await expectFile(root, 'src/cart.py', 'theirs = 2\n');
  await keyboard.press('ControlOrMeta+W');
  await button(page, 'Cancel').click();
  await button(page, 'Save my version').click();
  await expectFile(root, 'src/cart.py', 'mine_from_disk = 1\n');

  await runCommand(page, 'new file');
  await keyboard.type('draft.txt\n');
  await row('draft.txt').click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Rename' }).click();
  await keyboard.type('final.txt\n');
  await button(page, /^Apply/).click();
  await expectFile(root, 'final.txt', '');

  await keyboard.press('ControlOrMeta+Shift+E');
  await keyboard.press('l');
  await keyboard.press('Enter');
  await expectText(page.getByRole('alert'), 'logo.png is a binary file');
  await keyboard.press('ControlOrMeta+Shift+F');
  await keyboard.type('needle');
  await page.getByText('1 line in 1 file').waitFor();
  await keyboard.press('Enter');
  await expectText(editor, 'a needle');

  await button(page, 'New terminal').click();
  await expect
    .poll(() => page.getByRole('region', { name: 'Terminal' }).getByRole('tab').count(), PATIENT)
    .toBe(2);
  await expectText(await runInTerminal(page, 'seq 100000; echo end-$((1 + 1))'), 'end-2');
  await app.evaluate(({ clipboard }) => clipboard.writeText('echo pasted-$((2 + 2))'));
  await keyboard.press(process.platform === 'darwin' ? 'Meta+V' : 'Control+Shift+V');
  await expectText(page.locator('.terminal-screen:visible .xterm-rows'), 'echo pasted');
  await expectText(await runInTerminal(page, ''), 'pasted-4');
  await keyboard.press('Control+`');
  await button(page, 'Show terminal').click();
  await expectText(await runInTerminal(page, 'echo back-$((1 + 2))'), 'back-3');
  await runCommand(page, 'theme light');
  const sidebarWidth = async () => (await page.getByRole('navigation').boundingBox())!.width;
  const before = await sidebarWidth();
  await page.getByRole('separator', { name: 'Resize the sidebar' }).press('ArrowRight');
  await expect.poll(sidebarWidth, PATIENT).toBeGreaterThan(before);
  const widened = await sidebarWidth();

  await page.reload();
  await expectText(editor, 'a needle');
  await expectText(page.locator('.terminal-screen:visible .xterm-rows'), 'back-3');
  expect(await sidebarWidth()).toBeCloseTo(widened, 0);
  expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe(
    'rgb(255, 255, 255)',
  );

  await app.evaluate(
    ({ dialog }, folder) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] });
    },
    makeFolder({ 'elsewhere.txt': '' }),
  );
  await runCommand(page, 'open folder');
  await row('elsewhere.txt').waitFor();
  expect(await page.getByRole('tab', { name: 'notes.txt' }).count()).toBe(0);
  await expectText(await runInTerminal(page, 'ls'), 'elsewhere.txt');
  await runCommand(page, 'open recent');
  await pick(page, root);
  await expectText(editor, 'a needle');
  expect(errors).toEqual([]);
}, 180_000);
