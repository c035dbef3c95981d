import { readFileSync } from 'node:fs';
import path from 'node:path';
import axe from 'axe-core';
import type { Page } from 'playwright';
import { expect, test } from 'vitest';
import { startAnthropic } from '../support/anthropic.ts';
import { launchApp } from '../support/electron.ts';
import { makeFolder, makeRepository } from '../support/folders.ts';
import { SHOP } from '../support/vulnerable.ts';
import { button, composer, PATIENT, pick, send } from '../support/window.ts';

/** Monaco and the terminal draw for themselves, and the dividers stand between the landmarks. */
const EXCLUDED = ['.monaco-editor', '.xterm', '.divider'];

/** The other themes differ only in colour, and these use nearly all of it. */
const COLOURFUL = ['Changes', 'Health', 'Security'];

async function findFaults(page: Page, place: string, options: axe.RunOptions, include = 'html') {
  await expect.poll(() => page.locator('[role=tabpanel]:visible .spinner').count(), PATIENT).toBe(0);
  const { violations } = await page.evaluate(
    ([context, chosen]) => globalThis.axe.run(context, { ...chosen, resultTypes: ['violations'] }),
    [{ include, exclude: EXCLUDED }, options],
  );
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${place}: ${id}: ${html}`));
}

test('every view is reached by keyboard, fits a small window and passes axe', async () => {
  const calls = [['write_file', { path: 'tax.py', content: 'def tax(total):\n    return total // 5\n' }]];
  const model = await startAnthropic([{ text: 'Adding **tax**.', calls }, 'Done.']);
  const { app, page, errors } = await launchApp({ folders: [makeRepository(SHOP)], env: model.env });
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(1100, 700));
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await send(page, 'Add tax');
  await page.getByRole('heading', { name: /your eyes/ }).waitFor();
  await page.evaluate(axe.source);
  const run = async (command: string) => {
    await page.keyboard.press('ControlOrMeta+Shift+P');
    await pick(page, command);
  };

  await button(page, 'All views and open files').press('Enter');
  const views = await page.getByRole('menuitemradio').allInnerTexts();
  expect(views).toEqual(expect.arrayContaining(['Changes', 'Health', 'Settings']));
  const faults = await findFaults(page, 'Menu', {});
  await page.keyboard.press('Escape');

  await composer(page).pressSequentially('/');
  await page.getByRole('option', { name: /^\/undo/ }).waitFor();
  faults.push(...(await findFaults(page, 'Commands', {}, '.composer')));
  await composer(page).clear();

  for (const theme of ['Dark', 'Light', 'Green']) {
    await run(`Theme: ${theme}`);
    const options = theme === 'Dark' ? {} : { runOnly: ['color-contrast'] };
    for (const view of theme === 'Dark' ? views : COLOURFUL) {
      await run(`Show ${view}`);
      const panel = page.getByRole('tabpanel', { name: view, exact: true });
      await panel.getByText(/\w/).first().waitFor();
      if (view === 'Health')
        await button(panel, /^store\.py/)
          .first()
          .waitFor();
      const scope = view === 'Changes' ? 'html' : 'main';
      faults.push(...(await findFaults(page, `${view}, ${theme}`, options, scope)));
      expect(await panel.evaluate((element) => element.scrollWidth - element.clientWidth), view).toBeLessThan(
        2,
      );
    }
  }
  expect(faults).toEqual([]);

  const exported = path.join(makeFolder(), 'health.html');
  await app.evaluate(
    ({ session }, file) =>
      session.defaultSession.once('will-download', (_event, item) => item.setSavePath(file)),
    exported,
  );
  await run('Show Health');
  await button(page, 'Export as HTML').press('Enter');
  await expect.poll(() => readFileSync(exported, 'utf8'), PATIENT).toMatch(/^<!doctype html>[^]*store\.py/i);
  expect(errors).toEqual([]);
});
