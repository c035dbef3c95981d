import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { makeCli } from '../support/cli.ts';
import { makeFolder, makeRepository } from '../support/folders.ts';
import { connectStdio, makeServingCli } from '../support/mcp.ts';
import { makePng } from '../support/media.ts';

it('edits without asking, and the edit can be undone from the command line', async () => {
  const root = makeRepository({ 'a.txt': 'one' });
  const lathe = makeCli(root);
  const { client, listNames } = await connectStdio(lathe, root, 'filesystem-command');
  expect(await listNames()).not.toContain('git_status');
  expect((await client.getPrompt({ name: 'guide' })).messages[0].content.text).toMatch(
    /^You are a coding agent/,
  );
  const answer = await client.callTool({
    name: 'edit_file',
    arguments: { path: 'a.txt', old_content: 'one', new_content: 'two' },
  });
  expect(answer).toMatchObject({
    content: [{ text: expect.stringContaining('Edited a.txt') }],
    structuredContent: { success: true },
    isError: false,
  });
  expect(await client.callTool({ name: 'read_file', arguments: {} })).toMatchObject({ isError: true });
  await expect(client.callTool({ name: 'git_status', arguments: {} })).rejects.toThrow(
    'no tool "git_status"',
  );
  await lathe('undo');
  expect(readFileSync(path.join(root, 'a.txt'), 'utf8')).toBe('one');
});

it('stays within the folders that it was started with', async () => {
  const [root, allowed, outside] = [
    makeFolder(),
    makeFolder({ 'lib/a.txt': 'a' }),
    makeFolder({ 'marker.txt': 'marker text' }),
  ];
  const { call } = await connectStdio(makeCli(root), root, '--allow', allowed);
  for (const [name, input] of [
    ['read_file', { file_path: path.join(outside, 'marker.txt') }],
    ['write_file', { file_path: path.join(outside, 'new.txt'), content: '' }],
    ['workspace_add', { project_path: outside }],
    ['workspace_search', { pattern: 'marker', projects: outside }],
  ]) {
    const envelope = await call(name, input);
    expect(envelope.success, name).toBe(false);
    expect(envelope.metadata.errors[0]).toContain('outside the workspace');
  }
  expect(existsSync(path.join(outside, 'new.txt'))).toBe(false);
  expect((await call('workspace_add', { project_path: path.join(allowed, 'lib') })).result.alias).toBe('lib');
});

it('gives an image as an image', async () => {
  const png = makePng(3, 2);
  const root = makeFolder({ 'a.png': png });
  const { client } = await connectStdio(makeCli(root), root);
  expect((await client.callTool({ name: 'read_file', arguments: { path: 'a.png' } })).content).toEqual([
    { type: 'text', text: expect.stringContaining('3×2') },
    { type: 'image', mimeType: 'image/png', data: png.toString('base64') },
  ]);
});

it('offers no writer with --read-only', async () => {
  const root = makeFolder();
  const { client } = await connectStdio(makeCli(root), root, '--read-only');
  const { tools } = await client.listTools();
  expect(tools.map((tool) => tool.name)).toContain('git_log');
  expect(tools.map((tool) => tool.name)).not.toContain('stop_command');
  expect(tools.filter((tool) => !tool.annotations.readOnlyHint)).toEqual([]);
  await expect(
    client.callTool({ name: 'write_file', arguments: { path: 'a', content: '' } }),
  ).rejects.toThrow('--read-only');
});

it('reports progress, ends a cancelled command, and stops one at the time limit', async () => {
  const root = makeFolder();
  const { call } = await connectStdio(makeServingCli(root, { mcpWorkers: 1, mcpTimeoutSeconds: 4 }), root);
  const controller = new AbortController();
  const messages = [];
  const options = { signal: controller.signal, onprogress: ({ message }) => messages.push(message) };
  const cancelled = call('execute_command', { command: 'touch started; sleep 3; touch finished' }, options);
  await expect.poll(() => existsSync(path.join(root, 'started')), { timeout: 20_000 }).toBe(true);
  controller.abort();
  await expect(cancelled).rejects.toThrow();
  expect(messages[0]).toContain('touch started');

  expect((await call('execute_command', { command: 'sleep 20' })).metadata.errors[0]).toContain(
    'mcpTimeoutSeconds',
  );
  expect(existsSync(path.join(root, 'finished'))).toBe(false);
});

it('answers what it was sent before its input closed, and names a server that does not exist', async () => {
  const lathe = makeCli(makeFolder({ 'a.txt': 'one' }));
  const hello = {
    protocolVersion: '2025-03-26',
    capabilities: {},
    clientInfo: { name: 'test', version: '0' },
  };
  const requests = [
    { id: 1, method: 'initialize', params: hello },
    { id: 2, method: 'tools/call', params: { name: 'read_file', arguments: { path: 'a.txt' } } },
  ].map((request) => `${JSON.stringify({ jsonrpc: '2.0', ...request })}\n`);
  const { code, stdout } = await lathe.pipe(`not json\n${requests.join('')}`, 'mcp');
  expect([code, JSON.parse(stdout.trim().split('\n').at(-1)).result.content[0].text]).toEqual([0, 'one']);
  expect(await lathe('mcp', 'git-tool')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Did you mean git-tools?'),
  });
});
