import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it, onTestFinished } from 'vitest';
import { installPath } from '../../electron/config/install.ts';
import { makeCli } from '../support/cli.ts';
import { git, makeFolder, makeRepository, writeFiles } from '../support/folders.ts';
import { openProject, openSession, trustProject } from '../support/host.ts';

const hook = (command, matcher?) => [{ matcher, hooks: [{ type: 'command', command }] }];
const PLUGIN = {
  '.claude-plugin/plugin.json': '\uFEFF{"name": "kit", "version": "1.0.0", // ours\n"agents": "./more",}',
  'skills/tidy/SKILL.md': '---\ndescription: Tidies\n---\nSee ${CLAUDE_PLUGIN_ROOT}/guard.cjs',
  'commands/greet.md': 'Greet $ARGUMENTS',
  'more/checker.md': '---\ndescription: Checks\n---\nCheck.',
  '.mcp.json': JSON.stringify({
    mcpServers: { db: { command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/db.js'] } },
  }),
  'hooks/hooks.json': JSON.stringify({
    hooks: {
      PreToolUse: hook('node ${CLAUDE_PLUGIN_ROOT}/guard.cjs', 'Edit|Wri.*'),
      SessionStart: hook('echo House style'),
      Stop: hook('echo never'),
    },
  }),
  'guard.cjs': `const { tool_name, tool_input } = JSON.parse(require('fs').readFileSync(0));
    if (tool_input.file_path.endsWith('/locked')) console.log(JSON.stringify({ hookSpecificOutput:
      { permissionDecision: 'deny', permissionDecisionReason: tool_name + ' is locked' } }));`,
};
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));

it('shows what a plugin runs, installs only what was shown, and joins its parts to a session', async () => {
  const write = (file_path) => ['write_file', { file_path, content: 'x' }];
  const home = path.join(makeFolder(), 'Application Support');
  const script = [{ calls: [write('locked'), write('free')] }, 'Done'];
  const { client, ask, model, root } = await openSession({}, script, { home, flags: { yolo: true } });
  const source = makeFolder(PLUGIN);
  const { id, plugin } = await client.call('plugins/stage', { source });
  expect(plugin).toMatchObject({
    name: 'kit',
    skills: ['kit:tidy', 'kit:greet'],
    subagents: ['kit:checker'],
    runs: [
      'PreToolUse hook (Edit|Wri.*): node ${CLAUDE_PLUGIN_ROOT}/guard.cjs',
      'SessionStart hook: echo House style',
      expect.stringContaining('MCP server plugin_kit_db'),
    ],
    warnings: [expect.stringContaining('no Stop event')],
  });
  expect(await client.call('hooks/list', {})).toEqual([]);
  writeFiles(source, { 'commands/greet.md': 'Changed since' });
  await client.call('plugins/install', { id });

  await ask('/greet Ada');
  expect(JSON.stringify(model.requests[0].messages)).toMatch(/Greet Ada.*House style/);
  expect(model.lastResults()[0]).toContain('Write is locked');
  expect(readdirSync(root)).toEqual(['free']);
});

it('adds, lists, updates and removes a plugin from a folder of a git repository', async () => {
  const repository = makeRepository(under('plugins/kit', PLUGIN));
  const source = `${pathToFileURL(repository)}#main:plugins/kit`;
  const lathe = makeCli(makeFolder());
  const unasked = await lathe('plugins', 'add', source);
  expect([unasked.code, unasked.stdout]).toEqual([1, expect.stringContaining('guard.cjs')]);
  expect(readdirSync(path.join(lathe.env.LATHE_HOME, 'plugins'), { recursive: true })).toEqual(['.staged']);
  await lathe('plugins', 'add', source, '--yes');
  writeFiles(repository, { 'plugins/kit/guard.cjs': '// new' });
  git(repository, 'commit', '-qam', 'Change the guard');
  expect((await lathe('plugins', 'update', '--yes')).stdout).toMatch(/in: guard.cjs\nUpdated kit/);
  expect((await lathe('plugins', 'list', '--json')).json().plugins).toMatchObject([{ name: 'kit', source }]);
  expect((await lathe('plugins', 'remove', 'kit')).code).toBe(0);
  expect(existsSync(path.join(lathe.env.LATHE_HOME, 'plugins/kit'))).toBe(false);
});

