import { ArrowLeft, CheckCheck, Split } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';

import type { FileDiff } from '../../shared/protocol/approvals.ts';
import type { Review } from '../../shared/protocol/review.ts';

import { useCall } from '../host/use-call.ts';
import { AnalysedDiff } from '../review/analysed-diff.tsx';
import { offerTool } from '../review/offer.ts';
import { askText, attempt, Button, EmptyState, IconButton, Loaded, toast } from '../ui/index.ts';
import { type Revision, showList } from './store.ts';
import { TagBadge } from './tag-badge.tsx';

/** The tool shows what each commit would hold, and asks, in the chat. */
async function commit(folder: string | undefined, hasTwoPhases: boolean): Promise<void> {
  const message = await askText(
    hasTwoPhases
      ? { title: 'Commit in two phases', label: 'What the logic does', action: 'Preview' }
      : { title: 'Commit', label: 'What the change does', action: 'Preview' },
  );
  if (
    !message ||
    !(await offerTool('commit_two_phase', { message, repo_path: folder }, 'Preparing the commit…'))
  )
    return;
  toast('Committed.', { tone: 'success' });
  showList();
}

function CommitButton({
  folder,
  review: { verdict, operations },
}: {
  folder?: string;
  review: Review;
}): ReactNode {
  const hasTwoPhases = verdict !== 'mechanical' && operations.length > 0;
  return (
    <Button
      variant="primary"
      icon={hasTwoPhases ? Split : undefined}
      onClick={() => attempt(commit(folder, hasTwoPhases))}
    >
      {hasTwoPhases ? 'Commit in two phases…' : 'Commit…'}
    </Button>
  );
}

function Files({
  review,
  isPast,
  actions,
}: {
  review: Review;
  isPast: boolean;
  actions: ReactNode;
}): ReactNode {
  const files = useMemo(
    () =>
      review.files.map(({ path, label, before, after, opaque }): FileDiff => ({
        path,
        label,
        before,
        after,
        opaque: opaque && 'binary',
      })),
    [review],
  );
  if (files.length > 0)
    return <AnalysedDiff files={files} verified={review} isPast={isPast} actions={actions} />;
  return (
    <EmptyState icon={CheckCheck} title="No file differs">
      Go back to choose a commit.
    </EmptyState>
  );
}

export function RevisionReview({
  folder,
  revision: { name, title, detail, tagged },
}: {
  folder?: string;
  revision: Revision;
}): ReactNode {
  const task = useCall(
    'review/revision',
    { folder, revision: name },
    { refreshOn: name ? [] : ['git/changed'] },
  );
  return (
    <div className="column grow">
      <div className="toolbar">
        <IconButton icon={ArrowLeft} label="Back to the commits" autoFocus onClick={showList} />
        <span className="grow truncate" title={task.data?.title}>
          <strong>{(title === name && task.data?.title) || title}</strong>{' '}
          <span className="muted">{detail}</span>
        </span>
        {tagged && <TagBadge task={task} />}
      </div>
      <Loaded task={task} label="Comparing…">
        {(review) => (
          <Files
            review={review}
            isPast={name !== undefined}
            actions={!name && <CommitButton folder={folder} review={review} />}
          />
        )}
      </Loaded>
    </div>
  );
}
