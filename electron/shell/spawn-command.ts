import { spawn, type ChildProcessByStdio } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Readable } from 'node:stream';
import { describeError, errorCode, LatheError } from '../../shared/errors.ts';
import { withoutKeys, type Environment } from './environment.ts';
import { watchGroup, type ProcessGroup } from './process-groups.ts';

export interface CommandSpec {
  command: string;
  cwd: string;
  env: Environment;
  /** Variables that hold keys, beyond the providers' usual ones. The command sees none of them. */
  keyVariables?: readonly string[];
}

export interface SpawnedCommand {
  child: ChildProcessByStdio<null, Readable, Readable>;
  group: ProcessGroup;
}

/** Nobody is there to press a key, so whatever would wait for one is turned off. */
const UNATTENDED: Environment = {
  TERM: 'dumb',
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  GH_PAGER: 'cat',
  MANPAGER: 'cat',
  AWS_PAGER: '',
  SYSTEMD_PAGER: '',
  EDITOR: 'true',
  VISUAL: 'true',
  GIT_EDITOR: 'true',
  GIT_SEQUENCE_EDITOR: 'true',
  GIT_TERMINAL_PROMPT: '0',
  DEBIAN_FRONTEND: 'noninteractive',
  // Otherwise a script that is stopped at its timeout loses what it had printed.
  PYTHONUNBUFFERED: '1',
};

/** Bash and not the user's shell, because Bash is what models write and what the rules parse. */
function findBash(env: Environment): string | undefined {
  if (process.platform !== 'win32') {
    return ['/opt/homebrew/bin/bash', '/bin/bash', '/usr/bin/bash', '/usr/local/bin/bash'].find(existsSync);
  }
  const installs = [
    env.ProgramFiles ?? env.PROGRAMFILES,
    env.LOCALAPPDATA && `${env.LOCALAPPDATA}\\Programs`,
  ];
  return installs
    .flatMap((folder) => (folder ? [path.join(folder, 'Git/bin/bash.exe')] : []))
    .find(existsSync);
}

export function assertFolder(folder: string): void {
  if (!existsSync(folder)) throw new LatheError(`The working directory does not exist: ${folder}`);
  if (!statSync(folder).isDirectory()) throw new LatheError(`The working directory is a file: ${folder}`);
}

/** The one place where a command of the agent's becomes a process. */
export async function spawnCommand({
  command,
  cwd,
  env,
  keyVariables,
}: CommandSpec): Promise<SpawnedCommand> {
  assertFolder(cwd);
  if (command.includes('\0')) throw new LatheError('A command cannot contain a NUL character.');
  try {
    const child = spawn(command, {
      // With no Bash, Node falls back on /bin/sh or cmd.exe.
      shell: findBash(env) ?? true,
      cwd,
      env: { ...withoutKeys(env, keyVariables), ...UNATTENDED, PWD: cwd },
      stdio: ['ignore', 'pipe', 'pipe'],
      // A session of its own: one group to end, and no terminal on which to ask for a password.
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    if (child.pid === undefined) throw (await once(child, 'error'))[0];
    return { child, group: watchGroup(child.pid) };
  } catch (cause) {
    const reason =
      errorCode(cause) === 'E2BIG'
        ? 'It is too long. Put it in a script and run that.'
        : describeError(cause);
    throw new LatheError(`The command could not be started. ${reason}`, { cause });
  }
}
