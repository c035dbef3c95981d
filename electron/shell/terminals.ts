import { randomUUID } from 'node:crypto';
import path from 'node:path';
import type { IPty } from 'node-pty';
import { describeError, LatheError } from '../../shared/errors.ts';
import type { TerminalInfo } from '../../shared/protocol/terminals.ts';
import { findLoginShell, omitVariables, type Environment } from './environment.ts';
import { watchGroup, type ProcessGroup } from './process-groups.ts';
import { assertFolder } from './spawn-command.ts';
import { createTerminalOutput, type TerminalOutput } from './terminal-output.ts';

export interface TerminalDependencies {
  environment(this: void): Promise<Environment>;
  /** Of those that `adopt` adds. */
  onOpen?(this: void, terminal: TerminalInfo): void;
  onData(this: void, terminalId: string, data: string): void;
  onExit(this: void, terminalId: string, exitCode: number): void;
}

export interface TerminalSize {
  columns: number;
  rows: number;
}

interface Owner {
  onKeys?(this: void, data: string): void;
  /** The user wants the program to end. */
  onClose(this: void, exited: Promise<void>): void;
}

/** The user's own shells, and the agent's background commands.
 * Keys and sizes can cross with a shell's exit, so only `attach` minds an unknown id. */
export interface Terminals {
  list(this: void): TerminalInfo[];
  create(this: void, cwd: string, size: TerminalSize): Promise<TerminalInfo>;
  /** Shows a command of the agent's as a terminal. */
  adopt(this: void, pty: IPty, owner: Owner & { title: string }): void;
  attach(this: void, id: string): string;
  write(this: void, id: string, data: string): void;
  resize(this: void, id: string, size: TerminalSize): void;
  acknowledge(this: void, id: string, length: number): void;
  close(this: void, id: string): Promise<void>;
  closeAll(this: void): Promise<void>;
}

interface Terminal {
  info: TerminalInfo;
  pty: IPty;
  output: TerminalOutput;
  owner: Owner;
  exited: Promise<void>;
}

const MAX_TERMINALS = 50;
const HANG_UP_GRACE_MS = 1000;

/** These describe the terminal that Lathe was started from. */
const OUTER_TERMINAL = ['TMUX', 'TMUX_PANE', 'STY', 'WINDOWID', 'COLUMNS', 'LINES', 'TERM_PROGRAM_VERSION'];

async function startShell(env: Environment, cwd: string, size: TerminalSize): Promise<[IPty, string]> {
  const windows = process.platform === 'win32';
  const shell = windows ? 'powershell.exe' : findLoginShell(env);
  // As each system's own terminal does. On Linux a login shell would reset the PATH that `env` brings.
  const args = process.platform === 'darwin' ? ['-l'] : [];
  try {
    const { spawn } = await import('node-pty');
    const pty = spawn(shell, args, {
      name: 'xterm-256color',
      cols: size.columns,
      rows: size.rows,
      cwd,
      env: {
        // An app started from the Dock has no locale, and a shell without one mangles all but ASCII.
        ...(!windows && { LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8' }),
        ...omitVariables(env, OUTER_TERMINAL),
        COLORTERM: 'truecolor',
        TERM_PROGRAM: 'Lathe',
      },
    });
    return [pty, path.basename(shell, '.exe')];
  } catch (cause) {
    throw new LatheError(`The terminal could not start ${shell}. ${describeError(cause)}`, { cause });
  }
}

/** Hangs up as closing a terminal window does, which the shell passes on to its jobs. */
function hangUp(pty: IPty, group: ProcessGroup, exited: Promise<void>): void {
  pty.resume();
  pty.kill();
  const insist = setTimeout(() => void group.end(), HANG_UP_GRACE_MS);
  void exited.then(() => clearTimeout(insist));
}

async function close({ owner, exited }: Terminal): Promise<void> {
  owner.onClose(exited);
  await exited;
}

/** The agent's commands go on whether or not any screen is drawing them. */
const UNPAUSED = { pause() {}, resume() {} };

export function createTerminals({ environment, onOpen, onData, onExit }: TerminalDependencies): Terminals {
  const terminals = new Map<string, Terminal>();

  function add(pty: IPty, info: TerminalInfo, owner: Owner): void {
    const { id } = info;
    const output = createTerminalOutput(info.isAgent ? UNPAUSED : pty, (data) => onData(id, data));
    pty.onData(output.append);
    const exited = new Promise<void>((resolve) => {
      pty.onExit(({ exitCode, signal }) => {
        output.flush();
        terminals.delete(id);
        onExit(id, signal ? 128 + signal : exitCode);
        resolve();
      });
    });
    terminals.set(id, { info, pty, output, exited, owner });
  }

  async function create(cwd: string, size: TerminalSize): Promise<TerminalInfo> {
    assertFolder(cwd);
    if (terminals.size >= MAX_TERMINALS) {
      throw new LatheError(`There are ${MAX_TERMINALS} terminals open already. Close one first.`);
    }
    const [pty, shellName] = await startShell(await environment(), cwd, size);
    const info = { id: randomUUID(), title: `${shellName} · ${path.basename(cwd) || cwd}` };
    const group = watchGroup(pty.pid);
    add(pty, info, { onClose: (exited) => hangUp(pty, group, exited) });
    return info;
  }

  return {
    list: () => [...terminals.values()].map(({ info }) => info),
    create,
    adopt(pty, owner) {
      const info = { id: randomUUID(), title: owner.title, isAgent: true };
      add(pty, info, owner);
      onOpen?.(info);
    },
    attach(id) {
      const terminal = terminals.get(id);
      if (!terminal) throw new LatheError('That terminal has closed.', { code: 'not-found' });
      return terminal.output.attach();
    },
    write(id, data) {
      const terminal = terminals.get(id);
      terminal?.owner.onKeys?.(data);
      terminal?.pty.write(data);
    },
    resize: (id, { columns, rows }) => terminals.get(id)?.pty.resize(columns, rows),
    acknowledge: (id, length) => terminals.get(id)?.output.acknowledge(length),
    async close(id) {
      const terminal = terminals.get(id);
      if (terminal) await close(terminal);
    },
    async closeAll() {
      await Promise.all([...terminals.values()].map(close));
    },
  };
}
