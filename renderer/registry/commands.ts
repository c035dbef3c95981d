import { MODE_COMMANDS } from '../safety/modes.tsx';
import { startWorktreeSession } from '../sessions/worktrees.tsx';
import type { Command } from './types.ts';

/** The palette's commands, beyond those of the menus and one for each view. */
export const COMMANDS: readonly Command[] = [
  ...MODE_COMMANDS,
  { id: 'new-worktree-session', title: 'New Session in a Worktree', run: startWorktreeSession },
];
