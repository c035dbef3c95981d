/**
 * One private network on Linux, so that a command that runs unasked can reach a server that another one started.
 * It holds a loopback and nothing else, and lasts while any command is in it.
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';

interface Membership {
  /** Goes before the sandbox's own launcher. */
  launcher: string[];
  leave(this: void): void;
}

/** Undefined when there is no such network, and `create` is false or none can be made. */
export type JoinNetwork = (create: boolean) => Promise<Membership | undefined>;

/** Started in the namespaces only to keep them. It ends when its input does, and so never outlives Lathe. */
interface Holder {
  launcher: string[];
  end(): void;
}

async function startHolder(
  bubblewrap: string,
  findFault: (launcher: string[]) => Promise<string | undefined>,
): Promise<Holder | undefined> {
  const nsenter = ['/usr/bin/nsenter', '/bin/nsenter'].find(existsSync);
  if (!nsenter) return undefined;
  const options = '--unshare-user --unshare-net --dev-bind / / --info-fd 3 -- /bin/sh -c'.split(' ');
  const child = spawn(bubblewrap, [...options, 'echo; read -r line'], {
    cwd: '/',
    env: {},
    stdio: ['pipe', 'pipe', 'ignore', 'pipe'],
    detached: true,
  });
  const end = (): void => void child.stdin?.destroy();
  const [info] = await Promise.race([
    Promise.all([text(child.stdio[3] as Readable), once(child.stdout as Readable, 'data')]),
    once(child, 'exit'),
  ]).catch(() => []);
  const pid = /"child-pid": *(\d+)/.exec(String(info))?.[1];
  const launcher = [nsenter, '--preserve-credentials', '--user', '--net', '--target', pid ?? '', '--'];
  if (pid && !(await findFault(launcher))) return { launcher, end };
  end();
  return undefined;
}

/** `findFault` tries the sandbox under a launcher. Some systems allow no namespace inside another. */
export function createSharedNetwork(
  bubblewrap: string,
  findFault: (launcher: string[]) => Promise<string | undefined>,
): JoinNetwork {
  let starting: Promise<Holder | undefined> | undefined;
  let members = 0;
  return async (create) => {
    if (!starting && !create) return undefined;
    members++;
    const holder = await (starting ??= startHolder(bubblewrap, findFault));
    function leave(): void {
      if (--members > 0) return;
      starting = undefined;
      holder?.end();
    }
    if (holder) return { launcher: holder.launcher, leave };
    leave();
    return undefined;
  };
}
