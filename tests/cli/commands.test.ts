import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { spawn as spawnInTerminal } from 'node-pty';
import { describe, expect, it, vi } from 'vitest';
import { startAnthropic } from '../support/anthropic.ts';
import { CLI, makeCli } from '../support/cli.ts';
import { git, makeFolder, makeRepository } from '../support/folders.ts';
import { openInTerminal } from '../support/terminal.ts';

const WRITE = { calls: [['write_file', { path: 'new.txt', content: 'new \u001b[2J' }]] };

async function setUp(script = [], files = {}) {
  const root = makeFolder(files);
  const model = await startAnthropic(script);
  return { root, model, lathe: makeCli(root, model.env), has: (name) => existsSync(path.join(root, name)) };
}

it('runs a turn, lists its session, resumes it and undoes its change', async () => {
  const { lathe, model, has } = await setUp([WRITE, 'Wrote it.', 'Still here.']);
  expect(await lathe('--yolo', 'Write a file')).toMatchObject({
    code: 0,
    stdout: 'Wrote it.\n',
    stderr: expect.stringContaining('new.txt'),
  });
  const [session] = (await lathe('sessions', '--json')).json();
  expect((await lathe('And?', '--resume', 'last', '--json')).json()).toMatchObject({
    session_id: session.id,
    text: 'Still here.',
  });
  expect(model.requests.at(-1).messages).toHaveLength(5);
  expect([has('new.txt'), (await lathe('undo')).code, has('new.txt')]).toEqual([true, 0, false]);
  expect(await lathe('undo')).toMatchObject({ code: 1, stderr: expect.stringContaining('nothing to undo') });
  expect([(await lathe('redo')).code, has('new.txt')]).toEqual([0, true]);
});

it("exits 1 when approval is needed with no terminal, whatever the project's own settings say", async () => {
  const { lathe, has } = await setUp([WRITE], { '.lathe/config.json': '{"yolo": true}' });
  expect(await lathe('Write a file')).toMatchObject({ code: 1, stderr: expect.stringContaining('--yolo') });
  expect(has('new.txt')).toBe(false);
});

it('exits 2 at the step limit', async () => {
  const { lathe } = await setUp([{ calls: [['list_dir', {}]] }], {
    '.codeagent/config.json': '{"maxIterationsPerTurn": 1}',
  });
  expect((await lathe('Look')).code).toBe(2);
});

it('shows the diff and asks in a terminal', async () => {
  const { lathe, root, has } = await setUp([WRITE, 'Wrote it.']);
  const terminal = spawnInTerminal(process.execPath, [CLI, 'Write a file'], { cwd: root, env: lathe.env });
  let screen = '';
  terminal.onData((data) => (screen += data));
  const exited = new Promise((resolve) => terminal.onExit(resolve));
  await vi.waitFor(() => expect(screen).toContain('Apply?'), 30_000);
  expect(screen).toContain('+new \\u{1b}[2J');
  terminal.write('y\r');
  expect([(await exited).exitCode, has('new.txt')]).toEqual([0, true]);
});

it('resumes with a valid history after kill -9 between two calls', async () => {
  const calls = [
    ['list_dir', {}],
    ['run_bash', { command: 'touch started; sleep 60' }],
    ['list_dir', {}],
  ];
  const { lathe, model, has } = await setUp([{ thinking: 'Plan', calls }, 'Recovered.']);
  const child = lathe.start('--yolo', 'Work');
  await vi.waitFor(() => expect(has('started')).toBe(true), 30_000);
  expect((await lathe('--resume', 'last', 'Me too')).stderr).toContain('running in another');
  child.kill('SIGKILL');
  await once(child, 'close');
  expect(await lathe('--resume', 'last', 'Go on')).toMatchObject({ code: 0, stdout: 'Recovered.\n' });
  expect(model.lastResults().map((text) => text.startsWith('Outcome unknown'))).toEqual([false, true, true]);
});

it('calls a tool with arguments from standard input, and prints the envelope', async () => {
  const { lathe, root } = await setUp([], { 'a.txt': 'one' });
  const input = '\uFEFF{"path": "a.txt", "old_content": "one", "new_content": "two"}';
  expect((await lathe.pipe(input, 'call', 'edit_file', '-', '--plan')).json().status).toBe('planned');
  expect((await lathe.pipe(input, 'call', 'edit_file', '-')).code).toBe(1);
  const applied = await lathe.pipe(input, 'call', 'edit_file', '-', '--yolo');
  expect(applied.json()).toMatchObject({
    success: true,
    status: 'success',
    metadata: { cached: false, warnings: [], errors: [] },
  });
  expect(readFileSync(path.join(root, 'a.txt'), 'utf8')).toBe('two');
  expect((await lathe('call', 'read_file', '{oops')).json().metadata.errors[0]).toContain('not valid JSON');
});

