import './git.css';
import { type ReactNode, useState } from 'react';
import type { RepositoryState } from '../../shared/protocol/repositories.ts';
import { useCall } from '../host/use-call.ts';
import { Loaded } from '../ui/index.ts';
import { CommitBox } from './commit-box.tsx';
import { Hunks } from './hunks.tsx';
import { Log } from './log.tsx';
import { NoRepository } from './no-repository.tsx';
import { RepositoryList, type Selection } from './repository-list.tsx';

/** The chosen file, which is followed to the other side once all of it has moved there. */
function Detail({
  repositories,
  selection,
}: {
  repositories: RepositoryState[];
  selection?: Selection;
}): ReactNode {
  const repository =
    repositories.find(({ path }) => path === selection?.root) ?? repositories.find(({ problem }) => !problem);
  if (!repository) return null;
  for (const staged of selection ? [selection.staged, !selection.staged] : []) {
    const file = repository[staged ? 'staged' : 'unstaged'].find(({ path }) => path === selection?.path);
    if (file)
      return <Hunks key={`${staged} ${file.path}`} root={repository.path} file={file} staged={staged} />;
  }
  return <Log key={repository.path} repository={repository} />;
}

export default function GitView(): ReactNode {
  const task = useCall(
    'repositories/list',
    {},
    { refreshOn: ['git/changed', 'workspace/changed'], delay: 30 },
  );
  const [selection, setSelection] = useState<Selection>();
  if (task.data?.every(({ problem }) => problem)) return <NoRepository problem={task.data[0]?.problem} />;
  return (
    <Loaded task={task} label="Reading the repositories…">
      {(repositories) => (
        <div className="git grow">
          <div className="git-side column">
            <CommitBox repositories={repositories} />
            <RepositoryList repositories={repositories} selection={selection} onSelect={setSelection} />
          </div>
          <div className="column">
            <Detail repositories={repositories} selection={selection} />
          </div>
        </div>
      )}
    </Loaded>
  );
}
