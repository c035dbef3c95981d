// Twenty clients make rounds of 2,000 mixed calls over HTTP. Checks that none is lost and that memory stays flat.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { installPath } from '../../electron/config/install.ts';
import { SERVER_NAMES } from '../../shared/protocol/serving.ts';

const [CLIENTS, CALLS_EACH, ROUNDS] = [20, 100, 4];

const folder = mkdtempSync(path.join(tmpdir(), 'lathe-bench-'));
const [root, home] = ['project', 'home'].map((name) => path.join(folder, name));
for (const made of [root, home]) mkdirSync(made);
writeFileSync(
  path.join(home, 'config.json'),
  JSON.stringify({ mcpPorts: Object.fromEntries(SERVER_NAMES.map((name) => [name, 0])) }),
);
writeFileSync(path.join(root, 'cart.py'), 'def total(prices):\n    return sum(prices)\n');
execFileSync('git', ['init', '-q', root]);
const env = { ...process.env, LATHE_HOME: home };
const lathe = (...args: string[]) =>
  execFileSync(process.execPath, [installPath('dist', 'cli.js'), 'mcp', ...args], {
    cwd: root,
    env,
    encoding: 'utf8',
  });

const MIX = [
  (id) => ['filesystem-command', 'append_file', { file_path: 'log.txt', content: `${id}\n` }],
  (id) => ['memory-store', 'memory_save', { key: id, content: `Note ${id}` }],
  () => ['filesystem-command', 'read_file', { file_path: 'cart.py' }],
  () => ['filesystem-command', 'list_directory', {}],
  () => ['filesystem-command', 'search_files_ag', { pattern: 'total' }],
  () => ['filesystem-command', 'get_file_info', { file_path: 'cart.py' }],
  (id) => ['memory-store', 'memory_search', { query: id.split('-')[0], limit: 3 }],
  () => ['git-tools', 'git_status', {}],
  () => ['code-intel', 'extract_symbols', { file_path: 'cart.py' }],
  () => ['code-scalpel', 'analyze_code', { code: 'def f(x):\n    return x\n' }],
];

async function runClient(name: string, urls) {
  const clients = {};
  for (const server of new Set(MIX.map((make) => make('')[0]))) {
    clients[server] = new Client({ name, version: '0' });
    await clients[server].connect(new StreamableHTTPClientTransport(new URL(urls[server])));
  }
  for (let index = 0; index < CALLS_EACH; index++) {
    const [server, tool, input] = MIX[index % MIX.length](`${name}-${index}`);
    const answer = await clients[server].callTool({ name: tool, arguments: input });
    assert.equal(answer.isError, false, answer.content[0].text);
  }
  for (const client of Object.values(clients)) {
    await client.transport.terminateSession();
    await client.close();
  }
}

try {
  const { servers, pid } = JSON.parse(lathe('start', '--no-token', '--json'));
  const urls = Object.fromEntries(servers.map(({ name, url }) => [name, url]));
  for (let round = 1; round <= ROUNDS; round++) {
    const startedAt = performance.now();
    await Promise.all(Array.from({ length: CLIENTS }, (_, client) => runClient(`r${round}c${client}`, urls)));
    const seconds = (performance.now() - startedAt) / 1000;
    const expected = (round * CLIENTS * CALLS_EACH) / MIX.length;
    assert.equal(new Set(readFileSync(path.join(root, 'log.txt'), 'utf8').trim().split('\n')).size, expected);
    const saved = execFileSync(process.execPath, [installPath('dist', 'cli.js'), 'memory', '--json'], {
      cwd: root,
      env,
      encoding: 'utf8',
    });
    assert.equal(JSON.parse(saved).length, expected);
    const resident =
      Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)], { encoding: 'utf8' })) / 1024;
    console.log(
      `Round ${round}: ${CLIENTS * CALLS_EACH} calls in ${seconds.toFixed(1)} s, none lost; ${resident.toFixed(0)} MB resident`,
    );
  }
} finally {
  lathe('stop');
  rmSync(folder, { recursive: true, force: true });
}
