import type { Command } from './types.ts';

/** The palette's commands, beyond those of the menus and one for each view. */
export const COMMANDS: readonly Command[] = [];
