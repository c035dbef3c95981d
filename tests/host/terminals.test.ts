import { expect, onTestFinished, test } from 'vitest';
import { createHost } from '../../electron/host/host.ts';
import { makeFolder } from '../support/folders.ts';

test('a screen that attaches mid-stream joins backlog and events with no gap or repeat', async () => {
  const [home, project] = [makeFolder(), makeFolder()];
  const { client, close } = await createHost({ home, env: { ...process.env, SHELL: '/bin/bash' } });
  onTestFinished(close);
  await client.call('workspace/open', { path: project });
  const events: { data: string; number: number }[] = [];
  client.on('terminals/data', ({ data }, number) => events.push({ data, number }));
  const outputAfter = (seen: number) =>
    events.flatMap(({ data, number }) => (number > seen ? data : [])).join('');

  const { id: terminalId } = await client.call('terminals/create', { columns: 80, rows: 24 });
  await client.call('terminals/write', { terminalId, data: 'seq 5000; read; seq 5000; echo "in $PWD"\r' });
  await expect.poll(() => outputAfter(0), { timeout: 20_000 }).toContain('100\r');
  const { backlog, eventNumber } = await client.call('terminals/attach', { terminalId });
  await client.call('terminals/write', { terminalId, data: '\r' });
  await expect.poll(() => outputAfter(eventNumber), { timeout: 20_000 }).toContain(`in ${project}`);
  expect(backlog + outputAfter(eventNumber)).toBe(outputAfter(0));

  await client.call('terminals/close', { terminalId });
  expect(await client.call('terminals/list', {})).toEqual([]);
});
