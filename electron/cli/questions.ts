/** Questions on standard error, answered at a terminal or by lines on standard input. */
import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { LatheError } from '../../shared/errors.ts';

export interface Questions {
  ask(prompt: string, options?: { secret: boolean }): Promise<string>;
  close(): void;
}

export function openQuestions(): Questions {
  let isMuted = false;
  const output = new Writable({
    write(chunk: Buffer, _encoding, done) {
      if (!isMuted) process.stderr.write(chunk);
      done();
    },
  });
  const terminal = createInterface({
    input: process.stdin,
    output,
    terminal: process.stdin.isTTY,
    historySize: 0,
  });
  terminal.on('SIGINT', () => terminal.close());
  const lines = terminal[Symbol.asyncIterator]();
  return {
    async ask(prompt, options) {
      terminal.setPrompt(prompt);
      process.stderr.write(prompt);
      isMuted = options?.secret === true;
      const line = await lines.next();
      if (isMuted || line.done || !process.stdin.isTTY) process.stderr.write('\n');
      isMuted = false;
      if (line.done) throw new LatheError('Setup was cancelled, and nothing was changed.');
      return line.value.trim();
    },
    close: () => terminal.close(),
  };
}
