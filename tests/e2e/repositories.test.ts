import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { startAnthropic } from '../support/anthropic.ts';
import { launchApp } from '../support/electron.ts';
import { git, makeFolder, makeRepository, writeFiles } from '../support/folders.ts';
import { makeCli } from '../support/cli.ts';
import { connectHttp, FREE_PORTS } from '../support/mcp.ts';
import {
  button,
  conversation,
  expectFile,
  expectText,
  PATIENT,
  pick,
  runCommand,
  send,
} from '../support/window.ts';

const LONG = Array.from({ length: 30 }, (_, index) => `line ${index + 1}\r\n`).join('');

test('a library and a pipeline change in one approval, and are committed together', async () => {
  const library = makeRepository({ 'deploy.py': 'def deploy(app):\n    return app\n', 'notes.txt': LONG });
  const pipelines = makeRepository({
    Jenkinsfile: "sh 'python -m deploy shop'\n",
    'AGENTS.md': 'Keep stages short.',
  });
  const edit = (project, file_path, old_string, new_string) => [
    'workspace_edit_file',
    { project, file_path, old_string, new_string },
  ];
  const model = await startAnthropic([
    {
      calls: [
        edit(library, 'deploy.py', '(app)', '(app, region)'),
        edit(pipelines, 'Jenkinsfile', 'shop', 'shop eu'),
      ],
    },
    'Both are changed.',
  ]);
  const { page, errors } = await launchApp({ folders: [library, pipelines], env: model.env });
  await send(page, 'Deploy by region');
  await button(page, /^Apply/).click();
  await expectText(conversation(page), 'Both are changed.');
  await expectFile(pipelines, 'Jenkinsfile', "sh 'python -m deploy shop eu'\n");
  expect(JSON.stringify(model.requests[0].system)).toContain('Keep stages short.');

  await page.getByRole('tab', { name: 'Git' }).click();
  await page.getByRole('textbox', { name: 'Commit text' }).fill('Deploy by region');
  await button(page, 'Commit 2 files in 2 repositories').click();
  await button(page, 'Nothing to commit').waitFor();
  for (const root of [library, pipelines])
    expect(git(root, 'log', '-1', '--format=%s')).toBe('Deploy by region\n');

  writeFiles(library, {
    'notes.txt': LONG.replace('line 2\r', 'second\r').replace('line 29', 'last but one'),
  });
  await button(page, /^notes.txt/).click();
  await button(page, 'Stage hunk').last().click();
  await expect
    .poll(() => git(library, 'show', ':notes.txt'), PATIENT)
    .toBe(LONG.replace('line 29', 'last but one'));
  await button(page, 'Unstage notes.txt').waitFor();
  await button(page, 'Unstage notes.txt').click();
  await expect.poll(() => git(library, 'diff', '--cached'), PATIENT).toBe('');

  await page.getByTitle('Switch or create a branch').first().click();
  await pick(page, 'topic');
  await expect.poll(() => git(library, 'branch', '--show-current'), PATIENT).toBe('topic\n');

  await page.getByRole('treeitem', { name: 'deploy.py' }).click();
  await page.locator('.view-lines:visible').click();
  await page.keyboard.press('Alt+B');
  await expectText(page.locator('.git-blame'), 'Test · Deploy by region');
  expect(errors).toEqual([]);
});

test('the app serves MCP at a switch, and what a client remembers can be edited, exported and deleted', async () => {
  const root = makeFolder();
  const home = makeFolder({ 'config.json': JSON.stringify({ mcpPorts: FREE_PORTS }) });
  const lathe = makeCli(root, { LATHE_HOME: home });
  const { app, page, errors } = await launchApp({ folders: [root], home });
  await runCommand(page, 'Show MCP Servers');
  await button(page, 'Start the servers').click();
  const url = await page
    .getByRole('row', { name: /memory-store/ })
    .getByRole('cell')
    .nth(1)
    .innerText();
  const { call } = await connectHttp(url, (await lathe('mcp', 'token')).stdout.trim());
  await call('memory_save', { key: 'port', content: 'The database is on <b>5433</b>', tags: 'db' });
  await button(page, 'Stop the servers').click();
  await button(page, 'Start the servers').waitFor();

  await page.getByRole('tab', { name: 'Memory' }).click();
  await page.getByRole('searchbox', { name: 'Search memories' }).fill('databases');
  await button(page, /on <b>5433<\/b>/).click();
  await page.getByRole('textbox', { name: 'Content' }).fill('The database is on 5434');
  await button(page, 'Save').click();
  await button(page, /on 5434/).waitFor();

  const exported = path.join(root, 'exported.json');
  await app.evaluate(
    ({ session }, file) =>
      session.defaultSession.once('will-download', (_event, item) => item.setSavePath(file)),
    exported,
  );
  await button(page, 'Export').click();
  await expect
    .poll(() => JSON.parse(readFileSync(exported, 'utf8')), PATIENT)
    .toMatchObject([{ key: 'port', content: 'The database is on 5434' }]);

  await button(page, /on 5434/).click();
  await button(page, 'Delete').click();
  await page.getByText('No memory matches').waitFor();
  expect((await lathe('memory', '--json')).json()).toEqual([]);
  expect(errors).toEqual([]);
});
