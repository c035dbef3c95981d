import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { startAnthropic } from '../support/anthropic.ts';
import { CHAT_KEY, startChatServer } from '../support/chat-server.ts';
import { makeCli } from '../support/cli.ts';
import { makeFolder } from '../support/folders.ts';

const savedSettings = (lathe) => readFileSync(path.join(lathe.env.LATHE_HOME, 'config.json'), 'utf8');

it('sets up an endpoint, asks again after a wrong key, and writes the key nowhere', async () => {
  const { url } = await startChatServer('openai');
  const lathe = makeCli(makeFolder());
  const { code, stdout, stderr } = await lathe.pipe(
    ['openai', url, 'wrong', url, CHAT_KEY, '2', ''].join('\n'),
    'setup',
  );
  expect([code, stdout]).toEqual([0, 'Using openai, small-model.\n']);
  expect(stderr).toMatch(/refused the API key[^]*Set OPENAI_API_KEY/);
  expect(savedSettings(lathe)).toContain(url);
  expect(stderr + savedSettings(lathe)).not.toContain(CHAT_KEY);
  expect(await lathe('setup')).toMatchObject({ code: 1, stderr: expect.stringContaining('cancelled') });
});

it('lists models live, or those it knows when there is no key', async () => {
  const lathe = makeCli(makeFolder(), (await startChatServer('mistral')).env);
  expect((await lathe('mistral-models')).stdout).toBe('large-model\nsmall-model\n');
  expect((await lathe('models', '--details')).stdout).toMatch(/small-model +16k +\? +\$1 \/ \$2/);
  expect((await lathe('models', 'anthropic')).stdout).toContain('claude-sonnet-5-6');
});

it("switches provider, remembers each one's model and key variable, and shows no key", async () => {
  const HOME = makeFolder({
    '.codeagentrc': '{"provider": "anthropic", "model": "claude-x", "apiKeyEnvVar": "WORK_KEY"}',
  });
  const lathe = makeCli(makeFolder(), { HOME, WORK_KEY: 'very-secret' });
  expect(await lathe('use', 'groq', 'llama')).toMatchObject({
    stdout: 'Using groq, llama.\n',
    stderr: expect.stringContaining('GROQ_API_KEY'),
  });
  expect((await lathe('providers')).stdout).toMatch(
    /anthropic +claude-x +key from WORK_KEY[^]*\* +groq +llama/,
  );
  await lathe('use', 'anthropic');
  const { stdout } = await lathe('config');
  expect(stdout).toMatch(
    /model +"claude-x" +user: .*config\.json[^]*apiKey +"\[redacted\]" +variable: WORK_KEY/,
  );
  expect(stdout).not.toContain('very-secret');
});

it('adds a provider that is given an address', async () => {
  const lathe = makeCli(makeFolder());
  expect((await lathe('use', 'lab', 'small')).stderr).toContain('no provider "lab"');
  await lathe('use', 'lab', 'small', '--base-url', 'http://127.0.0.1:9/v1');
  expect((await lathe('providers')).stdout).toMatch(/\* +lab +small .*127\.0\.0\.1:9\/v1/);
});

it('keeps standing instructions, and says less at a higher log level', async () => {
  const model = await startAnthropic([{ calls: [['list_directory', {}]] }, 'Done']);
  const lathe = makeCli(makeFolder(), model.env);
  await lathe('system-prompt', 'set', 'Answer in French');
  await lathe('config', 'set', 'logLevel', 'warn');
  expect((await lathe('system-prompt')).stdout).toBe('Answer in French\n');
  expect(await lathe('Go')).toMatchObject({ stdout: 'Done\n', stderr: '' });
  expect(model.requests[0].system[0].text).toContain('Answer in French');
  await lathe('system-prompt', 'clear');
  expect(savedSettings(lathe)).not.toContain('French');
});

it("resumes this project's Codeagent sessions, and leaves their files as they were", async () => {
  const root = makeFolder();
  const call = (id) => ({
    role: 'assistant',
    content: [{ type: 'tool_use', id, name: 'read_file', input: { path: 'a.txt' } }],
  });
  const result = (id) => ({
    role: 'user',
    content: [{ type: 'tool_result', tool_use_id: id, content: '{"ok":true,"content":"alpha"}' }],
  });
  const messages = [
    { role: 'user', content: 'Old request' },
    result('orphan'),
    call('call:1'),
    result('call:1'),
    call('unanswered'),
  ];
  const session = (id, projectRoot) =>
    JSON.stringify({
      id,
      projectRoot,
      provider: 'groq',
      model: 'llama',
      updatedAt: '2026-03-01T12:00:00Z',
      messages,
    });
  const files = {
    'abcdef012345.json': session('abcdef012345', root),
    'other.json': session('0123456789ab', makeFolder()),
    'broken.json': '{',
  };
  const HOME = makeFolder(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [`.codeagent/sessions/${name}`, text])),
  );
  const model = await startAnthropic(['Carried on']);
  const lathe = makeCli(root, { HOME, ...model.env });

  const listed = await lathe('sessions', '--json');
  expect(listed.json()).toMatchObject([
    { id: 'abcdef012345', title: 'Old request', updatedAt: Date.parse('2026-03-01T12:00:00Z') },
  ]);
  expect(listed.stderr).toContain('broken.json was not imported');
  expect((await lathe('--resume', 'abcdef', 'Go on')).code).toBe(0);
  expect(JSON.stringify(model.requests[0].messages)).toMatch(/Old request.*alpha.*Outcome unknown.*Go on/);
  await lathe('sessions', 'delete', 'abcdef');
  expect((await lathe('sessions', '--json')).json()).toEqual([]);
  expect(readFileSync(path.join(HOME, '.codeagent/sessions/abcdef012345.json'), 'utf8')).toBe(
    files['abcdef012345.json'],
  );
});
