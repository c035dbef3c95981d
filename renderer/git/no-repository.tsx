import { FolderGit2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { EmptyState } from '../ui/index.ts';

export function NoRepository({ problem }: { problem?: string }): ReactNode {
  return (
    <EmptyState icon={FolderGit2} title="No repository">
      {problem} To make one, run <code>git init</code> in the terminal. Review and undo work without it.
    </EmptyState>
  );
}
