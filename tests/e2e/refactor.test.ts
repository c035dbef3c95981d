import { expect, test } from 'vitest';
import { launchApp } from '../support/electron.ts';
import { makeRepository } from '../support/folders.ts';
import { button, expectFile, expectText } from '../support/window.ts';

test('F2 and Move to File come up for approval, and change every file', async () => {
  const root = makeRepository({
    'cart.py': 'def total():\n    return 1\n',
    'main.py': 'from cart import total\n\ntotal()\n',
  });
  const { page, errors } = await launchApp({ folders: [root] });
  const editor = page.locator('.file-editor:visible');
  async function pointAt(name: string) {
    await page.getByRole('treeitem', { name: /^cart\.py/ }).click();
    await expectText(editor.locator('.view-lines'), `def ${name}`);
    await editor
      .locator('.view-line')
      .first()
      .click({ position: { x: 50, y: 5 } });
  }

  await pointAt('total');
  await page.keyboard.press('F2');
  await editor.locator('.rename-input').fill('add_up');
  await page.keyboard.press('Enter');
  await button(page, /^Apply/)
    .first()
    .click();
  await expectFile(root, 'main.py', 'from cart import add_up\n\nadd_up()\n');

  await pointAt('add_up');
  await page.keyboard.press('Shift+F10');
  await page.getByRole('menuitem', { name: 'Move to File…' }).hover();
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').getByRole('textbox').fill('sums.py');
  await page.keyboard.press('Enter');
  await button(page, /^Apply/)
    .first()
    .click();
  await expectFile(root, 'main.py', 'from sums import add_up\n\nadd_up()\n');
  expect(errors).toEqual([]);
});
