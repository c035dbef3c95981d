import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { defineTool } from '../../electron/contracts/tool.ts';
import { createWorkspace } from '../../electron/files/workspace.ts';
import { callTool } from '../../electron/safety/gate/envelope.ts';
import { createGuard } from '../../electron/safety/guard.ts';
import { fileTools } from '../../electron/tools/files/index.ts';
import { commandTools } from '../../electron/tools/commands/index.ts';
import { loadSettings } from '../../electron/config/settings.ts';
import { git, makeFolder, makeRepository, writeFiles } from '../support/folders.ts';
import { allow, deny, openGuarded } from '../support/safety.ts';

const YOLO = { flags: { yolo: true } };
const write = (project, file: string) => project.callTool('write_file', { path: file, content: 'new' });
const errorOf = (envelope) => envelope.metadata.errors.join();

describe('a rule against reading', () => {
  const files = {
    'notes.key': 'hidden marker',
    'vault/deep/b.py': 'def hidden(): "marker"\n',
    'open.py': 'marker = 1\n',
  };
  const rules = [deny('./notes.key', 'read_file_lines'), deny('vault', 'read_file')];

  test('holds for every spelling, twin and link, even with yolo', async () => {
    const project = await openGuarded(files, rules, YOLO);
    symlinkSync('notes.key', path.join(project.root, 'link'));
    for (const file of [
      'notes.key',
      './vault/../notes.key',
      `${project.root}/notes.key`,
      'link',
      'vault/deep/b.py',
    ])
      expect(errorOf(await project.callTool('read_file', { path: file }))).toMatch(
        /denied by the rule.*permissions\.json:1/,
      );
    const others = [
      ['workspace_read_file', { project: 'project', file_path: 'notes.key' }],
      ['move_file', { source: 'notes.key', destination: 'b' }],
      ['edit_file', { path: 'notes.key', old_string: 'x', new_string: 'y' }],
      ['search_code', { query: 'marker', path: 'vault' }],
      ['run_bash', { command: 'cd vault/deep && cat ../../link' }],
    ];
    for (const [name, input] of others)
      expect([name, (await project.callTool(name, input)).status]).toEqual([name, 'denied']);
  });

  test('keeps the file out of search and listings', async () => {
    const { callTool: call } = await openGuarded(files, rules);
    expect(
      (await call('search_files_ag', { pattern: 'marker' })).result.matches.map((match) => match.file),
    ).toEqual(['open.py']);
    expect((await call('find_files', {})).result.files).toEqual(['a.txt', 'open.py']);
    expect(JSON.stringify(await call('list_dir', { recursive: true }))).not.toMatch(/notes|b\.py/);
  });

  test('keeps the file out of analysis, and of the git and workspace tools', async () => {
    const root = makeRepository(files);
    const project = await openGuarded({ 'notes.key': 'hidden again' }, rules, { root });
    const calls = [
      ['git_diff', {}],
      ['git_show', { file_path: 'notes.key' }],
      ['git_blame', { file_path: 'notes.key' }],
      ['extract_symbols', { file_path: 'vault/deep/b.py' }],
      ['get_project_map', {}],
      ['workspace_search', { pattern: 'hid+en' }],
    ];
    for (const [name, input] of calls) {
      const answer = JSON.stringify(await project.callTool(name, input));
      expect([name, answer]).toEqual([
        name,
        expect.not.stringMatching(/hidden (again|marker)|"hidden"|no tool named/),
      ]);
    }
  });

  test("makes git's history ask, since the sandbox cannot hide a file there", async () => {
    const { judge } = await openGuarded(files, rules);
    expect([
      await judge('git log -p'),
      await judge('git show HEAD:notes.key'),
      await judge('git status'),
    ]).toEqual(['ask', 'deny', 'allow']);
  });
});

