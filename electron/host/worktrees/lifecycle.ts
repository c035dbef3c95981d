/** Makes and removes the worktrees of sessions. */
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import path from 'node:path';
import { LatheError } from '../../../shared/errors.ts';
import { abbreviate, plural } from '../../../shared/text.ts';
import { resolveRealPath } from '../../files/workspace.ts';
import { findCommit, openRepository, pathInRepository, requireCommit } from '../../git/repository.ts';
import { requireOutput, writeGit } from '../../git/run.ts';
import { readStatus } from '../../git/status.ts';
import type { WorktreeRecord } from '../../store/worktrees.ts';
import type { HostServices } from '../services.ts';
import { describeWorktree, mergedRef, requireWorktree } from './state.ts';

/** For a session that has not begun. */
export async function createWorktree(host: HostServices, sessionId: string): Promise<void> {
  const { workspace, sessions } = host.project();
  const repository = await openRepository(workspace.root);
  const base = await requireCommit(repository.top, 'HEAD');
  const { entries } = await readStatus(workspace.root);
  const top = resolveRealPath(path.resolve(host.home, 'worktrees', sessionId, path.basename(repository.top)));
  const record = {
    sessionId,
    path: top,
    prefix: pathInRepository(repository, workspace.root),
    branch: `lathe/${sessionId}`,
    base,
  };
  const { PATH } = await host.shellEnvironment();
  const args = ['worktree', 'add', '--quiet', '-b', record.branch, top, base];
  const added = await writeGit(repository.top, args, PATH ? { env: { PATH } } : {});
  // Git also fails when only the post-checkout hook did, and leaves a worktree that works.
  if (!existsSync(path.join(top, '.git'))) requireOutput(added);
  mkdirSync(path.resolve(top, record.prefix), { recursive: true });
  host.store.worktrees.add(record);
  const left =
    entries.length > 0 ? ` It lacks your uncommitted changes to ${plural(entries.length, 'file')}.` : '';
  sessions.notify(sessionId, {
    level: 'info',
    text: `This session works in its own worktree, on the branch ${record.branch}.${left}`,
    forModel:
      'You work in a new git worktree, which lacks ignored files such as installed packages. The user will review and merge your work; you need not commit.',
  });
}

async function remove(host: HostServices, record: WorktreeRecord): Promise<{ keptBranch?: string }> {
  const { workspace, sessions, checkouts, id } = host.project();
  const { sessionId, branch } = record;
  const git = (...args: string[]): ReturnType<typeof writeGit> => writeGit(workspace.root, args);
  async function requireMerged(): Promise<void> {
    const { unmerged, fault } = await describeWorktree(host, record);
    if (!existsSync(record.path) || (!fault && unmerged.length === 0)) return;
    const cause = fault ?? `It has unmerged work in ${abbreviate(unmerged.join(', '), 300)}.`;
    throw new LatheError(
      `The worktree was kept. ${cause} Merge it, or rewind the session's files to give the work up.`,
      {
        code: 'unmerged',
      },
    );
  }
  await requireMerged();
  // A command that runs in the background may write until it is stopped.
  await checkouts.close(sessionId);
  await requireMerged();
  const removal = await git('worktree', 'remove', '--force', record.path);
  if (existsSync(record.path)) requireOutput(removal);
  await git('update-ref', '-d', mergedRef(sessionId));
  await git('branch', '--delete', branch);
  await rmdir(path.dirname(record.path)).catch(() => undefined);
  rmSync(path.join(host.home, 'checkpoints', `${id}-${sessionId}.db`), { force: true });
  host.store.worktrees.remove(sessionId);
  sessions.notify(sessionId, {
    level: 'info',
    text: "The worktree was removed. This session now works in the project's own folder.",
    forModel: `Your worktree was removed. The project is now ${workspace.root}, and relative paths start there. Read files again before editing.`,
  });
  return { keptBranch: (await findCommit(workspace.root, `refs/heads/${branch}`)) && branch };
}

export function removeWorktree(host: HostServices, sessionId: string): Promise<{ keptBranch?: string }> {
  return host.project().sessions.whileIdle(sessionId, () => remove(host, requireWorktree(host, sessionId)));
}
