import dns from 'node:dns/promises';
import { json } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { describeConsent, isPrivateAddress, parseAddress } from '../../electron/tools/web/addresses.ts';
import { openProject, openSession } from '../support/host.ts';
import { serve } from '../support/loopback.ts';
import { makePdf } from '../support/media.ts';
import { allow, deny, openGuarded } from '../support/safety.ts';

const PAGE = `<!doctype html><html><head><title>Caf\xe9 guide</title><meta charset="iso-8859-1"><style>p{}</style></head>
<body><nav>Home</nav><main><h1>Set-up</h1><script>track()</script><p hidden>unseen</p>
<p>Call <code>snake_case()</code>, then <a href="next?x=1">read on</a>. \x93Quoted\x94</p>
<pre><code class="language-py">if a &lt; b:\n    go()\n</code></pre>
<table><tr><th>Key</th><th>Use</th></tr><tr><td><p>a|b</p></td><td>either</td></tr></table></main><footer>Legal</footer></body></html>`;

const LOOPBACK = [allow('127.0.0.1:*', 'fetch')];

describe('addresses', () => {
  it('takes only addresses of the public internet for public', () => {
    const inside =
      '127.9.9.9 0.0.0.0 10.1.2.3 172.31.0.1 192.168.1.1 169.254.169.254 100.100.100.200 198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 fd00:ec2::254 fe80::1%eth0 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:7f00:1:: nonsense';
    const outside = '8.8.8.8 172.32.0.1 2606:4700::1111 ::ffff:8.8.8.8 64:ff9b::808:808';
    expect(inside.split(' ').filter((address) => !isPrivateAddress(address))).toEqual([]);
    expect(outside.split(' ').filter(isPrivateAddress)).toEqual([]);
  });

  it.each([
    ['Example.COM./a', 'example.com', false],
    ['https://example.com:8443', 'example.com', false],
    ['localhost:3000/a', 'localhost:3000', true],
    ['http://2130706433', '127.0.0.1:80', true],
    ['http://0x7f.1', '127.0.0.1:80', true],
    ['https://[::1]', '[::1]:443', true],
    ['http://wiki/', 'wiki:80', true],
  ])('judges %s as %s', (written, subject, isPrivate) => {
    const consent = describeConsent(parseAddress(written));
    expect([consent.subject, consent.caution !== undefined]).toEqual([subject, isPrivate]);
  });

  it.each([
    'file:///a',
    'data:text/plain,a',
    'ftp://example.com',
    'https://me:word@example.com',
    'not an address',
  ])('refuses %s', (written) => {
    expect(() => parseAddress(written)).toThrow(/address/);
  });
});

