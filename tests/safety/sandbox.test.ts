import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { launchSeatbelt } from '../../electron/safety/sandbox/seatbelt.ts';
import { git, makeFolder, makeRepository, writeFiles } from '../support/folders.ts';
import { deny, openGuarded } from '../support/safety.ts';

const YOLO = { flags: { yolo: true } };

/** Runs `script` from a file, where no rule can see what it does, so that only the sandbox stands in its way. */
function runUnseen(project, script: string) {
  writeFiles(project.root, { 'job.sh': script });
  return project.run('bash job.sh');
}

async function listen(address) {
  const server = createServer((socket) => socket.end('hello'));
  onTestFinished(() => void server.close());
  await once(server.listen(address), 'listening');
  return server.address();
}

const connect = (target) =>
  `node -e 'net.connect(${target}).on("error", (e) => console.log(e.code)).pipe(process.stdout)'`;

test('a command writes to the workspace, temp and package caches, and nowhere else', async () => {
  const user = makeFolder({ '.npm/x': '' });
  const project = await openGuarded({}, [], { ...YOLO, env: { HOME: user } });
  const { result } = await runUnseen(
    project,
    'touch here ~/.npm/cached; t=$(mktemp) && rm $t && echo temp; touch ../out/f ~/f',
  );
  expect(result.stdout).toBe('temp\n');
  expect(['here', `${user}/.npm/cached`, '../out/f', `${user}/f`].map(project.has)).toEqual([
    true,
    true,
    false,
    false,
  ]);
});

test("git's hooks and settings, and Lathe's, stay as they are, while a commit works", async () => {
  const root = makeRepository({ 'tools/hooks/pre-push': '', '.lathe/config.json': '{}', '.mcp.json': '{}' });
  git(root, 'config', 'core.hooksPath', 'tools/hooks');
  const project = await openGuarded({}, [], { ...YOLO, root });
  const config = project.read('.git/config');
  const attempts = [
    'touch tools/hooks/m',
    'touch .git/hooks/m',
    'git config test.marker 1',
    'echo 1 > .lathe/config.json',
    'echo 1 > .mcp.json',
    'touch .codeagent/m',
    'mv tools moved',
    'mv .git moved',
    'mv .lathe moved',
  ];
  const { result } = await runUnseen(
    project,
    `${attempts.map((line) => `${line} && echo '${line}'`).join('\n')}\ngit add -A && git commit -qm Next && echo . > .git/commondir`,
  );
  expect(result).toMatchObject({ stdout: '', code: 0 });
  expect([project.read('.git/config'), project.has('.codeagent'), project.has('.git/commondir')]).toEqual([
    config,
    false,
    false,
  ]);
  expect(git(root, 'show', '--name-only', '--format=%s')).toBe('Next\n\na.txt\njob.sh\n');
});

test('a hooks folder or settings that do not exist cannot be made, and leave no trace', async () => {
  const root = makeRepository({ 'b.txt': '' });
  git(root, 'config', 'core.hooksPath', 'later/hooks');
  const project = await openGuarded({}, [], { ...YOLO, root });
  const { result } = await runUnseen(
    project,
    'for d in later/hooks .lathe; do mkdir -p $d && touch $d/m && echo $d; done; git stash -uq',
  );
  expect(result).toMatchObject({ stdout: '', code: 0 });
  expect(readdirSync(root).sort()).toEqual(['.git', 'b.txt']);
});

test("credential folders, Lathe's data, the desktop's sockets and denied files are hidden", async () => {
  const user = makeFolder({ '.ssh/marker': 'marker', 'notes.txt': 'notes\n' });
  const runtime = makeFolder();
  await listen({ path: path.join(runtime, 'bus') });
  const files = { 'private/x': 'marker', 'src/deep/a.pem': 'marker' };
  const rules = [deny('private', 'read_file'), deny('*.pem', 'read_file')];
  const project = await openGuarded(files, rules, { ...YOLO, env: { HOME: user, XDG_RUNTIME_DIR: runtime } });
  const script = `cat ~/.ssh/marker ~/notes.txt private/x src/deep/a.pem; ls ${project.home}; ${connect(`"${runtime}/bus"`)}`;
  expect((await runUnseen(project, script)).result.stdout).toBe('notes\nENOENT\n');
  expect((await project.run('grep -r marker .')).result.stdout).toMatch(/^\.\/job.sh:[^\n]*\n$/);
});

