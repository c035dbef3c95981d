import { ArrowLeft, CheckCheck, Split } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { errorCode } from '../../shared/errors.ts';
import type { FileDiff } from '../../shared/protocol/approvals.ts';
import type { Review } from '../../shared/protocol/review.ts';
import { callTool } from '../host/client.ts';
import { useCall } from '../host/use-call.ts';
import { AnalysedDiff } from '../review/analysed-diff.tsx';
import { askText, attempt, Button, EmptyState, IconButton, Loaded, toast } from '../ui/index.ts';
import { type Revision, showList } from './store.ts';
import { TagBadge } from './tag-badge.tsx';

/** The tool shows what each commit would hold, and asks, in the chat. */
async function commitInTwoPhases(folder?: string): Promise<void> {
  const message = await askText({
    title: 'Commit in two phases',
    label: 'What the logic does',
    action: 'Preview',
  });
  if (!message) return;
  try {
    await callTool('commit_two_phase', { message, repo_path: folder });
    toast('Committed.', { tone: 'success' });
    showList();
  } catch (error) {
    if (errorCode(error) !== 'rejected') throw error;
  }
}

function Files({ review, actions }: { review: Review; actions: ReactNode }): ReactNode {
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
  if (files.length > 0) return <AnalysedDiff files={files} verified={review} actions={actions} />;
  return (
    <EmptyState icon={CheckCheck} title="No file differs">
      Go back to choose a commit.
    </EmptyState>
  );
}

export function RevisionReview({
  folder,
  revision: { name, title, tagged },
}: {
  folder?: string;
  revision: Revision;
}): ReactNode {
  const task = useCall(
    'review/revision',
    { folder, revision: name },
    { refreshOn: name ? [] : ['git/changed'] },
  );
  const split = !name && (
    <Button variant="primary" icon={Split} onClick={() => attempt(commitInTwoPhases(folder))}>
      Commit in two phases…
    </Button>
  );
  return (
    <div className="column grow">
      <div className="toolbar">
        <IconButton icon={ArrowLeft} label="Back to the commits" autoFocus onClick={showList} />
        <strong className="grow truncate" title={task.data?.title}>
          {title}
        </strong>
        {tagged && <TagBadge task={task} />}
      </div>
      <Loaded task={task} label="Comparing…">
        {(review) => <Files review={review} actions={split} />}
      </Loaded>
    </div>
  );
}