describe('fetch', () => {
  it('turns the main part of a page into Markdown', async () => {
    const { url } = await serve((_request, response) =>
      response
        .writeHead(200, { 'content-type': 'text/html', 'content-encoding': 'gzip' })
        .end(gzipSync(Buffer.from(PAGE, 'latin1'))),
    );
    const { result } = await (
      await openGuarded({}, LOOPBACK)
    ).callTool('fetch', { url: `${url}/docs/start` });
    expect(result.title).toBe('Café guide');
    expect(result.content).toBe(
      `# Set-up\n\nCall \`snake_case()\`, then [read on](${url}/docs/next?x=1). “Quoted”\n\n\`\`\`py\nif a < b:\n    go()\n\`\`\`\n\n| Key | Use |\n| --- | --- |\n| a\\|b | either |`,
    );
  });

  it('asks before a private address even with yolo and a rule for every host', async () => {
    const site = await serve((_request, response) => response.end('ok'));
    const { callTool } = await openGuarded({}, [allow('*', 'fetch')], { flags: { yolo: true } });
    expect((await callTool('fetch', { url: site.url })).metadata.errors[0]).toContain(
      `add the rule fetch "${site.host}"`,
    );
    expect(site.visits).toEqual([]);
  });

  it('asks once a host, and afresh for the host of a redirect', async () => {
    const other = await serve((_request, response) => response.end('other'));
    const site = await serve((request, response) =>
      response.writeHead(302, { location: request.url === '/a' ? '/b' : `${other.url}/c` }).end(),
    );
    const { callTool, answerApprovals } = await openProject();
    const verdicts = [{ verdict: 'apply', alwaysAllow: true }, { verdict: 'reject' }, { verdict: 'apply' }];
    const questions = answerApprovals(() => verdicts.shift());
    expect((await callTool('fetch', { url: `${site.url}/a` })).status).toBe('rejected');
    expect(other.visits).toEqual([]);
    expect((await callTool('fetch', { url: `${site.url}/a` })).result).toMatchObject({
      url: `${other.url}/c`,
      content: 'other',
    });
    const redirected = `${other.url}/c\nRedirected from ${site.url}/b`;
    expect(questions.map(({ subject }) => subject.detail)).toEqual([`${site.url}/a`, redirected, redirected]);
  });

  it('applies deny rules to a redirect', async () => {
    const other = await serve((_request, response) => response.end('other'));
    const site = await serve((_request, response) => response.writeHead(301, { location: other.url }).end());
    const { callTool } = await openGuarded({}, [...LOOPBACK, deny(other.host, 'fetch')]);
    expect((await callTool('fetch', { url: site.url })).status).toBe('denied');
    expect(other.visits).toEqual([]);
  });

  it('judges the address that an allowed name leads to, and connects to no other', async () => {
    const site = await serve((request, response) => response.end(request.headers.host));
    const lookup = vi.spyOn(dns, 'lookup').mockResolvedValue([{ address: '127.0.0.1', family: 4 }] as never);
    onTestFinished(() => lookup.mockRestore());
    const url = `http://docs.test:${site.port}/`;
    const env = { no_proxy: '*' };
    const named = await openGuarded({}, [allow('docs.test', 'fetch')], { env, flags: { yolo: true } });
    expect((await named.callTool('fetch', { url })).metadata.errors[0]).toContain(
      `docs.test leads to ${site.host}`,
    );
    expect(site.visits).toEqual([]);
    const both = await openGuarded({}, [allow('docs.test', 'fetch'), allow(site.host, 'fetch')], { env });
    expect((await both.callTool('fetch', { url })).result.content).toBe(`docs.test:${site.port}`);
    expect(lookup).toHaveBeenCalledTimes(2);
  });

  it('keeps to its limits, and says what went wrong', async () => {
    const { url } = await serve(({ url: page }, response) => {
      if (page === '/packed')
        response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(Buffer.alloc(11e6, 'a')));
      if (page === '/slow') response.write('a');
      if (page === '/loop') response.writeHead(302, { location: '/loop' }).end();
      if (page === '/file') response.writeHead(302, { location: 'file:///a' }).end();
      if (page === '/binary') response.end(Buffer.from([0, 1, 2, 0, 0, 0, 255, 0, 0, 3]));
      if (page === '/gone') response.writeHead(404).end('No such page');
      if (page === '/paper') response.end(makePdf(['Findings']));
    });
    const { callTool } = await openGuarded({}, LOOPBACK);
    const fail = async (page, more = {}) =>
      (await callTool('fetch', { url: url + page, ...more })).metadata.errors[0];
    expect(await fail('/packed')).toContain('limit of 10 MB');
    expect(await fail('/slow', { timeout: 0.2 })).toContain('took over 0.2 s');
    expect(await fail('/loop')).toContain('more than 10 times');
    expect(await fail('/file')).toContain('not an http');
    expect(await fail('/binary')).toContain('is not text');
    expect(await fail('/gone')).toMatch(/HTTP 404[^]*No such page/);
    expect((await callTool('fetch', { url: `${url}/paper` })).result.content).toContain('Findings');
  });

  it('gives the model a long page in parts', async () => {
    const { url } = await serve((_request, response) => response.end(`${'a'.repeat(30_000)}the end`));
    const script = [{ calls: [['fetch', { url }]] }, { calls: [['fetch', { url, start: 30_000 }]] }, 'Read.'];
    const { ask, messages, answerApprovals } = await openSession({}, script as never);
    answerApprovals();
    await ask();
    const [first, second] = (await messages()).filter((message) => message.role === 'tool');
    expect(first.text).toMatch(/a\n\n.*use start=30000\.\]$/);
    expect(second.text).toMatch(/\n\nthe end$/);
  });
});

describe('web_search', () => {
  it('asks a SearXNG', async () => {
    const results = [{ url: 'https://example.com/a', title: 'A', content: 'About a' }];
    const site = await serve((_request, response) => response.end(JSON.stringify({ results })));
    const { callTool, answerApprovals } = await openProject(
      {},
      { flags: { searxngUrl: `${site.url}/searx/` } },
    );
    const questions = answerApprovals();
    const { result } = await callTool('web_search', { query: 'a & b' });
    expect(result.results).toEqual([{ url: 'https://example.com/a', title: 'A', snippet: 'About a' }]);
    expect(site.visits).toEqual(['/searx/search?q=a+%26+b&format=json']);
    expect(questions).toMatchObject([{ subject: { title: 'Search the web', detail: 'a & b' } }]);
  });

  it("uses Anthropic's tool in a request of its own, and reports its failure", async () => {
    const page = { url: 'https://example.com/a', title: 'A' };
    const answers = [
      [{ type: 'web_search_result', ...page }],
      { type: 'web_search_tool_result_error', error_code: 'unavailable' },
    ];
    const bodies = [];
    const site = await serve(async (request, response) => {
      bodies.push(await json(request));
      const content = [
        { type: 'web_search_tool_result', content: answers.shift() },
        {
          type: 'text',
          text: 'It is a.',
          citations: [{ type: 'web_search_result_location', ...page, cited_text: 'About a' }],
        },
      ];
      response.end(JSON.stringify({ content, usage: { input_tokens: 9, output_tokens: 9 } }));
    });
    const env = { ANTHROPIC_BASE_URL: site.url, ANTHROPIC_API_KEY: 'test-key' };
    const { callTool } = await openProject({}, { env, flags: { yolo: true } });
    expect((await callTool('web_search', { query: 'a' })).result).toEqual({
      query: 'a',
      summary: 'It is a.',
      results: [{ ...page, snippet: 'About a' }],
    });
    expect(bodies[0].tools).toMatchObject([{ type: 'web_search_20250305', name: 'web_search' }]);
    expect((await callTool('web_search', { query: 'a' })).metadata.errors[0]).toContain(
      'failed: unavailable',
    );
  });

  it('says how to set it up with another provider', async () => {
    const { callTool } = await openProject({}, { flags: { yolo: true, provider: 'groq' } });
    expect((await callTool('web_search', { query: 'a' })).metadata.errors[0]).toContain('searxngUrl');
  });
});
