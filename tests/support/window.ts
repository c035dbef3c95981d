// What a user does in the window, for the end-to-end tests.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Locator, Page } from 'playwright';
import { expect } from 'vitest';

export const PATIENT = { timeout: 30_000 };

export const composer = (page: Page) => page.getByRole('textbox', { name: 'Message' });
export const conversation = (page: Page) => page.getByRole('log', { name: 'Conversation' });
export const button = (scope: Page | Locator, name: string | RegExp) =>
  scope.getByRole('button', { name, exact: true });

export async function send(page: Page, text: string) {
  await composer(page).fill(text);
  await composer(page).press('Enter');
}

/** Types into the picker that is opening, and takes its best match. */
export async function pick(page: Page, text: string) {
  const picker = await page.getByRole('dialog').getByRole('combobox').elementHandle();
  await picker.fill(text);
  await picker.press('Enter');
  await picker.waitForElementState('hidden');
}

export async function runCommand(page: Page, title: string) {
  await button(page, /^Search or run/).click();
  await pick(page, title);
}

export async function runInTerminal(page: Page, command: string) {
  const screen = page.locator('.terminal-screen:visible');
  await expectText(screen.locator('.xterm-rows'), /\S/);
  await screen.click();
  await page.keyboard.type(`${command}\n`);
  return screen.locator('.xterm-rows');
}

/** Monaco and xterm draw spaces as no-break spaces. */
export async function expectText(locator: Locator, expected: string | RegExp) {
  const read = async () => (await locator.allInnerTexts()).join('\n').replaceAll('\u00a0', ' ');
  await expect.poll(read, PATIENT).toMatch(expected);
}

export async function expectFile(root: string, name: string, expected: string) {
  await expect.poll(() => readFileSync(path.join(root, name), 'utf8'), PATIENT).toBe(expected);
}
