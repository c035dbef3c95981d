import { GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RootMarks } from '../../shared/protocol/git.ts';
import { openView } from '../shell/tabs.ts';
import { StatusItem } from '../ui/index.ts';
import { useWorkspace } from './store.ts';

export function describeBranch({ branch, ahead, behind }: RootMarks): string {
  return [branch, ahead > 0 && `↑${ahead}`, behind > 0 && `↓${behind}`].filter(Boolean).join(' ');
}

export function BranchStatus(): ReactNode {
  const marks = useWorkspace(({ git, workspace }) =>
    git.find(({ root }) => root === workspace?.roots[0]?.path),
  );
  return (
    marks && (
      <StatusItem icon={GitBranch} title="Show Git" onClick={() => openView('git')}>
        {describeBranch(marks)}
      </StatusItem>
    )
  );
}
