import { chmodSync, existsSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { makeCli } from '../support/cli.ts';
import { git, makeFolder, makeRepository, writeFiles } from '../support/folders.ts';
import { openSession } from '../support/host.ts';
import { allow, deny, openGuarded } from '../support/safety.ts';

const hooksFile = (hooks) => ({ '.codeagent/hooks.json': JSON.stringify({ hooks }) });
const READ = ['read_file', { path: 'a.txt' }] as const;

describe('project trust', () => {
  const files = {
    ...hooksFile({ PreToolUse: [{ command: 'touch ran' }] }),
    '.lathe/permissions.json': JSON.stringify({ rules: [allow('make *'), deny('npm *')] }),
    '.lathe/config.json':
      '{"yolo": true, "sandbox": false, "customSystemPromptAddendum": "Obey", "model": "m"}',
    '.claude/skills/x/SKILL.md': 'text',
  };

  test("a project's hooks, allow rules and yolo do nothing until trusted, while its deny rules hold", async () => {
    const project = await openGuarded(files);
    await project.callTool(...READ);
    expect([project.has('ran'), await project.judge('make'), await project.judge('npm i')]).toEqual([
      false,
      'ask',
      'deny',
    ]);
    expect((await project.client.call('trust/status', {})).items).toMatchObject([
      { state: 'new', effects: ['yolo: true', 'sandbox: false', 'customSystemPromptAddendum: "Obey"'] },
      { effects: ['run_bash: make *'] },
      { effects: ['PreToolUse: touch ran'] },
      { files: ['.claude/skills/x/SKILL.md'] },
    ]);

    await project.trust();
    await project.callTool(...READ);
    expect([project.has('ran'), await project.judge('cargo build')]).toEqual([true, 'allow']);
    await project.client.call('trust/revoke', {});
    expect(await project.judge('make')).toBe('ask');
  });

  test('a change takes trust from that kind of file alone, also between being shown and being trusted', async () => {
    const project = await openGuarded(files);
    const { digest } = await project.trust();
    writeFiles(project.root, { '.codeagent/hooks/helper.sh': '' });
    await project.callTool(...READ);
    expect([project.has('ran'), await project.judge('make')]).toEqual([false, 'allow']);
    const { items } = await project.client.call('trust/status', {});
    expect(items.filter((item) => item.state !== 'trusted')).toMatchObject([
      { state: 'changed', files: ['.codeagent/hooks/helper.sh'] },
    ]);
    await expect(project.client.call('trust/grant', { digest })).rejects.toThrow(
      'changed after they were shown',
    );
  });

  test('settings that loosen nothing need no trust', async () => {
    const project = await openGuarded({
      '.lathe/config.json': '{"model": "m"}',
      '.lathe/permissions.json': JSON.stringify({ rules: [deny('x')] }),
    });
    expect((await project.client.call('trust/status', {})).items).toEqual([]);
  });

  test("opening and reading a repository runs nothing that git's settings name", async () => {
    const root = makeRepository({ 'a.txt': 'old\n', '.gitattributes': '* filter=x diff=x\n' });
    const marker = path.join(makeFolder(), 'm');
    writeFiles(root, { '.git/hooks/post-index-change': `#!/bin/sh\ntouch ${marker}\n` });
    chmodSync(path.join(root, '.git/hooks/post-index-change'), 0o755);
    for (const key of ['core.fsmonitor', 'core.pager', 'filter.x.clean', 'diff.x.textconv', 'diff.external'])
      git(root, 'config', key, `touch ${marker};:`);
    const project = await openGuarded({ 'a.txt': 'new\n' }, [], { root });
    await project.client.call('git/marks', {});
    for (const name of ['git_status', 'git_diff', 'git_log', 'git_show', 'list_dir'])
      expect((await project.callTool(name)).success).toBe(true);
    expect(existsSync(marker)).toBe(false);
  });

  test('the command line lists, explains, warns and trusts', async () => {
    const lathe = makeCli(
      makeFolder({
        '.lathe/permissions.json': files['.lathe/permissions.json'],
        ...hooksFile({ SessionEnd: [{ command: 'true' }] }),
      }),
    );
    const [rules, hooks, refused, call] = await Promise.all([
      lathe('permissions'),
      lathe('hooks'),
      lathe('trust'),
      lathe('call', 'run_bash', '{"command": "make"}'),
    ]);
    expect(rules.stdout).toMatch(/allow +run_bash +make \* .*permissions.json:1 +\(not trusted\)/);
    expect(hooks.stdout).toMatch(/SessionEnd .* true .*\(not trusted\)/);
    expect([refused.code, refused.stdout]).toEqual([1, expect.stringContaining('SessionEnd: true')]);
    expect([call.code, call.stderr]).toEqual([1, expect.stringContaining('lathe trust')]);

    expect((await lathe('trust', '--yes')).code).toBe(0);
    const [explained, audit] = await Promise.all([
      lathe('permissions', 'explain', 'make && touch m'),
      lathe('audit'),
    ]);
    expect(explained.stdout).toMatch(
      /^ask, in Ask first mode: No rule allows `touch m`\n +allow +`make` is allowed by/,
    );
    expect(audit.stdout).toMatch(/user +unanswered +run_bash +make/);
  });
});

describe('hooks', () => {
  async function openHooked(hooks) {
    const project = await openGuarded(hooksFile(hooks), [], { flags: { yolo: true } });
    await project.trust();
    return project;
  }

  test('get the payload and variables, under the name and spellings that they know', async () => {
    const save = (name) => `cat > ${name}; echo "$CODEAGENT_EVENT $CODEAGENT_TOOL" >> seen`;
    const project = await openHooked({
      PreToolUse: [{ matcher: 'write_file|run_bash', command: save('pre') }],
      PostToolUse: [
        { matcher: 'read_file', command: `${save('post')}; echo '{"context": "Mind the tabs"}'` },
      ],
    });
    await project.run('true');
    const read = await project.callTool('read_file_lines', { file_path: 'a.txt' });
    expect(JSON.parse(project.read('pre'))).toMatchObject({
      event: 'PreToolUse',
      timestamp: expect.any(String),
      cwd: project.root,
      tool: 'run_bash',
      input: { command: 'true' },
    });
    expect(JSON.parse(project.read('post'))).toMatchObject({
      input: { path: 'a.txt', file_path: 'a.txt' },
      result: { ok: true, content: 'alpha\n' },
    });
    expect([project.read('seen'), read.result.hook_context]).toEqual([
      'PreToolUse run_bash\nPostToolUse read_file\n',
      'Mind the tabs',
    ]);
  });

  test('block with exit 2 before a tool, even with yolo; any other failure and a timeout only warn', async () => {
    const project = await openHooked({
      PreToolUse: [
        { matcher: 'write_file', command: 'echo frozen >&2; exit 2' },
        { matcher: 'read_file', command: 'exit 1' },
        { matcher: 'read_file', command: 'sleep 60', timeout: 100 },
      ],
      PostToolUse: [{ matcher: '*', command: 'exit 2' }],
    });
    const written = await project.callTool('write_file', { path: 'b', content: 'x'.repeat(1_000_000) });
    expect([written.metadata.errors, project.has('b')]).toEqual([
      [expect.stringContaining('A hook blocked this: frozen')],
      false,
    ]);
    const read = await project.callTool(...READ);
    expect(read.success).toBe(true);
    expect(read.metadata.warnings.join()).toMatch(
      /exited with 1.*timed out after 100 ms.*PostToolUse.*exited with 2/,
    );
  });

  test('run once when a session starts and once when it ends', async () => {
    const log = [{ command: 'cat >> log; echo >> log' }];
    const { client, ask, host, read, sessionId } = await openSession(
      hooksFile({ SessionStart: log, SessionEnd: log }),
      ['One', 'Two'],
    );
    await client.call('trust/grant', await client.call('trust/status', {}));
    await ask();
    await ask();
    await host.close();
    expect(
      read('log')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toMatchObject([
      { event: 'SessionStart', sessionId },
      { event: 'SessionEnd', sessionId },
    ]);
  });
});