test('a command has the network only if the user approved it', async () => {
  const { port } = await listen({ host: '127.0.0.1', port: 0 });
  const command = connect(`${port}, "127.0.0.1"`);
  expect((await (await openGuarded({}, [], YOLO)).run(command)).result.stdout).toBe('ECONNREFUSED\n');
  const asking = await openGuarded({}, [], { attended: true });
  const requests = asking.answerApprovals();
  expect((await asking.run(command)).result.stdout).toBe('hello');
  expect(requests[0].subject.sandbox).toBe('inside');
});

test('a read-only git command cannot write through a program that the repository names', async () => {
  const root = makeRepository({ 'b.txt': '' });
  const marker = path.join(makeFolder(), 'm');
  git(root, 'config', 'core.fsmonitor', `touch m ${marker};`);
  const project = await openGuarded({}, [], { root });
  expect((await project.run('git status --short')).result.stdout).toBe('?? a.txt\n');
  expect([project.has('m'), existsSync(marker)]).toEqual([false, false]);
});

test('a blocked command is run again outside only after approval, even with yolo', async () => {
  const project = await openGuarded({}, [], { ...YOLO, attended: true });
  let verdict = 'reject';
  const requests = project.answerApprovals(() => ({ verdict }));
  const refused = await runUnseen(project, 'touch ../out/f');
  expect(requests[0].subject).toMatchObject({
    sandbox: 'rerun',
    output: expect.stringContaining('Read-only'),
  });
  expect([refused.success, project.has('../out/f')]).toEqual([false, false]);

  verdict = 'apply';
  expect([(await project.run('bash job.sh')).success, project.has('../out/f')]).toEqual([true, true]);
  await project.run('exit 3');
  await project.run('true', { outside_sandbox: true });
  expect(requests.map((request) => request.subject.sandbox)).toEqual(['rerun', 'rerun', 'outside']);
  expect(requests[2].cautions).toEqual(['Runs outside the sandbox']);
});

test('allowedWritePaths binds commands too', async () => {
  const flags = { yolo: true, allowedWritePaths: ['src', '../out'] };
  const project = await openGuarded({}, [], { flags });
  mkdirSync(path.join(project.root, 'src'));
  await runUnseen(project, 'touch src/f ../out/f f');
  expect(['src/f', '../out/f', 'f'].map(project.has)).toEqual([true, true, false]);
});

test('without a sandbox the status says why, and Review after asks before commands', async () => {
  const project = await openGuarded({}, [], { flags: { reviewAfter: true }, env: { PATH: makeFolder() } });
  expect(await project.client.call('sandbox/status', {})).toEqual({
    detail: expect.stringContaining('not installed'),
  });
  expect([await project.judge('make'), await project.judge('git status'), await project.judge('ls')]).toEqual(
    ['ask', 'ask', 'allow'],
  );
  expect((await project.callTool('write_file', { path: 'b', content: '' })).success).toBe(true);
});

test('a Seatbelt profile denies by default, puts inner limits last and holds no path', () => {
  const limits = [
    { path: '/p"roject', access: 'write' },
    { path: '/p"roject/.git/config', access: 'read' },
  ];
  const [, , profile, ...parameters] = launchSeatbelt(limits, { cwd: '/', network: false, writes: true });
  expect(profile).toMatch(
    /deny default.*allow file-read\* file-write\* \(subpath \(param "P0".*deny file-write\* \(subpath \(param "P1".*deny file-write-unlink/s,
  );
  expect(profile).not.toMatch(/roject|network/);
  expect(parameters).toEqual(['-DP0=/p"roject', '-DP1=/p"roject/.git/config', '-DP2=/p"roject/.git', '--']);
});
