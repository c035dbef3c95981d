import { expect, test } from 'vitest';
import { createMask } from '../../electron/safety/secrets/mask.ts';
import { openSession } from '../support/host.ts';
import { openGuarded } from '../support/safety.ts';

// Made up, and put together here so that no scanner takes this file for a leak.
const VALUE = 'made-up-4f9a1c77e2';
const TOKEN = `ghp_${'a1B2'.repeat(9)}`;
const ENV = `NODE_ENV=development\r\nexport SESSION_SECRET="${VALUE}"\r\nDB_PASSWORD=postgres\r\nDB_URL=postgres://app:pw-81731x@localhost/db\r\nPORT=3000\r\n`;
const YOLO = { flags: { yolo: true } };

test('secrets reach neither the model, the transcript nor the audit log', async () => {
  const calls = [
    ['read_file', { file_path: '.env' }],
    ['search_files_ag', { pattern: 'token' }],
    ['execute_command', { command: 'cat api/.env.local; echo $DEPLOY_TOKEN' }],
  ];
  const files = {
    '.env': ENV,
    'api/.env.local': 'OTHER=nested-value-5521',
    'a.py': `token = "${TOKEN}" # postgres, development`,
  };
  const session = await openSession(files, [{ calls }, 'Done'], {
    env: { DEPLOY_TOKEN: 'from-the-shell-9' },
  });
  await session.ask();
  await session.callTool('run_bash', { command: `echo ${TOKEN}` });
  const seen = JSON.stringify([
    session.model.requests,
    await session.messages(),
    await session.client.call('audit/list', {}),
  ]);
  for (const secret of [VALUE, TOKEN, 'pw-81731x', 'nested-value', 'from-the-shell', '=postgres\\'])
    expect(seen).not.toContain(secret);
  for (const kept of [
    'NODE_ENV=development',
    'PORT=3000',
    '[masked by Lathe: SESSION_SECRET]',
    '[masked by Lathe: DEPLOY_TOKEN]',
    '# postgres, development',
  ])
    expect(seen).toContain(kept);
});

test('a mask is never written back, while an edit beside a secret keeps it', async () => {
  const project = await openGuarded({ '.env': ENV }, [], YOLO);
  const { content } = (await project.callTool('read_file', { path: '.env' })).result;
  const attempts = [
    await project.callTool('write_file', { path: '.env', content: `${content}NEW=1\n` }),
    await project.callTool('write_file', { path: 'copy', content }),
    await project.run(`cat > .env <<'E'\n${content}E`),
  ];
  for (const attempt of attempts)
    expect(attempt.metadata.errors.join()).toContain('mask that stands for a secret');
  await project.callTool('edit_file', { path: '.env', old_string: '3000', new_string: '4000' });
  expect([project.read('.env'), project.has('copy')]).toEqual([ENV.replace('3000', '4000'), false]);
});

test('a value stays masked when the command that prints it moves its file away', async () => {
  const project = await openGuarded({ '.env': ENV }, [], YOLO);
  expect((await project.run('mv .env gone && grep SESSION gone')).result.stdout).toContain('masked by Lathe');
});

test('a private key loses its body and keeps its lines, and look-alikes are left alone', () => {
  const mask = createMask(new Map());
  const [begin, end] = ['BEGIN', 'END'].map((word) => `-----${word} PRIVATE KEY-----`);
  const line = '[masked by Lathe: private key]';
  expect(mask([begin, 'QUJD'.repeat(16), 'REVG'.repeat(16), end].join('\n'))).toBe(
    [begin, line, line, end].join('\n'),
  );
  const plain = 'task-scheduler-configuration-2024 sk-learn 3b18e512dba79e4c8300dd08aeb37f8e728b8dad';
  expect(mask(plain)).toBe(plain);
});
