import { GitCommitHorizontal } from 'lucide-react';
import type { ReactNode } from 'react';
import { VList } from 'virtua';
import type { RepositoryState } from '../../shared/protocol/repositories.ts';
import { plural } from '../../shared/text.ts';
import { showRevision } from '../history/store.ts';
import { useCall } from '../host/use-call.ts';
import { EmptyState, Loaded } from '../ui/index.ts';
import { describeAge } from '../ui/time.ts';

const SHOWN_COMMITS = 100;

export function Log({ repository }: { repository: RepositoryState }): ReactNode {
  const task = useCall(
    'repositories/log',
    { root: repository.path, count: SHOWN_COMMITS },
    { refreshOn: ['git/changed'] },
  );
  return (
    <>
      <div className="toolbar">
        <span className="truncate">
          <strong>Latest commits</strong> <span className="muted">{repository.alias}</span>
        </span>
      </div>
      <Loaded task={task}>
        {(commits) =>
          commits.length > 0 ? (
            <VList className="grow" tabIndex={0} data={commits}>
              {({ hash, subject, author, date, files }) => (
                <button
                  key={hash}
                  type="button"
                  className="git-commit-row"
                  onClick={() => showRevision(repository.path, { name: hash, title: subject })}
                >
                  <div className="truncate">{subject}</div>
                  <div className="truncate muted">
                    <span className="mono">{hash.slice(0, 8)}</span> · {author} ·{' '}
                    {describeAge(Date.parse(date))} · {plural(files.length, 'file')}
                  </div>
                </button>
              )}
            </VList>
          ) : (
            <EmptyState icon={GitCommitHorizontal} title="No commits yet">
              Stage some files and describe the first one.
            </EmptyState>
          )
        }
      </Loaded>
    </>
  );
}
