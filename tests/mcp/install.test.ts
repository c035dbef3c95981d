import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { expect, it } from 'vitest';
import { makeCli } from '../support/cli.ts';
import { makeFolder } from '../support/folders.ts';
import { connectProgram, makeServingCli } from '../support/mcp.ts';

const read = (root, name) => readFileSync(path.join(root, name), 'utf8');

it("keeps VS Code's comments, entries and line ends, adds an agent, and changes nothing the second time", async () => {
  const other = '\t\t"other": {"command": "x"}, // keep me\r\n';
  const root = makeFolder({
    '.vscode/mcp.json': `\uFEFF// mine\r\n{\r\n\t"servers": {\r\n${other}\t},\r\n}\r\n`,
  });
  const lathe = makeCli(root);
  await lathe('mcp', 'install', 'vscode');
  const text = read(root, '.vscode/mcp.json');
  expect(text).toMatch(/^\uFEFF\/\/ mine\r\n[^]*\}, \/\/ keep me\r\n/);
  expect(text).not.toMatch(/[^\r]\n/);
  expect(parse(text.slice(1)).servers).toMatchObject({ other: { command: 'x' }, lathe: { type: 'stdio' } });
  expect(read(root, '.github/agents/lathe.agent.md')).toContain('tools: ["lathe/*"]');
  await lathe('mcp', 'install', 'vscode');
  expect(read(root, '.vscode/mcp.json')).toBe(text);
});

it('writes an entry that starts a working server from any folder, and that Lathe does not ask to trust', async () => {
  const root = makeFolder({ 'a.txt': 'one', '.mcp.json': '// nothing yet' });
  const lathe = makeCli(root);
  await lathe('mcp', 'install', 'claude');
  expect((await lathe('call', 'list_dir')).stderr).toBe('');
  const { command, args, env } = parse(read(root, '.mcp.json')).mcpServers.lathe;
  const { call } = await connectProgram(command, args, makeFolder(), env);
  expect((await call('read_file', { file_path: 'a.txt' })).result.content).toBe('one');
});

it('names the token by a variable for HTTP, and leaves a broken file alone', async () => {
  const root = makeFolder({ '.mcp.json': '{\n"mcpServers": [' });
  const lathe = makeCli(root);
  await lathe('mcp', 'install', 'cursor', '--http');
  expect(JSON.parse(read(root, '.cursor/mcp.json')).mcpServers['lathe-git-tools']).toMatchObject({
    url: 'http://127.0.0.1:8002/mcp',
    headers: { Authorization: 'Bearer ${env:LATHE_MCP_TOKEN}' },
  });
  expect(await lathe('mcp', 'install', 'claude')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('.mcp.json:2'),
  });
  expect(read(root, '.mcp.json')).toBe('{\n"mcpServers": [');
});

it("with --user, adds to the client's own settings an entry that serves whichever folder it starts in", async () => {
  const [HOME, root] = [makeFolder({ '.claude.json': '{\n  "numStartups": 3\n}' }), makeFolder()];
  const lathe = makeCli(root, { HOME, USERPROFILE: HOME, APPDATA: HOME });
  const written = [];
  for (const client of ['claude', 'cursor', 'vscode'])
    written.push(...(await lathe('mcp', 'install', client, '--user')).stdout.match(/(?<=Wrote ).*/g));
  expect(written.map((file) => path.relative(HOME, file).replaceAll('\\', '/'))).toEqual([
    '.claude.json',
    '.cursor/mcp.json',
    expect.stringMatching(/^(?!\.\.).*Code\/User\/mcp\.json$/),
    expect.stringMatching(/Code\/User\/prompts\/lathe\.agent\.md$/),
  ]);
  expect(readdirSync(root)).toEqual([]);
  const { numStartups, mcpServers } = JSON.parse(read(HOME, '.claude.json'));
  const { command, args, env } = mcpServers.lathe;
  const { call } = await connectProgram(command, args, makeFolder({ 'a.txt': 'one' }), env);
  expect([numStartups, (await call('read_file', { file_path: 'a.txt' })).result.content]).toEqual([3, 'one']);
});

it('registers an address that a client can reach, or none', async () => {
  const root = makeFolder();
  expect((await makeServingCli(root)('mcp', 'install', 'cursor', '--http')).stderr).toContain('fixed one');
  await makeServingCli(root, { mcpHost: '::', mcpPorts: {} })('mcp', 'install', 'cursor', '--http');
  expect(read(root, '.cursor/mcp.json')).toContain('"http://[::1]:8001/mcp"');
});
