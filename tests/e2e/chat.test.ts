import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { openStore } from '../../electron/store/store.ts';
import { startAnthropic, TEST_KEY } from '../support/anthropic.ts';
import { launchApp } from '../support/electron.ts';
import { makeFolder } from '../support/folders.ts';
import { button, composer, conversation, expectText, PATIENT, pick, send } from '../support/window.ts';

test('a first run connects a model, and the chat streams, steers, stops and keeps its sessions', async () => {
  const root = makeFolder({ 'docs/price list.md': 'Tea costs 3.\n' });
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const model = await startAnthropic();
  const markdown = `<b id="raw">bold</b> ![chart](${model.url}/chart.png)\n\n\`\`\`python\nreturn 3\n\`\`\``;
  model.script.push(
    {
      thinking: 'Reading the list.',
      text: markdown,
      holdUntil: held,
      calls: [['list_directory', { directory_path: 'docs' }]],
    },
    { text: 'Half a reply', holdUntil: new Promise(() => {}) },
    { error: { status: 400, message: 'The request was malformed' } },
  );
  const { page, home, errors } = await launchApp({ folders: [root], env: { ANTHROPIC_BASE_URL: model.url } });

  await page.getByText('No keychain was found').waitFor();
  await page.getByLabel('API key').fill('wrong');
  await button(page, 'Check connection').click();
  await expectText(page.getByRole('alert'), /key/i);
  await page.getByLabel('API key').fill(TEST_KEY);
  await button(page, 'Check connection').click();
  await page.getByRole('combobox', { name: 'Model' }).selectOption('claude-opus-5-6');
  await button(page, 'Use this model').click();
  await page.getByText('What shall we work on?').waitFor();

  await composer(page).pressSequentially('Price in @pri');
  await page.getByRole('option', { name: 'price list.md' }).click();
  await composer(page).press('Enter');
  const log = conversation(page);
  await log.locator('pre span[style*="--keyword"]', { hasText: 'return' }).waitFor();
  await expectText(log, '<b id="raw">bold</b> chart');
  expect(await log.locator('img, #raw').count()).toBe(0);
  expect(model.requests[0].model).toBe('claude-opus-5-6');
  expect(JSON.stringify(model.requests[0].messages)).toContain('Tea costs 3.');

  await send(page, 'In euros, please');
  await expectText(log, 'Queued for the next step');
  release();
  await expectText(log, 'Half a reply');
  expect(JSON.stringify(model.requests[1].messages.at(-1))).toContain('In euros, please');
  await log.locator('summary', { hasText: /^List/ }).click();
  await expectText(log.locator('details[open]'), 'price list.md');
  await button(page, 'Stop').click();
  await expectText(log, 'Stopped.');

  await page.keyboard.press('ControlOrMeta+N');
  await send(page, 'Another matter');
  await expectText(log.getByRole('alert'), 'The request was malformed');
  await button(page, 'Search sessions').click();
  await pick(page, 'euros');
  await expectText(log, 'Half a reply');
  const sessions = page.getByRole('listbox', { name: 'Sessions' }).getByRole('option');
  await sessions.filter({ hasText: 'Price in' }).press('F2');
  await page.keyboard.type('Tea\n');
  await sessions.filter({ hasText: 'Another matter' }).click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await button(page, 'Delete').click();
  await expectText(sessions, /^Tea$/);

  const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(
    files.filter((file) => readFileSync(path.join(file.parentPath, file.name)).includes(TEST_KEY)),
  ).toEqual([]);
  expect(errors).toEqual([]);
});

test('a long session opens at its end, draws only what is in view, and loads earlier messages', async () => {
  const [root, home] = [makeFolder(), makeFolder()];
  const store = openStore(home, () => {});
  const { id } = store.sessions.create(store.projects.open(root), {
    title: 'Long',
    provider: 'anthropic',
    model: 'any',
  });
  for (let number = 1; number <= 450; number++)
    store.messages.append(id, { role: 'user', text: `Note ${number}.` });
  store.close();

  const { page, errors } = await launchApp({ folders: [root], home });
  await page.getByRole('option', { name: 'Long' }).click();
  const log = conversation(page);
  await expectText(log, 'Note 450.');
  await log.hover();
  await expect
    .poll(() => page.mouse.wheel(0, -20_000).then(() => log.innerText()), PATIENT)
    .toContain('Note 1.');
  expect(await log.getByRole('article').count()).toBeLessThan(60);
  await button(page, 'Jump to the latest').click();
  await expectText(log, 'Note 450.');
  expect(errors).toEqual([]);
});
