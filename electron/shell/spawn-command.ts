import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Readable } from 'node:stream';
import { describeError, errorCode, LatheError } from '../../shared/errors.ts';
import { withoutKeys, type Environment } from './environment.ts';
import { openOutputPipes } from './output-pipes.ts';
import { watchGroup, type ProcessGroup } from './process-groups.ts';

export interface CommandSpec {
  command: string;
  cwd: string;
  env: Environment;
  /** Variables that hold keys, beyond the providers' usual ones. The command sees none of them. */
  keyVariables?: readonly string[];
  /** The program and arguments that the shell is started under, which is how it is sandboxed. */
  launcher?: readonly string[];
  /** The shell to run it with, in place of Bash. */
  shell?: string;
  /** Its standard input. Without this it has none. */
  input?: string;
}

export interface SpawnedCommand {
  child: ChildProcess;
  stdout: Readable;
  stderr: Readable;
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

/**
 * node-pty and Chromium leave descriptors open to children, and through a terminal's a command could type
 * into the user's own shell. This closes them and then becomes the program that its arguments name.
 */
const CLOSE_INHERITED =
  'for fd in /dev/fd/*; do fd=${fd##*/}; case $fd in [012] | *[!0-9]*) ;; *) eval "exec $fd>&-" ;; esac; done; exec "$@"';

/** How any command of the agent's becomes a process. With no Bash, it falls back on /bin/sh or cmd.exe. */
export function planLaunch(spec: CommandSpec): {
  file: string;
  args: string[];
  shell: boolean;
  env: Environment;
} {
  const { command, cwd, launcher = [], shell } = spec;
  assertFolder(cwd);
  if (command.includes('\0')) throw new LatheError('A command cannot contain a NUL character.');
  const env = { ...withoutKeys(spec.env, spec.keyVariables), ...UNATTENDED, PWD: cwd };
  const bash = findBash(env);
  if (!bash && process.platform === 'win32') return { file: command, args: [], shell: true, env };
  const closing = bash && process.platform === 'linux' ? [bash, '-c', CLOSE_INHERITED, 'bash'] : [];
  const [file, ...args] = [...closing, ...launcher, shell ?? bash ?? '/bin/sh', '-c', command];
  return { file, args, shell: false, env };
}

function describeStartFailure(cause: unknown): string {
  return errorCode(cause) === 'E2BIG'
    ? 'It is too long. Put it in a script and run that.'
    : describeError(cause);
}

export async function spawnCommand(spec: CommandSpec): Promise<SpawnedCommand> {
  const { cwd, input } = spec;
  const { file, args, shell, env } = planLaunch(spec);
  const pipes = await openOutputPipes();
  try {
    const child = spawn(file, args, {
      shell,
      cwd,
      env,
      stdio: [
        input === undefined ? 'ignore' : 'pipe',
        pipes?.[0].writer ?? 'pipe',
        pipes?.[1].writer ?? 'pipe',
      ],
      // A session of its own: one group to end, and no terminal on which to ask for a password.
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    const stdout = pipes?.[0].reader ?? child.stdout;
    const stderr = pipes?.[1].reader ?? child.stderr;
    if (child.pid === undefined || !stdout || !stderr) throw (await once(child, 'error'))[0];
    child.stdin?.on('error', () => {}).end(input);
    return { child, stdout, stderr, group: watchGroup(child.pid) };
  } catch (cause) {
    for (const { reader } of pipes ?? []) reader.destroy();
    throw new LatheError(`The command could not be started. ${describeStartFailure(cause)}`, { cause });
  } finally {
    for (const { writer } of pipes ?? []) closeSync(writer);
  }
}
