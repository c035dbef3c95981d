import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { startAnthropic } from '../support/anthropic.ts';
import { launchApp } from '../support/electron.ts';
import { makeRepository } from '../support/folders.ts';
import { button, composer, conversation, expectFile, expectText, PATIENT, send } from '../support/window.ts';

const read = (file_path) => ['read_file', { file_path }];
const write = (file_path, content) => ['write_file', { file_path, content }];

test('the reviewer amends, comments, skips and rejects, and the model is told each time', async () => {
  const root = makeRepository({ 'rate.py': 'RATE = 1\r\n', 'old.txt': 'no line end' });
  const command = 'echo first > marker\necho "second\u200b" >> marker';
  const model = await startAnthropic([
    { calls: [read('rate.py'), read('old.txt')] },
    { calls: [write('rate.py', 'RATE = 2\n'), write('extra.py', 'EXTRA = 1\n')] },
    { calls: [write('old.txt', 'no line end\nand more\n')] },
    { calls: [['execute_command', { command }]] },
    'Finished.',
  ]);
  const { page, errors } = await launchApp({ folders: [root], env: model.env });
  const file = (name: string) => page.getByRole('region', { name, exact: true });
  await send(page, 'Raise the rate');

  await file('rate.py').locator('.editor.modified .view-lines:not(.line-delete) .view-line').first().click();
  await page.keyboard.press('End');
  await page.keyboard.type('5');
  await page.keyboard.press('Alt+C');
  await page.getByRole('textbox', { name: 'Comment on line 1' }).fill('Agreed with finance');
  await button(file('extra.py'), 'Skip file').click();
  await page.getByText('1 file skipped · 1 file amended · 1 comment').waitFor();
  expect(errors).toEqual([]);
  await page.reload();
  await page.getByText('1 file skipped · 1 file amended · 1 comment').waitFor();
  await button(page, /^Apply/).click();
  await expectFile(root, 'rate.py', 'RATE = 25\r\n');
  expect(existsSync(path.join(root, 'extra.py'))).toBe(false);

  await file('old.txt').getByRole('group', { name: 'Hunk 1 of 1' }).waitFor();
  expect(model.lastResults().join('\n')).toMatch(
    /\+RATE = 25.*skipped extra\.py.*rate\.py:1.*Agreed with finance/s,
  );
  await button(page, /^Reject/).click();
  await page.getByRole('dialog').getByRole('textbox').fill('Leave that file alone');
  await page.keyboard.press('Enter');

  const approval = page.getByRole('region', { name: 'Approval' });
  await expectText(approval, 'echo first > marker\necho "secondU+200B" >> marker');
  expect(model.lastResults()[0]).toContain('Leave that file alone');
  await expectFile(root, 'old.txt', 'no line end');
  expect(existsSync(path.join(root, 'marker'))).toBe(false);
  await page.getByRole('tab', { name: 'Git' }).click();
  await page.getByRole('textbox', { name: 'Commit text' }).fill('Raise the rate');
  await expectText(page.getByRole('tabpanel', { name: 'Git' }), '+RATE = 25');
  await page.keyboard.press('ControlOrMeta+Enter');
  await page.getByRole('heading', { name: 'Everything is committed' }).waitFor();
  expect(await approval.count(), 'the keys that commit must not approve').toBe(1);
  await composer(page).focus();
  await expect
    .poll(() => page.keyboard.press('ControlOrMeta+Enter').then(() => approval.count()), PATIENT)
    .toBe(0);
  await expectText(conversation(page), 'Finished.');
  await expectFile(root, 'marker', 'first\nsecond\u200b\n');
  expect(errors).toEqual([]);
});
