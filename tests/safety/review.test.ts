import {
  chmodSync,
  existsSync,
  lstatSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { makeFolder } from '../support/folders.ts';
import { openProject, openSession } from '../support/host.ts';

const edit = (file, from, to) => ['edit_file', { file_path: file, old_string: from, new_string: to }];
const TEN_LINES = 'a\nb\nc\nd\ne\nf\ng\nh\ni\nj\n';

describe('the edits of one reply', () => {
  it('are one change set, which later reads see and the disk does not', async () => {
    const calls = [
      edit('a.txt', 'one', 'two'),
      edit('a.txt', 'two', 'three'),
      ['write_file', { path: 'new/b.txt', content: 'b' }],
      ['read_file', { path: 'a.txt' }],
    ];
    const { ask, answerApprovals, read, model, client } = await openSession({ 'a.txt': 'one\n' }, [
      { calls },
      'Done',
    ]);
    const onDiskWhileAsked = [];
    const requests = answerApprovals(() => (onDiskWhileAsked.push(read('a.txt')), { verdict: 'apply' }));

    expect(await ask()).toBe('done');
    expect(onDiskWhileAsked).toEqual(['one\n']);
    expect(requests[0].subject.files).toMatchObject([
      { label: 'a.txt', before: 'one\n', after: 'three\n' },
      { label: 'new/b.txt', before: null, after: 'b' },
    ]);
    expect(model.lastResults()[3]).toContain('three');
    expect(read('a.txt')).toBe('three\n');
    expect(await client.call('changes/list', {})).toHaveLength(1);
  });

  it('are settled before a command runs, and the command is shown in full', async () => {
    const command = `cat a.txt > copy.txt # ${'long '.repeat(100)}`;
    const { ask, answerApprovals, read } = await openSession({ 'a.txt': 'one' }, [
      { calls: [edit('a.txt', 'one', 'two'), ['run_bash', { command }]] },
      'Done',
    ]);
    const requests = answerApprovals();
    await ask();
    expect(requests.map(({ subject }) => subject.command ?? subject.kind)).toEqual(['edits', command]);
    expect(read('copy.txt')).toBe('two');
  });

  it('take the command after them along when rejected, and the model hears the reason', async () => {
    const calls = [edit('a.txt', 'one', 'two'), ['execute_command', { command: 'touch marker' }]];
    const { ask, answerApprovals, read, root, model } = await openSession({ 'a.txt': 'one' }, [
      { calls },
      'Understood',
    ]);
    const requests = answerApprovals(() => ({ verdict: 'reject', reason: 'Use a constant' }));
    await ask();
    expect(requests).toHaveLength(1);
    expect([read('a.txt'), existsSync(path.join(root, 'marker'))]).toEqual(['one', false]);
    expect(model.lastResults()).toEqual([
      expect.stringContaining('Use a constant'),
      expect.stringContaining('Not run'),
    ]);
  });

  it('keep only the chosen hunks, byte for byte, and the model is told exactly which', async () => {
    const original = Buffer.from(TEN_LINES.replace('b\n', 'b\xe9\r\n'), 'latin1');
    const calls = [edit('f.txt', 'bé', 'B'), edit('f.txt', 'i', 'I')];
    const { ask, answerApprovals, root, model } = await openSession({ 'f.txt': original }, [
      { calls },
      'Done',
    ]);
    answerApprovals(
      ({
        subject: {
          files: [file],
        },
      }) => ({
        verdict: 'apply',
        files: [{ path: file.path, skippedHunks: [0] }],
        comments: [{ path: file.path, line: 9, text: 'Why capitals?' }],
      }),
    );
    await ask();
    expect(readFileSync(path.join(root, 'f.txt'), 'latin1')).toBe(
      original.toString('latin1').replace('i', 'I'),
    );
    const told = model.lastResults().join('\n');
    expect(told).toContain('skipped 1 of 2 hunks in f.txt');
    expect(told).toContain('-i\n+I');
    expect(told).not.toContain('+B');
    expect(told).toContain('f.txt:9 (`I`): Why capitals?');
  });

  it("take the reviewer's amended text, after which the model can edit on without reading again", async () => {
    const script = [
      { calls: [edit('f.txt', 'one', 'two')] },
      { calls: [edit('f.txt', 'mine', 'ours')] },
      'Done',
    ];
    const { ask, answerApprovals, read, model } = await openSession({ 'f.txt': 'one\r\nend\r\n' }, script);
    const requests = answerApprovals(({ subject }) => ({
      verdict: 'apply',
      files: requests.length === 1 ? [{ path: subject.files[0].path, amended: 'mine\nend\n' }] : [],
    }));
    await ask();
    expect(JSON.stringify(model.requests[1].messages.at(-1))).toContain('+mine');
    expect(read('f.txt')).toBe('ours\r\nend\r\n');
  });
});

describe('a stale write', () => {
  it("is refused when the user saved after the model's read", async () => {
    const { ask, answerApprovals, read, root, model } = await openSession({ 'f.txt': 'old' }, [
      { calls: [['read_file', { path: 'f.txt' }]] },
      'Read',
    ]);
    const requests = answerApprovals();
    await ask();
    writeFileSync(path.join(root, 'f.txt'), 'saved by the user');
    model.script.push({ calls: [['write_file', { path: 'f.txt', content: 'new' }]] }, 'Oh');
    await ask();
    expect([read('f.txt'), requests.length]).toEqual(['saved by the user', 0]);
    expect(model.lastResults()[0]).toContain('changed since you last read it');
  });

  it('is refused whole when the user saved while approval was pending', async () => {
    const calls = [edit('a.txt', 'a', 'A'), edit('b.txt', 'b', 'B')];
    const { ask, answerApprovals, read, root, model } = await openSession({ 'a.txt': 'a', 'b.txt': 'b' }, [
      { calls },
      'Oh',
    ]);
    answerApprovals(() => (writeFileSync(path.join(root, 'b.txt'), 'saved'), { verdict: 'apply' }));
    await ask();
    expect([read('a.txt'), read('b.txt')]).toEqual(['a', 'saved']);
    expect(model.lastResults()[0]).toContain('b.txt changed on disk');
  });
});

describe('outside the workspace', () => {
  it('a write through a link asks, even with --yolo', async () => {
    const outside = makeFolder();
    const { root, callTool, answerApprovals } = await openProject({}, { flags: { yolo: true } });
    symlinkSync(outside, path.join(root, 'link'));
    symlinkSync(path.join(outside, 'absent.txt'), path.join(root, 'dangling'));
    const requests = answerApprovals(() => ({ verdict: 'reject' }));
    for (const file of [
      'link/new.txt',
      'link/deep/er/new.txt',
      'dangling',
      'link/../escaped.txt',
      'absent/../link/new.txt',
    ]) {
      expect((await callTool('write_file', { path: file, content: 'x' })).status, file).toBe('rejected');
    }
    expect(requests[0].cautions.join()).toContain(path.join(outside, 'new.txt'));
    expect(existsSync(path.join(outside, 'new.txt'))).toBe(false);
  });

  it('nothing is read unasked, not even for the error of a failed edit', async () => {
    const file = path.join(makeFolder({ 'note.txt': 'marker text here' }), 'note.txt');
    const { callTool } = await openProject({}, { attended: false });
    for (const [name, input] of [
      ['read_file', { path: file }],
      edit(file, 'marker text hare', 'x'),
      edit(file, 'marker', 'marker'),
      ['write_file', { path: file, content: 'marker text here' }],
    ]) {
      const envelope = await callTool(name, input);
      expect(envelope.success).toBe(false);
      expect(JSON.stringify(envelope)).not.toContain('marker text here');
    }
  });
});

it("an applied edit keeps a script's mode, and a link stays a link", async () => {
  const { root, callTool, read } = await openProject({ 'run.sh': 'echo a\n' }, { flags: { yolo: true } });
  chmodSync(path.join(root, 'run.sh'), 0o755);
  symlinkSync('run.sh', path.join(root, 'link.sh'));
  await callTool(...edit('link.sh', 'a', 'b'));
  expect(read('run.sh')).toBe('echo b\n');
  expect(statSync(path.join(root, 'run.sh')).mode & 0o777).toBe(0o755);
  expect(lstatSync(path.join(root, 'link.sh')).isSymbolicLink()).toBe(true);
});

it('plan mode describes edits and commands, and changes nothing', async () => {
  const calls = [edit('f.txt', 'one', 'two'), ['run_bash', { command: 'touch marker' }]];
  const { ask, read, root, model } = await openSession({ 'f.txt': 'one\n' }, [{ calls }, 'Plan'], {
    flags: { planMode: true, yolo: true },
  });
  await ask();
  expect([read('f.txt'), existsSync(path.join(root, 'marker'))]).toEqual(['one\n', false]);
  expect(model.lastResults()).toEqual([
    expect.stringContaining('-one\n+two'),
    expect.stringContaining('touch marker'),
  ]);
});