test("a rule on a search tool judges its query and its path, and covers the tool's twin", async () => {
  const project = await openGuarded({ 'logs/x': 'alpha' }, [
    deny('*password*', 'search_code'),
    deny('logs', 'search_code'),
  ]);
  const search = (input) => project.callTool('search_files_ag', input);
  expect((await search({ pattern: 'my password' })).status).toBe('denied');
  expect((await search({ pattern: 'alpha', search_path: 'logs' })).status).toBe('denied');
  expect((await search({ pattern: 'alpha' })).result.count).toBe(1);
});

test('an allow rule holds for the real path, and deny beats it', async () => {
  const project = await openGuarded({ 'src/x': '' }, [
    allow('src/*', 'write_file'),
    deny('**/*.lock', 'write_file'),
  ]);
  symlinkSync(project.outside, path.join(project.root, 'src/link'));
  symlinkSync('..', path.join(project.root, 'src/up'));
  expect((await write(project, 'src/deep/new.txt')).success).toBe(true);
  expect(errorOf(await write(project, 'src/link/new.txt'))).toContain(
    `Writes outside the workspace: ${project.outside}/new.txt`,
  );
  expect(errorOf(await write(project, 'src/up/b.txt'))).toContain('needs approval');
  expect(errorOf(await write(project, 'src/a.lock'))).toContain('denied by the rule');
  expect(errorOf(await project.callTool('append_file', { path: 'top.lock', content: 'x' }))).toContain(
    'denied by the rule',
  );
  expect(['../out/new.txt', 'b.txt', 'src/a.lock', 'top.lock'].filter(project.has)).toEqual([]);
});

test('allowedWritePaths is enforced, and "." means every root', async () => {
  const narrow = await openGuarded({}, [allow('*', '*')], {
    flags: { yolo: true, allowedWritePaths: ['src'] },
  });
  expect((await write(narrow, 'src/a')).success).toBe(true);
  expect(errorOf(await write(narrow, 'src2/a'))).toContain('src2/a is not in allowedWritePaths');
  expect(await narrow.judge('echo x > b')).toBe('deny');

  const wide = await openGuarded({}, [], YOLO);
  await wide.client.call('workspace/add', { path: wide.outside });
  expect((await write(wide, '../out/f')).success).toBe(true);
});

