import './git.css';
import { CheckCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { RepositoryState } from '../../shared/protocol/repositories.ts';
import { showCommits } from '../history/store.ts';
import { useCall } from '../host/use-call.ts';
import { Button, EmptyState, Loaded } from '../ui/index.ts';
import { CommitBox } from './commit-box.tsx';
import { Hunks } from './hunks.tsx';

import { NoRepository } from './no-repository.tsx';
import { RepositoryList, type Selection } from './repository-list.tsx';

/** The chosen file, which is followed to the other side once all of it has moved there. Failing that, the first. */
function findShown(repositories: RepositoryState[], chosen?: Selection): Selection | undefined {
  const all = repositories.flatMap((repository) =>
    [false, true].flatMap((staged) =>
      repository[staged ? 'staged' : 'unstaged'].map((file) => ({ root: repository.path, file, staged })),
    ),
  );
  const sides = all.filter(({ file }) => file.path === chosen?.file.path);
  return sides.find(({ staged }) => staged === chosen?.staged) ?? sides[0] ?? all[0];
}

function Repositories({ repositories }: { repositories: RepositoryState[] }): ReactNode {
  const [chosen, setChosen] = useState<Selection>();
  const shown = findShown(repositories, chosen);
  return (
    <div className="git grow">
      <div className="git-side column">
        <CommitBox repositories={repositories} />
        <RepositoryList repositories={repositories} selection={shown} onSelect={setChosen} />
      </div>
      <div className="column">
        {shown ? (
          <Hunks key={`${shown.staged} ${shown.file.path}`} {...shown} />
        ) : (
          <EmptyState
            icon={CheckCheck}
            title="Everything is committed"
            action={<Button onClick={() => showCommits()}>Show the history</Button>}
          >
            Files that change appear here, to be staged by the hunk.
          </EmptyState>
        )}
      </div>
    </div>
  );
}

export default function GitView(): ReactNode {
  const task = useCall(
    'repositories/list',
    {},
    { refreshOn: ['git/changed', 'workspace/changed'], delay: 30 },
  );

  if (task.data?.every(({ problem }) => problem)) return <NoRepository problem={task.data[0]?.problem} />;
  return (
    <Loaded task={task} label="Reading the repositories…">
      {(repositories) => <Repositories repositories={repositories} />}
    </Loaded>
  );
}
