import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { startAnthropic } from '../support/anthropic.ts';
import { launchApp } from '../support/electron.ts';
import { git, makeFolder, makeRepository } from '../support/folders.ts';
import {
  button,
  composer,
  conversation,
  expectFile,
  expectText,
  PATIENT,
  runCommand,
  send,
} from '../support/window.ts';

const STEPS = ['Find every caller', 'Add the bulk tier', 'Run the tests'];
const plan = (done) => [
  'todo_write',
  {
    todos: STEPS.map((content, index) => ({
      content,
      status: index < done ? 'completed' : index === done ? 'in_progress' : 'pending',
    })),
  },
];

it('installs a plugin, follows a plan with a subagent and a question in a worktree, and merges the work', async () => {
  let release;
  const holdUntil = new Promise((resolve) => (release = resolve));
  const model = await startAnthropic([
    { calls: [plan(0), ['task', { subagent: 'code_scanner', prompt: 'Find the callers of discount' }]] },
    {
      calls: [
        ['search_files_ag', { pattern: 'discount' }],
        ['read_file', { file_path: 'pricing.py' }],
      ],
    },
    { text: 'Nothing calls it.', holdUntil },
    {
      calls: [plan(1), ['ask_user', { question: 'How much off for 100 or more?', options: ['15%', '20%'] }]],
    },
    { calls: [['edit_file', { file_path: 'pricing.py', old_string: '5', new_string: '12' }]] },
    'The tier is in.',
  ]);
  const root = makeRepository({ 'pricing.py': 'def discount(total):\n    return total * 5 // 100\n' });
  const plugin = makeFolder({
    '.claude-plugin/plugin.json': '{"name": "kit", "version": "1.0.0", "description": "Our house rules"}',
    'commands/tier.md': 'Add the tier named $ARGUMENTS',
    'hooks/hooks.json':
      '{"hooks": {"SessionEnd": [{"hooks": [{"command": "echo done"}]}], "Stop": [{"hooks": [{}]}]}}',
  });
  const { app, page, errors } = await launchApp({ folders: [root], env: model.env });
  page.setDefaultTimeout(PATIENT.timeout);

  await runCommand(page, 'Settings');
  await button(page, 'Plugins').click();
  await page.getByRole('textbox', { name: 'Plugin source' }).fill(plugin);
  await button(page, 'Add…').click();
  await expectText(page.getByRole('dialog'), 'SessionEnd hook: echo done');
  await button(page, 'Trust and install').click();
  await page.getByRole('group', { name: 'kit', exact: true }).waitFor();
  await button(page, 'Skills').click();
  await page.getByRole('group', { name: 'kit:tier' }).waitFor();

  await button(page, 'Start in a worktree').click();
  await expectText(conversation(page), 'its own worktree');
  await composer(page).pressSequentially('/tie');
  await page.getByRole('option', { name: /kit:tier/ }).click();
  await composer(page).pressSequentially('bulk');
  await composer(page).press('Enter');
  await expectText(conversation(page), /Subagent[^]*✓ Read pricing.py/);
  expect(JSON.stringify(model.requests[0].messages)).toContain('Add the tier named bulk');

  // Out of sight, the session calls for attention on the desktop and in the window.
  await app.evaluate(({ BrowserWindow, Notification }) => {
    BrowserWindow.getAllWindows()[0].isFocused = () => false;
    Notification.isSupported = () => true;
    Notification.prototype.show = function () {
      globalThis.shown = this;
    };
  });
  await button(page, 'New session').click();
  release();
  await page.getByText('asks: How much off').waitFor();
  await expect.poll(() => app.evaluate(() => globalThis.shown?.body), PATIENT).toContain('How much off');
  await app.evaluate(() => globalThis.shown.emit('click'));
  await expectText(page.getByRole('region', { name: 'Question' }), '20%');
  await expectText(page.getByRole('region', { name: 'Checklist' }), /^Plan · 1 of 3\s+Find[^·]*$/);
  await send(page, '12%');
  await button(page, /^Apply/).click();
  await expectText(conversation(page), 'The tier is in.');
  expect(JSON.stringify(model.requests.at(-1).messages)).toContain('The user answered: 12%');
  expect(git(root, 'status', '--short')).toBe('');

  await button(page, 'Merge…').click();
  await button(page, /^Apply/).waitFor();
  await button(page, /^Apply/).click();
  await expectFile(root, 'pricing.py', 'def discount(total):\n    return total * 12 // 100\n');
  await button(page, 'Remove worktree').click();
  await button(page, 'Remove').click();
  await expectText(conversation(page), 'The worktree was removed');
  expect(existsSync(path.join(root, '.git/worktrees'))).toBe(false);
  expect(errors).toEqual([]);
});
