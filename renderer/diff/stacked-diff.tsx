import './diff.css';
import { useMemo, useState, type ReactNode } from 'react';
import type { FileDiff } from '../../shared/protocol/approvals.ts';
import { plural } from '../../shared/text.ts';
import { Segmented } from '../ui/index.ts';
import { FileSection, Fold, LineCounts } from './file-section.tsx';
import { listHunks } from './review.ts';
import type { DiffSlots, Review } from './types.ts';

const MODES = [
  { value: 'structural', label: 'Structural' },
  { value: 'text', label: 'Text' },
] as const;

interface StackedDiffProps extends DiffSlots {
  files: readonly FileDiff[];
  /** Buttons at the end of the headline. */
  actions?: ReactNode;
  /** Without it the diff is only read. */
  review?: Review;
}

/** The diffs of many files, one under another, beneath a headline. */
export function StackedDiff({ files, actions, review, ...slots }: StackedDiffProps): ReactNode {
  const { headline, detail, meter, chips, isHidden, sections = [] } = slots;
  const [mode, setMode] = useState<'structural' | 'text'>('structural');
  const hunks = useMemo(() => files.flatMap((file) => listHunks(file)), [files]);
  const isStructural = mode === 'structural';
  return (
    <div className="column grow">
      <div className="diff-head">
        <div className="row">
          <div className="diff-headline grow">
            <h2>{headline ?? `${plural(files.length, 'file')} changed`}</h2>
            <span className="muted">{detail ?? <LineCounts hunks={hunks} />}</span>
          </div>
          {actions}
        </div>
        {meter}
        <div className="diff-chips">
          {chips}
          {isHidden && <Segmented label="Kind of diff" options={MODES} value={mode} onChange={setMode} />}
        </div>
      </div>
      <div className="grow scroll">
        {files
          .filter((file) => !isStructural || !isHidden?.(file))
          .map((file) => (
            <FileSection
              key={file.path}
              file={file}
              slots={isStructural ? slots : { ...slots, isFolded: undefined, findBase: undefined }}
              review={review}
            />
          ))}
        {isStructural &&
          sections.map(({ id, content, open = false, ...header }) => (
            <Fold key={id} open={open} {...header}>
              {content}
            </Fold>
          ))}
      </div>
    </div>
  );
}
