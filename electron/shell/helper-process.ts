/** A long-lived program that Lathe talks to over its standard streams, such as an MCP or a language server. */
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import spawn from 'cross-spawn';
import { describeError, errorCode, LatheError } from '../../shared/errors.ts';
import { takeEnd } from '../../shared/text.ts';
import type { Environment } from './environment.ts';
import { watchGroup } from './process-groups.ts';

const KEPT_ERROR_LENGTH = 1500;
const DRAIN_MS = 200;
const PARTING_MS = 300;

export interface HelperProcess {
  input: Writable;
  output: Readable;
  /** How it ended, with the last of what it wrote to standard error. What it started is ended too. */
  ended: Promise<string>;
  stop(this: void): Promise<void>;
}

/** It never outlives this process, however that ends. */
export async function startHelper(
  [program = '', ...args]: readonly string[],
  { cwd, env }: { cwd: string; env: Environment },
): Promise<HelperProcess> {
  if (!existsSync(cwd)) throw new LatheError(`Its folder, ${cwd}, does not exist.`);
  const child = spawn(program, args, { cwd, env, detached: process.platform !== 'win32', windowsHide: true });
  const { pid, stdin, stdout, stderr } = child;
  if (pid === undefined || !stdin || !stdout || !stderr) {
    const [cause] = (await once(child, 'error')) as [Error];
    const reason = errorCode(cause) === 'ENOENT' ? 'It is not on the PATH.' : describeError(cause);
    throw new LatheError(`${program} could not be started. ${reason}`, { cause });
  }
  const group = watchGroup(pid);
  let errors = '';
  stderr
    .setEncoding('utf8')
    .on('data', (text: string) => (errors = takeEnd(errors + text, KEPT_ERROR_LENGTH)));
  // A write to a program that has gone fails, and `ended` tells why.
  stdin.on('error', () => {});
  const closed = new Promise((resolve) => child.on('close', resolve));
  const exited = new Promise<string>((resolve) => {
    child.on('exit', (code, signal) =>
      resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`),
    );
    child.on('error', (error) => resolve(`failed (${error.message})`));
  });
  const ended = exited.then(async (how) => {
    void group.end();
    await Promise.race([closed, sleep(DRAIN_MS)]);
    for (const stream of [stdin, stdout, stderr]) stream.destroy();
    return `It ${how}.${errors.trim() && `\n${errors.trim()}`}`;
  });
  return {
    input: stdin,
    output: stdout,
    ended,
    async stop() {
      stdin.end();
      await Promise.race([exited, sleep(PARTING_MS)]);
      await group.end();
      await ended;
    },
  };
}
