import type { ReactNode } from 'react';
import type { FileDiff } from '../../shared/protocol/approvals.ts';
import type { Review } from '../../shared/protocol/review.ts';
import { StackedDiff } from '../diff/stacked-diff.tsx';
import { useAddons } from './use-addons.tsx';

/** A change that can only be read, with all that an approval would say of it. */
export function AnalysedDiff({
  files,
  verified,
  actions,
}: {
  files: FileDiff[];
  verified?: Review;
  actions?: ReactNode;
}): ReactNode {
  return <StackedDiff {...useAddons({ files, verified })} files={files} actions={actions} />;
}
