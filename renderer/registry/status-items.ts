import { FileStatus } from '../editor/file-status.tsx';
import { BranchStatus } from '../workspace/branch-status.tsx';
import type { StatusBarItem } from './types.ts';

export const STATUS_ITEMS: readonly StatusBarItem[] = [
  { id: 'branch', side: 'left', component: BranchStatus },
  { id: 'file', side: 'right', component: FileStatus },
];
