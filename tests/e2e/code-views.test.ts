import { expect, test } from 'vitest';
import { startAnthropic } from '../support/anthropic.ts';
import { launchApp } from '../support/electron.ts';
import { makeRepository, writeFiles } from '../support/folders.ts';
import { button, conversation, expectText, PATIENT, pick } from '../support/window.ts';

const branches = (count: number) =>
  Array.from({ length: count }, (_, n) => `    if kind == ${n}: return ${n}\n`).join('');
const TAX = `from shop import cart\n\ndef rate(kind):\n${branches(21)}    return 0\n`;

const FILES = {
  'main.py': 'from shop.cart import total\n\ndef main():\n    total(1, 2, 3, 4, 5, 6, 7)\n',
  'shop/__init__.py': '',
  'shop/cart.py':
    'from shop.tax import rate as tax_rate\n\ndef total(a, b, c, d, e, f, g):\n    return tax_rate(a)\n',
  'shop/tax.py': TAX,
};

test('a finding leads to its line, its callers and the agent, whose edit shows the change in complexity', async () => {
  const root = makeRepository(FILES);
  const model = await startAnthropic([
    { calls: [['read_file', { file_path: 'shop/tax.py' }]] },
    {
      calls: [['write_file', { file_path: 'shop/tax.py', content: TAX.replace(branches(21), branches(2)) }]],
    },
    'Simplified.',
  ]);
  const { page, errors } = await launchApp({ folders: [root], env: model.env });
  const showTab = (name: string) => page.getByRole('tab', { name, exact: true }).click();
  const expectCursor = async (file: string, line: number) => {
    await page.getByRole('tab', { name: file, selected: true }).waitFor();
    await page.getByText(new RegExp(`^Ln ${line},`)).waitFor();
  };
  await page.getByText('Index up to date').waitFor();

  await showTab('Health');
  const findings = page.getByRole('region', { name: 'Findings' });
  const rows = findings.locator('.finding');
  await page.getByRole('img', { name: /^Score \d+ of 100/ }).waitFor();
  await expectText(rows.first(), /high.*rate/s);
  await button(findings, 'Sort by place').click();
  await expectText(rows.first(), /cart\.py/);
  await button(page.getByRole('group', { name: 'Files by size' }), /^shop\/tax\.py/).click();
  await expect
    .poll(async () => (await rows.allInnerTexts()).every((text) => text.includes('tax.py:')), PATIENT)
    .toBe(true);
  await rows.first().getByRole('button').first().click();
  await expectCursor('tax.py', 3);

  await button(page.getByRole('region', { name: 'Outline' }), /^rate/).click();
  await page.getByText('Ln 3, Col 5').waitFor();
  await page.keyboard.press('Shift+F12');
  await pick(page, 'return tax_rate');
  await expectCursor('cart.py', 4);
  await page.keyboard.press('F12');
  await expectCursor('tax.py', 3);

  await page.keyboard.press('ControlOrMeta+Shift+O');
  await expectText(page.locator('.quick-input-list'), /rate/);
  await page.keyboard.press('Escape');

  await page.keyboard.press('Shift+Alt+H');
  const graph = page.getByRole('tabpanel', { name: 'Graph' });
  await button(graph, 'total cart.py:3').click();
  await button(graph, 'main main.py:3').waitFor();
  writeFiles(root, { 'job.py': 'from shop.cart import total\ndef nightly(): total()\n' });
  await button(graph, 'nightly job.py:2').waitFor();
  await button(graph, 'Imports').click();
  await button(graph, 'shop 3 files').click();
  await button(graph, '1 cycle').waitFor();
  await expect.poll(() => graph.locator('.react-flow__edge.cycle').count(), PATIENT).toBe(2);

  await showTab('Health');
  await button(rows.first(), 'Send to agent').click();
  await page.getByText('complexity 22 → 3').waitFor();

  await expectText(conversation(page), /shop\/tax\.py.*line 3/s);
  expect(errors).toEqual([]);
});
