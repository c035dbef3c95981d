/** Starts a command on a terminal of its own, where it goes on after the call that started it. */
import type { IPty } from 'node-pty';
import { describeError, LatheError } from '../../shared/errors.ts';
import { abbreviate } from '../../shared/text.ts';
import { createAgentOutput, type AgentOutput } from './agent-output.ts';
import { watchGroup } from './process-groups.ts';
import { planLaunch, type CommandSpec } from './spawn-command.ts';
import type { Terminals } from './terminals.ts';

export interface BackgroundProcess {
  output: AgentOutput;
  /** Resolves once the command, and all that it started, has ended. */
  ended: Promise<{ code: number; stoppedBy?: 'agent' | 'user' }>;
  stop(this: void, by: 'agent' | 'user'): void;
}

const TITLE_LENGTH = 30;
/** Output is read at no more than 2 MB a second, so that a flood leaves time for everything else. */
const PACE_MS = 100;
const PACE_LENGTH = 200_000;

function limitPace(pty: IPty): void {
  let length = 0;
  let timer: NodeJS.Timeout | undefined;
  pty.onData((data) => {
    length += data.length;
    if (length > PACE_LENGTH) pty.pause();
    timer ??= setTimeout(() => {
      [length, timer] = [0, undefined];
      pty.resume();
    }, PACE_MS);
  });
}

async function spawnOnTerminal(spec: CommandSpec): Promise<IPty> {
  const { file, args, shell, env } = planLaunch(spec);
  try {
    const { spawn } = await import('node-pty');
    return spawn(shell ? 'cmd.exe' : file, shell ? `/d /s /c "${file}"` : args, {
      name: 'xterm-256color',
      cols: 120,
      rows: 30,
      cwd: spec.cwd,
      // Here the user can answer git's questions.
      env: { ...env, GIT_TERMINAL_PROMPT: spec.env.GIT_TERMINAL_PROMPT ?? '1' },
    });
  } catch (cause) {
    throw new LatheError(`The command could not be started. ${describeError(cause)}`, { cause });
  }
}

export async function startInBackground(spec: CommandSpec, terminals: Terminals): Promise<BackgroundProcess> {
  const pty = await spawnOnTerminal(spec);
  const group = watchGroup(pty.pid);
  const output = createAgentOutput();
  let stoppedBy: 'agent' | 'user' | undefined;
  let stopping: Promise<void> | undefined;
  function stop(by: 'agent' | 'user'): void {
    stoppedBy ??= by;
    stopping ??= group.end();
  }
  limitPace(pty);
  pty.onData(output.append);
  terminals.adopt(pty, {
    title: `agent: ${abbreviate(spec.command, TITLE_LENGTH)}`,
    onKeys: output.noteKeys,
    onClose: () => stop('user'),
  });
  const exited = new Promise<number>((resolve) =>
    pty.onExit(({ exitCode, signal }) => resolve(signal ? 128 + signal : exitCode)),
  );
  const ended = exited.then(async (code) => {
    const ending = { code, stoppedBy };
    await (stopping ?? group.end());
    return ending;
  });
  return { output, ended, stop };
}
