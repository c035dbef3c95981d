import { execFile } from 'node:child_process';
import { readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { imageMeta } from 'image-meta';
import { expect, test } from 'vitest';
import { installPath } from '../../electron/config/install.ts';
import { startAnthropic } from '../support/anthropic.ts';
import { launchApp } from '../support/electron.ts';
import { makeFolder } from '../support/folders.ts';
import { checkInstalledCommand, WIDE_IMAGE } from '../support/installed.ts';
import { doMainJob } from '../support/main-job.ts';
import { conversation, expectText, send } from '../support/window.ts';

const run = promisify(execFile);

const LAYOUTS = {
  linux: ['lathe-desktop', 'bin/lathe', 'resources/app'],
  darwin: [
    'Lathe.app/Contents/MacOS/Lathe',
    'Lathe.app/Contents/bin/lathe',
    'Lathe.app/Contents/Resources/app',
  ],
  win32: ['Lathe.exe', 'bin/lathe.cmd', 'resources/app'],
};

/** Sources, types, maps, tests and build files. */
const UNUSED = /\.([cm]?ts|map|c|cc|cpp|hh?|gypi?|test\.js)$/;

async function packageApp() {
  const output = makeFolder();
  await run(process.execPath, [
    installPath('scripts', 'package.mjs'),
    '--dir',
    `-c.directories.output=${output}`,
  ]);
  const built = readdirSync(output).find((name) => /^(linux|mac|win)/.test(name));
  return LAYOUTS[process.platform].map((name) => path.join(output, built, name));
}

async function sendImage(executable: string) {
  const model = await startAnthropic(['A thin line.']);
  const folders = [makeFolder({ 'wide.png': WIDE_IMAGE })];
  const { page } = await launchApp({ folders, env: model.env, packaged: executable });
  await send(page, 'Describe @wide.png briefly');
  await expectText(conversation(page), 'A thin line.');
  const { source } = model.requests[0].messages[0].content.find(({ type }) => type === 'image');
  expect(imageMeta(Buffer.from(source.data, 'base64')).width).toBe(1568);
}

test(
  'the packaged app, outside the checkout, does the main job and has a command that needs no Node',
  { timeout: 600_000 },
  async () => {
    const [executable, command, files] = await packageApp();
    expect(readdirSync(files, { recursive: true }).filter((name) => UNUSED.test(name))).toEqual([]);
    await doMainJob(executable);
    await sendImage(executable);

    const isWindows = process.platform === 'win32';
    const bin = makeFolder();
    writeFileSync(path.join(bin, 'node'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
    if (!isWindows) symlinkSync(command, path.join(bin, 'lathe'));
    await checkInstalledCommand(isWindows ? command : 'lathe', {
      PATH: `${bin}${path.delimiter}${process.env.PATH}`,
    });
  },
);
