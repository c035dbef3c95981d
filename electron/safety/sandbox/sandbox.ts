/** Finds out whether this machine can confine a command, and confines one. */
import { execFile } from 'node:child_process';
import { existsSync, lstatSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { SandboxStatus } from '../../../shared/protocol/safety.ts';
import type { CommandNetwork } from '../../contracts/tool.ts';
import { listStandInCaches } from '../rules/places.ts';
import type { Policy } from '../rules/policy.ts';
import { BUBBLEWRAP_BASE, launchBubblewrap } from './bubblewrap.ts';
import { listLimits, type Grant } from './limits.ts';
import { launchSeatbelt, SANDBOX_EXEC } from './seatbelt.ts';
import { createSharedNetwork } from './shared-network.ts';

const PROBE_TIMEOUT_MS = 10_000;
const SWEEP_MS = 500;
const WORKING =
  'Commands can write only to the workspace, temp and package caches. Those that run unasked have no network.';

export interface Confinement {
  /** The program and arguments to start the command under. */
  launcher: string[];
  network: CommandNetwork;
  /** Call it once the command has ended. */
  release(this: void): void;
}

export interface Sandbox {
  /** Tries the sandbox on its first call. */
  status(this: void): Promise<SandboxStatus>;
  /** Only for when the status has a `kind`. */
  confine(this: void, policy: Policy, grant: Grant): Promise<Confinement>;
}

/** The first line of what went wrong, or undefined when it ran. */
function tryLauncher([program = '', ...args]: string[]): Promise<string | undefined> {
  return new Promise((resolve) => {
    execFile(
      program,
      [...args, '/bin/sh', '-c', ':'],
      { timeout: PROBE_TIMEOUT_MS, cwd: '/' },
      (error, _output, errors) =>
        resolve(error ? (errors.trim() || error.message).split('\n')[0] : undefined),
    );
  });
}

/** Not a relative entry of PATH, nor npm's, which would let a project bring its own. */
function findBubblewrap(env: NodeJS.ProcessEnv): string | undefined {
  return (env.PATH ?? '/usr/bin')
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder) && !folder.includes('node_modules'))
    .map((folder) => path.join(folder, 'bwrap'))
    .sort((a, b) => Number(b.startsWith('/usr/')) - Number(a.startsWith('/usr/')))
    .find((file) => existsSync(file));
}

async function probe(bubblewrap: string | undefined): Promise<SandboxStatus> {
  if (process.platform === 'darwin') {
    const fault = await tryLauncher(launchSeatbelt([], { cwd: '/', network: true, writes: false }));
    return fault
      ? { detail: `${SANDBOX_EXEC} does not work here: ${fault}` }
      : { kind: 'seatbelt', detail: WORKING };
  }
  if (process.platform !== 'linux') return { detail: 'Lathe has no sandbox for this system.' };
  if (!bubblewrap)
    return {
      detail:
        'bubblewrap is not installed. Install it (sudo apt-get install bubblewrap) and start Lathe again.',
    };
  const fault = await tryLauncher([bubblewrap, ...BUBBLEWRAP_BASE, '--unshare-net', '--']);
  return fault
    ? { detail: `bubblewrap does not work here, perhaps because user namespaces are restricted: ${fault}` }
    : { kind: 'bubblewrap', detail: WORKING };
}

/**
 * A new `commondir` would send git to other settings and hooks. Git never adds one to an existing repository,
 * and no mount can guard a file that is not there, so one that appears is removed.
 */
async function listAbsentRedirections(policy: Policy): Promise<string[]> {
  const paths = (await policy.findGitPlaces()).flatMap((places) => places.paths);
  return paths.filter(
    (file) => path.basename(file) === 'commondir' && !lstatSync(file, { throwIfNoEntry: false }),
  );
}

export function createSandbox(home: string, env: NodeJS.ProcessEnv): Sandbox {
  const bubblewrap = process.platform === 'linux' ? findBubblewrap(env) : undefined;
  const joinNetwork = bubblewrap
    ? createSharedNetwork(bubblewrap, (outer) =>
        tryLauncher([...outer, bubblewrap, ...BUBBLEWRAP_BASE, '--']),
      )
    : undefined;
  let probing: Promise<SandboxStatus> | undefined;
  return {
    status: () => (probing ??= probe(bubblewrap)),
    async confine(policy, grant) {
      const redirections = grant.writes ? await listAbsentRedirections(policy) : [];
      const limits = await listLimits(policy, grant);
      // A command that only reads stays out, or it could have a server write for it.
      const shared =
        grant.writes && !grant.network ? await joinNetwork?.(grant.background === true) : undefined;
      const { launcher, release } = bubblewrap
        ? launchBubblewrap(
            bubblewrap,
            limits,
            { ...grant, network: grant.network || shared !== undefined },
            home,
          )
        : { launcher: launchSeatbelt(limits, grant), release: () => {} };
      function removeRedirections(): void {
        for (const file of redirections) rmSync(file, { force: true, recursive: true });
      }
      const sweep = grant.background ? setInterval(removeRedirections, SWEEP_MS).unref() : undefined;
      return {
        network: grant.network ? 'host' : shared ? 'shared' : 'none',
        launcher: [...(shared?.launcher ?? []), ...launcher, '/usr/bin/env', ...listStandInCaches(env)],
        release() {
          release();
          shared?.leave();
          clearInterval(sweep);
          removeRedirections();
        },
      };
    },
  };
}

const WRITE_REFUSED =
  /read-only file system|\bEROFS\b|device or resource busy|operation not permitted|permission denied \(publickey|host key verification failed/i;
const NETWORK_REFUSED =
  /network is unreachable|\b(ENETUNREACH|EAI_AGAIN|ENOTFOUND)\b|could(n't| not) resolve (host|proxy)|failure in name resolution|name or service not known|nodename nor servname|no such host|failed to connect to|UnknownHostException/i;

/** What a failed command's output suggests that the sandbox kept from it. */
export function findObstacle(output: string, grant: Grant): string | undefined {
  if (WRITE_REFUSED.test(output)) return 'a place that the sandbox guards';
  return !grant.network && NETWORK_REFUSED.test(output) ? 'the network' : undefined;
}
