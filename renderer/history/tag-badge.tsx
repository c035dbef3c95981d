import { BadgeCheck, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { MECHANICAL_TAG, type Review } from '../../shared/protocol/review.ts';
import type { Task } from '../host/use-call.ts';
import { Chip, Spinner } from '../ui/index.ts';

/** For a commit that claims to be mechanical: whether it is. */
export function TagBadge({ task: { data, error } }: { task: Task<Review> }): ReactNode {
  if (data?.verdict === 'mechanical') {
    return (
      <Chip icon={BadgeCheck} tone="success">
        verified mechanical
      </Chip>
    );
  }
  if (!data && !error) {
    return (
      <Chip>
        <Spinner /> verifying
      </Chip>
    );
  }
  return (
    <Chip icon={TriangleAlert} tone="danger" title={error ?? `Its message has ${MECHANICAL_TAG}`}>
      {data?.verdict === 'logic' ? 'tagged, but changes logic' : 'tagged, but not verified'}
    </Chip>
  );
}
