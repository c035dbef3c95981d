import { expect, test } from 'vitest';
import { startAnthropic } from '../support/anthropic.ts';
import { launchApp } from '../support/electron.ts';
import { makeFolder } from '../support/folders.ts';
import { button, conversation, expectText, runInTerminal, send } from '../support/window.ts';

test('the user watches a background command in its tab, and types into it unseen', async () => {
  const root = makeFolder({ 'login.sh': 'read -p "Code: " code; echo "Signed in with $code"' });
  const model = await startAnthropic([
    { calls: [['execute_command', { command: 'bash login.sh', background: true }]] },
    { text: 'Please type the code.', calls: [['poll_command', { id: 1, wait: 60 }]] },
    'You are signed in.',
  ]);
  const { page, errors } = await launchApp({ folders: [root], env: model.env });
  await send(page, 'Sign in');
  await expectText(conversation(page), /in the background/);
  await button(conversation(page), /^Apply/).click();
  await expectText(conversation(page), /Please type the code/);
  await page.getByRole('tab', { name: 'agent: bash login.sh' }).click();
  const screen = await runInTerminal(page, 'marmalade');
  await expectText(conversation(page), /You are signed in/);
  await expectText(screen, /Signed in with marmalade\s+\[Ended with exit code 0\]/);
  expect(model.lastResults()[0]).toContain('Signed in with');
  expect(JSON.stringify(model.requests)).not.toContain('marmalade');
  expect(errors).toEqual([]);
});
