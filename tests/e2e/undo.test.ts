import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { startAnthropic } from '../support/anthropic.ts';
import { launchApp } from '../support/electron.ts';
import { makeFolder } from '../support/folders.ts';
import { button, composer, conversation, expectFile, expectText, PATIENT, send } from '../support/window.ts';

const LINES = 'a\nb\nc\nd\ne\nf\ng\nh\ni\nj\n';

test("a turn is reviewed afterwards, a command's undo is previewed, and the session is rewound", async () => {
  const root = makeFolder({ 'f.txt': LINES });
  const home = makeFolder({ 'config.json': '{"reviewAfter": true}' });
  const run = (command) => ({ calls: [['run_bash', { command }]] });
  const model = await startAnthropic([
    run('sed -i "s/b/B/; s/i/I/" f.txt'),
    'Two letters.',
    run('echo 1 > one.txt; echo 2 > two.txt'),
    'Two files.',
  ]);
  const { page, errors } = await launchApp({ folders: [root], env: model.env, home });

  await send(page, 'Raise two letters');
  await button(page.getByRole('group', { name: 'Hunk 1 of 2' }), 'Skip hunk').click();
  await button(page, 'Finish review').click();
  await expectFile(root, 'f.txt', LINES.replace('i', 'I'));

  await send(page, 'Make two files');
  await expectText(conversation(page), 'Two files.');
  await button(conversation(page), 'Undo').last().click();
  await page.getByRole('checkbox', { name: /two.txt/ }).uncheck();
  await button(page, 'Restore 1 file').click();
  await expect
    .poll(() => ['one.txt', 'two.txt'].map((name) => existsSync(path.join(root, name))), PATIENT)
    .toEqual([false, true]);

  await button(page, 'Rewind').click();
  await page.getByRole('radio', { name: /Raise two letters/ }).check();
  await page.getByText(/^Restores /).waitFor();
  await button(page, 'Rewind both').click();
  await expectFile(root, 'f.txt', LINES);
  await expect.poll(() => composer(page).inputValue(), PATIENT).toBe('Raise two letters');
  await conversation(page).waitFor({ state: 'detached' });
  await button(page.locator('.toasts'), 'Redo').click();
  await expectFile(root, 'two.txt', '2\n');
  await expectText(conversation(page), 'Two files.');
  expect(errors).toEqual([]);
});
