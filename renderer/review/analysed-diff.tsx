import type { ReactNode } from 'react';
import { StackedDiff } from '../diff/stacked-diff.tsx';
import type { ReviewSubject } from '../registry/types.ts';
import { useAddons } from './use-addons.tsx';

/** A change that can only be read, with all that an approval would say of it. */
export function AnalysedDiff({ actions, ...subject }: ReviewSubject & { actions?: ReactNode }): ReactNode {
  return <StackedDiff {...useAddons(subject)} files={subject.files} actions={actions} />;
}
