import { expect, it } from 'vitest';
import { openProject, openSession } from '../../support/host.ts';
import { PING, SHOP } from '../../support/vulnerable.ts';

it('tells the reviewer and the model of a new finding, and not of an old one', async () => {
  const { ask, answerApprovals, model } = await openSession(SHOP, [
    { calls: [['read_file', { file_path: 'app.py' }]] },
    { calls: [['append_file', { file_path: 'app.py', content: PING }]] },
    'Done.',
  ]);
  const requests = answerApprovals();
  await ask();
  expect(requests[0].subject.remarks).toEqual([
    expect.stringMatching(/app\.py:16 critical: Command injection/),
  ]);
  const told = JSON.stringify(model.requests.at(-1));
  expect(told).toContain('New security finding: app.py:16');
  expect(told).not.toContain('SQL injection');
});

it('judges what was applied when the user amends the change', async () => {
  const { callTool, answerApprovals } = await openProject(SHOP);
  answerApprovals(
    ({
      subject: {
        files: [file],
      },
    }) => ({
      verdict: 'apply',
      files: [{ path: file.path, amended: file.after.replace('request.args["host"]', '"localhost"') }],
    }),
  );
  expect((await callTool('append_file', { file_path: 'app.py', content: PING })).metadata.warnings).toEqual(
    [],
  );
});

it('asks about a new suppression even in a mode that reviews edits afterwards', async () => {
  const { callTool, answerApprovals, read } = await openProject(SHOP, { flags: { reviewAfter: true } });
  const requests = answerApprovals(() => ({ verdict: 'reject' }));
  await callTool('edit_file', {
    file_path: 'store.py',
    old_string: 'fetchall()',
    new_string: 'fetchall()  # lathe-ignore',
  });
  expect(requests.map(({ cautions }) => cautions)).toEqual([['Suppresses security findings at store.py:6']]);
  expect(read('store.py')).toBe(SHOP['store.py']);
});

it('applies an edit that cannot be scanned, and says so', async () => {
  const { callTool } = await openProject(
    { ...SHOP, '.lathe/security.yaml': 'python: {sinks: 3}' },
    { flags: { yolo: true } },
  );
  const { success, metadata } = await callTool('append_file', { file_path: 'app.py', content: PING });
  expect([success, metadata.warnings]).toEqual([
    true,
    [expect.stringMatching(/not scanned.*security\.yaml: python\.sinks/)],
  ]);
});

it('gives the window the scan that the gate has just made, and scans any other text afresh', async () => {
  const { callTool, client } = await openProject(SHOP);
  const asked = new Promise((resolve) => client.on('approvals/requested', resolve));
  const called = callTool('append_file', { file_path: 'app.py', content: PING });
  const { id, subject } = await asked;
  const scan = (files) => client.call('security/review', { files });
  const shown = await scan(subject.files);
  expect(shown.findings).toMatchObject([{ file: 'app.py', line: 16 }]);
  await client.call('approvals/decide', { id, decision: { verdict: 'reject' } });
  await called;

  client.on('approvals/requested', (request) =>
    client.call('approvals/decide', { id: request.id, decision: { verdict: 'reject' } }),
  );
  await callTool('append_file', { file_path: 'app.py', content: PING });
  const harmless = subject.files.map((file) => ({ ...file, after: `${file.before}x = 1\n` }));
  expect((await scan(harmless)).findings).toEqual([]);
});
