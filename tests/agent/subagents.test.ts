import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { makeFolder, makeRepository } from '../support/folders.ts';
import { nextEvent, openProject, openSession, trustProject } from '../support/host.ts';

const task = (subagent, prompt = 'Do it') => ['task', { subagent, prompt }];
const WRITE = ['write_file', { file_path: 'marker', content: 'x' }];

function makeLatch() {
  let open;
  return { opened: new Promise((resolve) => (open = resolve)), open };
}

it('gives a subagent its own context, tools and model, and its parent only the report and the bill', async () => {
  const { ask, model, client, sessionId, messages } = await openSession(
    {},
    [
      { calls: [task('git_archaeologist', 'Who began this?')] },
      { calls: [['git_log', {}], WRITE, task('code_scanner')] },
      'Test began it.',
      'Done',
    ],
    { root: makeRepository({ 'a.txt': 'a' }) },
  );
  const live = nextEvent(client, 'sessions/activity', ({ activity }) =>
    activity.calls[0]?.progress?.includes('✓'),
  );
  expect(await ask('PARENT WORDS')).toBe('done');
  await live;
  const [parent, first, second] = model.requests;
  expect([parent.model, first.model]).toEqual(['claude-sonnet-5-6', 'claude-haiku-5-5']);
  expect(first.tools.map(({ name }) => name)).toEqual(expect.arrayContaining(['git_log', 'git_blame']));
  expect(first.tools).toHaveLength(8);
  expect(JSON.stringify(first)).not.toContain('PARENT WORDS');
  expect(second.messages.at(-1).content[0].content).toContain('Start');
  expect(model.lastResults()).toEqual(['Test began it.']);
  const { steps } = (await messages()).find((message) => message.role === 'tool');
  expect(steps.map(({ status }) => status)).toEqual(['ok', 'denied', 'denied']);
  expect((await client.call('sessions/usage', { sessionId })).turn.outputTokens).toBe(4 * 20);
  expect(JSON.stringify(await client.call('audit/list', {}))).toContain('subagent git_archaeologist');
});

it('runs subagents side by side, and stops them with their parent', async () => {
  const [both, never] = [makeLatch(), makeLatch()];
  const { ask, client, sessionId, messages } = await openSession({}, [
    { calls: [task('code_scanner'), task('code_reviewer')] },
    { text: 'One', holdUntil: never.opened },
    () => (both.open(), { text: 'Two', holdUntil: never.opened }),
  ]);
  const outcome = ask();
  await both.opened;
  await client.call('sessions/stop', { sessionId });
  expect(await outcome).toBe('stopped');
  expect((await messages()).flatMap((message) => message.status ?? [])).toEqual(['cancelled', 'cancelled']);
});

it("asks for a subagent's edits in its parent's session, where they can be undone", async () => {
  const script = [{ calls: [task(undefined)] }, { calls: [WRITE] }, 'Written.', 'Done'];
  const { ask, client, sessionId, root, answerApprovals } = await openSession({}, script);
  const asked = answerApprovals();
  await ask();
  expect(asked).toMatchObject([{ sessionId, from: 'general' }]);
  const [change] = await client.call('changes/list', { sessionId });
  await client.call('changes/undo', { changeId: change.id });
  expect(existsSync(path.join(root, 'marker'))).toBe(false);
});

it('ends the turn as blocked when nobody can approve for a subagent', async () => {
  const { ask } = await openSession({}, [{ calls: [task(undefined)] }, { calls: [WRITE] }], {
    attended: false,
  });
  expect(await ask()).toBe('blocked');
});

it("keeps plan mode and a skill's limits on a subagent", async () => {
  const home = makeFolder({
    'skills/a/SKILL.md': '---\ndescription: A\nallowed-tools: Task, Write\n---\nGo',
  });
  const script = [{ calls: [task(undefined)] }, { calls: [WRITE, ['list_directory', {}]] }, 'Report', 'Done'];
  const { ask, messages } = await openSession({}, script, { home, flags: { planMode: true } });
  await ask('/a');
  const { steps } = (await messages()).find((message) => message.role === 'tool');
  expect(steps.map(({ status }) => status).sort()).toEqual(['denied', 'planned']);
});

