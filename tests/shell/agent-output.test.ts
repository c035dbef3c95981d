import { expect, it } from 'vitest';
import { createAgentOutput } from '../../electron/shell/agent-output.ts';

it('hides the echo of slow typing among other output, and a redraw of the line', () => {
  let time = 0;
  const output = createAgentOutput(() => time);
  for (const key of 'QWXZ') {
    output.noteKeys(key);
    output.append('a log line that was already on its way\r\n');
    output.append(key);
    time += 1000;
    output.append('\r\ntick\r\n');
  }
  output.append('> \x1b[1mQW\x1b[0mXZ\r\n');
  output.noteKeys('\r');
  output.append('\r\nAccepted\r\n');
  const text = output.take();
  expect(text).not.toMatch(/[QWXZ]/);
  expect(text.match(/tick|Accepted/g)).toEqual(['tick', 'tick', 'tick', 'tick', 'Accepted']);
});

it("hides each line of a paste, and takes no notice of the terminal's own replies", () => {
  const output = createAgentOutput();
  output.noteKeys('\x1b[12;1R\x1b]11;rgb:00/00/00\x1b\\');
  output.append('Code: ');
  output.noteKeys('\x1b[200~12\r34\r\x1b[201~');
  output.append('12\r\n34\r\nThanks\r\n');
  expect(output.take()).toBe('Code: [typed by the user]\nThanks\n');
});

it('gives the last state of a progress bar', () => {
  const output = createAgentOutput();
  output.append('10%\r50%\x1b[2K\x1b[1G\x1b[32m100%\x1b[0m\r\n');
  expect(output.take()).toBe('100%\n');
});
