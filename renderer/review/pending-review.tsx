import { TriangleAlert } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import type { ApprovalRequest, FileDiff } from '../../shared/protocol/approvals.ts';
import { plural } from '../../shared/text.ts';
import { toDecision, UNTOUCHED } from '../diff/review.ts';
import { StackedDiff } from '../diff/stacked-diff.tsx';
import type { Review } from '../diff/types.ts';
import { Chip } from '../ui/index.ts';
import { updateReview, useApprovals } from './approvals.ts';
import { DecisionButtons } from './decision-buttons.tsx';
import { useAddons } from './use-addons.tsx';

export function PendingReview({
  request,
  files,
  actions = <DecisionButtons request={request} />,
  notice,
}: {
  request: ApprovalRequest;
  files: FileDiff[];
  actions?: ReactNode;
  /** Beside the chips, until the reviewer has done something. */
  notice?: string;
}): ReactNode {
  const reviews = useApprovals((state) => state.reviews[request.id]);
  const decision = useMemo(() => toDecision(files, reviews ?? {}), [files, reviews]);
  const slots = useAddons({ request, files }, decision.files);
  const review: Review = {
    get: (path) => reviews?.[path] ?? UNTOUCHED,
    update: (path, change) => updateReview(request.id, path, change),
  };
  const kept = decision.files.filter(({ skipped }) => !skipped);
  const tally = [
    [decision.files.length - kept.length, 'file', ' skipped'],
    [kept.flatMap(({ skippedHunks }) => skippedHunks).length, 'hunk', ' skipped'],
    [kept.filter(({ amended }) => amended !== undefined).length, 'file', ' amended'],
    [decision.comments.length, 'comment', ''],
  ] as const;
  const remarks = tally.flatMap(([count, noun, fate]) => (count > 0 ? [plural(count, noun) + fate] : []));
  // A file that the reviewer has worked on stays in view, whatever the analyses then make of it.
  const isTouched = (file: FileDiff): boolean => reviews?.[file.path] !== undefined;
  return (
    <StackedDiff
      {...slots}
      files={files}
      review={review}
      isFolded={(file) => !isTouched(file) && slots.isFolded?.(file) === true}
      isHidden={slots.isHidden && ((file) => !isTouched(file) && slots.isHidden?.(file) === true)}
      headline={slots.headline ?? `${plural(files.length, 'file')} to review`}
      actions={actions}
      hint="Type in the diff to amend it. Click a line number to comment."
      chips={
        <>
          {request.cautions.map((caution) => (
            <Chip key={caution} icon={TriangleAlert} tone="warning">
              {caution}
            </Chip>
          ))}
          {slots.chips}
          <span className="review-remarks muted">{remarks.join(' · ') || notice}</span>
        </>
      }
    />
  );
}
