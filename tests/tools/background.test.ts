import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { startAnthropic } from '../support/anthropic.ts';
import { makeCli } from '../support/cli.ts';
import { makeFolder } from '../support/folders.ts';
import { nextEvent, openProject, openSession } from '../support/host.ts';
import { deny, openGuarded } from '../support/safety.ts';

const PATIENT = { timeout: 20_000 };
const YOLO = { flags: { yolo: true } };
const AWAIT_GO = 'until [ -e go ]; do sleep 0.05; done';
const SERVER = {
  'server.js':
    'require("http").createServer((q, r) => r.end("pong")).listen(0, "127.0.0.1", function () { console.log("port", this.address().port) })',
  'client.js': 'fetch(`http://127.0.0.1:${process.argv[2]}`).then((r) => r.text()).then(console.log)',
};

/** A `sleep` that can be found from outside the sandbox, where its pid is another. */
function makeSleeper() {
  const command = `sleep 60.${randomInt(1e9)}`;
  const count = () =>
    spawnSync('ps', ['-A', '-o', 'args='], { encoding: 'utf8' })
      .stdout.split('\n')
      .filter((line) => line.trim() === command).length;
  return { command, count };
}

async function start(project, command: string, until?: string) {
  const { result } = await project.callTool('execute_command', { command, background: true });
  const later = until && !result.output.includes(until) && (await poll(project, { id: result.id, until }));
  return { ...result, output: result.output + (later ? later.output : '') };
}

const poll = async (project, input) => (await project.callTool('poll_command', input)).result;

it('lets unasked commands reach a background server, and nothing on the machine', async () => {
  const project = await openGuarded(SERVER, [], YOLO);
  const { id, output } = await start(project, 'node server.js', 'port');
  const [port] = /\d+/.exec(output);
  expect((await project.run(`node client.js ${port}`)).result.stdout).toBe('pong\n');

  const outside = createServer((_request, response) => response.end('outside')).listen(0, '127.0.0.1');
  onTestFinished(() => void outside.close());
  await once(outside, 'listening');
  expect((await project.run(`node client.js ${outside.address()['port']}`)).result.stderr).toContain(
    'ECONNREFUSED',
  );
  expect(project.has('.lathe')).toBe(true);

  expect((await project.callTool('list_commands')).result.commands).toMatchObject([{ id, running: true }]);
  expect((await project.callTool('stop_command', { id })).result.running).toBe(false);
  expect(project.has('.lathe')).toBe(false);
});

it('gives an approved server the machine’s network, and obeys deny rules', async () => {
  const project = await openGuarded(SERVER, [deny('touch *')], { attended: true });
  const requests = project.answerApprovals();
  const [port] = /\d+/.exec((await start(project, 'node server.js', 'port')).output);
  expect(await (await fetch(`http://127.0.0.1:${port}`)).text()).toBe('pong');
  expect(requests).toMatchObject([{ subject: { sandbox: 'inside', background: true } }]);
  expect((await project.run('touch marker', { background: true })).success).toBe(false);
  expect(project.has('marker')).toBe(false);
});

it('shows the user’s keys on the terminal and never to the model', async () => {
  const project = await openProject({ 'ask.sh': 'read -p "Name: " name; echo "Hello, $name"; exit 3' }, YOLO);
  const { client } = project;
  let screen = '';
  client.on('terminals/data', ({ data }) => (screen += data));
  const opened = nextEvent(client, 'terminals/opened');
  const { id } = await start(project, 'bash ask.sh', 'Name:');
  const { terminal } = await opened;
  expect(terminal).toMatchObject({ title: 'agent: bash ask.sh', isAgent: true });
  for (const data of 'marmalx\x7fade\r')
    await client.call('terminals/write', { terminalId: terminal.id, data });
  expect(await poll(project, { id, wait: 20 })).toMatchObject({
    code: 3,
    output: '[typed by the user]\nHello, [typed by the user]\n',
  });
  expect(screen).toContain('Hello, marmalade');
});

