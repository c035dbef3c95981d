/** Names the process that holds something in the store, so that others can tell when it has died. */
import { readFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { errorCode } from '../../shared/errors.ts';

/** Linux tells a live process from a zombie, and from a later one with the same id, by its start tick. */
function readStartTick(pid: number): string | undefined {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)?.split(' ');
    return fields?.[0] === 'Z' ? 'dead' : fields?.[19];
  } catch {
    return undefined;
  }
}

export const THIS_PROCESS = `${process.pid} ${Date.now()} ${readStartTick(process.pid) ?? ''}`;

export function isAlive(owner: string): boolean {
  if (owner === THIS_PROCESS) return true;
  const [pid, startedAt, startTick] = owner.split(' ');
  if (startTick) return readStartTick(Number(pid)) === startTick;
  if (Number(startedAt) < Date.now() - uptime() * 1000) return false;
  try {
    return process.kill(Number(pid), 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}
