import { useChat } from '../chat/store.ts';
import { showRevision, WORK_TREE } from '../history/store.ts';
import { showRewind } from '../review/rewind.tsx';
import { MODE_COMMANDS } from '../safety/modes.tsx';
import { startWorktreeSession } from '../sessions/worktrees.tsx';
import type { Command } from './types.ts';

/** The palette's commands, beyond those of the menus and one for each view. */
export const COMMANDS: readonly Command[] = [
  ...MODE_COMMANDS,
  {
    id: 'review-work-tree',
    title: 'Review Uncommitted Changes, or Commit in Two Phases',
    run: () => showRevision(undefined, WORK_TREE),
  },
  { id: 'rewind', title: 'Rewind Session…', run: () => showRewind(useChat.getState().sessionId) },
  { id: 'new-worktree-session', title: 'New Session in a Worktree', run: startWorktreeSession },
];
