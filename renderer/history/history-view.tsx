import './history.css';
import { Ellipsis, FilePen, GitCommitHorizontal } from 'lucide-react';
import { type ReactNode, useState } from 'react';

import { type CommitSummary, MECHANICAL_TAG } from '../../shared/protocol/review.ts';
import { plural } from '../../shared/text.ts';
import { NoRepository } from '../git/no-repository.tsx';
import { useCall } from '../host/use-call.ts';
import { EmptyState, Loaded, MenuButton, RowList } from '../ui/index.ts';
import { describeAge } from '../ui/time.ts';
import { useWorkspace } from '../workspace/store.ts';
import { RevisionReview } from './revision-review.tsx';
import { showRevision, useHistory, WORK_TREE } from './store.ts';
import { TagBadge } from './tag-badge.tsx';

const PAGE = 100;
const MAX_COMMITS = 1000;
/** In pixels: room for the next row, which the arrow keys need. */
const ROW_BUFFER = 60;

/** A row is drawn only while it is in view, so only those commits are verified. */
function CommitRow({ folder, commit }: { folder?: string; commit: CommitSummary }): ReactNode {
  const { hash, subject, author, date, files, tagged } = commit;
  const check = useCall('review/revision', tagged ? { folder, revision: hash } : null, { delay: 150 });
  const title = subject.replace(MECHANICAL_TAG, '').trim();
  const detail = `${author} · ${describeAge(Date.parse(date))}`;
  return (
    <button
      type="button"
      className="history-row row"
      onClick={() => showRevision(folder, { name: hash, title, detail, tagged })}
    >
      <GitCommitHorizontal className="muted" />
      <span className="grow column">
        <span className="truncate">{title}</span>
        <small className="truncate muted">
          <span className="mono">{hash.slice(0, 8)}</span> · {detail} · {plural(files.length, 'file')}
        </small>
      </span>
      {tagged && <TagBadge task={check} />}
    </button>
  );
}

function Commits({ folder }: { folder?: string }): ReactNode {
  const [limit, setLimit] = useState(PAGE);
  const task = useCall('review/commits', { folder, limit }, { refreshOn: ['git/changed'] });
  const status = useWorkspace(({ git, workspace }) =>
    git.find(({ root }) => root === (folder ?? workspace?.roots[0]?.path)),
  );
  const changed = Object.keys(status?.marks ?? {}).length;
  if (task.error && !status) return <NoRepository problem={task.error} />;
  return (
    <Loaded task={task} label="Reading the history…">
      {(commits) => (
        <>
          {changed > 0 && (
            <button type="button" className="history-row row" onClick={() => showRevision(folder, WORK_TREE)}>
              <FilePen className="tone-warning" />
              <span className="grow">{WORK_TREE.title}</span>
              <span className="muted">{plural(changed, 'file')}</span>
            </button>
          )}
          {commits.length === 0 ? (
            <EmptyState icon={GitCommitHorizontal} title="No commits yet">
              Make the first one in the Git tab.
            </EmptyState>
          ) : (
            <RowList
              data={commits.length >= limit && limit < MAX_COMMITS ? [...commits, undefined] : commits}
              bufferSize={ROW_BUFFER}
            >
              {(commit) =>
                commit ? (
                  <CommitRow key={commit.hash} folder={folder} commit={commit} />
                ) : (
                  <button
                    key="older"
                    type="button"
                    className="history-row row muted"
                    onClick={() => setLimit(limit + PAGE)}
                  >
                    <Ellipsis /> Show older commits
                  </button>
                )
              }
            </RowList>
          )}
        </>
      )}
    </Loaded>
  );
}

export default function HistoryView(): ReactNode {
  const { folder, shown } = useHistory();
  const roots = useWorkspace(({ workspace }) => workspace?.roots) ?? [];
  const current = roots.find(({ path }) => path === folder) ?? roots[0];
  const choices = roots.map(({ path, alias }) => ({
    label: alias,
    checked: path === current?.path,
    run: () => useHistory.setState({ folder: path }),
  }));
  return (
    <>
      <div className="column grow" hidden={shown !== undefined}>
        <div className="toolbar">
          {roots.length > 1 && <MenuButton title="Repository" label={current?.alias} items={choices} />}
          <input
            className="field grow"
            aria-label="Commit or range"
            placeholder="Review a commit or a range, such as HEAD~2 or main..topic"
            onKeyDown={(event) => {
              const name = event.currentTarget.value.trim();
              if (event.key !== 'Enter' || !name) return;
              // The key would go on to press the Back button, which takes the focus.
              event.preventDefault();
              showRevision(folder, { name, title: name });
            }}
          />
        </div>
        <Commits key={folder} folder={folder} />
      </div>
      {shown && <RevisionReview key={`${folder} ${shown.name}`} folder={folder} revision={shown} />}
    </>
  );
}
