import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import type { ToolContext } from '../../electron/contracts/tool.ts';
import { createWorkspace } from '../../electron/files/workspace.ts';
import { commandTools } from '../../electron/tools/commands/index.ts';
import { makeFolder } from '../support/folders.ts';

const tools = commandTools({
  environment: async () => ({ ...process.env, WORK_KEY: 'hidden' }),
  keyVariables: () => ['WORK_KEY'],
});

async function propose(name: string, input: object) {
  const root = makeFolder({ 'sub/file': '' });
  const context = { workspace: createWorkspace(root), signal: new AbortController().signal } as ToolContext;
  const tool = tools.find((candidate) => candidate.name === name)!;
  const proposal = 'prepare' in tool && (await tool.prepare(tool.input.parse(input), context));
  if (!proposal || proposal.kind !== 'action') throw new Error('A command is an action.');
  return { root, apply: () => proposal.apply(context) };
}

test.each([
  ['execute_command', { working_directory: 'sub' }],
  ['run_bash', { cwd: 'sub' }],
])('%s runs in the folder named, and only when applied', async (name, where) => {
  const { root, apply } = await propose(name, { command: 'touch marker; echo "done$WORK_KEY"', ...where });
  expect(existsSync(path.join(root, 'sub/marker'))).toBe(false);
  expect(await apply()).toMatchObject({
    text: '[exit 0]\ndone',
    failed: false,
    data: { code: 0, stdout: 'done\n' },
  });
  expect(existsSync(path.join(root, 'sub/marker'))).toBe(true);
});

test('a failure keeps its output', async () => {
  const { apply } = await propose('run_bash', { command: 'echo broken >&2; exit 2' });
  expect(await apply()).toMatchObject({
    text: '[exit 2]\n[stderr]\nbroken',
    failed: true,
    outcome: 'exit 2',
  });
});

test('a timeout says how to get more time', async () => {
  const { apply } = await propose('execute_command', { command: 'sleep 600', timeout: 0.2 });
  const result = await apply();
  expect(result).toMatchObject({ failed: true, data: { timed_out: true } });
  expect(result.text).toContain('larger timeout');
});

test('a missing folder is refused before anyone is asked', async () => {
  await expect(propose('run_bash', { command: 'ls', cwd: 'gone' })).rejects.toThrow(/does not exist/);
});
