/** Ends a process together with all that it started. On Windows, which has no groups, that is its tree. */
import { execFile, spawn, spawnSync } from 'node:child_process';
import type { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';

const GRACE_MS = 1000;
const POLL_MS = 25;
const SWEEP_MS = 1000;

/**
 * Each line of input lists the live groups. Input ends when this process does, however it ends, so the
 * watchdog cleans up even after `kill -9`. An interactive shell ignores TERM, but passes HUP on to its jobs.
 */
const WATCHDOG = `while read -r line; do live=$line; done
for group in $live; do kill -s TERM -- "-$group"; kill -s HUP -- "-$group"; done
[ -z "$live" ] || sleep 1
for group in $live; do kill -s KILL -- "-$group"; done`;

// One watchdog serves the whole process, as it is the life of the process that it watches.
const watched = new Set<number>();
let watchdog: Writable | undefined;

/** False when there is no such group. Signal 0 only asks. */
export function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(process.platform === 'win32' ? group : -group, signal);
  } catch {
    return false;
  }
}

function endWindowsTree(pid: number): void {
  spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true, stdio: 'ignore' });
}

function startWatchdog(): Writable {
  const child = spawn('/bin/sh', ['-c', WATCHDOG], {
    cwd: '/',
    env: { PATH: '/usr/bin:/bin' },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  const forget = (): void => void (watchdog = undefined);
  child.on('error', forget).on('exit', forget).unref();
  return child.stdin.on('error', forget);
}

function endWatchedTrees(): void {
  for (const pid of watched) endWindowsTree(pid);
}

function publishWatched(): void {
  if (process.platform !== 'win32') (watchdog ??= startWatchdog()).write(`${[...watched].join(' ')}\n`);
  else process.off('exit', endWatchedTrees).on('exit', endWatchedTrees);
}

export interface ProcessGroup {
  /** Whether any member is left. Once none is, the group is forgotten, since its number may be reused. */
  isAlive(this: void): boolean;
  /** Asks all members to stop, and kills those that have not after a moment. */
  end(this: void): Promise<void>;
}

/** `group` and the groups of its descendants: `timeout`, `setsid` and job control each start their own. */
async function findRelatedGroups(group: number): Promise<number[]> {
  const listing = await new Promise<string>((resolve) => {
    execFile('ps', ['-A', '-o', 'pid=,ppid=,pgid='], { timeout: GRACE_MS }, (_error, text) => resolve(text));
  });
  const rows = [...listing.matchAll(/(\d+) +(\d+) +(\d+)/g)].map(([, pid, parent, leader]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(leader),
  }));
  const family = new Set(rows.filter((row) => row.group === group));
  for (const member of family) {
    for (const row of rows) if (row.parent === member.pid) family.add(row);
  }
  return [...new Set([group, ...[...family].map((row) => row.group)])];
}

async function endGroup(group: number): Promise<void> {
  if (process.platform === 'win32') return endWindowsTree(group);
  let remaining = (await findRelatedGroups(group)).filter((member) => signalGroup(member, 'SIGTERM'));
  for (let waited = 0; waited < GRACE_MS && remaining.length > 0; waited += POLL_MS) {
    await sleep(POLL_MS);
    remaining = remaining.filter((member) => signalGroup(member, 0));
  }
  for (const member of remaining) signalGroup(member, 'SIGKILL');
}

/** Sees to it that the group led by `pid` (spawned with `detached`) does not outlive this process. */
export function watchGroup(pid: number): ProcessGroup {
  let alive = true;
  const isAlive = (): boolean => {
    if (alive && !signalGroup(pid, 0)) {
      alive = false;
      clearInterval(sweep);
      watched.delete(pid);
      publishWatched();
    }
    return alive;
  };
  const sweep = setInterval(isAlive, SWEEP_MS).unref();
  watched.add(pid);
  publishWatched();
  return { isAlive, end: async () => (isAlive() ? endGroup(pid) : undefined) };
}
