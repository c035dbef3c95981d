import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { startAnthropic } from '../support/anthropic.ts';
import { launchApp } from '../support/electron.ts';
import { makeFolder } from '../support/folders.ts';
import { button, conversation, expectFile, expectText, runCommand, send } from '../support/window.ts';

const run = (command) => ({ calls: [['execute_command', { command }]] });

test('the user trusts a project, approves a plan, always allows, reruns outside and reads the audit log', async () => {
  const parent = makeFolder({
    'shop/.lathe/hooks.json': '{"hooks": {"SessionStart": [{"command": "echo started > log"}]}}',
    'shop/.lathe/permissions.json':
      '{"rules": [{"tool": "run_bash", "pattern": "git push*", "behavior": "deny"}, {"tool": "run_bash", "pattern": "bash *", "behavior": "allow"}]}',
    'shop/publish.sh': 'echo done > ../published',
  });
  const root = path.join(parent, 'shop');
  const model = await startAnthropic([
    run('touch one'),
    '1. Make two files\n2. Publish',
    run('touch one'),
    run('touch two'),
    run('git push'),
    run('bash publish.sh'),
    'Published.',
  ]);
  const { page, errors } = await launchApp({ folders: [root], env: model.env });
  await button(page, 'Sandbox on').waitFor();

  await button(page.getByRole('region', { name: 'Project trust' }), 'Look').click();
  await expectText(page.getByRole('dialog'), /SessionStart: echo started > log/);
  await button(page.getByRole('dialog'), 'Trust').click();
  await page.getByRole('region', { name: 'Project trust' }).waitFor({ state: 'hidden' });

  await button(page, 'Ask first').click();
  await page.getByRole('menuitemradio', { name: /^Plan/ }).click();
  await button(page, 'Plan').waitFor();
  await send(page, 'Publish the shop');
  await button(page, 'Approve, ask first').waitFor();
  expect(existsSync(path.join(root, 'one'))).toBe(false);
  await expectFile(root, 'log', 'started\n');
  await button(page, 'Approve, ask first').click();

  await button(page, 'Always allow touch *').click();
  await expectText(
    page.getByRole('region', { name: 'Approval' }),
    /Run again outside the sandbox.*Read-only file system/s,
  );
  await button(page, /^Apply/).click();
  await expectFile(parent, 'published', 'done\n');
  await expectText(
    conversation(page),
    /touch two\s+exit 0\s+sandboxed.*publish.sh\s+exit 0\s+outside the sandbox/s,
  );

  await runCommand(page, 'Show Audit');
  await button(page, /denied.*git push/).click();
  await expectText(
    page.getByRole('log', { name: 'Audit log' }),
    /approved.*publish.*denied by the rule.*allowed.*touch two.*planned/s,
  );
  await button(page, 'Rules').click();
  await page.getByRole('textbox', { name: 'Command to explain' }).fill('touch x && ls');
  await page.getByText('In Ask first mode: allow').waitFor();
  await button(page, 'Forget touch *').click();
  await page.getByText('In Ask first mode: ask').waitFor();
  expect(errors).toEqual([]);
});
