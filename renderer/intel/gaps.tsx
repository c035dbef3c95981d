import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SkippedFile } from '../../shared/health.ts';
import { plural } from '../../shared/text.ts';
import { Chip, Dialog, showDialog } from '../ui/index.ts';
import './intel.css';

const MAX_LISTED = 500;

export const describeSkipped = (skipped: readonly SkippedFile[]): string[] =>
  skipped.map(({ file, reason }) => `${file}: ${reason}`);

export function showGaps(gaps: readonly string[]): void {
  showDialog((close) => (
    <Dialog title="What was not analysed" onClose={close}>
      <ul className="gap-list scroll" tabIndex={0}>
        {gaps.slice(0, MAX_LISTED).map((gap) => (
          <li key={gap}>{gap}</li>
        ))}
        {gaps.length > MAX_LISTED && <li className="muted">and {gaps.length - MAX_LISTED} more</li>}
      </ul>
    </Dialog>
  ));
}

/** Says that a result is partial, so that what was not read is never taken for clean. */
export function GapsChip({ gaps }: { gaps: readonly string[] }): ReactNode {
  if (gaps.length === 0) return null;
  return (
    <Chip
      icon={TriangleAlert}
      tone="warning"
      title="Show what was not analysed"
      onClick={() => showGaps(gaps)}
    >
      {plural(gaps.length, 'gap')}
    </Chip>
  );
}
