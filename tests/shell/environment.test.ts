import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createShellEnvironment, findLoginShell } from '../../electron/shell/environment.ts';
import { makeFolder } from '../support/folders.ts';

function launchedFromDock(profile: string) {
  return {
    HOME: makeFolder({ '.bash_profile': profile }),
    SHELL: '/bin/bash',
    PATH: '/usr/bin:/bin:/launcher',
  };
}

test("an app started from the Dock gets the login shell's variables, read once", async () => {
  const env = launchedFromDock('echo Welcome; echo read >> ~/log; export PATH=/brew/bin:/bin NOTE="a=b\nc"');
  const environment = createShellEnvironment(env, 30_000);
  const [first] = await Promise.all([environment(), environment()]);
  expect(first).toMatchObject({ PATH: '/brew/bin:/bin:/usr/bin:/launcher', NOTE: 'a=b\nc' });
  expect(readFileSync(path.join(env.HOME, 'log'), 'utf8')).toBe('read\n');
});

test('a start from a terminal does not run the profile', async () => {
  const env = { ...launchedFromDock('export NOTE=1'), TERM: 'xterm' };
  expect(await createShellEnvironment(env)()).toEqual(env);
});

test('a profile that hangs, or a shell that is missing, leaves the inherited variables', async () => {
  const env = launchedFromDock('sleep 600');
  expect(await createShellEnvironment(env, 200)()).toEqual(env);
  const broken = { ...env, SHELL: path.join(env.HOME, 'gone') };
  expect(await createShellEnvironment(broken)()).toEqual(broken);
});

test('an account that may not log in still gets a shell that runs commands', () => {
  const shells = ['/usr/sbin/nologin', '/bin/false', '/bin/zsh'].map((SHELL) => findLoginShell({ SHELL }));
  expect(shells).toEqual(['/bin/sh', '/bin/sh', '/bin/zsh']);
});
