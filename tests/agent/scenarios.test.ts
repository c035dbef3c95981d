import path from 'node:path';
import { expect, it } from 'vitest';
import { findMisses, makeShop, SCENARIOS } from '../live/scenarios.ts';
import { makeFolder } from '../support/folders.ts';
import { openSession } from '../support/host.ts';

it.for(SCENARIOS)('finds and runs the tools for $name', async (scenario) => {
  const root = path.join(makeFolder(), 'shop');
  makeShop(root);
  const script = [
    { calls: [['search_tools', { query: scenario.request }]] },
    ...scenario.calls.map(([name, input]) => ({ calls: [['call_tool', { name, arguments: input }]] })),
    'Done',
  ];
  const { ask, messages, answerApprovals } = await openSession({}, script, { root });
  answerApprovals();
  expect(await ask(scenario.request)).toBe('done');
  const [found, ...results] = (await messages()).filter((message) => message.role === 'tool');
  const shown = results.map(({ text }) => text).join('\n');
  expect(
    results.map(({ status }) => status),
    shown,
  ).toEqual(scenario.calls.map(() => 'ok'));
  expect(findMisses(scenario, results, root), shown).toEqual([]);
  expect(found.text).toContain(scenario.calls[0][0]);
});
