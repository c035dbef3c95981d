import { MODE_LABELS, MODES } from '../../shared/modes.ts';
import { switchMode } from '../safety/modes.tsx';
import type { Command } from './types.ts';

/** The palette's commands, beyond those of the menus and one for each view. */
export const COMMANDS: readonly Command[] = [
  ...MODES.map((mode) => ({
    id: `mode-${mode}`,
    title: `Mode: ${MODE_LABELS[mode].name}`,
    run: () => switchMode(mode),
  })),
];
