import { SquareArrowOutUpRight } from 'lucide-react';
import { lazy, useEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import { countChangedLines, type Hunk } from '../../shared/hunks.ts';
import type { FileDiff } from '../../shared/protocol/approvals.ts';
import { openFile } from '../editor/files.ts';
import { Button, Chip, IconButton } from '../ui/index.ts';
import { Boundary } from '../ui/states.tsx';
import { Fold } from './fold.tsx';
import { amend, listHunks, UNTOUCHED } from './review.ts';
import type { DiffSlots, FileReview, Review } from './types.ts';

const FileDiffEditor = lazy(() => import('./file-diff-editor.tsx'));

const OPAQUE_WORDS: Record<NonNullable<FileDiff['opaque']>, string> = {
  binary: 'A binary file, so there is no text to compare.',
  'too-large': 'This file is too large to compare.',
  folder: 'A folder.',
  link: 'A symbolic link.',
};

export function LineCounts({ hunks }: { hunks: readonly Hunk[] }): ReactNode {
  const { added, removed } = countChangedLines(hunks);
  return (
    <span className="line-counts">
      {added > 0 && <span className="tone-success">+{added}</span>}
      {removed > 0 && <span className="tone-danger">−{removed}</span>}
    </span>
  );
}

/** An editor is costly, so in a long stack each is made only as it nears the screen. */
function WhenNear({ children }: { children: ReactNode }): ReactNode {
  const ref = useRef<HTMLDivElement>(null);
  const [isNear, setNear] = useState(false);
  useEffect(() => {
    if (!ref.current) return undefined;
    const observer = new IntersectionObserver(
      (seen) => seen.some((entry) => entry.isIntersecting) && setNear(true),
      {
        root: ref.current.closest('.scroll'),
        rootMargin: '400px',
      },
    );
    observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return isNear ? <Boundary>{children}</Boundary> : <div ref={ref} className="diff-surface" />;
}

function FileControls({ file, review }: { file: FileDiff; review: Review }): ReactNode {
  const { amended, skipped } = review.get(file.path);
  return (
    <>
      {amended !== undefined && (
        <Button
          small
          onClick={() => review.update(file.path, (current) => amend(file, current, file.after ?? ''))}
        >
          Discard my edits
        </Button>
      )}
      <Button small onClick={() => review.update(file.path, () => ({ skipped: !skipped }))}>
        {skipped ? 'Keep file' : 'Skip file'}
      </Button>
    </>
  );
}

function FileBody({
  file,
  hunks,
  splitWidth,
  review,
}: {
  file: FileDiff;
  hunks: readonly Hunk[];
  splitWidth: number;
  review?: Review;
}): ReactNode {
  if (file.opaque) return <p className="fold-note">{OPAQUE_WORDS[file.opaque]}</p>;
  if ((file.before ?? '') === (file.after ?? '')) {
    return (
      <p className="fold-note">
        {file.before === file.after
          ? 'The text is the same. Only its line ends, encoding or mode differ.'
          : 'An empty file.'}
      </p>
    );
  }
  return (
    <WhenNear>
      <FileDiffEditor
        file={file}
        hunks={hunks}
        splitWidth={splitWidth}
        review={file.after === null ? undefined : review}
      />
    </WhenNear>
  );
}

/** The old text stays as it was shown for as long as skips count from it, and while the reviewer types. */
function chooseBase(
  file: FileDiff,
  { findBase }: DiffSlots,
  { base, amended, skippedHunks }: FileReview,
): string | undefined {
  if (skippedHunks.length > 0) return base;
  return amended === undefined ? findBase?.(file) : findBase && base;
}

export function FileSection({
  file,
  slots,
  splitWidth,
  review: given,
}: {
  file: FileDiff;
  slots: DiffSlots;
  splitWidth: number;
  review?: Review;
}): ReactNode {
  const state = given?.get(file.path) ?? UNTOUCHED;
  const { amended, skipped } = state;
  const base = chooseBase(file, slots, state);
  const shown = useMemo(() => (base === undefined ? file : { ...file, before: base }), [file, base]);
  const hunks = useMemo(() => listHunks(shown, amended), [shown, amended]);
  const review: Review | undefined = given && {
    get: given.get,
    update: (path, change) => given.update(path, (current) => ({ ...change(current), base })),
  };
  const aside = (
    <>
      {file.before === null && <Chip tone="success">new</Chip>}
      {file.after === null && <Chip tone="danger">deleted</Chip>}
      {skipped ? <span className="tone-warning">skipped</span> : <LineCounts hunks={hunks} />}
      {review && <FileControls file={file} review={review} />}
      {!file.opaque && (review ? file.before : file.after) !== null && (
        <IconButton
          icon={SquareArrowOutUpRight}
          label={`Open ${file.label}`}
          onClick={() => openFile(file.path, hunks[0]?.[review ? 'oldStart' : 'newStart'])}
        />
      )}
    </>
  );
  return (
    <Fold title={file.label} detail={slots.describeFile?.(file)} aside={aside} open={!slots.isFolded?.(file)}>
      {!skipped && <FileBody file={shown} hunks={hunks} splitWidth={splitWidth} review={review} />}
      {!skipped && <div className="diff-notes">{slots.renderNotes?.(file)}</div>}
    </Fold>
  );
}
