import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { CHAT_KEY, startChatServer } from '../support/chat-server.ts';
import { launchApp } from '../support/electron.ts';
import { makeFolder } from '../support/folders.ts';
import { button, conversation, expectText, PATIENT, send } from '../support/window.ts';

test('a session moves from an endpoint to Ollama, shows its usage, is compacted, and obeys a setting', async () => {
  const usage = { prompt_tokens_details: { cached_tokens: 6000 } };
  const endpoint = await startChatServer('openai', [
    { text: 'Tea costs 3.', promptTokens: 8000, usage },
    '**Requests**: the price of tea.',
  ]);
  const ollama = await startChatServer('ollama', ['Still 3.']);
  const { page, home, errors } = await launchApp({
    folders: [makeFolder()],
    home: makeFolder({ 'config.json': '{"modle": "x"}' }),
  });
  const log = conversation(page);

  async function connect(provider, address, key, model) {
    await page.getByRole('combobox', { name: 'Provider' }).selectOption(provider);
    await page.getByLabel('Address').fill(address);
    if (key) await page.getByLabel('API key').fill(key);
    await button(page, 'Check connection').click();
    await page.getByRole('combobox', { name: 'Model' }).selectOption(model);
    await button(page, 'Use this model').click();
  }

  await connect('openai', endpoint.url, CHAT_KEY, 'small-model');
  await page.getByText('What shall we work on?').waitFor();
  await send(page, 'What does tea cost?');
  await page.getByRole('button', { name: /50% of context · 8k tokens · 75% cached · \$0.0080/ }).click();
  await expectText(page.getByRole('row', { name: /Read from the cache/ }), '6,000');
  await button(page, 'Compact now').click();
  await log.getByText('Compacted the context').click();
  await expectText(log, 'Requests: the price of tea.');

  await button(page, 'small-model').click();
  await page.getByRole('option', { name: 'Connect another' }).click();
  await connect('ollama', ollama.url, '', 'qwen3:8b');
  await button(page, 'qwen3:8b').waitFor();
  await send(page, 'And now?');
  await expectText(log, 'Still 3.');
  expect(ollama.requests[0].messages[1].content).toContain('the price of tea');

  await page.keyboard.press('ControlOrMeta+,');
  await page
    .getByText(/"modle" is not a setting.*Did you mean model/)
    .first()
    .waitFor();
  const budget = page.getByLabel('maxTokenBudgetPerSession', { exact: true });
  await budget.fill('many');
  await budget.press('Enter');
  await expectText(page.getByRole('alert').filter({ hasText: 'maxTokenBudget' }), 'expected number');
  await budget.fill('100');
  await budget.press('Enter');
  await expect
    .poll(() => readFileSync(path.join(home, 'config.json'), 'utf8'), PATIENT)
    .toContain('"maxTokenBudgetPerSession": 100');
  await send(page, 'More');
  await expectText(log, 'its budget is 100');
  await button(page, 'Providers').click();
  await expectText(page.getByRole('group', { name: 'Ollama' }), 'In use: qwen3:8b');
  expect(errors).toEqual([]);
});
