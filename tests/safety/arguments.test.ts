import { expect, it } from 'vitest';
import { boundText } from '../../electron/safety/gate/answers.ts';
import { openProject } from '../support/host.ts';

it('names the tool that a misspelt one is near', async () => {
  const { callTool } = await openProject();
  expect((await callTool('raed_file')).metadata.errors[0]).toContain('Did you mean read_file');
});

it('names a missing or mistyped argument, and lists the right ones', async () => {
  const { callTool } = await openProject();
  const [error] = (await callTool('edit_file', { file_path: 3, new_string: '' })).metadata.errors;
  expect(error).toMatch(/"file_path": expected string.*"old_string" is required.*It takes: file_path/);
});

it('warns of an argument that has no effect', async () => {
  const { callTool } = await openProject({ 'a.txt': 'a' });
  const { success, metadata } = await callTool('read_file', { path: 'a.txt', start_lien: 2 });
  expect([success, metadata.warnings]).toEqual([true, [expect.stringMatching(/"start_lien".*start_line/)]]);
});

it('takes a quoted number and a null as they were meant', async () => {
  const { callTool } = await openProject({ 'a.txt': 'one\ntwo\n' });
  const { result } = await callTool('read_file_lines', {
    file_path: 'a.txt',
    start_line: '2',
    end_line: null,
  });
  expect(result.content).toContain('two');
  expect(result.content).not.toContain('one');
});

it('refuses two spellings of one argument that disagree', async () => {
  const { callTool } = await openProject({ a: 'a', b: 'b' });
  expect((await callTool('read_file', { path: 'a', file_path: 'b' })).metadata.errors[0]).toContain(
    'given twice',
  );
});

it('never cuts an emoji in half', () => {
  for (const padding of ['', 'x']) {
    const text = boundText(`${padding}${'😀'.repeat(50_000)}${padding}`);
    expect(text).toContain('characters cut');
    expect(text).not.toContain('\uFFFD');
    expect(text.isWellFormed()).toBe(true);
  }
});
