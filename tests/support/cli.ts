import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { installPath } from '../../electron/config/install.ts';
import { makeFolder } from './folders.ts';

export const CLI = installPath('dist', 'cli.js');

/** The built `lathe` command in `cwd`, with a home of its own and no terminal. */
export function makeCli(cwd: string, extraEnv: Record<string, string> = {}) {
  const env = { ...process.env, LATHE_HOME: extraEnv.LATHE_HOME ?? makeFolder(), ...extraEnv };
  const start = (...args: string[]) => spawn(process.execPath, [CLI, ...args], { cwd, env });

  async function pipe(input: string | Uint8Array, ...args: string[]) {
    const child = start(...args);
    child.stdin.end(input);
    const [stdout, stderr, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    return { code, stdout, stderr, json: () => JSON.parse(stdout) };
  }
  return Object.assign((...args: string[]) => pipe('', ...args), { start, pipe, env });
}
