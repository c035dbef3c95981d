import { FileDiff, ListRestart } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ChangeInfo } from '../../shared/protocol/changes.ts';
import { StackedDiff } from '../diff/stacked-diff.tsx';
import { useCall } from '../host/use-call.ts';
import { showPicker } from '../palette/picker.tsx';
import { Button, EmptyState, Loaded } from '../ui/index.ts';
import { describeAge } from '../ui/time.ts';
import { usePendingEdits } from './approvals.ts';
import { UndoButton } from './change-card.tsx';
import { showChange, useChanges } from './changes.ts';
import { PendingReview } from './pending-review.tsx';
import { TurnReview } from './turn-review.tsx';

const MAX_CHOICES = 100;

function showAllChanges(): void {
  showPicker({
    placeholder: 'Find an applied change by its files',
    search: (query) =>
      useChanges
        .getState()
        .changes.filter(({ title, files }) =>
          [title, ...files.map(({ label }) => label)].join(' ').toLowerCase().includes(query.toLowerCase()),
        )
        .slice(0, MAX_CHOICES)
        .map(({ id, title, undone, createdAt }) => ({
          id,
          label: title,
          detail: undone ? 'undone' : undefined,
          hint: describeAge(createdAt),
          run: () => showChange(id),
        })),
  });
}

function AppliedChange({ change, count }: { change: ChangeInfo; count: number }): ReactNode {
  const diff = useCall('changes/diff', { changeIds: [change.id] });
  const actions = (
    <>
      {count > 1 && (
        <Button icon={ListRestart} onClick={showAllChanges}>
          All {count} changes
        </Button>
      )}
      <UndoButton change={change} />
    </>
  );
  const detail = change.undone ? 'Undone' : `Applied ${describeAge(change.createdAt)}`;
  return (
    <Loaded task={diff}>
      {(files) => <StackedDiff files={files} headline={change.title} detail={detail} actions={actions} />}
    </Loaded>
  );
}

export default function ChangesView(): ReactNode {
  const pending = usePendingEdits();
  const { changes, selectedId, turn } = useChanges();
  const change = changes.find(({ id }) => id === selectedId) ?? changes[0];
  if (pending) return <PendingReview key={pending.request.id} {...pending} />;
  if (turn) return <TurnReview key={turn.join()} changeIds={turn} />;
  if (change) return <AppliedChange key={change.id} change={change} count={changes.length} />;
  return (
    <EmptyState icon={FileDiff} title="Nothing to review yet">
      Ask for a change in the chat. Its diff appears here, and you can take back whatever you apply.
    </EmptyState>
  );
}
