import { MODE_COMMANDS } from '../safety/modes.tsx';
import type { Command } from './types.ts';

/** The palette's commands, beyond those of the menus and one for each view. */
export const COMMANDS: readonly Command[] = [...MODE_COMMANDS];