it('shares one new store between processes that start at once', async () => {
  const { lathe } = await setUp();
  const runs = await Promise.all(
    ['a', 'b', 'c', 'd'].map((name) =>
      lathe('call', '--yolo', 'write_file', JSON.stringify({ path: name, content: name })),
    ),
  );
  expect(runs.map((run) => run.code)).toEqual([0, 0, 0, 0]);
  expect((await lathe('undo', '--list')).stdout.trim().split('\n')).toHaveLength(4);
});

it('does not send a misspelt command, or help, to the model', async () => {
  const { lathe, model } = await setUp(['Hi.']);
  expect(await lathe('verfiy', 'HEAD')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('mean verify?'),
  });
  expect((await lathe('help', 'undo')).stdout).toContain('Usage: lathe undo');
  expect(model.requests).toEqual([]);
  expect((await lathe('hello')).stdout).toBe('Hi.\n');
});

it('adds standard input to a request that ends in -', async () => {
  const { lathe, model } = await setUp(['Seen.']);
  expect((await lathe.pipe('+one\n', 'Explain', '-')).code).toBe(0);
  expect(JSON.stringify(model.requests[0].messages)).toContain('Explain\\n\\n+one');
});

it('says where the changes are when undo is run in a subfolder', async () => {
  const { root, lathe } = await setUp();
  await lathe('call', 'write_file', '{"path": "src/a.txt", "content": "a"}', '--yolo');
  expect(await makeCli(path.join(root, 'src'), { LATHE_HOME: lathe.env.LATHE_HOME })('undo')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`inside the project ${root}.`),
  });
});

it('takes a flag before its command, and answers --json with an object when no turn begins', async () => {
  const { lathe } = await setUp();
  expect((await lathe('--json', 'sessions')).json()).toEqual([]);
  expect((await lathe('config', 'get', 'maxIterationsPerTurn')).stdout).toBe('25\n');
  const failed = await lathe('--json', '--resume', 'last', 'Go on');
  expect([failed.code, failed.json()]).toMatchObject([
    1,
    { success: false, outcome: 'error', errors: ['This project has no session yet.'] },
  ]);
});

describe('a change of behaviour', () => {
  const BEFORE = 'def bulk(count: int):\n    return count >= 10\n';
  const DIFFERENCE = 'bulk(10) returned True and now returns False.';

  it('is shown at the plain prompt', async () => {
    const edit = { file_path: 'a.py', old_string: '>=', new_string: '>' };
    const lathe = openInTerminal(makeFolder({ 'a.py': BEFORE }), ['call', 'edit_file', JSON.stringify(edit)]);
    await lathe.answer('Apply?', 'n\r');
    expect(lathe.text()).toContain(DIFFERENCE);
    expect([await lathe.exited, lathe.read('a.py')]).toEqual([1, BEFORE]);
  });

  it('is shown by lathe diff, in the work tree and between two commits', async () => {
    const root = makeRepository({ 'a.py': BEFORE });
    const lathe = makeCli(root);
    writeFileSync(path.join(root, 'a.py'), BEFORE.replace('>=', '>'));
    expect((await lathe('diff', '--behaviour')).stdout).toContain(DIFFERENCE);
    expect((await lathe('split', '-m', 'Tighten', '--plan')).code).toBe(0);
    git(root, 'commit', '-qam', 'Tighten');
    expect((await lathe('diff', 'HEAD~1', 'HEAD', '--behaviour', '--json')).json()).toMatchObject({
      verdict: 'logic',
      behaviour: [{ function: 'bulk', verdict: 'differs' }],
    });
  });
});

it('keeps the bytecode of what it ran, and replaces any that this Node cannot use', async () => {
  const copy = makeFolder({ 'package.json': '{"type": "module"}' });
  const isCli = (file: string) => !/\/(renderer|workers)$|chunks\/.*\.js$/.test(file);
  cpSync(path.dirname(CLI), path.join(copy, 'dist'), { recursive: true, filter: isCli });
  const run = () => execFileSync(process.execPath, [path.join(copy, 'dist/cli.js'), '--version']).toString();
  const version = run();
  const cache = path.join(copy, '.cache/compiled');
  const file = path.join(
    cache,
    readdirSync(cache).find((name) => name.startsWith('cli-'))!,
  );
  const { ino } = statSync(file);
  expect([run(), statSync(file).ino]).toEqual([version, ino]);
  writeFileSync(file, 'from another build');
  expect(run()).toBe(version);
  expect(statSync(file).size).toBeGreaterThan(100_000);
});