it('gets a plugin from an npm registry without running its scripts', async () => {
  const marker = path.join(makeFolder(), 'marker');
  const scripts = Object.fromEntries(
    ['preinstall', 'postinstall', 'prepare', 'prepack'].map((name) => [name, `touch ${marker}`]),
  );
  const manifest = { name: 'kit', version: '1.0.0', scripts };
  const folder = makeFolder(under('package', { ...PLUGIN, 'package.json': JSON.stringify(manifest) }));
  execFileSync('tar', ['czf', 'kit.tgz', 'package'], { cwd: folder });
  const server = createServer(({ url, headers }, response) => {
    const dist = { tarball: `http://${headers.host}/kit.tgz` };
    const listing = {
      name: 'kit',
      'dist-tags': { latest: '1.0.0' },
      versions: { '1.0.0': { ...manifest, dist } },
    };
    response.end(url === '/kit.tgz' ? readFileSync(path.join(folder, 'kit.tgz')) : JSON.stringify(listing));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const registry = `http://127.0.0.1:${server.address().port}`;
  const env = {
    npm_config_registry: registry,
    NPM_CONFIG_REGISTRY: registry,
    npm_config_noproxy: '127.0.0.1',
    npm_config_cache: makeFolder(),
  };
  const { client } = await openProject({}, { env });
  const { id } = await client.call('plugins/stage', { source: 'npm:kit' });
  expect((await client.call('plugins/install', { id })).skills).toContain('kit:tidy');
  expect(existsSync(marker)).toBe(false);
});

it('refuses what is not a sound plugin, and names the cause', async () => {
  const { client } = await openProject();
  const manifest = (fields) => makeFolder({ '.claude-plugin/plugin.json': JSON.stringify(fields) });
  const linked = makeFolder(PLUGIN);
  symlinkSync(makeFolder({ marker: 'x' }), path.join(linked, 'data'));
  for (const [source, cause] of [
    [makeFolder({ 'a.txt': '' }), 'is not a plugin'],
    [manifest({ name: '../up' }), /plugin.json:1: "name"/],
    [manifest({ name: 'a', agents: '../other' }), 'outside the plugin'],
    [manifest({ name: 'a', hooks: { PreToolUse: hook('true', '(') } }), 'regular expression'],
    [linked, 'data links outside'],
    [path.join(makeFolder({ 'a.tgz': 'not an archive' }), 'a.tgz'), 'Cannot unpack'],
    ['npm:./folder', 'not a package'],
  ])
    await expect(client.call('plugins/stage', { source })).rejects.toThrow(cause);
  await expect(client.call('plugins/remove', { name: '..' })).rejects.toThrow('No plugin');
});

it("keeps a project's plugin off until it is trusted, and shows its commands in the question", async () => {
  const { client } = await openProject(under('.lathe/plugins/kit', PLUGIN));
  const active = async () => (await client.call('hooks/list', {})).map(({ isActive }) => isActive);
  expect((await client.call('trust/status', {})).items[0].effects[0]).toContain('guard.cjs');
  expect(await active()).toEqual([false, false]);
  await trustProject(client);
  expect(await active()).toEqual([true, true]);
});

it("starts a plugin's MCP server from its installed folder, and drops it with the plugin", async () => {
  const server = installPath('node_modules/@modelcontextprotocol/server-everything/dist/index.js');
  const source = makeFolder({
    '.claude-plugin/plugin.json': '{"name": "kit"}',
    '.mcp.json': JSON.stringify({
      all: { command: process.execPath, args: ['${CLAUDE_PLUGIN_ROOT}/serve.mjs'] },
    }),
    'serve.mjs': `await import(${JSON.stringify(pathToFileURL(server))});`,
  });
  const { client, callTool, answerApprovals } = await openProject();
  answerApprovals();
  const echo = () => callTool('mcp__plugin_kit_all__echo', { message: 'marker' });
  await client.call('plugins/install', { id: (await client.call('plugins/stage', { source })).id });
  expect(JSON.stringify(await echo())).toContain('Echo: marker');
  await client.call('plugins/remove', { name: 'kit' });
  expect((await echo()).success).toBe(false);
});
