import { FileStatus } from '../editor/file-status.tsx';
import { TerminalStatus } from '../terminal/terminal-status.tsx';
import { BranchStatus } from '../workspace/branch-status.tsx';
import type { StatusBarItem } from './types.ts';

export const STATUS_ITEMS: readonly StatusBarItem[] = [
  { id: 'branch', side: 'left', component: BranchStatus },
  { id: 'terminal', side: 'left', component: TerminalStatus },
  { id: 'file', side: 'right', component: FileStatus },
];
