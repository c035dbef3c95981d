/** Leads a review with the lines that are logic, and folds away what is verified mechanical. */
import './structural.css';
import { Check, CircleHelp, Ellipsis, Info } from 'lucide-react';
import type { ReactNode } from 'react';
import { MECHANICAL_TAG, type Residual, type Review, type ReviewFile } from '../../shared/protocol/review.ts';
import { isTestFile } from '../../shared/test-files.ts';
import { nameSome, plural } from '../../shared/text.ts';
import { Note } from '../diff/note.tsx';
import type { DiffSection, DiffSlots } from '../diff/types.ts';
import { openFile } from '../editor/files.ts';
import type { ReviewAddon } from '../registry/types.ts';
import { Chip } from '../ui/index.ts';
import { nameOf } from '../workspace/paths.ts';
import { useLineCounts } from './line-counts.ts';
import { verify } from './verify.ts';

const MAX_SHOWN_REASONS = 5;
const MAX_SHOWN_OPERATIONS = 200;
const MAX_NAMED_FUNCTIONS = 4;

function describeHeadline({ verdict, lines }: Review): string {
  if (verdict === 'mechanical') return 'Nothing needs your eyes';
  if (lines.logic === 0) return 'This change needs your eyes';
  return `${plural(lines.logic, 'line')} ${lines.logic === 1 ? 'needs' : 'need'} your eyes`;
}

function describeFunctions({ functions, fallback }: ReviewFile): string {
  const names = functions.map(({ before, after }) => {
    if (!before || !after) return `${(before ?? after)?.name} (${after ? 'new' : 'removed'})`;
    if (before.file !== after.file) return `${after.name} · moved from ${nameOf(before.file)}, then edited`;
    return before.name === after.name ? after.name : `${after.name} · was ${before.name}`;
  });
  return nameSome(names, MAX_NAMED_FUNCTIONS) || (fallback ? 'compared as text' : '');
}

/** One row for each reason, at the first line that has it. */
function Reasons({ residual, withFile }: { residual: Residual[]; withFile?: boolean }): ReactNode {
  const distinct = [
    ...new Map(residual.toReversed().map((each) => [each.file + each.reason, each])).values(),
  ].reverse();
  return (
    <>
      {distinct.slice(0, MAX_SHOWN_REASONS).map(({ file, line, reason }) => (
        <Note key={file + reason} icon={CircleHelp} tone="warning">
          {withFile ? (
            <button type="button" className="link mono" onClick={() => openFile(file, line)}>
              {file}:{line}
            </button>
          ) : (
            `Not verified at line ${line}`
          )}
          : <span className="structural-reason">{reason}</span>
        </Note>
      ))}
      {distinct.length > MAX_SHOWN_REASONS && (
        <Note icon={Ellipsis}>and {distinct.length - MAX_SHOWN_REASONS} more</Note>
      )}
    </>
  );
}

function listSections({ operations, lines, notes, residual, files }: Review): DiffSection[] {
  const changed = new Set(files.map((file) => file.label));
  const elsewhere = residual.filter(({ file }) => !changed.has(file));
  const affected: DiffSection = {
    id: 'affected',
    title: 'Affects files that did not change',
    open: true,
    content: (
      <div className="diff-notes">
        <Reasons withFile residual={elsewhere} />
      </div>
    ),
  };
  const verified: DiffSection = {
    id: 'mechanical',
    title: 'Verified mechanical',
    icon: <Check className="tone-success" />,
    detail: plural(lines.mechanical, 'line'),
    aside: <span className="mono muted">{MECHANICAL_TAG}</span>,
    open: true,
    content: (
      <ul className="structural-rows">
        {operations.slice(0, MAX_SHOWN_OPERATIONS).map(({ kind, subject, detail }, index) => (
          <li key={index}>
            <Chip>{kind}</Chip>
            <span className="grow">
              <span className="mono">{subject}</span> <span className="muted">{detail}</span>
            </span>
          </li>
        ))}
        {operations.length > MAX_SHOWN_OPERATIONS && (
          <li className="muted">and {operations.length - MAX_SHOWN_OPERATIONS} more</li>
        )}
        {notes.map((note) => (
          <li key={note}>
            <Note icon={Info}>{note}</Note>
          </li>
        ))}
      </ul>
    ),
  };
  return [...(elsewhere.length > 0 ? [affected] : []), ...(operations.length > 0 ? [verified] : [])];
}

/** Logic comes first, then its tests, then other text, and last what could only not be verified. */
function rankFiles({ files, residual }: Review): Map<string, number> {
  const withLogic = new Set(residual.filter(({ kind }) => kind === 'logic').map(({ file }) => file));
  return new Map(
    files.map(({ path, label, fallback }) => [
      path,
      fallback ? 2 : withLogic.has(label) ? Number(isTestFile(label)) : 3,
    ]),
  );
}

function toSlots(review: Review): DiffSlots {
  const { logic, mechanical } = review.lines;
  const files = new Map(review.files.map((file) => [file.path, file]));
  const ranks = rankFiles(review);
  const isUnexplained = (file: ReviewFile, { kind }: Residual): boolean =>
    kind === 'unknown' || file.base === file.after;
  return {
    headline: describeHeadline(review),
    detail: mechanical > 0 ? `${mechanical.toLocaleString('en-US')} verified mechanical` : undefined,
    meter: mechanical > 0 && (
      <div className="structural-meter" aria-hidden>
        {review.verdict !== 'mechanical' && (
          <span style={{ width: `${(100 * logic) / (logic + mechanical)}%` }} />
        )}
      </div>
    ),
    rankFile: ({ path }) => ranks.get(path) ?? 0,
    isHidden: ({ path }) => files.get(path)?.needsReview === false,
    findBase({ path }) {
      const file = files.get(path);
      return file?.base && file.base !== file.before && file.base !== file.after ? file.base : undefined;
    },
    describeFile({ path }) {
      const file = files.get(path);
      return file && <span title={file.fallback}>{describeFunctions(file)}</span>;
    },
    renderNotes({ path }) {
      const file = files.get(path);
      if (!file || file.fallback) return null;
      return (
        <Reasons
          residual={review.residual.filter((each) => each.file === file.label && isUnexplained(file, each))}
        />
      );
    },
    sections: listSections(review),
  };
}

export const reviewStructure: ReviewAddon = async (subject, signal) => {
  const { request } = subject;
  const review = await verify(subject, signal);
  if (request) useLineCounts.setState({ requestId: request.id, ...review.lines });
  return toSlots(review);
};
