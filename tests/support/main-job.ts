import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { startAnthropic } from './anthropic.ts';
import { launchApp } from './electron.ts';
import { git, makeRepository } from './folders.ts';
import { button, conversation, expectFile, expectText, runInTerminal, send } from './window.ts';

const CART = `export function total(prices) {
  return prices.reduce((sum, price) => sum - price, 0);
}

export function count(prices) {
  return prices.length;
}

export const CURRENCY = 'EUR';
`;
const CHECK = `import { total } from './cart.mjs';
console.log(total([2, 3]) === 5 ? 'the test passed' : 'the test failed');
`;

/** A fix is asked for, reviewed by the hunk, tested in the terminal, and undone after a restart. */
export async function doMainJob(packaged?: string) {
  const root = makeRepository({ 'cart.mjs': CART, 'check.mjs': CHECK });
  const edit = (old_string, new_string) => ['edit_file', { file_path: 'cart.mjs', old_string, new_string }];
  const model = await startAnthropic([
    { thinking: 'The total is wrong.', calls: [['read_file', { file_path: 'cart.mjs' }]] },
    { calls: [edit('sum - price', 'sum + price'), edit("'EUR'", "'USD'")] },
    'The total now **adds** its prices.',
    'You are welcome.',
  ]);
  const first = await launchApp({ folders: [root], env: model.env, packaged });
  let { page } = first;
  await expectText(await runInTerminal(page, 'node check.mjs'), 'the test failed');

  await send(page, 'Fix the failing test');
  await button(page.getByRole('group', { name: 'Hunk 2 of 2' }), 'Skip hunk').click();
  expect(readFileSync(path.join(root, 'cart.mjs'), 'utf8')).toBe(CART);
  await button(page, /^Apply/).click();
  await expectText(conversation(page), 'The total now adds its prices.');
  await expectFile(root, 'cart.mjs', CART.replace('sum - price', 'sum + price'));
  const told = model.lastResults().at(-1);
  expect(told).toContain('skipped 1 of 2 hunks');
  expect(told).not.toContain('USD');
  await expectText(page.getByRole('treeitem', { name: 'cart.mjs' }), /M$/);
  await expectText(await runInTerminal(page, 'node check.mjs'), 'the test passed');
  await first.app.close();

  const second = await launchApp({ folders: [root], env: model.env, packaged, home: first.home });
  page = second.page;
  await page.getByRole('option', { name: 'Fix the failing test' }).click();
  await button(conversation(page), 'Undo').click();
  await expectFile(root, 'cart.mjs', CART);
  expect(git(root, 'status', '--porcelain')).toBe('');
  await send(page, 'Thank you');
  await expectText(conversation(page), 'You are welcome.');
  expect(JSON.stringify(model.requests.at(-1).messages)).toMatch(/Fix the failing test.*undid your change/);
  expect([...first.errors, ...second.errors]).toEqual([]);
}
