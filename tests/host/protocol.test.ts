import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { serveChannel } from '../../electron/host/serve.ts';
import { connectClient } from '../../shared/protocol/client.ts';
import { TEST_KEY } from '../support/anthropic.ts';
import { nextEvent, openProject, openSession } from '../support/host.ts';

function serve(host) {
  const ends = { toHost: undefined, toClient: undefined };
  serveChannel(host, {
    send: (frame) => ends.toClient?.(structuredClone(frame)),
    onFrame: (listener) => (ends.toHost = listener),
  });
  const connect = () =>
    connectClient({ send: ends.toHost, onFrame: (listener) => (ends.toClient = listener) });
  return { connect };
}

it('refuses unknown calls and malformed arguments', async () => {
  const client = serve((await openProject()).host).connect();
  await expect(client.call('constructor', {})).rejects.toMatchObject({ code: 'bad-call' });
  await expect(client.call('sessions/send', { sessionId: 1 })).rejects.toThrow(/sessionId/);
});

it('withdraws the approval of a cancelled call', async () => {
  const project = await openProject();
  const client = serve(project.host).connect();
  const controller = new AbortController();
  client.on('approvals/requested', () => controller.abort());
  const settled = nextEvent(client, 'approvals/settled');
  const call = client.call(
    'tools/call',
    { name: 'write_file', input: { path: 'f', content: '' } },
    controller.signal,
  );
  await expect(call).rejects.toMatchObject({ code: 'cancelled' });
  await settled;
  expect(readdirSync(project.root)).toEqual([]);
});

it('uses an entered key without storing it, echoing it or passing it to commands', async () => {
  const script = [{ calls: [['run_bash', { command: 'env' }]] }, 'Done'];
  const { host, home, ask } = await openSession({}, script, {
    env: { ANTHROPIC_API_KEY: '' },
    flags: { yolo: true },
  });
  const { received, connect } = serve(host);
  const client = connect();
  expect((await client.call('providers/status', {})).ready).toBe(false);
  await expect(client.call('providers/models', { provider: 'anthropic', key: 'wrong' })).rejects.toThrow(
    /refused the API key/,
  );
  const [model] = await client.call('providers/models', { provider: 'anthropic', key: TEST_KEY });
  const status = await client.call('providers/use', {
    provider: 'anthropic',
    model: model.id,
    key: TEST_KEY,
  });
  expect([status.ready, status.providers[0].keySource]).toEqual([true, 'memory']);
  expect(await ask()).toBe('done');

  const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map((entry) => readFileSync(path.join(entry.parentPath, entry.name), 'latin1')).join();
  expect(stored + JSON.stringify(received)).not.toContain(TEST_KEY);
});
