import path from 'node:path';
import type { Handlers } from '../../../shared/protocol/define.ts';
import type { gitCalls, RootMarks } from '../../../shared/protocol/git.ts';
import { findRepository } from '../../git/run.ts';
import { readStatus } from '../../git/status.ts';
import type { HostServices } from '../services.ts';

const SHORT_HASH_LENGTH = 7;

async function readMarks(root: string, signal: AbortSignal): Promise<RootMarks | undefined> {
  const top = await findRepository(root, signal);
  if (!top) return undefined;
  const { branch, commit = '', ahead, behind, entries } = await readStatus(root, signal);
  const marks = Object.fromEntries(entries.map((entry) => [path.resolve(top, entry.path), entry.mark]));
  return { root, branch: branch ?? commit.slice(0, SHORT_HASH_LENGTH), ahead, behind, marks };
}

export function gitHandlers({ project, events }: HostServices): Handlers<typeof gitCalls> {
  return {
    async 'git/marks'(_params, signal) {
      const { watchDisk } = await import('../disk-watch.ts');
      const opened = project();
      await watchDisk(opened, events).ready();
      // A damaged repository, or no git at all, costs its own marks and nothing else.
      const read = await Promise.allSettled(
        opened.workspace.roots.map((root) => readMarks(root.path, signal)),
      );
      signal.throwIfAborted();
      return read.flatMap((result) => (result.status === 'fulfilled' && result.value) || []);
    },
  };
}
