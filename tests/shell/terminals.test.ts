import { spawn } from 'node:child_process';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { runCommand } from '../../electron/shell/run-command.ts';
import { BACKLOG_LENGTH, PAUSE_ABOVE } from '../../electron/shell/terminal-output.ts';
import { createTerminals } from '../../electron/shell/terminals.ts';
import { makeFolder } from '../support/folders.ts';
import { buildProgram, isRunning, waitForPid, waitUntilEnded } from '../support/processes.ts';

const PATIENT = { timeout: 20_000 };

async function openTerminal() {
  const cwd = makeFolder();
  const screen = { text: '', drawing: true, exitCode: undefined as number | undefined };
  const terminals = createTerminals({
    environment: async () => ({ ...process.env, SHELL: '/bin/bash' }),
    onData(id, data) {
      screen.text += data;
      if (screen.drawing) terminals.acknowledge(id, data.length);
    },
    onExit: (_id, exitCode) => void (screen.exitCode = exitCode),
  });
  onTestFinished(terminals.closeAll);
  const { id, title } = await terminals.create(cwd, { columns: 80, rows: 24 });
  const enter = (line: string) => terminals.write(id, `${line}\r`);
  const shows = (text: string) => expect.poll(() => screen.text.includes(text), PATIENT).toBe(true);
  return { terminals, id, title, cwd, screen, enter, shows };
}

test('a shell runs in the folder, follows the size, and reports its exit', async () => {
  const { terminals, id, title, cwd, screen, enter, shows } = await openTerminal();
  expect(title).toBe(`bash · ${path.basename(cwd)}`);
  terminals.resize(id, { columns: 132, rows: 43 });
  enter('echo "$(stty size) $PWD 😀"');
  await shows(`43 132 ${cwd} 😀`);
  expect(terminals.attach(id)).toBe(screen.text);
  enter('exit 7');
  await expect.poll(() => screen.exitCode, PATIENT).toBe(7);
  expect(terminals.list()).toEqual([]);
  expect(() => terminals.attach(id)).toThrow(/closed/);
});

test('a flood waits for the screen, then arrives whole', async () => {
  const { terminals, id, screen, enter, shows } = await openTerminal();
  screen.drawing = false;
  enter('seq 300000; echo "end$?"');
  await expect.poll(() => screen.text.length, PATIENT).toBeGreaterThan(PAUSE_ABOVE);
  await sleep(300);
  expect(screen.text.length).toBeLessThan(2 * PAUSE_ABOVE);

  screen.drawing = true;
  terminals.attach(id);
  await shows('end0');
  expect(screen.text.match(/^\d+\r$/gm)!.length).toBeGreaterThanOrEqual(299_999);
  const backlog = terminals.attach(id);
  expect(backlog.length).toBeLessThanOrEqual(2 * BACKLOG_LENGTH);
  expect(screen.text.endsWith(`\n${backlog}`)).toBe(true);
});

test('closing a terminal ends its jobs', async () => {
  const { terminals, id, cwd, enter } = await openTerminal();
  enter('sleep 600 & echo $! > pid');
  const pid = await waitForPid(cwd);
  await terminals.close(id);
  await waitUntilEnded(pid);
});

test('a shell that ignores the hang-up is still closed', async () => {
  const { terminals, id, cwd, enter } = await openTerminal();
  enter(`trap '' HUP; echo $$ > pid`);
  const pid = await waitForPid(cwd);
  await terminals.close(id);
  expect(isRunning(pid)).toBe(false);
});

test("a terminal's jobs do not outlive a Lathe that is killed", async () => {
  const cwd = makeFolder();
  const program = await buildProgram(`
    import { createTerminals } from './electron/shell/terminals.ts';
    const environment = async () => ({ ...process.env, SHELL: '/bin/bash' });
    const terminals = createTerminals({ environment, onData() {}, onExit() {} });
    const { id } = await terminals.create(process.cwd(), { columns: 80, rows: 24 });
    terminals.write(id, 'sleep 600 & echo $! > pid\\r');`);
  const lathe = spawn(process.execPath, [program], { cwd });
  const pid = await waitForPid(cwd);
  lathe.kill('SIGKILL');
  await waitUntilEnded(pid);
});

test.runIf(process.platform === 'linux')("the agent's commands inherit no way into a terminal", async () => {
  const { cwd } = await openTerminal();
  const { stdout } = await runCommand({
    command: 'ls -l /dev/fd/',
    cwd,
    env: process.env,
    timeoutMs: 30_000,
  });
  expect(stdout.text).toContain('/dev/null');
  expect(stdout.text).not.toContain('ptmx');
});