it("tells the parent when a subagent's model fails, or there is no such subagent", async () => {
  const refusal = { error: { status: 400, type: 'invalid_request_error', message: 'No such model' } };
  const { ask, model } = await openSession({}, [
    { calls: [task('code_scanner'), task('scanner')] },
    refusal,
    'Done',
  ]);
  expect(await ask()).toBe('done');
  expect(model.lastResults()).toEqual([
    expect.stringMatching(/did not finish.*No such model/),
    expect.stringMatching(/no subagent "scanner"[^]*code_scanner/),
  ]);
});

it("reads subagents from Markdown and from Code Hacker's subagents.yaml", async () => {
  const { client } = await openProject({
    'subagents.yaml':
      'code_scanner:\r\n  description: >\r\n    Ours\r\n  system_prompt: Look\r\n  tools: [find_files]\r\nempty:\r\n  description: No prompt\r\n',
    '.claude/agents/tester.md':
      '---\ndescription: Use when: tests fail\ntools: Read, Bash\nmodel: inherit\n---\nTest.',
  });
  await trustProject(client);
  const { subagents, warnings } = await client.call('subagents/list', {});
  expect(subagents).toHaveLength(5);
  expect(subagents.slice(0, 2)).toMatchObject([
    {
      name: 'tester',
      description: 'Use when: tests fail',
      tools: ['read_file', 'execute_command'],
      model: 'inherit',
    },
    { name: 'code_scanner', description: 'Ours', tools: ['find_files'], source: 'project' },
  ]);
  expect(warnings).toEqual([expect.stringMatching(/"empty".*no instructions/)]);
});

it('keeps the checklist in the transcript, and waits for the answer to a question', async () => {
  const todos = [{ content: 'Ask', status: 'completed' }, { content: 'Act' }];
  const question = ['ask_user', { question: 'Which?', options: ['Red', 'Blue'] }];
  const script = [{ calls: [['todo_write', { todos }], question] }, 'Done'];
  const { ask, model, messages, answerApprovals } = await openSession({}, script, { flags: { yolo: true } });
  const asked = answerApprovals(() => ({ verdict: 'apply', answer: 'Green' }));
  await ask();
  expect(asked[0].subject).toMatchObject({ kind: 'question', title: 'Which?', options: ['Red', 'Blue'] });
  expect(model.lastResults()).toEqual([expect.stringContaining('1 of 2'), 'The user answered: Green']);
  expect((await messages()).find((message) => message.checklist).checklist[1]).toEqual({
    content: 'Act',
    status: 'pending',
  });
});

it('goes on without an answer when nobody is there', async () => {
  const script = [{ calls: [['ask_user', { question: 'Which?' }]] }, 'Done'];
  const { ask, model } = await openSession({}, script, { attended: false });
  expect([await ask(), ...model.lastResults()]).toEqual(['done', expect.stringContaining('Nobody is there')]);
});

it('takes disallowedTools, and their twins, from a subagent whose file is indented with tabs', async () => {
  const home = makeFolder({
    'subagents.yaml': 'reader:\n\tdescription: Reads\n\tsystem_prompt: Read\n\tdisallowedTools: Bash\n',
  });
  const calls = [
    ['run_bash', { command: 'true' }],
    ['list_directory', {}],
  ];
  const { ask, messages } = await openSession(
    {},
    [{ calls: [task('reader')] }, { calls }, 'Report', 'Done'],
    { home },
  );
  await ask();
  const { steps } = (await messages()).find((message) => message.role === 'tool');
  expect(steps.map(({ status }) => status)).toEqual(['denied', 'ok']);
});
