import { execFile } from 'node:child_process';
import { readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { installPath } from '../../electron/config/install.ts';
import { makeFolder, makeRepository } from '../support/folders.ts';
import { doMainJob } from '../support/main-job.ts';

const run = promisify(execFile);

const LAYOUTS = {
  linux: ['lathe-desktop', 'bin/lathe'],
  darwin: ['Lathe.app/Contents/MacOS/Lathe', 'Lathe.app/Contents/bin/lathe'],
  win32: ['Lathe.exe', 'bin/lathe.cmd'],
};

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

test(
  'the packaged app, outside the checkout, does the main job and has a command that needs no Node',
  { timeout: 600_000 },
  async () => {
    const [executable, command] = await packageApp();
    await doMainJob(executable);

    const cwd = makeRepository({
      'a.py': 'def half(n: int) -> int:\n    return 10 // n\n',
      ...Object.fromEntries(
        ['js', 'ts', 'tsx'].map((extension) => [`a.${extension}`, 'function one() {}\n']),
      ),
      'A.java': 'class A { void one() {} }\n',
      'a.go': 'package a\nfunc one() {}\n',
      'a.rs': 'fn one() {}\n',
    });
    const isWindows = process.platform === 'win32';
    const bin = makeFolder();
    writeFileSync(path.join(bin, 'node'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
    if (!isWindows) symlinkSync(command, path.join(bin, 'lathe'));
    const env = {
      ...process.env,
      LATHE_HOME: makeFolder(),
      PATH: `${bin}${path.delimiter}${process.env.PATH}`,
    };
    async function lathe(args: string[], input = {}) {
      const running = run(isWindows ? command : 'lathe', args, { cwd, env, shell: isWindows });
      running.child.stdin.end(JSON.stringify(input));
      return JSON.parse((await running).stdout);
    }
    const call = async (name, input) => (await lathe(['call', name, '-', '--yolo'], input)).result;

    expect((await lathe(['doctor', '--json'])).filter(({ state }) => state === 'fault')).toEqual([]);
    expect(await call('health_score', { project_dir: '.' })).toMatchObject({ files: 7, functions: 7 });
    expect(
      (await call('execute_command', { command: 'echo "[$ELECTRON_RUN_AS_NODE]" | tee made.txt' })).stdout,
    ).toBe('[]\n');
    expect(
      await call('symbolic_execute', {
        code: 'def f(n: int):\n    if n * 3 == 51:\n        return 1\n    return 0\n',
      }),
    ).toMatchObject({
      paths: expect.arrayContaining([expect.objectContaining({ reproduction_input: { n: 17 } })]),
    });
  },
);
