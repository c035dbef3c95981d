import { createServer } from 'node:http';
import { expect, it, onTestFinished } from 'vitest';
import { findProxy } from '../../electron/providers/proxy.ts';
import { startChatServer } from '../support/chat-server.ts';
import { openProject } from '../support/host.ts';
import { openChat } from './session.ts';

it.each([
  ['https://api.example.test', { HTTPS_PROXY: 'http://proxy.test:1' }, 'proxy.test:1'],
  ['https://api.example.test', { https_proxy: 'proxy.test:1', HTTPS_PROXY: 'other.test' }, 'proxy.test:1'],
  ['https://api.example.test', { HTTP_PROXY: 'http://proxy.test:1' }, undefined],
  ['http://api.example.test', { ALL_PROXY: 'http://proxy.test:1' }, 'proxy.test:1'],
  ['http://localhost:1', { HTTP_PROXY: 'proxy.test' }, undefined],
  ['http://[::1]:1', { HTTP_PROXY: 'proxy.test' }, undefined],
  ['http://127.0.0.1.example.test', { HTTP_PROXY: 'proxy.test' }, 'proxy.test'],
  ['http://api.example.test', { HTTP_PROXY: 'proxy.test', NO_PROXY: 'a.test, .example.test' }, undefined],
  ['http://badexample.test', { HTTP_PROXY: 'proxy.test', NO_PROXY: 'example.test' }, 'proxy.test'],
  ['http://example.test:81', { HTTP_PROXY: 'proxy.test', NO_PROXY: 'example.test:80' }, 'proxy.test'],
  ['http://192.0.2.7', { HTTP_PROXY: 'proxy.test', no_proxy: '192.0.2.0/24' }, undefined],
  ['http://example.test', { HTTP_PROXY: 'proxy.test', NO_PROXY: '*' }, undefined],
])('routes %s with %j by %s', (address, env, proxy) => {
  expect(findProxy(new URL(address), env)?.host).toBe(proxy);
});

const only = (proxy) => ({ http_proxy: proxy, https_proxy: proxy, no_proxy: '', NO_PROXY: '' });

it('asks through the proxy, but reaches loopback directly', async () => {
  const proxy = await startChatServer('openai', ['Through the proxy']);
  const direct = await openChat('openai', ['Direct'], {}, { env: only(proxy.origin) });
  const remote = await openChat(
    'openai',
    [],
    {},
    { env: { ...only(proxy.origin), LLM_BASE_URL: 'http://models.test/v1' } },
  );
  expect([await direct.ask(), await remote.ask()]).toEqual(['done', 'done']);
  expect(proxy.seen.map(({ url }) => url)).toEqual(['http://models.test/v1/chat/completions']);
});

it('tunnels HTTPS, so that the proxy sees the host and not the key', async () => {
  const seen = [];
  const proxy = createServer().on('connect', (request, socket) => {
    seen.push(`${request.url} ${JSON.stringify(request.headers)}`);
    socket.end('HTTP/1.1 403 Forbidden\r\nContent-Length: 9\r\n\r\nNot today');
  });
  await new Promise<void>((resolve) => proxy.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void proxy.close());
  const env = {
    ...only(`127.0.0.1:${proxy.address().port}`),
    ANTHROPIC_BASE_URL: 'https://models.test',
    ANTHROPIC_API_KEY: 'secret-key',
  };
  const { client } = await openProject({}, { env });
  await expect(client.call('providers/models', { provider: 'anthropic' })).rejects.toThrow(/403.*Not today/);
  expect(seen).toEqual([expect.stringMatching(/^models\.test:443 (?!.*secret-key)/)]);
});
