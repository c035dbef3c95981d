import { readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { expect, it } from 'vitest';
import { makeCli } from '../support/cli.ts';
import { makeFolder } from '../support/folders.ts';
import { connectProgram } from '../support/mcp.ts';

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

it('writes an entry that starts a working server from any folder', async () => {
  const root = makeFolder({ 'a.txt': 'one', '.mcp.json': '// nothing yet' });
  await makeCli(root)('mcp', 'install', 'claude');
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
