import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect } from 'node:net';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { makeCli } from '../support/cli.ts';
import { makeFolder } from '../support/folders.ts';

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
}

/** A server for models.test and loopback, and a proxy whose every tunnel leads to it. */
async function startBehindProxy(answer) {
  const folder = makeFolder();
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=models.test -addext subjectAltName=DNS:models.test,IP:127.0.0.1 -keyout key -out cert';
  execFileSync('openssl', request.split(' '), { cwd: folder, stdio: 'pipe' });
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(path.join(folder, name)));
  const port = await listen(createSecureServer({ key, cert }, answer));
  const tunnels = [];
  const proxy = createServer().on('connect', ({ url }, client) => {
    tunnels.push(url);
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    const server = connect(port, '127.0.0.1');
    for (const socket of [client, server]) socket.on('error', () => {});
    client.pipe(server).pipe(client);
  });
  const env = { https_proxy: `127.0.0.1:${await listen(proxy)}`, no_proxy: '', NO_PROXY: '' };
  return { port, tunnels, env, trust: { NODE_EXTRA_CA_CERTS: path.join(folder, 'cert') } };
}

it('reaches a provider over HTTPS through a proxy, and only under a certificate that is trusted', async () => {
  const keys = [];
  const { tunnels, env, trust } = await startBehindProxy((request, response) => {
    keys.push(request.headers.authorization);
    response.end(JSON.stringify({ data: [{ id: 'far-model' }] }));
  });
  const provider = { ...env, LLM_BASE_URL: 'https://models.test/v1', OPENAI_API_KEY: 'some-key' };

  const refused = await makeCli(makeFolder(), provider)('models', 'openai');
  expect([refused.code, refused.stderr, keys]).toEqual([1, expect.stringContaining('certificate'), []]);

  const listed = await makeCli(makeFolder(), { ...provider, ...trust })('models', 'openai');
  expect(listed.stdout).toContain('far-model');
  expect([keys, tunnels.at(-1)]).toEqual([['Bearer some-key'], 'models.test:443']);
});

it('fetches a page over HTTPS', async () => {
  const { port, trust } = await startBehindProxy((_request, response) => response.end('Safe and sound'));
  const rules = [{ tool: 'fetch', pattern: `127.0.0.1:${port}`, behavior: 'allow' }];
  const LATHE_HOME = makeFolder({ 'permissions.json': JSON.stringify({ rules }) });
  const lathe = makeCli(makeFolder(), { LATHE_HOME, ...trust });
  const fetched = await lathe('call', 'fetch', JSON.stringify({ url: `https://127.0.0.1:${port}/` }));
  expect(fetched.json().result).toMatchObject({ status: 200, content: 'Safe and sound' });
});
