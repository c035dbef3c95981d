import { spawn } from 'node:child_process';
import { readFileSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { captureOutput } from '../../electron/shell/output-capture.ts';
import { runCommand, type CommandRequest } from '../../electron/shell/run-command.ts';
import { MAX_SPILL_BYTES } from '../../electron/shell/spill-file.ts';
import { git, makeFolder, makeRepository } from '../support/folders.ts';
import { buildProgram, isRunning, waitForPid, waitUntilEnded } from '../support/processes.ts';

function run(command: string, options: Partial<CommandRequest> = {}) {
  return runCommand({ command, cwd: makeFolder(), env: process.env, timeoutMs: 30_000, ...options });
}

test('reports the exit code and both streams, without colour codes', async () => {
  expect(await run(String.raw`printf '\033[31mred\033[0m'; echo bad >&2; exit 3`)).toMatchObject({
    code: 3,
    ending: 'exited',
    stdout: { text: 'red' },
    stderr: { text: 'bad\n' },
    leftRunning: false,
  });
});

test('nothing waits for input, a pager or an editor', async () => {
  const cwd = makeRepository();
  git(cwd, 'config', 'core.editor', 'sleep 600;');
  git(cwd, 'config', 'core.pager', 'sleep 600');
  const result = await run('cat; git --paginate log; git commit --allow-empty', { cwd });
  expect(result).toMatchObject({ code: 1, ending: 'exited' });
  expect(result.stdout.text).toContain('Start');
  expect(result.stderr.text).toContain('empty commit message');
});

test('the streams can be opened by name', async () => {
  const result = await run('echo both | tee /dev/stderr > /dev/stdout');
  expect(result).toMatchObject({ code: 0, stdout: { text: 'both\n' }, stderr: { text: 'both\n' } });
});

test('keys are hidden from the command', async () => {
  const env = { ...process.env, ANTHROPIC_API_KEY: 'hidden', WORK_KEY: 'hidden', OTHER: 'shown' };
  const { stdout } = await run('echo "$ANTHROPIC_API_KEY$WORK_KEY$OTHER"', {
    env,
    keyVariables: ['WORK_KEY'],
  });
  expect(stdout.text).toBe('shown\n');
});

test('returns when the shell exits though a child holds the pipe, and Stop then ends that child', async () => {
  const stop = new AbortController();
  const result = await run('sleep 600 & echo $!', { signal: stop.signal });
  const pid = Number(result.stdout.text);
  expect([result.ending, result.leftRunning, isRunning(pid)]).toEqual(['exited', true, true]);
  stop.abort();
  await waitUntilEnded(pid);
});

test.runIf(process.platform === 'linux')(
  'returns though a child in its own session holds the pipe',
  async () => {
    const result = await run('setsid sleep 600 & echo $!');
    process.kill(Number(result.stdout.text));
    expect(result).toMatchObject({ code: 0, ending: 'exited' });
  },
);

test('a timeout ends children that ignore SIGTERM, and keeps the output so far', async () => {
  const result = await run(`trap '' TERM; sleep 600 & echo $!; wait`, { timeoutMs: 1000 });
  expect(result).toMatchObject({
    ending: 'timed-out',
    code: 137,
    stdout: { text: expect.stringMatching(/\d/) },
  });
  await waitUntilEnded(Number(result.stdout.text));
});

test('Stop ends a descendant that started a group of its own', async () => {
  const cwd = makeFolder();
  const stop = new AbortController();
  const running = run('set -m; sleep 600 & echo $! > pid; wait', { cwd, signal: stop.signal });
  const pid = await waitForPid(cwd);
  stop.abort();
  expect((await running).ending).toBe('aborted');
  await waitUntilEnded(pid);
});

test('a command does not outlive a Lathe that is killed', async () => {
  const cwd = makeFolder();
  const program = await buildProgram(`
    import { runCommand } from './electron/shell/run-command.ts';
    await runCommand({ command: 'sleep 600 & echo $! > pid; wait', cwd: '.', env: process.env, timeoutMs: 6e4 });`);
  const lathe = spawn(process.execPath, [program], { cwd });
  const pid = await waitForPid(cwd);
  lathe.kill('SIGKILL');
  await waitUntilEnded(pid);
});

test('long output keeps its start and end, and names the file that holds it all', async () => {
  const { stdout } = await run('seq 100000');
  onTestFinished(() => rmSync(stdout.savedTo!));
  expect(stdout.text).toMatch(
    /^1\n2\n[\d\n]+\[[\d,]+ bytes left out\. All of it is in .+\]\n[\d\n]+\n100000\n$/,
  );
  expect(stdout.text).toContain(stdout.savedTo);
  expect(readFileSync(stdout.savedTo!, 'utf8').split('\n')).toHaveLength(100_001);
});

test('endless output in the background fills neither memory nor the disk', async () => {
  const cwd = makeFolder();
  const { stdout } = await run('yes & echo $! > pid; yes | head -c 20000000', { cwd });
  onTestFinished(() => rmSync(stdout.savedTo!));
  expect(stdout.text.length).toBeLessThan(13_000);
  expect(statSync(stdout.savedTo!).size).toBe(MAX_SPILL_BYTES);
  const pid = await waitForPid(cwd);
  await waitUntilEnded(pid);
});

test.each([100, 101, 102, 103])('a cut at %i bytes splits no character', (limit) => {
  const capture = captureOutput(limit);
  for (const byte of Buffer.from('😀'.repeat(200))) capture.append(Buffer.of(byte));
  const { text, savedTo } = capture.finish();
  rmSync(savedTo!);
  expect(text).toMatch(/^😀+\n\[.*\]\n😀+$/u);
});

test('a command that cannot start says why', async () => {
  await expect(run('true', { cwd: path.join(makeFolder(), 'gone') })).rejects.toThrow(/does not exist.*gone/);
  await expect(run(`echo ${'x'.repeat(3_000_000)}`)).rejects.toThrow(/too long/);
});
