/** The main process's part of a review: the history comes from git, and the rest from a worker. */
import path from 'node:path';
import type { HealthReport } from '../../../shared/health.ts';
import type { Workspace } from '../../contracts/workspace.ts';
import { readGit } from '../../git/run.ts';
import type { Analysis, Caller, RunOptions } from '../jobs/analysis.ts';
import type { Limits } from './issues.ts';

const MAX_COMMITS = 1000;

/** Outside a repository, and without git, there is no history and so no hotspot. */
async function countCommits(folder: string, churn: Map<string, number>, signal: AbortSignal): Promise<void> {
  const args = [
    'log',
    `--max-count=${MAX_COMMITS}`,
    '--no-merges',
    '--no-renames',
    '--relative',
    '--name-only',
    '--format=',
    '-z',
    '--',
    '.',
  ];
  const log = await readGit(folder, args, { signal }).catch(() => undefined);
  const names = new Map<string, number>();
  for (const name of log?.code === 0 ? log.stdout.toString().split('\0') : [])
    names.set(name, (names.get(name) ?? 0) + 1);
  for (const [name, commits] of names) churn.set(path.join(folder, name), commits);
}

export async function runReview(
  analysis: Analysis,
  caller: Caller & { workspace: Workspace },
  { limits, ...options }: RunOptions & { limits?: Limits },
): Promise<HealthReport> {
  const { folder } = options;
  const churn = new Map<string, number>();
  const folders = folder ? [folder] : caller.workspace.roots.map((root) => root.path);
  await Promise.all(folders.map((each) => countCommits(each, churn, caller.signal)));
  return analysis.run('reviewProject', { folder, limits, churn }, caller, options);
}
