import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { startAnthropic } from '../support/anthropic.ts';
import { launchApp } from '../support/electron.ts';
import { makeRepository } from '../support/folders.ts';
import { button, expectFile, expectText, PATIENT, pick, send } from '../support/window.ts';

const TAX = 'def tax(total: int):\n    return total * 20 // 100\n';
const DISCOUNT =
  'def discount(total: int, qty: int):\n    if qty >= 10:\n        return total * 5 // 100\n    return 0\n';
const EDITED = DISCOUNT.replace(
  '    if qty >= 10:',
  '    if qty >= 100:\n        return total * 15 // 100\n    if qty > 10:',
);
const NEW_TAX = TAX.replace('total * 20 // 100', 'total // 5');

test('a change shows the inputs on which behaviour differs, in approval and in History, and the editor writes tests', async () => {
  const root = makeRepository({ 'cart.py': `${DISCOUNT}\n\n${TAX}` });
  const model = await startAnthropic([
    { calls: [['read_file', { file_path: 'cart.py' }]] },
    {
      calls: [
        ['write_file', { file_path: 'cart.py', content: NEW_TAX }],
        ['write_file', { file_path: 'pricing.py', content: EDITED }],
      ],
    },
    'Moved.',
    'Checked.',
  ]);
  const { page, errors } = await launchApp({ folders: [root], env: model.env });
  const note = (name: string) =>
    page.getByRole('group', { name: `Behaviour of ${name}` }).filter({ visible: true });
  await send(page, 'Move pricing, add a bulk tier');

  await expectText(note('discount'), /discount\(\d+, 10\) returned \d+ and now returns 0\./);
  await expectText(note('tax'), /tax behaves as before for total: int/);
  await page.getByText('behaviour differs in 1 function').waitFor();

  await button(note('discount'), 'Save as test').click();
  await page.getByRole('menuitem', { name: /Expect the new results/ }).click();
  await page.getByText('Saved test_pricing_discount.py').waitFor();
  await button(note('discount'), 'Send to agent').click();
  await button(page, /^Apply/).click();
  await expectFile(root, 'pricing.py', EDITED);
  await expect.poll(() => JSON.stringify(model.requests.at(-1)), PATIENT).toContain('and now returns 0');
  const python =
    'import test_pricing_discount as t; print(len([f() for n, f in vars(t).items() if n.startswith("test_")]))';
  expect(execFileSync('python3', ['-B', '-c', python], { cwd: root, encoding: 'utf8' }).trim()).toBe('2');

  await page.getByRole('tab', { name: 'History' }).click();
  await page.getByText('Uncommitted changes').first().click();
  await expectText(note('discount'), /and now returns 0/);

  await button(page, /^Search or run/).click();
  await pick(page, 'pricing.py');
  await page.locator('.view-line:visible', { hasText: 'return' }).first().click();
  await page.keyboard.press('Alt+Shift+T');
  const dialog = page.getByRole('dialog', { name: 'Tests for discount' });
  await expectText(dialog, /assert discount\(\d+, 100\) == \d+/);

  await button(dialog, 'Save as test_pricing.py').click();
  await page.getByText('Saved test_pricing.py').waitFor();
  expect(errors).toEqual([]);
}, 180_000);
