import { expect, test } from 'vitest';
import { startAnthropic } from '../support/anthropic.ts';
import { launchApp } from '../support/electron.ts';
import { git, makeRepository, writeFiles } from '../support/folders.ts';
import { button, conversation, expectFile, expectText, send } from '../support/window.ts';

const HELPERS = `def tax(total: int) -> int:
    return total * 20 // 100


def discount(total: int, qty: int) -> int:
    if qty >= 10:
        return total * 5 // 100
    return 0


def shipping(weight: int) -> int:
    return 4 + weight // 2
`;
const CART = 'def calc(price: int, qty: int) -> int:\n    return price * qty\n';
const CHECKOUT = `from cart import calc, discount, tax


def total_due(price: int, qty: int) -> int:
    total = calc(price, qty)
    return total + tax(total) - discount(total, qty)
`;

test('an approval leads with the logic, the work tree is committed in two phases, and History checks tags', async () => {
  const root = makeRepository({ 'cart.py': `${HELPERS}\n\n${CART}`, 'checkout.py': CHECKOUT });
  const kept = HELPERS.replace('qty >= 10', 'qty > 10');
  const files = {
    'pricing.py': kept.replace('4 + weight', '5 + weight'),
    'cart.py': CART.replace('calc', 'line_total'),
    'checkout.py': CHECKOUT.replace(
      /.*/,
      'from cart import calc\nfrom pricing import discount, tax',
    ).replaceAll('calc', 'line_total'),
  };
  const calls = Object.entries(files).map(([path, content]) => ['write_file', { path, content }]);
  const model = await startAnthropic([{ calls }, 'Moved.']);
  const { page, errors } = await launchApp({ folders: [root], env: model.env });

  await send(page, 'Move the price helpers');
  await page.getByRole('heading', { name: '4 lines need your eyes' }).waitFor();
  await expectText(page.getByRole('region', { name: 'Verified mechanical' }), /calc → line_total/);
  await expectText(conversation(page), /4 of \d+ changed lines are logic/);
  expect(await page.getByRole('region', { name: 'checkout.py' }).count()).toBe(0);
  await button(page, 'Text').click();
  await page.getByRole('region', { name: 'checkout.py' }).waitFor();
  await button(page, 'Structural').click();

  await button(page.getByRole('group', { name: 'Hunk 2 of 2' }), 'Skip hunk').click();
  await page.getByRole('heading', { name: '2 lines need your eyes' }).waitFor();
  await button(page, /^Apply/).click();
  await expectText(conversation(page), 'Moved.');
  await expectFile(root, 'pricing.py', kept);

  await page.getByRole('tab', { name: 'History' }).click();
  await button(page, /^Uncommitted changes/).click();
  await button(page, 'Commit in two phases…').click();
  await page.getByRole('textbox', { name: 'What the logic does' }).fill('Start the discount at eleven');
  await button(page, 'Preview').click();
  await button(page, /^Apply/).waitFor();
  await button(page, /^Apply/).click();
  await button(page, /verified mechanical$/).waitFor();
  expect(git(root, 'show', '--format=%s', '--shortstat')).toMatch(/eleven[^]*1 insertion\(\+\), 1 deletion/);

  writeFiles(root, { 'cart.py': files['cart.py'].replace('*', '+') });
  git(root, 'commit', '-qam', 'Tidy #not-need-review');
  await button(page, /^Tidy.*changes logic/).waitFor();
  await page.getByRole('textbox', { name: 'Commit or range' }).fill('HEAD~3..HEAD');
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: /lines need your eyes/ }).waitFor();
  await page.keyboard.press('Enter');
  await page.locator('[aria-label="Commit or range"]:focus').waitFor();
  expect(errors).toEqual([]);
});
