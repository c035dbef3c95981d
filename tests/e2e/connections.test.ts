import { mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { installPath } from '../../electron/config/install.ts';
import { startAnthropic } from '../support/anthropic.ts';
import { launchApp } from '../support/electron.ts';
import { makeFolder } from '../support/folders.ts';
import { makePdf, makePng } from '../support/media.ts';
import { button, composer, conversation, expectText, PATIENT, runCommand, send } from '../support/window.ts';

const EVERYTHING = installPath('node_modules/@modelcontextprotocol/server-everything/dist/index.js');

test('the window adds an MCP server, attaches files, and marks the errors of an edit', async () => {
  const root = makeFolder({ 'tsconfig.json': '{}', 'price.ts': 'export const price: number = 3;\n' });
  mkdirSync(path.join(root, 'node_modules'));
  symlinkSync(installPath('node_modules/typescript'), path.join(root, 'node_modules/typescript'));
  const model = await startAnthropic([
    {
      calls: [
        ['read_file', { file_path: 'price.ts' }],
        ['mcp__demo__get-sum', { a: 1, b: 2 }],
      ],
    },
    {
      calls: [
        ['edit_file', { file_path: 'price.ts', old_string: '3', new_string: '"three"' }],
        ['write_file', { file_path: 'a.json', content: '{"a" 1}' }],
      ],
    },
    'That broke it.',
  ]);
  const home = makeFolder({ 'config.json': '{"mcpServers": {"broken": {"command": "no-such-program"}}}' });
  const { page, errors } = await launchApp({ folders: [root], env: model.env, home });

  await runCommand(page, 'Settings');
  await page.locator('.settings > nav').getByText('Outside servers').click();
  await button(page.getByRole('group', { name: 'broken' }), 'Start').click();
  await expectText(page.getByRole('group', { name: 'broken' }), 'It is not on the PATH.');
  await button(page, 'Add server…').click();
  await page.getByRole('dialog').getByLabel('Name').fill('demo');
  await page.getByLabel('Command or address').fill(`"${process.execPath}" "${EVERYTHING}"`);
  await button(page, 'Add and start').click();
  await expectText(page.getByRole('group', { name: 'demo' }), /Running[^]*\d+ tools/);

  const files = [
    ['paste', 'shot.png', 'image/png', [...makePng(120, 60, (x, y) => [x * 2, y * 4, 160, 255])]],
    ['drop', 'prices.pdf', 'application/pdf', [...makePdf(['Tea costs three'])]],
  ] as const;
  for (const [how, name, type, bytes] of files) {
    await composer(page).evaluate(
      (field, file) => {
        const data = new DataTransfer();
        data.items.add(new File([new Uint8Array(file.bytes)], file.name, { type: file.type }));
        const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
        field.dispatchEvent(
          file.how === 'paste' ? new ClipboardEvent('paste', options) : new DragEvent('drop', options),
        );
      },
      { how, name, type, bytes },
    );
    await button(page, `Remove ${name}`).waitFor(PATIENT);
  }

  await page.getByRole('treeitem', { name: 'price.ts' }).click();
  await page.getByRole('button', { name: 'TypeScript needs trust' }).click(PATIENT);
  await button(page.getByRole('dialog'), 'Trust').click();

  await send(page, 'Use these');
  await conversation(page).getByRole('img', { name: 'shot.png' }).waitFor();
  await expectText(page.locator('body'), 'Call get-sum of the MCP server demo');
  await page
    .getByRole('button', { name: /^Apply/ })
    .first()
    .click();
  await expect.poll(() => model.requests.length, PATIENT).toBe(2);
  await page.getByText('1 new syntax error').waitFor(PATIENT);
  await page.getByText('Syntax error at line 1: colon expected').waitFor();
  await page
    .getByRole('button', { name: /^Apply/ })
    .first()
    .click();
  await expectText(conversation(page), 'That broke it.');
  expect(model.requests[0].messages[0].content.map((block) => block.type)).toEqual(
    expect.arrayContaining(['image', 'document']),
  );
  expect(JSON.stringify(model.requests[2].messages.at(-1))).toContain('New TypeScript error: price.ts:1:14');

  await page.getByRole('treeitem', { name: 'price.ts' }).click();
  await page.locator('.squiggly-error').first().waitFor(PATIENT);
  await page.getByRole('button', { name: '1 error' }).click();
  await expectText(page.locator('.marker-widget'), 'not assignable');
  expect(errors).toEqual([]);
}, 180_000);
