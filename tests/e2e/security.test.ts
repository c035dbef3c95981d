import { appendFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { startAnthropic } from '../support/anthropic.ts';
import { launchApp } from '../support/electron.ts';
import { makeRepository } from '../support/folders.ts';
import { startOsv } from '../support/osv.ts';
import { PING, SHOP } from '../support/vulnerable.ts';
import { button, conversation, expectText, runCommand } from '../support/window.ts';

test('a flow is stepped through and sent to the agent, whose new hole shows beside the diff and goes back to it', async () => {
  const root = makeRepository({
    ...SHOP,
    'requirements.txt': 'flask==1.0',
    'tests/test_tool.py': 'import hashlib\nhashlib.md5()\n',
    'tool.py': 'import hashlib\nhashlib.md5()\n',
  });
  const osv = await startOsv([{ id: 'GHSA-1', summary: 'Leaks cookies', affects: ['PyPI flask 1.0'] }]);
  const model = await startAnthropic([
    { calls: [['read_file', { file_path: 'app.py' }]] },
    { calls: [['append_file', { file_path: 'app.py', content: PING }]] },
    'I will use a list of arguments.',
  ]);
  const { page, errors } = await launchApp({ folders: [root], env: { ...model.env, ...osv.env } });
  await page.getByRole('tab', { name: 'Security', exact: true }).click();
  const detail = page.getByRole('region', { name: 'Selected finding' });
  await expectText(detail.locator('.security-line-note'), /1\. Read from flask/);
  await button(detail, 'Next step').click();
  await button(detail, 'Next step').click();
  await expectText(detail.locator('.view-lines'), /def find\(name\):\s+3\. Passed to find/);

  await page.getByText('Dependencies', { exact: true }).click();
  expect(osv.requests).toEqual([]);
  await button(page, 'Check dependencies').click();
  await expectText(page.getByRole('group', { name: 'flask' }), /GHSA-1 Leaks cookies/);

  await button(page, 'In tests 1').click();
  await expectText(detail, 'tests/test_tool.py');
  await page.getByText('Findings 2').click();
  await button(detail, 'Send to agent').click();
  const note = page.getByRole('group', { name: /^New finding/ });
  await expectText(note, /Command injection/);
  await page.getByText('1 new security finding').waitFor();
  await button(note, 'Send back to agent').click();
  await expectText(conversation(page), /list of arguments\.$/m);
  expect(JSON.stringify(model.requests.at(-1))).toContain('Fix this security finding.\\napp.py:16 critical');

  appendFileSync(path.join(root, 'app.py'), PING);
  await runCommand(page, 'Review Uncommitted Changes');
  await expectText(note, /Command injection/);
  expect(errors).toEqual([]);
});
