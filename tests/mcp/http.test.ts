import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { makeFolder, makeRepository } from '../support/folders.ts';
import { connectHttp, FREE_PORTS, makeServingCli, startServers } from '../support/mcp.ts';

async function send(url, headers = {}, method = 'POST') {
  const [response] = await once(request(url, { method, headers }).end(), 'response');
  response.resume();
  return response.statusCode;
}

it('starts, counts calls, restarts as it was, and stops', async () => {
  const { lathe, urls, token } = await startServers(makeRepository(), ['git-tools', '--read-only']);
  const { call } = await connectHttp(urls['git-tools'], token);
  await call('git_status');
  await call('git_show', { commit: 'absent' });
  const status = (await lathe('mcp', 'status', '--json')).json();
  expect(status.servers).toMatchObject([{ name: 'git-tools', calls: 2, errors: 1, cacheHits: 0 }]);
  expect(await lathe('mcp', 'start')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('already running'),
  });

  const restarted = (await lathe('mcp', 'restart', '--json')).json();
  expect(restarted).toMatchObject({ readOnly: true, servers: [{ calls: 0 }] });
  expect(restarted.pid).not.toBe(status.pid);
  await lathe('mcp', 'stop');
  expect(await lathe('mcp', 'status')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('not running'),
  });
});

it('needs the token, and a local Host and Origin', async () => {
  const { urls, token } = await startServers(makeFolder(), ['memory-store']);
  const url = urls['memory-store'];
  const authorization = `Bearer ${token}`;
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect(await send(url)).toBe(401);
  expect(await send(url, { authorization: 'Bearer wrong' })).toBe(401);
  expect(await send(url, { authorization, host: 'other.example' })).toBe(403);
  expect(await send(url, { authorization, origin: 'http://localhost.other.example' })).toBe(403);
  expect(await send(url, { authorization, origin: 'null' })).toBe(403);
  expect(await send(url, { authorization, 'mcp-session-id': 'gone' })).toBe(404);
  expect(await send(new URL('/health', url), {}, 'GET')).toBe(200);
});

it('serves without a token when told to, but still cannot be stopped without it', async () => {
  const { urls } = await startServers(makeFolder(), ['memory-store', '--no-token']);
  expect(await (await connectHttp(urls['memory-store'])).listNames()).toContain('memory_save');
  expect(await send(new URL('/stop', urls['memory-store']))).toBe(401);
});

it('names a busy port, and then runs no server at all', async () => {
  const other = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void other.close());
  await once(other, 'listening');
  const { port } = other.address();
  const lathe = makeServingCli(makeFolder(), { mcpPorts: { ...FREE_PORTS, 'code-intel': port } });
  expect(await lathe('mcp', 'start')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Port ${port}, for code-intel, is in use`),
  });
  expect((await lathe('mcp', 'status')).code).toBe(1);
});

it('loses none of the appends that many clients make to one file at once', async () => {
  const root = makeFolder();
  const { urls, token } = await startServers(root, ['filesystem-command']);
  const lines = Array.from({ length: 60 }, (_, index) => `${index}\n`);
  const clients = await Promise.all(
    Array.from({ length: 20 }, () => connectHttp(urls['filesystem-command'], token)),
  );
  await Promise.all(
    lines.map((content, index) => clients[index % 20].call('append_file', { file_path: 'log.txt', content })),
  );
  expect(
    readFileSync(path.join(root, 'log.txt'), 'utf8')
      .split(/(?<=\n)/)
      .sort(),
  ).toEqual(lines.sort());
});