it('bounds a flood that nobody watches, and stops it when its tab is closed', async () => {
  const project = await openProject({}, YOLO);
  const { id } = await start(project, 'seq 150000; yes', 'y\ny\n');
  const { output, running } = await poll(project, { id, wait: 0.3 });
  expect(running).toBe(true);
  expect(output).toMatch(/^\[[\d,]+ earlier characters left out\]\ny\n/);
  expect(output.length).toBeLessThan(12_100);
  const [terminal] = await project.client.call('terminals/list', {});
  await project.client.call('terminals/close', { terminalId: terminal.id });
  expect((await poll(project, { id, wait: 20 })).running).toBe(false);
});

it('records what it changed when it ends, apart from edits made meanwhile', async () => {
  const project = await openProject({ 'job.sh': `${AWAIT_GO}; echo made > made.txt` }, YOLO);
  const { id } = await start(project, 'bash job.sh');
  await project.callTool('write_file', { file_path: 'go', content: 'now' });
  await poll(project, { id, wait: 20 });
  const change = await project.client.call('changes/undo', {});
  expect(change).toMatchObject({ title: 'Run bash job.sh', files: [{ label: 'made.txt' }] });
  expect(['made.txt', 'go'].map((name) => existsSync(path.join(project.root, name)))).toEqual([false, true]);
});

it('says that undo does not cover a command that runs for over ten minutes', async () => {
  const project = await openProject({ 'job.sh': `${AWAIT_GO}; echo made > made.txt` }, YOLO);
  const timers = vi.spyOn(globalThis, 'setTimeout');
  onTestFinished(() => timers.mockRestore());
  const { id } = await start(project, 'bash job.sh');
  timers.mock.calls.find(([, delay]) => delay === 600_000)[0]();
  await project.callTool('write_file', { file_path: 'go', content: 'now' });
  expect((await poll(project, { id, wait: 20 })).warnings).toEqual([
    expect.stringMatching(/^Undo does not cover/),
  ]);
  expect(project.read('made.txt')).toBe('made\n');
  expect(await project.client.call('changes/list', {})).toHaveLength(1);
});

it('tells the model how to follow it, keeps it from other callers, and ends it with the host', async () => {
  const sleeper = makeSleeper();
  const script = [
    {
      calls: [['run_bash', { command: 'bash job.sh', background: true }]],
    },
    { calls: [['search_tools', { query: 'kill background process' }]] },
    'Started.',
  ];
  const session = await openSession({ 'job.sh': `${sleeper.command} & ${sleeper.command}` }, script, YOLO);
  await session.ask();
  const [started, found] = (await session.messages()).filter(({ role }) => role === 'tool');
  expect(started).toMatchObject({ text: expect.stringMatching(/poll_command.*private localhost/) });
  expect(found).toMatchObject({ text: expect.stringMatching(/^stop_command/) });
  expect((await session.callTool('stop_command', { id: 1 })).success).toBe(false);
  await expect.poll(sleeper.count, PATIENT).toBe(2);
  await session.host.close();
  await expect.poll(sleeper.count, PATIENT).toBe(0);
});

it.each([true, false])('leaves nothing running after kill -9 (sandbox: %s)', async (sandbox) => {
  const sleeper = makeSleeper();
  const root = makeFolder({ 'job.sh': `trap '' TERM HUP; ${sleeper.command} & ${sleeper.command}` });
  const model = await startAnthropic([
    { calls: [['execute_command', { command: 'bash job.sh', background: true }]] },
    { holdUntil: new Promise(() => {}) },
  ]);
  const home = makeFolder({ 'config.json': JSON.stringify({ sandbox }) });
  const lathe = makeCli(root, { ...model.env, LATHE_HOME: home }).start('--yolo', 'Go');
  onTestFinished(() => void lathe.kill('SIGKILL'));
  await expect.poll(sleeper.count, PATIENT).toBe(2);
  lathe.kill('SIGKILL');
  await expect.poll(sleeper.count, PATIENT).toBe(0);
});

it('shows the latest output of a foreground command while it runs', async () => {
  const script = [{ calls: [['execute_command', { command: 'bash job.sh' }]] }, 'Done.'];
  const session = await openSession({ 'job.sh': `echo first; echo second >&2; ${AWAIT_GO}` }, script, YOLO);
  const shown = nextEvent(session.client, 'sessions/activity', ({ activity }) =>
    /^(?=.*first)(?=.*second)/s.test(activity.calls[0]?.progress ?? ''),
  );
  const turn = session.ask();
  await shown;
  await session.callTool('write_file', { file_path: 'go', content: '' });
  expect(await turn).toBe('done');
});
