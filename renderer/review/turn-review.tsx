import { type ReactNode, useMemo } from 'react';
import type { ApprovalRequest, FileDiff } from '../../shared/protocol/approvals.ts';
import { toDecision } from '../diff/review.ts';
import { host } from '../host/client.ts';
import { useCall } from '../host/use-call.ts';
import { attempt, Button, Loaded, toast } from '../ui/index.ts';
import { useApprovals } from './approvals.ts';
import { useChanges } from './changes.ts';
import { PendingReview } from './pending-review.tsx';

function Files({ changeIds, files }: { changeIds: string[]; files: FileDiff[] }): ReactNode {
  const request = useMemo(
    (): ApprovalRequest => ({ id: changeIds.join(), subject: { kind: 'edits', files }, cautions: [] }),
    [changeIds, files],
  );

  async function finish(verdict: 'apply' | 'reject'): Promise<void> {
    const decision = { ...toDecision(files, useApprovals.getState().reviews[request.id] ?? {}), verdict };
    const revision = await host.call('changes/revise', { changeIds, decision });
    useApprovals.setState(({ reviews: { [request.id]: _done, ...reviews } }) => ({ reviews }));
    useChanges.setState({ turn: undefined });
    if (!revision) toast('All of it is kept.', { tone: 'success' });
  }

  const actions = (
    <>
      <Button onClick={() => attempt(finish('reject'))}>Revert all</Button>
      <Button
        variant="primary"
        title="What you skipped is reverted, and the rest stays"
        onClick={() => attempt(finish('apply'))}
      >
        Finish review
      </Button>
    </>
  );
  return (
    <PendingReview
      request={request}
      files={files}
      actions={actions}
      notice="Already applied. A hunk that you skip is reverted."
    />
  );
}

/** A whole turn of Review after, as one change set. */
export function TurnReview({ changeIds }: { changeIds: string[] }): ReactNode {
  const task = useCall('changes/diff', { changeIds });
  return <Loaded task={task}>{(files) => <Files changeIds={changeIds} files={files} />}</Loaded>;
}