test("Lathe's and git's settings are never changed unasked", async () => {
  const root = makeRepository({ 'shared/rules.json': '{}', '.lathe/x': '' });
  git(root, 'config', 'core.hooksPath', '.husky/_');
  symlinkSync('../shared/rules.json', path.join(root, '.lathe/permissions.json'));
  const project = await openGuarded({}, [allow('*', '*')], { ...YOLO, root });
  const guarded = [
    '.lathe/hooks.json',
    '.codeagent/config.json',
    '.mcp.json',
    '.claude/skills/x/SKILL.md',
    'shared/rules.json',
  ];
  for (const file of [...guarded, '.git/config', '.husky/pre-commit', `${project.home}/config.json`])
    expect([file, errorOf(await write(project, file))]).toEqual([
      file,
      expect.stringMatching(/needs approval.*Changes (Lathe|git)'s/),
    ]);
  expect(
    errorOf(await project.callTool('read_file', { path: `${project.home}/permissions.json` })),
  ).toContain('needs approval');
});

test.each([
  ['permissions.json', '{"rules": [\n  {"tool": "run_bash",\n   "pattern": "*", "behavior": "block"}]}', 3],
  ['permissions.json', '{\n"rule": []}', 2],
  ['hooks.json', '{"hooks": {\n\n\n"PreToolUse": [{"command": }]}}', 4],
  ['hooks.json', '{"hooks": {\n"PreToolUs": []}}', 2],
])('an invalid %s stops every call, naming the file and line', async (name, text, line) => {
  const project = await openGuarded({ [`.codeagent/${name}`]: text }, [], YOLO);
  expect(errorOf(await write(project, 'b'))).toContain(`.codeagent/${name}:${line}: `);
  expect([(await project.callTool('read_file', { path: 'a.txt' })).success, project.has('b')]).toEqual([
    false,
    false,
  ]);
});

test('rules saved as UTF-16 with comments, CRLF and no-break spaces read like clean ones, and a misspelt tool is pointed out', async () => {
  const text = `\uFEFF// mine\r\n{"rules": [\r\n${JSON.stringify(deny('make\u00a0a*'))},\r\n${JSON.stringify(deny('*', 'run_bahs'))},]}`;
  const project = await openGuarded({ '.lathe/permissions.json': Buffer.from(text, 'utf16le') }, [], YOLO);
  expect(await project.judge('make all')).toBe('deny');
  expect(await project.client.call('permissions/list', {})).toMatchObject([
    { line: 3 },
    { line: 4, inactive: 'no such tool' },
  ]);
});

describe('other callers', () => {
  const fetchPage = defineTool({
    name: 'fetch_page',
    verb: 'Fetch',
    description: '',
    input: z.object({ host: z.string() }),
    touches: ({ host }) => ({ subject: host, consent: 'Fetch from this host' }),
    run: async () => ({ text: '', data: {} }),
  });

  function openGate(more, rules = []) {
    const [root, home] = [makeFolder({ 'a.txt': 'alpha' }), makeFolder()];
    writeFiles(home, { 'permissions.json': JSON.stringify({ rules }) });
    const { env } = process;
    const tools = [...fileTools(), ...commandTools({ environment: async () => env }), fetchPage];
    const getTool = async (name) =>
      tools.find((tool) => tool.name === name) ?? Promise.reject(new Error(name));
    const workspace = createWorkspace(root);
    const audited = [];
    const guard = createGuard({
      home,
      env,
      workspace,
      getTool,
      settings: () => loadSettings({ home, env, flags: {} }),
      shellEnvironment: async () => env,
      keyVariables: () => [],
      listKeys: () => ({}),
      audit: (record) => audited.push(record),
    });
    const caller = {
      mode: () => 'ask',
      signal: new AbortController().signal,
      approve: async () => undefined,
      ...more,
    };
    return {
      audited,
      call: (name, input) =>
        callTool(name, input, caller, { workspace, guard, getTool, watchCommand: async () => undefined }),
    };
  }

  test("a client that confirms for itself gets ordinary asks, and is told how to allow what needs Lathe's approval", async () => {
    const { call, audited } = openGate({ name: 'mcp', clientConfirms: true }, [deny('make *')]);
    const outside = path.join(makeFolder({ f: '' }), 'f');
    expect((await call('run_bash', { command: 'touch m' })).success).toBe(true);
    expect(errorOf(await call('run_bash', { command: 'make' }))).toContain('denied by the rule');
    expect(errorOf(await call('read_file', { path: outside }))).toMatch(
      /Lathe's own approval.*Add the folder to the workspace/,
    );
    expect(errorOf(await call('write_file', { path: '.lathe/x', content: '' }))).toContain(
      "Lathe's own approval",
    );
    expect(audited.map(({ caller, decision, confinement }) => [caller, decision, confinement])).toEqual([
      ['mcp', 'allowed', 'sandboxed'],
      ['mcp', 'denied', null],
      ['mcp', 'unanswered', null],
      ['mcp', 'unanswered', null],
    ]);
  });

  test('a narrowed caller has the named tools and their twins, and no others', async () => {
    const { call } = openGate({ allowedTools: () => [['read_file_lines']] });
    expect((await call('read_file', { path: 'a.txt' })).success).toBe(true);
    expect(errorOf(await call('find_files', {}))).toContain('not among the tools allowed here');
  });

  test('a tool that needs consent asks once for each subject that is always allowed', async () => {
    const asked = [];
    const { call } = openGate({
      approve: async ({ subject }) => asked.push(subject.detail) && { verdict: 'apply', alwaysAllow: true },
    });
    for (const host of ['a.test', 'a.test', 'b.test']) await call('fetch_page', { host });
    expect(asked).toEqual(['a.test', 'b.test']);
  });
});
