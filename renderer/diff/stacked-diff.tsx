import './diff.css';
import { useMemo, useState, type ReactNode } from 'react';
import type { FileDiff } from '../../shared/protocol/approvals.ts';
import { plural } from '../../shared/text.ts';
import { Segmented } from '../ui/index.ts';
import { FileSection, LineCounts } from './file-section.tsx';
import { Fold } from './fold.tsx';
import { listHunks } from './review.ts';
import { findSplitWidth } from './split-width.ts';
import type { DiffSlots, Review } from './types.ts';

const MODES = [
  { value: 'structural', label: 'Structural' },
  { value: 'text', label: 'Text' },
] as const;

interface StackedDiffProps extends DiffSlots {
  files: readonly FileDiff[];
  /** Buttons at the end of the headline. */
  actions?: ReactNode;
  /** Under the last file. */
  hint?: string;
  /** Without it the diff is only read. */
  review?: Review;
}

/** `shown` is a new list on every keystroke of an amendment, so what it holds is compared. */
function useSplitWidth(
  files: readonly FileDiff[],
  shown: readonly FileDiff[],
  findBase: DiffSlots['findBase'],
): number {
  const places = files.map((file) => Number(shown.includes(file))).join('');
  return useMemo(
    () =>
      findSplitWidth(
        files
          .filter((_file, index) => places[index] === '1')
          .map((file) => ({ ...file, before: findBase?.(file) ?? file.before })),
      ),
    [files, places, findBase],
  );
}

/** The diffs of many files, one under another, beneath a headline. */
export function StackedDiff({ files, actions, hint, review, ...slots }: StackedDiffProps): ReactNode {
  const { headline, detail, meter, chips, sections = [] } = slots;
  const [mode, setMode] = useState<'structural' | 'text'>('structural');
  const hunks = useMemo(() => files.flatMap((file) => listHunks(file)), [files]);
  const isStructural = mode === 'structural';
  const fileSlots = isStructural
    ? slots
    : { ...slots, isHidden: undefined, isFolded: undefined, findBase: undefined };
  const { findBase, isHidden, rankFile = () => 0 } = fileSlots;
  const shown = files.filter((file) => !isHidden?.(file)).sort((a, b) => rankFile(a) - rankFile(b));
  const canFold =
    !isStructural || sections.length > 0 || files.some((file) => isHidden?.(file) || findBase?.(file));
  const splitWidth = useSplitWidth(files, shown, findBase);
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
          {canFold && <Segmented label="Kind of diff" options={MODES} value={mode} onChange={setMode} />}
        </div>
      </div>
      <div className="grow scroll">
        {!slots.isArranging &&
          shown.map((file) => (
            <FileSection
              key={file.path}
              file={file}
              slots={fileSlots}
              splitWidth={splitWidth}
              review={review}
            />
          ))}
        {isStructural &&
          sections.map(({ id, content, open = false, ...header }) => (
            <Fold key={id} open={open} {...header}>
              {content}
            </Fold>
          ))}
        {hint && !slots.isArranging && shown.length > 0 && <p className="diff-hint muted">{hint}</p>}
      </div>
    </div>
  );
}
