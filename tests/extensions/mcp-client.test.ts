import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { installPath } from '../../electron/config/install.ts';
import { CLI, makeCli } from '../support/cli.ts';
import { makeFolder } from '../support/folders.ts';
import { nextEvent, openProject, openSession } from '../support/host.ts';
import { isRunning, waitUntilEnded } from '../support/processes.ts';
import { allow, deny, openGuarded } from '../support/safety.ts';

const EVERYTHING = installPath('node_modules/@modelcontextprotocol/server-everything/dist/index.js');
const homeWith = (mcpServers, more = {}) =>
  makeFolder({ 'config.json': JSON.stringify({ mcpServers }), ...more });

function describeSmall(more = {}) {
  const log = path.join(makeFolder(), 'started');
  const args = [installPath('tests/extensions/fixtures/small-server.mjs'), log];
  const runs = () =>
    existsSync(log)
      ? readFileSync(log, 'utf8')
          .trim()
          .split('\n')
          .map((line) => line.split(' ').map(Number))
      : [];
  return { small: { command: process.execPath, args, ...more }, runs };
}

describe('outside MCP servers', () => {
  it('finds and calls the tools of a third-party server, with the request unchanged', async () => {
    const env = { GREETING: '${MY_GREETING}', OTHER: '${UNSET_NAME:-fallback}' };
    const home = homeWith({ everything: { command: process.execPath, args: [EVERYTHING], env } });
    const call = (name, input = {}): [string, object] => [
      'call_tool',
      { name: `mcp__everything__${name}`, arguments: input },
    ];
    const { ask, messages, model, answerApprovals } = await openSession(
      {},
      [
        { calls: [['search_tools', { query: 'sum of two numbers' }]] },
        {
          calls: [
            call('get-sum', { a: 19, b: 23 }),
            call('get-tiny-image'),
            call('get-env'),
            call('resources'),
            call('get-sum', { a: 'x' }),
          ],
        },
        'Done.',
      ],
      { home, env: { MY_GREETING: 'hello there' } },
    );
    const questions = answerApprovals();
    expect(await ask()).toBe('done');

    const results = (await messages()).filter((message) => message.role === 'tool');
    const named = (name) => results.filter((result) => result.name.endsWith(name));
    expect(results[0].text).toMatch(/^mcp__everything__get-sum: .*\n.*"required":\["a","b"\]/);
    expect(
      named('get-sum')
        .map((result) => result.status)
        .sort(),
    ).toEqual(['error', 'ok']);
    expect(named('get-sum').find((result) => result.status === 'ok').text).toContain('42');
    expect(named('get-tiny-image')[0].attachments).toMatchObject([{ mediaType: 'image/png' }]);
    expect(JSON.parse(named('get-env')[0].text)).toMatchObject({
      GREETING: 'hello there',
      OTHER: 'fallback',
    });
    expect(named('get-env')[0].text).not.toContain('ANTHROPIC_API_KEY');
    expect(named('resources')[0].text).toContain('demo://');
    expect(questions).toHaveLength(5);
    expect(JSON.stringify(model.requests[0].tools)).toContain('the MCP servers everything');
    expect(model.requests[2].tools).toEqual(model.requests[0].tools);
  });

  it('starts one process for thirty sessions, only when it is needed, and leaves none', async () => {
    const { small, runs } = describeSmall();
    const rules = JSON.stringify({ rules: [allow('*', 'mcp__small__look')] });
    const home = homeWith({ small }, { 'permissions.json': rules });
    const turn = [{ calls: [['mcp__small__look', {}]] as [string, object][] }, 'Done.'];
    const { ask, client, host, model, callTool } = await openSession(
      { a: '' },
      ['Hello.', ...Array(30).fill(turn).flat()],
      { home },
    );
    await ask();
    await callTool('read_file', { file_path: 'a' });
    expect(runs()).toEqual([]);

    for (let count = 0; count < 30; count++) {
      const { id: sessionId } = await client.call('sessions/create', {});
      const ended = nextEvent(client, 'sessions/turn-ended');
      await client.call('sessions/send', { sessionId, text: 'Look' });
      expect((await ended).outcome).toBe('done');
    }
    expect(runs()).toHaveLength(1);
    // Its 142 tools add nothing to a request.
    expect(model.requests.at(-1).tools).toEqual(model.requests[0].tools);
    expect(JSON.stringify(model.requests[0]).length).toBeLessThan(12_000);
    await host.close();
    expect(runs()[0].filter(isRunning)).toEqual([]);
  });

  it('searches what a server offered last time without starting it', async () => {
    const { small, runs } = describeSmall();
    const first = await openProject({}, { home: homeWith({ small }) });
    await first.callTool('search_tools', { query: 'look' });
    await first.host.close();
    const { callTool } = await openProject({}, { home: first.home, root: first.root });
    expect((await callTool('search_tools', { query: 'mcp__small__filler_138' })).result.tools[0].name).toBe(
      'mcp__small__filler_138',
    );
    expect(runs()).toHaveLength(1);
  });

  it('says why a server crashed, ends its children, and starts it again', async () => {
    const { small, runs } = describeSmall();
    const { callTool, client } = await openProject(
      {},
      {
        home: homeWith({ small, hasty: describeSmall({ timeoutSeconds: 0.1 }).small }),
        flags: { yolo: true },
      },
    );
    expect((await callTool('mcp__small__crash')).metadata.errors[0]).toMatch(
      /exited with code 3\.\nout of cheese\n.*not known/,
    );
    expect(await client.call('connections/list', {})).toMatchObject([
      { state: 'failed', problem: expect.stringContaining('cheese') },
      { state: 'idle' },
    ]);
    await waitUntilEnded(runs()[0][1]);
    expect((await callTool('mcp__hasty__hang')).metadata.errors[0]).toContain('timed out');
    expect((await callTool('mcp__small__look', { kept: null })).result.content).toBe('{"kept":null}');
    expect(runs()).toHaveLength(2);
  });

  it("runs a project's servers only while its file is trusted, and under the rules", async () => {
    const { small, runs } = describeSmall();
    const file = `\uFEFF{\r\n// ours\r\n"mcpServers": {"small": ${JSON.stringify(small)},},\r\n}`;
    const rules = [allow('*', 'mcp__small__filler_*'), deny('*', 'mcp__small__crash')];
    const { callTool, trust, client, root } = await openGuarded({ '.mcp.json': file }, rules);
    expect((await callTool('search_tools', { query: 'look' })).metadata.warnings[0]).toContain('lathe trust');
    expect((await callTool('mcp__small__filler_1')).success).toBe(false);
    expect(runs()).toEqual([]);

    await trust();
    expect((await callTool('mcp__small__filler_1')).status).toBe('success');
    expect((await callTool('mcp__small__look')).metadata.errors[0]).toContain('needs approval');
    expect((await callTool('mcp__small__crash')).metadata.errors[0]).toContain('is denied by the rule');
    await client.call('settings/set', { key: 'planMode', value: true });
    expect((await callTool('mcp__small__filler_1')).status).toBe('planned');

    writeFileSync(path.join(root, '.mcp.json'), `${file}\n`);
    expect(await client.call('connections/list', {})).toMatchObject([{ state: 'untrusted' }]);
    await waitUntilEnded(runs()[0][0]);
  });

  it("runs a plugin's servers", async () => {
    const { small } = describeSmall();
    const files = {
      '.lathe/plugins/kit/.claude-plugin/plugin.json': '{"name": "kit"}',
      '.lathe/plugins/kit/.mcp.json': JSON.stringify({ mcpServers: { small } }),
    };
    const { client, trust } = await openGuarded(files);
    expect(await client.call('connections/list', { start: true })).toEqual([]);
    await trust();
    expect(await client.call('connections/list', { start: true })).toMatchObject([
      { name: expect.stringContaining('small'), state: 'running' },
    ]);
  });

  it("names the fault of each bad entry, and skips Lathe's own", async () => {
    const home = homeWith({
      missing: { command: 'no-such-program-anywhere' },
      dies: { command: process.execPath, args: ['-e', 'console.error("no token"); process.exit(2)'] },
      empty: {},
      list: { command: 'x', args: 'one two' },
      variable: { command: 'x', env: { TOKEN: '${UNSET_NAME}' } },
      off: { command: 'x', disabled: true },
      own: { command: 'npx', args: ['-y', 'lathe', 'mcp'] },
      installed: { command: process.execPath, args: [CLI, 'mcp', '--read-only'] },
    });
    const { client } = await openProject({ '.mcp.json': '{\n"mcpServers": {\n"a" 1}}' }, { home });
    const listed = await client.call('connections/list', { start: true });
    expect(
      Object.fromEntries(listed.map(({ name, state, problem }) => [name, `${state}: ${problem}`])),
    ).toEqual({
      '.mcp.json': expect.stringMatching(/^failed: .*\.mcp\.json:3: not valid JSON/),
      missing: 'failed: no-such-program-anywhere could not be started. It is not on the PATH.',
      dies: 'failed: It exited with code 2.\nno token',
      empty: 'failed: A server needs either a "command" or a "url".',
      list: 'failed: "args": expected array, received string.',
      variable: 'failed: It needs the variable UNSET_NAME, which is not set.',
      off: 'skipped: It is turned off.',
      own: 'skipped: It is Lathe itself.',
      installed: 'skipped: It is Lathe itself.',
    });
  });

  it('adds, lists and removes from the command line, and leaves no server after being killed', async () => {
    const { small, runs } = describeSmall();
    const lathe = makeCli(makeFolder());
    expect(
      (await lathe('mcp', 'add', 'small', '--env', 'A=b', '--', small.command, ...small.args)).code,
    ).toBe(0);
    expect((await lathe('mcp', 'list')).stdout).toMatch(/^small +142 tools +settings/);

    const calling = lathe.start('call', 'mcp__small__hang', '{}', '--yolo');
    await expect.poll(runs, { timeout: 30_000 }).toHaveLength(2);
    await sleep(200);
    calling.kill('SIGKILL');
    for (const pid of runs().flat()) await waitUntilEnded(pid);

    await lathe('mcp', 'remove', 'small');
    expect((await lathe('mcp', 'list', '--json')).json()).toEqual([]);
  });
});
