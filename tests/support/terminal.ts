// The built `lathe` in a real pseudo-terminal, with xterm.js to say what a user would see.
import headless from '@xterm/headless';
import { spawn } from 'node-pty';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { CLI } from './cli.ts';
import { makeFolder } from './folders.ts';

const PATIENT = { timeout: 30_000, interval: 20 };

export function openInTerminal(root: string, args: string[], extraEnv = {}, cols = 80, rows = 24) {
  const env = { ...process.env, NO_COLOR: '', LATHE_HOME: makeFolder(), ...extraEnv };
  const screen = new headless.Terminal({ cols, rows, scrollback: 5000, allowProposedApi: true });
  const pty = spawn(process.execPath, [CLI, ...args], { name: 'xterm-256color', cols, rows, cwd: root, env });
  let raw = '';
  pty.onData((data) => {
    raw += data;
    screen.write(data);
  });
  let hasExited = false;
  const exited = new Promise<number>((resolve) =>
    pty.onExit(({ exitCode }) => {
      hasExited = true;
      screen.write('', () => resolve(exitCode));
    }),
  );
  onTestFinished(async () => {
    if (!hasExited) pty.kill('SIGKILL');
    await exited;
  });

  const listRows = () =>
    Array.from({ length: screen.buffer.active.length }, (_row, y) => screen.buffer.active.getLine(y));
  /** The scrollback and the screen. */
  const text = () =>
    listRows()
      .map((row) => row.translateToString(true).trimEnd())
      .join('\n')
      .trimEnd();
  const see = (expected: string | RegExp) => expect.poll(text, PATIENT).toMatch(expected);
  return {
    env,
    pty,
    screen,
    exited,
    text,
    see,
    raw: () => raw,
    read: (name: string) => readFileSync(path.join(root, name), 'utf8'),
    type: (keys: string) => pty.write(keys),
    /** Waits for `expected`, and then types. */
    async answer(expected: string | RegExp, keys: string) {
      await see(expected);
      pty.write(keys);
    },
    resize(columns: number) {
      screen.resize(columns, rows);
      pty.resize(columns, rows);
    },
    /** The first cell of the last place where `word` stands. */
    cellOf(word: string) {
      const row = listRows().findLast((candidate) => candidate.translateToString().includes(word));
      return row.getCell(row.translateToString().indexOf(word));
    },
    hasWrappedRows: () => listRows().some((row) => row.isWrapped),
  };
}
