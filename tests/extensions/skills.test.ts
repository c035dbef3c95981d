import { existsSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { parseDocument } from '../../electron/extensions/front-matter.ts';
import { makeCli } from '../support/cli.ts';
import { makeFolder, writeFiles } from '../support/folders.ts';
import { openProject, openSession, trustProject } from '../support/host.ts';

const skill = (name, fields = '', body = `Body of ${name}.`) =>
  `---\nname: ${name}\ndescription: About ${name}\n${fields}---\n\n${body}\n`;
const listOwn = async (client) =>
  (await client.call('skills/list', {})).skills.filter(({ source }) => source !== 'built-in');

it.each([
  ['description: Use when: a test fails, or for issue #12', 'Use when: a test fails, or for issue #12'],
  ['description: plain # a comment', 'plain'],
  ['description: "Quoted: \\"yes\\""', 'Quoted: "yes"'],
  ['description: >-\n  Folded\n  text\nmetadata:\n  description: inner', 'Folded text'],
  ['description:\n  On the next line', 'On the next line'],
  ['description: "Fast" builds: a guide\nother: [a, b]', '"Fast" builds: a guide'],
  ['Description:no space', 'no space'],
  ['  description: indented\n  name: x', 'indented'],
  ['base: &shared Anchored\ndescription: *shared', 'Anchored'],
])('reads the front matter %j', async (text, description) => {
  expect(await parseDocument(`---\n${text}\n---\nBody\n---\nMore`)).toMatchObject({
    fields: { description },
    body: 'Body\n---\nMore',
  });
});

it('finds skills in every folder and encoding, lets the project win once trusted, and warns of bad ones', async () => {
  const HOME = makeFolder({
    '.claude/skills/mine/SKILL.md': skill('mine'),
    '.agents/skills/a/SKILL.md': skill('a'),
  });
  const { client } = await openProject(
    {
      '.lathe/skills/a/SKILL.md':
        `\uFEFF${skill('a', 'allowed-tools:\n  - Read\n  - Bash(git add:*)\n')}`.replaceAll('\n', '\r\n'),
      '.codeagent/skills/b/SKILL.md': Buffer.from(
        `\uFEFF${skill('b', 'allowed-tools: read_file, run_bash\n')}`,
        'utf16le',
      ),
      '.claude/skills/c/SKILL.md': skill('c', 'allowed-tools: Read Grep\n'),
      '.agents/skills/open/SKILL.md': '---\nname: open\n',
      '.agents/skills/vague/SKILL.md': '---\nname: vague\n---\nText',
    },
    { env: { HOME } },
  );
  const active = async () => (await listOwn(client)).filter((found) => found.isActive);
  expect((await active()).map(({ name, source }) => `${name} ${source}`)).toEqual(['mine user', 'a user']);
  await trustProject(client);
  expect((await active()).map(({ name, source, tools }) => [name, source, tools])).toEqual([
    ['a', 'project', ['read_file', 'execute_command(git add:*)']],
    ['b', 'project', ['read_file', 'run_bash']],
    ['c', 'project', ['read_file', 'search_files_ag']],
    ['mine', 'user', undefined],
  ]);
  expect((await client.call('skills/list', {})).warnings).toEqual([
    expect.stringMatching(/open.SKILL.md was skipped.*no closing/),
    expect.stringMatching(/vague.SKILL.md was skipped.*"description"/),
  ]);
});

it.each([102, 900])(
  'keeps the index of %i skills within 3,000 characters, and finds any of them',
  async (count) => {
    const names = Array.from({ length: count }, (_, index) => `team-practice-${1000 + index}`);
    const home = makeFolder(
      Object.fromEntries(names.map((name) => [`skills/${name}/SKILL.md`, skill(name)])),
    );
    const script = [{ calls: [['use_skill', { name: String(999 + count) }]] }, 'Done'];
    const { ask, model } = await openSession({}, script, { home });
    await ask();
    const index = /Skills\.[^]*?(?=\n\n)/.exec(model.requests[0].system[0].text)[0];
    expect(JSON.stringify(index).length).toBeLessThan(3000);
    expect(index).toContain(names[101]);
    expect(JSON.stringify(model.requests[0])).not.toContain('Body of');
    expect(JSON.stringify(model.requests[0]).length).toBeLessThan(12_000);
    expect(model.lastResults()[0]).toContain(`- ${names.at(-1)}: About`);
  },
);

it('holds the rest of the turn to allowed-tools, which a second skill cannot widen and which allows nothing', async () => {
  const home = makeFolder({
    'skills/narrow/SKILL.md': skill('narrow', 'allowed-tools: read_file, Bash(touch:*)\n'),
    'skills/wide/SKILL.md': skill('wide', 'allowed-tools: write_file, run_bash\n'),
  });
  const write = ['write_file', { file_path: 'marker', content: 'x' }];
  const { ask, root, messages, answerApprovals } = await openSession(
    {},
    [
      { calls: [['use_skill', { name: 'narrow' }], write] },
      { calls: [['use_skill', { name: 'wide' }]] },
      {
        calls: [
          write,
          ['execute_command', { command: 'touch one && mkdir two' }],
          ['run_bash', { command: 'touch three' }],
        ],
      },
      'Done',
      { calls: [write] },
      'Done',
    ],
    { home, flags: { sandbox: false } },
  );
  const asked = answerApprovals();
  await ask();
  const statuses = (await messages()).flatMap((message) => message.status ?? []);
  expect(statuses).toEqual(['ok', 'denied', 'ok', 'denied', 'denied', 'ok']);
  expect(asked.map(({ subject }) => subject.command)).toEqual(['touch three']);
  expect(existsSync(path.join(root, 'marker'))).toBe(false);
  await ask();
  expect(existsSync(path.join(root, 'marker'))).toBe(true);
});

it('invokes a skill by /name with its arguments, even one that the model may not load', async () => {
  const fields = 'disable-model-invocation: true\nallowed-tools: Read\n';
  const home = makeFolder({ 'skills/ship/SKILL.md': skill('ship', fields, 'Ship $ARGUMENTS now.') });
  const script = [
    {
      calls: [
        ['use_skill', { name: 'ship' }],
        ['git_log', {}],
      ],
    },
    'Done',
    'Done',
  ];
  const { ask, model } = await openSession({}, script, { home });
  await ask('/ship v2 $&');
  expect(model.requests[0].system[0].text).not.toContain('ship');
  expect(JSON.stringify(model.requests[0].messages)).toContain('Ship v2 $& now.');
  expect(model.lastResults()).toEqual([
    expect.stringContaining('Only the user'),
    expect.stringContaining('not among'),
  ]);
  await ask('/usr is a folder');
  expect(JSON.stringify(model.requests[2].messages.at(-1))).not.toContain('skill');
});

it("reads a skill's own files and no others, and nothing of an untrusted one", async () => {
  const { callTool, home } = await openProject({ '.lathe/skills/theirs/SKILL.md': skill('theirs') });
  writeFiles(home, {
    'skills/a/SKILL.md': skill('a'),
    'skills/a/notes/b.md': 'Notes',
    'marker.txt': 'outside',
  });
  symlinkSync(path.join(home, 'marker.txt'), path.join(home, 'skills/a/link'));
  expect((await callTool('use_skill', { name: 'a', file: 'notes/b.md' })).result.content).toBe('Notes');
  for (const file of ['../../marker.txt', 'link'])
    expect((await callTool('use_skill', { name: 'a', file })).metadata.errors[0]).toContain(
      'outside the skill',
    );
  expect((await callTool('use_skill', { name: 'theirs' })).metadata.errors[0]).toContain('not trusted');
});

it('lists its own skills and subagents on the command line, without warnings', async () => {
  const lathe = makeCli(makeFolder());
  const [skills, subagents] = await Promise.all([lathe('skills', '--json'), lathe('subagents')]);
  expect(skills.json().skills).toHaveLength(21);
  expect(skills.stderr + subagents.stderr).toBe('');
  expect(subagents.stdout).toMatch(
    /code_reviewer[^]*code_scanner[^]*git_archaeologist[^]*workspace_coordinator/,
  );
});
