// What a `lathe` command must do wherever it was installed: each check needs a part that is not in the bundle.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { makeFolder, makeRepository } from './folders.ts';
import { connectProgram } from './mcp.ts';
import { makePdf, makePng } from './media.ts';

const shell = process.platform === 'win32';

/** Wider than a model is sent, so that it has to be scaled. */
export const WIDE_IMAGE = makePng(3136, 4);

const FILES = {
  'a.py': 'def half(n: int) -> int:\n    return 10 // n\n',
  ...Object.fromEntries(['js', 'ts', 'tsx'].map((extension) => [`a.${extension}`, 'function one() {}\n'])),
  'A.java': 'class A { void one() {} }\n',
  'a.go': 'package a\nfunc one() {}\n',
  'a.rs': 'fn one() {}\n',
  'wide.png': WIDE_IMAGE,
  'a.pdf': makePdf(['Tea costs three']),
};

async function checkBrowserMode(command: string, options: { cwd: string; env: NodeJS.ProcessEnv }) {
  const server = spawn(command, ['serve', '--port', '0'], { ...options, shell });
  const ended = once(server, 'exit');
  try {
    const [link] = await Promise.race([once(createInterface(server.stdout), 'line'), ended]);
    const [, script] = /src="([^"]+\.js)"/.exec(await (await fetch(link)).text());
    expect((await fetch(new URL(script, link))).headers.get('content-type')).toContain('javascript');
  } finally {
    server.kill();
    await ended;
  }
}

export async function checkInstalledCommand(command: string, extraEnv = {}) {
  const [cwd, env] = [makeRepository(FILES), { ...process.env, LATHE_HOME: makeFolder(), ...extraEnv }];
  const doctor = await promisify(execFile)(command, ['doctor', '--json'], { cwd, env, shell }).catch(
    (failure) => failure,
  );
  expect(JSON.parse(doctor.stdout).filter(({ state }) => state === 'fault')).toEqual([]);
  await checkBrowserMode(command, { cwd, env });

  const { client, call } = await connectProgram(command, ['mcp'], cwd, env);
  expect((await call('health_score')).result).toMatchObject({ files: 7, functions: 7 });
  const echoed = await call('execute_command', { command: 'echo "[$ELECTRON_RUN_AS_NODE]" | tee made.txt' });
  expect(echoed).toMatchObject({ metadata: { errors: [] }, result: { stdout: '[]\n' } });
  const code = 'def f(n: int):\n    if n * 3 == 51:\n        return 1\n    return 0\n';
  expect((await call('symbolic_execute', { code })).result.paths).toContainEqual(
    expect.objectContaining({ reproduction_input: { n: 17 } }),
  );
  const read = async (path) => (await client.callTool({ name: 'read_file', arguments: { path } })).content;
  expect(await read('wide.png')).toMatchObject([
    { text: expect.stringContaining('1568×2') },
    { type: 'image' },
  ]);
  expect((await read('a.pdf'))[0].text).toContain('Tea costs three');
}
