/** One question at a plain terminal prompt. */
import { createInterface } from 'node:readline/promises';
import { isatty } from 'node:tty';
import { paint } from './output.ts';

export const YES = /^\s*y(es)?\s*$/i;

export const canAsk = (): boolean => isatty(0) && isatty(2);

/** The end of input is a refusal. */
export async function readAnswer(question: string, signal: AbortSignal, refusal = 'n'): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  terminal.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  try {
    return await terminal.question(paint('cyan', question), { signal }).catch(() => refusal);
  } finally {
    terminal.close();
  }
}

/** False when there is no terminal to ask in. */
export async function askYes(question: string, signal: AbortSignal): Promise<boolean> {
  return canAsk() && YES.test(await readAnswer(`${question} y or n: `, signal));
}
