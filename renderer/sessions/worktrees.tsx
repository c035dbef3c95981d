import { FolderX, GitBranch, GitMerge } from 'lucide-react';
import type { ReactNode } from 'react';
import { LatheError } from '../../shared/errors.ts';
import type { SessionInfo } from '../../shared/protocol/sessions.ts';
import { openSession } from '../chat/store.ts';
import { host } from '../host/client.ts';
import { focusPart } from '../shell/layout.ts';
import { attempt, Button, confirm, toast, type MenuItem } from '../ui/index.ts';
import { useSessions } from './store.ts';

export async function startWorktreeSession(): Promise<void> {
  await openSession((await host.call('sessions/create', { worktree: true })).id);
  focusPart('composer');
}

async function removeWorktree(sessionId: string): Promise<void> {
  const detail =
    "Files that git ignores go with it, and the session goes on in the project's own folder. It is kept if any of its work is unmerged.";
  if (!(await confirm({ title: 'Remove the worktree?', detail, action: 'Remove', danger: true }))) return;
  const { keptBranch } = await host.call('worktrees/remove', { sessionId });
  if (keptBranch) toast(`The branch ${keptBranch} has commits of its own, and was kept.`);
}

/** The merge arrives as a change to review, like any other. */
async function reviewAndMerge(sessionId: string): Promise<void> {
  const [worktree] = await host.call('worktrees/list', { sessionId });
  if (worktree?.fault) throw new LatheError(worktree.fault);
  const conflicts = worktree?.conflicts ?? [];
  const detail = (
    <>
      {conflicts.map(({ file, reason }) => (
        <p key={file + reason}>
          <code>{file}</code> {reason}
        </p>
      ))}
      <p>Lines that clash get conflict markers, which you can resolve in the review before you apply it.</p>
    </>
  );
  if (
    conflicts.length > 0 &&
    !(await confirm({ title: 'The project has changed too', detail, action: 'Review' }))
  )
    return;
  const { status, text } = await host.call('worktrees/merge', {
    sessionId,
    markConflicts: conflicts.length > 0,
  });
  const isDone = status === 'merged' || status === 'nothing';
  toast(text, isDone ? { action: { label: 'Remove worktree', run: () => removeWorktree(sessionId) } } : {});
}

export function listWorktreeActions({ id, worktree }: SessionInfo): MenuItem[] {
  if (!worktree) return [];
  return [
    { label: 'Review and merge…', icon: GitMerge, run: () => reviewAndMerge(id) },
    { label: 'Remove worktree…', icon: FolderX, run: () => removeWorktree(id) },
  ];
}

export function MergeButton({ sessionId }: { sessionId?: string }): ReactNode {
  const session = useSessions(({ sessions }) => sessions.find(({ id }) => id === sessionId));
  if (!session?.worktree) return null;
  return (
    <Button
      small
      icon={GitBranch}
      title={`Review the work on ${session.worktree}, and bring it into the project`}
      disabled={session.status !== 'idle'}
      onClick={() => attempt(reviewAndMerge(session.id))}
    >
      Merge…
    </Button>
  );
}
